"""A solo game with decisions: one player, dealt at once, over with its first result."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Self

from engine.games.kinds.table import Table
from engine.games.kinds.terms import Mover
from engine.words.amounts import Amount


@dataclass(frozen=True, kw_only=True)
class SoloHand(Table):
    """Stored and timed like a table. Its `key` is also the slash command that deals it."""

    deals_cards = True
    max_players = 1

    @abstractmethod
    def begin(self, mover: Mover, bet: Amount) -> Self:
        """Seat the player and take the bet. `proceed` is called next, and deals."""
