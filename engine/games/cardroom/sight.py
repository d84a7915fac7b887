"""What one seat may see of a hand, which is all that a computer is given."""

from typing import NamedTuple

from engine.games.cardroom.history import Position


class Sight(NamedTuple):
    hole: tuple[str, ...]
    big_blind: int
    position: Position  # The seat is its `actor`.
