"""The words that table games and the frame speak to each other."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from engine.amounts import Amount, Limits
from engine.chance import Chance

Cards = tuple[str, ...]
HIDDEN = "??"
Dealer = Callable[[], Chance]
"""Gives this round's chance from its beginning, so a state never has to hold undealt cards."""


class Move(NamedTuple):
    action: str
    amount: Amount | None = None
    words: tuple[str, ...] = ()


class Mover(NamedTuple):
    """Who is moving, and what they can afford."""

    id: int
    free: int
    limits: Limits = Limits()


class Option(NamedTuple):
    """A move on offer. `asks` names what the player has to type first."""

    action: str
    label: str
    word: str = ""
    asks: tuple[str, ...] = ()


class Pace(Enum):
    IDLE = auto()  # Nothing is happening. The table closes when the clock runs out.
    TURN = auto()  # People have the server's `turn_seconds` to act.
    PAUSE = auto()  # A short breath before play goes on by itself.


class Why(StrEnum):
    """Why a player lost their seat. The values are stored."""

    LEFT = "left"
    IDLE = "idle"
    SAT_OUT = "sat out"
    BROKE = "broke"
    BREAK = "break"
    CLOSING = "closing"  # They keep the seat for the last round, but not every bet.
    CLOSED = "closed"
    STALLED = "stalled"


class Wait(NamedTuple):
    what: str
    pace: Pace
    players: tuple[int, ...] = ()
    ping: bool = False


@dataclass(frozen=True)
class Share:
    """One player's part in a finished round. All of it is public."""

    player: int
    stake: int = 0
    payout: int = 0
    points: int = 0
    note: str = ""
    hands: tuple[Cards, ...] = ()


@dataclass(frozen=True)
class Ending:
    """A finished round. `drawn` is only what everyone may know."""

    headline: str
    recipe: str
    drawn: tuple[int, ...]
    shares: tuple[Share, ...]
    cards: Cards = ()


class Place(NamedTuple):
    """What everyone can see of one seat."""

    player: int
    chips: int = 0
    note: str = ""
    hands: tuple[Cards, ...] = ()
    out: bool = False  # Of the hand in play.
    button: bool = False


class Felt(NamedTuple):
    """What everyone can see of a table, built by listing it: nothing is public by default."""

    facts: tuple[str, ...]
    places: tuple[Place, ...]
    cards: Cards = ()
    pot: int = 0
    point: int | None = None
