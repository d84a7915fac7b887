"""Finds timeouts from outside the bot, and judges whether their decisions had been shown.

The stored tables are read several times a second. A move commits with its interaction's receipt,
so a table that goes on between two readings with no new receipt for it was played by its clock.
"""

import math
import re
from collections.abc import Iterator, Mapping

from bench.crash.stored import Decision, Reading
from bench.messages import is_private
from bench.payloads import Json, decision_of, text_of

MAX_WAIT_SECONDS = 300  # After this long unseen, a round may be played out.
_IDLE = re.compile(r"The table closes <t:")


class Timeouts:
    def __init__(self, presses: Mapping[int, int]) -> None:
        """`presses` gives the table of each interaction that was sent to one."""
        self.judged = 0
        self.waited_for: set[tuple[int, int]] = set()  # Still unseen a whole turn after they began.
        self._presses = presses
        self._shown_at: dict[tuple[int, int], float] = {}
        self._began_at: dict[tuple[int, int], float] = {}
        self._last = Reading(0, {}, frozenset(), frozenset())

    def see(self, message: Json, at: float) -> None:
        """A betting window has the same turn before its first bet, but no clock yet."""
        key = decision_of(message)
        if key and not is_private(message) and not _IDLE.search(text_of(message)):
            self._shown_at.setdefault(key, at)

    def judge(self, now: Reading) -> list[str]:
        before, self._last = self._last, now
        violations = []
        for decision in self._timed_out(before, now):
            self.judged += 1
            waited = now.at - self._began_at[decision.key]
            if self._unseen(decision, before.at) and waited < MAX_WAIT_SECONDS - 1:
                violations.append(
                    f"unseen: turn {decision.turn} of {decision.game} table {decision.table_id}"
                    f" timed out after {waited:.0f} s with {decision.at_stake:,} chips at stake,"
                    " and had not been shown"
                )
        for decision in now.tables.values():
            if decision.at_stake:
                waited = now.at - self._began_at.setdefault(decision.key, now.at)
                if waited > decision.turn_seconds and self._unseen(decision, now.at):
                    self.waited_for.add(decision.key)
        return violations

    def _unseen(self, decision: Decision, at: float) -> bool:
        return self._shown_at.get(decision.key, math.inf) > at

    def _timed_out(self, before: Reading, now: Reading) -> Iterator[Decision]:
        pressed = {self._presses.get(receipt) for receipt in now.receipts - before.receipts}
        for table_id, decision in before.tables.items():
            if decision.at_stake and table_id not in pressed:
                later = now.tables.get(table_id, decision)
                # A table that is gone with no round to its secret gave its stakes back.
                if later.turn != decision.turn or decision.secret in now.played:
                    yield decision
