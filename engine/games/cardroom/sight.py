"""What one seat may see of a hand and recall of earlier ones, which is all that a computer gets."""

from typing import NamedTuple

from engine.games.cardroom.history import Position


class Tally(NamedTuple):
    """Folds, checks or calls, bets or raises, and overbets. Old ones fade into fractions."""

    did: tuple[float, ...]
    usual: tuple[float, ...]  # What an ordinary player would have done at the same turns.


Notes = dict[str, Tally]
"""What one player has done in public, by situation. The keys are stored."""


class Sight(NamedTuple):
    hole: tuple[str, ...]
    big_blind: int
    position: Position  # The seat is its `actor`.
    notes: tuple[Notes, ...] = ()  # By seat, at a table that keeps any.
