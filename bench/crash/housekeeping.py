"""Stops in the middle of housekeeping: which to try next, and whether one came part-way."""

import signal
from collections import Counter
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from bench.crash import stored
from bench.crash.backlog import MAX_WEEKS, OLD_GUILD, PRIZE, Backlog
from bench.launch import HOUSEKEEPING
from engine.league.scoring import CLOSED
from engine.words.durations import DAY

FOLD, BACKUP, WEEK = "folding history", "a backup", "closing a week"
SIGNALS = {"kill -9": signal.SIGKILL, "SIGTERM": signal.SIGTERM}
STEP_SECONDS = 0.3
# A run that lasts a minute has housekeeping too, and must leave the old history for the stops.
KEEPING_HISTORY = {"BUBKISS_HISTORY_DAYS": "0"}
TO_THE_END = {HOUSEKEEPING: "0"}


class Stop(NamedTuple):
    how: str
    job: str

    def __str__(self) -> str:
        return f"{self.how} in {self.job}"

    @property
    def settings(self) -> dict[str, str]:
        return {HOUSEKEEPING: str(STEP_SECONDS)} | ({} if self.job == FOLD else KEEPING_HISTORY)


STOPS = [Stop(*pair) for pair in product(SIGNALS, (FOLD, BACKUP, WEEK))]


class Housekeeping:
    def __init__(self, db: Path) -> None:
        self.backlog = Backlog(db)
        self.part_way: Counter[Stop] = Counter()
        self._db = db
        self._folder = db.parent / "backups"
        self._old_rows_before = 0

    async def prepare(self) -> Stop:
        """See that there is work for the kind of stop that has come part-way least often."""
        with stored.copy_of(self._db) as copy:
            self._old_rows_before = self._old_rows(copy)
        has_work = {FOLD: self._old_rows_before, BACKUP: True, WEEK: self.backlog.weeks < MAX_WEEKS}
        stop = min((s for s in STOPS if has_work[s.job]), key=lambda s: self.part_way[s])
        if stop.job == WEEK:
            await self.backlog.write_week()
        if stop.job == BACKUP:
            for file in list(self._folder.glob("*")):
                file.unlink()
        return stop

    def is_under_way(self, job: str, db: Path) -> bool:
        """Whether some of it is done, and some is not."""
        if job == BACKUP:
            return bool(self._unfinished_backups())
        if job == FOLD:
            return 0 < self._old_rows(db) < self._old_rows_before
        query = "SELECT 1 FROM champions GROUP BY week HAVING min(season_id) < max(season_id)"
        return bool(stored.select(db, query))

    def note(self, stop: Stop, was_under_way: bool) -> bool:
        """Once the process has ended. Returns whether what it left shows a stop part-way.

        SIGTERM lets a backup finish, so that one counts if the signal came while it was written.
        """
        with stored.copy_of(self._db) as copy:
            left = stop == Stop("SIGTERM", BACKUP) or self.is_under_way(stop.job, copy)
        if part_way := was_under_way and left:
            self.part_way[stop] += 1
        return part_way

    def backups(self) -> list[Path]:
        return sorted(self._folder.glob("*.db"))

    def left_undone(self) -> Iterator[str]:
        if rows := self._old_rows(self._db):
            yield f"{rows:,} old ledger rows were never folded"
        if not self.backups():
            yield "there is no daily backup"
        for file in [*self._unfinished_backups(), *self._folder.glob("*.unbalanced")]:
            yield f"{file.name} is left among the backups"
        days = f"SELECT day FROM contest_days WHERE guild_id = {OLD_GUILD} AND stage < {CLOSED}"
        for (day,) in stored.select(self._db, days):
            yield f"day {day} of the contest was never closed"
        [(weeks, paid)] = stored.select(
            self._db,
            "SELECT count(DISTINCT week), coalesce(sum(prize), 0) FROM champions"
            f" WHERE season_id AND week > {self.backlog.history_ends_at // DAY}",
        )
        if (weeks, paid) != (self.backlog.weeks, self.backlog.weeks * PRIZE):
            yield f"{self.backlog.weeks} weeks ended, {weeks} were won, and {paid:,} chips paid"

    def _unfinished_backups(self) -> list[Path]:
        return list(self._folder.glob("*.partial*"))

    def _old_rows(self, db: Path) -> int:
        query = f"SELECT count(*) FROM ledger WHERE at <= {self.backlog.history_ends_at}"
        return int(stored.select(db, query)[0][0])
