"""An independent verifier, written from docs/fairness.md alone.

It imports nothing from the project, so agreeing with the bot shows that the page is enough.
"""

import hashlib
import re

SEALED_SIZES = {"table poker": 36, "holdem": 52, "omaha": 52}
SHOE_SIZE = 312


def _hash(text):
    return hashlib.sha256(text.encode("utf-8")).hexdigest()


def _is_hex64(value):
    return isinstance(value, str) and re.fullmatch(r"[0-9a-f]{64}", value) is not None


def _is_whole(value):
    # JSON's true and 1.0 both equal 1 in Python, so the type has to be exact.
    return type(value) is int and value >= 0


def _is_list_of(check, value):
    return isinstance(value, list) and all(check(item) for item in value)


class _Stream:
    """The SHAKE-256 output of one round, read from the start."""

    def __init__(self, secret, seed, counter):
        self._shake = hashlib.shake_256(f"{secret}:{counter}:{seed}".encode())
        self._output = b""
        self._offset = 0

    def _read(self, width):
        start, self._offset = self._offset, self._offset + width
        if self._offset > len(self._output):
            self._output = self._shake.digest(2 * self._offset)
        return int.from_bytes(self._output[start : self._offset], "big")

    def draw(self, n):
        width = 1
        while 256**width < n:
            width += 1
        limit = 256**width - 256**width % n
        while True:
            value = self._read(width)
            if value < limit:
                return value % n


def _swap_shuffle(stream):
    deck = list(range(1, 10)) * 4
    for _ in range(256):
        a = stream.draw(36)
        b = stream.draw(36)
        deck[a], deck[b] = deck[b], deck[a]
    return deck


def _card_shuffle(stream, n):
    deck = list(range(n))
    for i in range(n):
        j = i + stream.draw(n - i)
        deck[i], deck[j] = deck[j], deck[i]
    return deck


def _roll(stream):
    return [stream.draw(6) + 1, stream.draw(6) + 1]


def _craps(stream):
    dice = _roll(stream)
    point = sum(dice)
    if point in (2, 3, 7, 11, 12):
        return dice
    while True:
        dice += _roll(stream)
        if sum(dice[-2:]) in (point, 7):
            return dice


def _until_unequal(throw, value):
    drawn = []
    while True:
        drawn += (both := throw())
        if value(both[: len(both) // 2]) != value(both[len(both) // 2 :]):
            return drawn


def redraw(recipe, secret, seed="", counter=0):
    """Return `drawn` for an unsealed recipe. Raise ValueError for any other."""
    stream = _Stream(secret, seed, counter)
    if recipe == "poker":
        return _swap_shuffle(stream)[:4]
    if recipe == "roulette":
        return [stream.draw(37)]
    if recipe == "slots":
        return [stream.draw(4) for _ in range(3)]
    if recipe == "roll":
        return _roll(stream)
    if recipe == "craps":
        return _craps(stream)
    if recipe == "race":
        ticket = stream.draw(30)
        return [1 + sum(ticket >= edge for edge in (9, 15, 21, 25, 28))]
    if recipe == "coin":
        return [stream.draw(2) + 1]
    if recipe == "card":
        return [stream.draw(4) + 1, stream.draw(13) + 1]
    if recipe == "duel dice":
        return _until_unequal(lambda: _roll(stream) + _roll(stream), sum)
    if recipe == "duel poker":
        return _until_unequal(lambda: _swap_shuffle(stream)[:8], sorted)
    name, _, size = recipe.partition(":")
    if re.fullmatch(r"[1-9][0-9]*", size):
        if name == "die":
            return [stream.draw(int(size)) + 1]
        if name == "seats" and int(size) <= 90:
            return _card_shuffle(stream, int(size))
        if name == "hilo" and int(size) <= 11:
            return [stream.draw(52) for _ in range(int(size))]
        if name == "blackjack" and int(size) <= SHOE_SIZE:
            return _card_shuffle(stream, SHOE_SIZE)[: int(size)]
    raise ValueError(f"not an unsealed recipe: {recipe!r}")


def sealed_deck(recipe, secret):
    """Return the whole deck of a sealed recipe. Raise ValueError for any other."""
    stream = _Stream(secret, "", 0)
    if recipe == "table poker":
        return _swap_shuffle(stream)
    if recipe in ("holdem", "omaha"):
        return _card_shuffle(stream, 52)
    raise ValueError(f"not a sealed recipe: {recipe!r}")


def _card_hash(salt, card):
    return _hash(f"{salt}:{card}")


def deck_hash(secret, deck):
    """Return the hash a table shows for a sealed deck."""
    return _hash(
        "".join(_card_hash(_hash(f"{secret}:salt:{p}"), card) for p, card in enumerate(deck))
    )


def _unsealed_verifies(proof):
    secret, seed, counter = proof["secret"], proof["seed"], proof["counter"]
    return (
        _is_hex64(secret)
        and isinstance(seed, str)
        and _is_whole(counter)
        and not proof.get("salts")
        and not proof.get("card_hashes")
        and _hash(secret) == proof["hash"]
        and redraw(proof["recipe"], secret, seed, counter) == proof["drawn"]
    )


def _sealed_verifies(proof):
    drawn, salts, hashes = proof["drawn"], proof["salts"], proof["card_hashes"]
    positions, cards = drawn[0::2], drawn[1::2]
    return (
        not any(proof.get(field) for field in ("secret", "seed", "counter"))
        and _is_list_of(_is_hex64, salts)
        and _is_list_of(_is_hex64, hashes)
        and len(hashes) == SEALED_SIZES[proof["recipe"]]
        and _hash("".join(hashes)) == proof["hash"]
        and len(drawn) == 2 * len(salts)
        and len(set(positions)) == len(positions)
        and all(
            p < len(hashes) and _card_hash(salt, card) == hashes[p]
            for p, card, salt in zip(positions, cards, salts, strict=True)
        )
    )


def verifies(proof):
    """Return whether a parsed proof file holds. A malformed one does not."""
    try:
        if not (
            _is_whole(proof["format"])
            and proof["format"] == 1
            and isinstance(proof["recipe"], str)
            and _is_list_of(_is_whole, proof["drawn"])
        ):
            return False
        if proof["recipe"] in SEALED_SIZES:
            return _sealed_verifies(proof)
        return _unsealed_verifies(proof)
    except (KeyError, TypeError, ValueError):
        return False
