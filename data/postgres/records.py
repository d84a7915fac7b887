"""The reads and edits that PostgreSQL does in its own way."""

from collections.abc import Sequence

from data.book import Book
from data.jobs import Job
from data.needs import Needs
from data.postgres import book_rows, schema
from data.postgres.connection import Connection
from data.postgres.ids import Ids
from data.postgres.lease import Lease
from data.rows import Run
from data.sql import jobs, runs
from data.sql.records import SqlEditor, SqlRecords

_TAKE_TURN = """
    INSERT INTO turns VALUES ($1, clock_timestamp()) ON CONFLICT (name)
    DO UPDATE SET at = greatest(excluded.at, turns.at + make_interval(secs => $2))
    RETURNING date_part('epoch', at - clock_timestamp())
"""


class PostgresRecords(SqlRecords[Connection]):
    async def load(self, needs: Sequence[Needs]) -> Book:
        return await book_rows.load(self._db, needs, {})

    async def damage(self) -> list[str]:
        """The server checks each page as it reads it."""
        return []


class PostgresEditor(PostgresRecords, SqlEditor[Connection]):
    def __init__(self, lease: Lease, ids: Ids, under_way: list[Job], commit: int) -> None:
        super().__init__(lease.db, lease.shards)
        self._ids = ids
        self._under_way = under_way
        self._receipt = (lease.id, commit)

    async def load(self, needs: Sequence[Needs]) -> Book:
        for each in needs:
            if not self._shards.has(each.guild_id):
                raise ValueError(f"server {each.guild_id} is on another process's shard")
        await jobs.catch_up(self._db, self._under_way, needs)
        return await book_rows.load(self._db, needs, self._ids.last)

    async def save(self, book: Book) -> None:
        self._ids.use(book)
        await book_rows.save(self._db, book, *self._receipt)

    async def take_turn(self, name: str, gap_seconds: float) -> float:
        [(wait,)] = await self._db.fetch(_TAKE_TURN, name, gap_seconds)
        return max(0.0, float(wait))

    async def note_runs(self, noted: Sequence[Run]) -> None:
        await runs.put(self._db, noted, await schema.place_of(self._db))

    async def leave_receipt(self) -> None:
        await book_rows.save(self._db, Book({}, {}), *self._receipt)
