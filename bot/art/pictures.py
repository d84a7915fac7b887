"""What can be drawn. A picture is a small hashable value, so that equal ones are drawn once.

A card is its name (`As`, `Td`), a four-card poker value (`7`), or `??` for one that is face down.
"""

from dataclasses import dataclass

from bot.art.alphabet import for_pictures
from bot.locales.language import ENGLISH, Language
from engine.words.text import Text

Cards = tuple[str, ...]
_BANKROLL = Text("BANKROLL")


class Picture:
    """A subclass is a frozen dataclass of all that is drawn. `render` has its painter."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Captioned(Picture):
    """Another picture, with any `Text` that its painter writes put into a language."""

    picture: Picture
    language: Language


def captioned(picture: Picture, language: Language) -> Picture:
    wordless = language is ENGLISH or isinstance(picture, Strip)
    return picture if wordless else Captioned(picture, for_pictures(language))


@dataclass(frozen=True, slots=True)
class FourCards(Picture):
    values: tuple[int, ...]  # High to low.
    matched: tuple[int, ...]  # The values that make the hand.


@dataclass(frozen=True, slots=True)
class Reels(Picture):
    symbols: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Wheel(Picture):
    number: int


@dataclass(frozen=True, slots=True)
class Dice(Picture):
    dice: tuple[int, int]
    point: int | None  # The point that this roll was for, or has set.


@dataclass(frozen=True, slots=True)
class Coin(Picture):
    side: str


@dataclass(frozen=True, slots=True)
class Die(Picture):
    faces: int
    face: int


@dataclass(frozen=True, slots=True)
class OneCard(Picture):
    card: str


@dataclass(frozen=True, slots=True)
class Strip(Picture):
    """A low row of cards, for while a hand is in play."""

    cards: Cards
    places: int = 0  # If there are more than the cards, the rest are drawn empty.


@dataclass(frozen=True, slots=True)
class SeatPicture:
    label: Text | str  # Only what `alphabet` says can be drawn.
    chips: Text | str  # Such as `$1,200` or `+40`, or empty.
    hands: tuple[Cards, ...]
    won: bool = False
    out: bool = False  # Folded, or not in this round.


@dataclass(frozen=True, slots=True)
class BlackjackFelt(Picture):
    dealer: Cards
    seat: SeatPicture  # With up to four hands.


@dataclass(frozen=True, slots=True)
class HoldemFelt(Picture):
    board: Cards
    pot: Text | str  # Or empty.
    seats: tuple[SeatPicture, ...]  # Two, with at most one hand each.


@dataclass(frozen=True, slots=True)
class Chart(Picture):
    points: tuple[tuple[int, int], ...]  # 2 to 200 of (Unix time, chips), oldest first.
    caption: Text = _BANKROLL


@dataclass(frozen=True, slots=True)
class Winnings(Picture):
    # From 2 points on, of hands so far, big blinds won, and the same with all-ins at their worth.
    points: tuple[tuple[int, float, float], ...]


@dataclass(frozen=True, slots=True)
class Track(Picture):
    lengths: tuple[int, ...]
    finish: int
