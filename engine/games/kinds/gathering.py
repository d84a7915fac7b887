"""The last call: a few seconds between everyone being ready and the round's start."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Self

from engine.games.frozen import replace
from engine.games.kinds.table import Table, excluding
from engine.games.kinds.terms import Pace, Wait
from engine.words.text import Text

LAST_CALL_SECONDS = 5
LAST_CALL = Wait(Text("Last call"), Pace.PAUSE, seconds=LAST_CALL_SECONDS)


@dataclass(frozen=True, kw_only=True)
class GatheringTable(Table):
    """Its rounds start in `timeout`. It cannot know who is about to sit down, or is in a form."""

    last_call: bool = False
    calls: int = 0  # The last calls that this round has had.

    @property
    @abstractmethod
    def can_start(self) -> bool:
        """Whether there is enough on the table for a round."""

    @property
    def unready(self) -> tuple[int, ...]:
        return excluding(self.players, *self.ready)

    @property
    def awaited(self) -> tuple[int, ...]:
        """Who keeps the last call from being made."""
        return self.unready

    def gather(self) -> Self:
        """Make the last call, or stop it. A second is never stopped, so nobody can stall."""
        if self.under_way or not self.can_start:
            return replace(self, last_call=False)
        if self.last_call:
            return replace(self, last_call=self.calls > 1 or not self.awaited)
        return self if self.awaited else replace(self, last_call=True, calls=self.calls + 1)

    def without_idlers(self) -> Self:
        """Whoever sat a window out in silence gives up their seat, so as not to slow the next.

        Someone who sat down during the last call has had no time to be idle.
        """
        table = self
        for player in () if self.last_call else excluding(self.unready, *self.stakes()):
            table = table.unseat(player)
        return table

    def next_turn(self) -> Self:
        return replace(super().next_turn(), last_call=False, calls=0)
