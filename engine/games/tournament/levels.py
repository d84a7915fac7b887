"""A tournament's clock: its level, and any pause or break."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from engine.games.frozen import replace
from engine.games.tournament.structure import BREAK_SECONDS

PAUSE_SECONDS = 3600


class Stop(StrEnum):
    """The values are stored."""

    PAUSE = "pause"
    BREAK = "break"


@dataclass(frozen=True, kw_only=True)
class Levels:
    """A move does not know the time, so it leaves `until` at 0 for `wound` to fill in."""

    level: int = 1
    stop: Stop | None = None
    until: int = 0  # When the stop ends or, without one, the level.
    level_ends: int = 0  # While the level runs.
    seconds_left: int = 0  # Of a level that has been stopped part-way.

    def stopped(self, stop: Stop) -> Self:
        return replace(self, stop=stop, until=0)

    def going_on(self) -> Self:
        return replace(self, stop=None, until=0)

    def next_level(self, *, break_first: bool) -> Self:
        return type(self)(level=self.level + 1, stop=Stop.BREAK if break_first else None)

    def wound(self, now: int, level_seconds: int) -> Self:
        if self.until:
            return self
        left = max(1, self.level_ends - now) if self.level_ends else self.seconds_left
        if self.stop:
            until = now + (PAUSE_SECONDS if self.stop is Stop.PAUSE else BREAK_SECONDS)
            return replace(self, until=until, level_ends=0, seconds_left=left)
        until = now + (left or level_seconds)
        return replace(self, until=until, level_ends=until, seconds_left=0)


FIRST_LEVEL = Levels()
