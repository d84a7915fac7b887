"""Where every draw comes from. docs/fairness.md gives the algorithm."""

from collections.abc import Iterator
from functools import cache
from hashlib import sha256, shake_256
from typing import Protocol


class Chance(Protocol):
    def draw(self, sides: int, count: int = 1) -> list[int]:
        """`count` independent numbers, each equally likely from 0 to `sides` - 1."""
        ...


class Stream:
    """The live `Chance`: SHAKE-256 over a secret, a counter and a seed, with no modulo bias."""

    def __init__(self, secret: str, seed: str = "", counter: int = 0) -> None:
        self._shake = shake_256(f"{secret}:{counter}:{seed}".encode())
        self._bytes = b""
        self._used = 0

    def draw(self, sides: int, count: int = 1) -> list[int]:
        width = max(1, ((sides - 1).bit_length() + 7) // 8)
        limit = 256**width // sides * sides  # Values from here up would favour the low sides.
        drawn: list[int] = []
        while missing := count - len(drawn):
            if width == 1:  # The same rule as below, for hundreds of draws in one call.
                drawn += self._read(missing).translate(*_byte_rule(sides, limit))
            elif (value := int.from_bytes(self._read(width))) < limit:
                drawn.append(value % sides)
        return drawn

    def _read(self, size: int) -> bytes:
        start, self._used = self._used, self._used + size
        if self._used > len(self._bytes):
            self._bytes = self._shake.digest(2 * self._used + 64)
        return self._bytes[start : self._used]


@cache
def _byte_rule(sides: int, limit: int) -> tuple[bytes, bytes]:
    """What each byte stands for, and which bytes are skipped."""
    return bytes(byte % sides for byte in range(256)), bytes(range(limit, 256))


def shuffled(size: int, chance: Chance) -> Iterator[int]:
    """0 to `size` - 1 in random order (Fisher-Yates), drawing only as far as it is read."""
    deck = list(range(size))
    for top in range(size):
        pick = top + chance.draw(size - top)[0]
        deck[top], deck[pick] = deck[pick], deck[top]
        yield deck[top]


def fingerprint(text: str) -> str:
    """The hash that is shown in a secret's place until the secret can be."""
    return sha256(text.encode()).hexdigest()
