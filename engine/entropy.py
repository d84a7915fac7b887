"""Where secrets come from."""

import random
import secrets

from engine.chance import Chance, Stream


class Entropy:
    """Unpredictable secrets, and the chance each one fixes. Tests subclass it to stack a deck."""

    def secret(self) -> str:
        return secrets.token_hex(32)

    def chance(self, secret: str, seed: str = "", counter: int = 0) -> Chance:
        return Stream(secret, seed, counter)


class SeededEntropy(Entropy):
    """The same secrets on every run, for the demo and for simulations."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def secret(self) -> str:
        return self._random.randbytes(32).hex()
