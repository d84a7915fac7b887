"""Sets runs of ids aside, since a `Book` numbers its rows without asking the database."""

import time

from data.book import Book
from data.postgres.connection import Connection
from data.rows import NUMBERED, TABLE_OF

RUN = 2000
FRESH_SECONDS = 3600  # Retention goes by id, so ids must stay roughly in the order of time.
# If nobody has asked since, the run goes on from its last used id, and leaves no gap.
_RESERVE = """
    UPDATE last_ids SET id = CASE WHEN id = $2 THEN $3 ELSE id END + $4 WHERE name = $1 RETURNING id
"""


class OutOfIds(Exception):
    """One commit has more rows than a run has ids. The next run will be longer."""


class Ids:
    def __init__(self) -> None:
        self.last: dict[str, int] = {}  # That was used, by table.
        self._ends: dict[str, int] = {}
        self._run = RUN
        self._stale_at = 0.0

    async def top_up(self, db: Connection) -> None:
        """Outside any transaction, so that no other process waits for the row."""
        if stale := time.monotonic() >= self._stale_at:
            self._stale_at = time.monotonic() + FRESH_SECONDS
        for table in (TABLE_OF[kind] for kind in NUMBERED):
            if stale or self._ends.get(table, 0) - self.last.get(table, 0) < self._run // 2:
                await self._reserve(db, table, self._run)

    def use(self, book: Book) -> None:
        """Even if the commit then fails, so that no id is tried twice."""
        used = {TABLE_OF[kind]: book.last_id(kind) for kind in NUMBERED}
        if any(last > self._ends[table] for table, last in used.items()):
            self._run *= 4
            raise OutOfIds
        self.last = {table: max(last, self.last[table]) for table, last in used.items()}

    async def give_back(self, db: Connection) -> None:
        for table in list(self._ends):
            await self._reserve(db, table, 0)

    async def _reserve(self, db: Connection, table: str, length: int) -> None:
        end, last = self._ends.pop(table, -1), self.last.pop(table, 0)
        [(end,)] = await db.fetch(_RESERVE, table, end, last, length)
        self._ends[table], self.last[table] = end, end - length
