"""Where secrets come from."""

import random
import secrets

from engine.games.chance import Chance, Stream
from engine.games.dealer import Dealer


class Entropy:
    """Unpredictable secrets, and the chance each one fixes. Tests subclass it to stack a deck."""

    def secret(self) -> str:
        return secrets.token_hex(32)

    def chance(self, secret: str, seed: str = "", counter: int = 0) -> Chance:
        return Stream(secret, seed, counter)

    def dealer(self, secret: str, seed: str = "") -> Dealer:
        return Dealer(secret, seed, self.chance)


class SeededEntropy(Entropy):
    """The same secrets for the same seed, for the demo and for simulations.

    A database that is kept has disclosed them, so each of its restarts gets a series of its own.
    """

    def __init__(self, seed: int, restarts: int = 0) -> None:
        self._random = random.Random(f"{seed}:{restarts}" if restarts else seed)

    def secret(self) -> str:
        return self._random.randbytes(32).hex()
