"""Stacks, blinds and seats. `python -m bench.tournaments` times the speeds."""

import math
from dataclasses import dataclass

REBUY_LEVELS = 3
LAST_LEVEL = 48  # Its small blind is more than all the chips that 90 players can have.
BREAK_SECONDS, BREAK_EVERY_SECONDS = 300, 3600
LONG_MINUTES = 90  # A game that is expected to last as long has breaks.


@dataclass(frozen=True, kw_only=True)
class Structure:
    """The game, its ante, and all that `Options` sets. The fields are stored."""

    name: str = ""
    stack: int = 5000
    level_seconds: int = 600
    seats: int = 9
    late_levels: int = 3
    rebuys: int = 0  # For each player.
    places_paid: int = 0  # With 0, it depends on how many have entered.
    game: str = "holdem"
    big_ante: bool = False

    @property
    def rebuy_levels(self) -> int:
        """Rebuys close with late entry."""
        return self.late_levels or REBUY_LEVELS

    def tables_for(self, players: int) -> int:
        return -(-players // self.seats)

    def is_long(self, entrants: int) -> bool:
        return self._minutes_of_play(entrants) >= LONG_MINUTES

    def has_break_after(self, level: int, entrants: int) -> bool:
        hours = [each * self.level_seconds // BREAK_EVERY_SECONDS for each in (level - 1, level)]
        return self.is_long(entrants) and hours[0] < hours[1]

    def minutes(self, entrants: int) -> int:
        """About how long it lasts, breaks included, to the nearest five."""
        play = self._minutes_of_play(entrants)
        breaks = play * 60 // BREAK_EVERY_SECONDS if self.is_long(entrants) else 0
        return max(5, 5 * round((play + breaks * BREAK_SECONDS / 60) / 5))

    def _minutes_of_play(self, entrants: int) -> float:
        """A game ends about when all its chips come to a few dozen big blinds.

        Longer levels have more hands, so that happens sooner. The constants fit the timed speeds.
        """
        level_minutes = self.level_seconds / 60
        last_blind = entrants * self.stack / (6.6 * level_minutes**0.75)
        levels = 0.3 + 2 * math.log2(last_blind / big_blind(1))
        return float(max(1, levels) * level_minutes)


NORMAL = Structure()
SPEEDS = {
    "normal": NORMAL,
    "turbo": Structure(stack=2000, level_seconds=300),
    "duel": Structure(stack=2000, level_seconds=120, late_levels=0),
}
"""The names are stored."""


def big_blind(level: int) -> int:
    """100, 150, 200, 300, 400, 600 and so on."""
    doublings, halfway = divmod(min(level, LAST_LEVEL) - 1, 2)
    return (150 if halfway else 100) << doublings
