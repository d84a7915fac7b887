"""The reads and edits that SQLite does in its own way."""

from collections.abc import Sequence

from aiosqlite import Connection

from data.book import Book
from data.jobs import Job
from data.needs import Needs
from data.sql import jobs
from data.sql.records import SqlEditor, SqlRecords
from data.sqlite import book_rows


async def damage(db: Connection) -> list[str]:
    """What SQLite itself finds wrong with the file."""
    rows = await db.execute_fetchall("PRAGMA quick_check")
    return [f"the file is damaged: {finding}" for (finding,) in rows if finding != "ok"]


class SqliteRecords(SqlRecords[Connection]):
    async def load(self, needs: Sequence[Needs]) -> Book:
        return await book_rows.load(self._db, needs)

    async def damage(self) -> list[str]:
        return await damage(self._db)


class SqliteEditor(SqliteRecords, SqlEditor[Connection]):
    def __init__(self, db: Connection, under_way: list[Job]) -> None:
        super().__init__(db)
        self._under_way = under_way

    async def load(self, needs: Sequence[Needs]) -> Book:
        await jobs.catch_up(self._db, self._under_way, needs)
        return await super().load(needs)

    async def save(self, book: Book) -> None:
        await book_rows.save(self._db, book)
