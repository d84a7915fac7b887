"""Finds timeouts from outside the bot, and judges whether their decisions had been shown.

The stored tables are read several times a second. A move commits with its interaction's receipt,
so a table that goes on between two readings with no new receipt for it was played by its clock.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from bench.crash.stored import Decision, Reading
from bench.messages import is_private
from bench.payloads import Json, decision_of, text_of

MAX_WAIT_SECONDS = 300  # After this long unseen, a round may be played out.
ASKING_SECONDS = 4  # For a turn to be shown, and for a question to go unanswered.
_IDLE = re.compile(r"The table closes <t:")
ANY_HOSTED = -1  # In place of a table, for a press that may move any of a tournament's on.
SLACK_SECONDS = 0.25  # A reading is stamped before it is taken.


@dataclass
class Gap:
    """A time in which no press could reach the bot."""

    kind: str
    began_at: float
    known_at: float  # From when the bot can be expected to know of it.
    back_at: float = math.inf
    held: set[tuple[int, int]] = field(default_factory=set)  # Turns that outlasted their time.


class Timeouts:
    def __init__(self, presses: Mapping[int, int]) -> None:
        """`presses` gives the table of each interaction that was sent to one."""
        self.judged = 0
        self.waited_for: set[tuple[int, int]] = set()  # Still unseen a whole turn after they began.
        self.gap: Gap | None = None  # The latest, of the process that is running.
        self.turns_after: Counter[str] = Counter()  # Held and then timed out, by kind of gap.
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
            if self.gap:
                violations += self._cut_short(decision, self.gap, before.at, now.at)
        for decision in now.tables.values():
            if decision.at_stake:
                waited = now.at - self._began_at.setdefault(decision.key, now.at)
                if waited > decision.turn_seconds and self._unseen(decision, now.at):
                    self.waited_for.add(decision.key)
                if self.gap and now.at < self.gap.back_at:
                    # A turn may have started afresh at any time before the gap.
                    in_gap = min(waited, now.at - self.gap.began_at)
                    if in_gap > decision.turn_seconds + ASKING_SECONDS:
                        self.gap.held.add(decision.key)
        return violations

    @property
    def in_play(self) -> set[tuple[int, int]]:
        """The turns that had chips at stake at the last reading."""
        return {decision.key for decision in self._last.tables.values() if decision.at_stake}

    def _cut_short(self, decision: Decision, gap: Gap, after: float, by: float) -> Iterator[str]:
        """The timeout fell between the readings at `after` and `by`."""
        what = (
            f"cut off: turn {decision.turn} of {decision.game} table {decision.table_id} timed out"
            f" with {decision.at_stake:,} chips at stake"
        )
        if after < gap.known_at:
            return
        if by < gap.back_at:
            yield f"{what} while the gateway was {gap.kind}"
        elif (since := by - gap.back_at) < decision.turn_seconds - SLACK_SECONDS:
            yield f"{what} only {since:.1f} s after the gateway had been {gap.kind}"
        elif decision.key in gap.held:
            self.turns_after[gap.kind] += 1

    def _unseen(self, decision: Decision, at: float) -> bool:
        return self._shown_at.get(decision.key, math.inf) > at

    def _timed_out(self, before: Reading, now: Reading) -> Iterator[Decision]:
        pressed = {self._presses.get(receipt) for receipt in now.receipts - before.receipts}
        for table_id, decision in before.tables.items():
            directed = ANY_HOSTED in pressed and decision.game.endswith("tournament table")
            if decision.at_stake and table_id not in pressed and not directed:
                later = now.tables.get(table_id, decision)
                # A table that is gone with no round to its secret gave its stakes back.
                if later.turn != decision.turn or decision.secret in now.played:
                    yield decision
