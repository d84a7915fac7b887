"""What can be drawn. A picture is a small hashable value, so that equal ones are drawn once.

A card is its name (`As`, `Td`), a four-card poker value (`7`), or `??` for one that is face down.
"""

from dataclasses import dataclass

Cards = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class FourCards:
    values: tuple[int, ...]  # High to low.
    matched: tuple[int, ...]  # The values that make the hand.


@dataclass(frozen=True, slots=True)
class Reels:
    symbols: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Wheel:
    number: int


@dataclass(frozen=True, slots=True)
class Dice:
    dice: tuple[int, int]
    point: int | None  # The point that this roll was for, or has set.


@dataclass(frozen=True, slots=True)
class Coin:
    side: str


@dataclass(frozen=True, slots=True)
class Die:
    faces: int
    face: int


@dataclass(frozen=True, slots=True)
class OneCard:
    card: str


@dataclass(frozen=True, slots=True)
class Seat:
    label: str  # Printable ASCII, which is all that the font has.
    chips: str  # Ready to print: `$1,200`, `+40`, or empty.
    hands: tuple[Cards, ...]
    to_act: bool = False
    won: bool = False
    out: bool = False  # Folded, or not in this round.
    button: bool = False


@dataclass(frozen=True, slots=True)
class BlackjackFelt:
    dealer: Cards
    seats: tuple[Seat, ...]  # 1 to 7, with up to four hands each.


@dataclass(frozen=True, slots=True)
class HoldemFelt:
    board: Cards
    pot: str  # Ready to print, or empty.
    seats: tuple[Seat, ...]  # 2 to 9, with at most one hand each.


@dataclass(frozen=True, slots=True)
class Chart:
    points: tuple[tuple[int, int], ...]  # 2 to 200 of (Unix time, bankroll), oldest first.


Picture = (
    FourCards | Reels | Wheel | Dice | Coin | Die | OneCard | BlackjackFelt | HoldemFelt | Chart
)
