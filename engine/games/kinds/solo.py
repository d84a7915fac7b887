"""What a game that is settled at once gives the casino."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, TypeVar

from engine.games.chance import Chance
from engine.words.amounts import Amount, Limits
from engine.words.text import NOTHING, Text

D = TypeVar("D")


class HouseRules(NamedTuple):
    """All of a server's settings that a solo game may read."""

    limits: Limits = Limits()
    poker_payouts: str = "classic"
    slots_stakes: str = "fixed"


class Draw(NamedTuple):
    """The numbers chance gave a round, and the name of the recipe that draws them again."""

    recipe: str
    values: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Outcome(Generic[D]):
    detail: D  # Whatever the game's lines need. Numbers and tuples only: it may be stored as JSON.
    draw: Draw
    note: Text  # A phrase of a few words, for the title of the reply and for `/history`.
    payout: int = 0  # What comes back, stake included.
    points: int = 0
    summary: Text = NOTHING  # For `/history`, if the note would repeat the game's title there.


class SoloGame(ABC, Generic[D]):
    """One player's choices for one round. Impossible choices are refused on construction."""

    key: ClassVar[str]
    price: ClassVar[int | None] = None  # A fixed stake, which the bet limits do not bind.

    def stake(self, bet: Amount | None, free: int, house: HouseRules) -> int:
        if self.price is None:
            assert bet, "a game without a fixed price needs a bet"
            return house.limits.stake(bet, free)
        house.limits.require_price(self.price, free)
        return self.price

    @abstractmethod
    def play(self, stake: int, chance: Chance, house: HouseRules) -> Outcome[D]: ...
