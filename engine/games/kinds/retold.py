"""A finished hand as one reader may know it. It holds no card that is hidden from them."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.games.kinds.terms import Cards, Matchup
from engine.words.text import Text


class Spot(NamedTuple):
    """Where the hand stands between two moves."""

    stacks: tuple[int, ...]  # By seat.
    pot: int  # With the bets.
    live: tuple[int, ...]  # The seats that have not folded.


class Deed(NamedTuple):
    """A move or a forced bet."""

    before: Spot
    seat: int | None  # None for an ante from everyone.
    did: Text
    price: float = 0  # The chance of winning at which a call breaks even.
    all_in: bool = False


class Street(NamedTuple):
    name: Text
    board: Cards
    start: Spot
    deeds: tuple[Deed, ...]


class Outcome(NamedTuple):
    """What the hand came to for one seat."""

    text: Text
    has_cards: bool
    pots_won: int


class Retold(NamedTuple):
    names: tuple[object, ...]  # By seat, as are the known cards.
    known: Mapping[int, Cards]
    own: Cards  # The reader's, if they were dealt in.
    own_is_hidden: bool  # From everyone else.
    face_down: Cards  # How any other hand looks.
    own_chips: bool
    streets: tuple[Street, ...]
    result: tuple[Outcome, ...]

    def known_at(self, spot: Spot) -> list[int]:
        return [seat for seat in spot.live if seat in self.known]

    def matchup(self, street: Street, spot: Spot) -> Matchup | None:
        """The known hands against each other or, if there is one, against random ones."""
        holes = tuple(self.known[seat] for seat in self.known_at(spot))
        if not holes or len(spot.live) < 2:
            return None
        return Matchup(holes, street.board, len(spot.live) - 1 if len(holes) == 1 else 0)
