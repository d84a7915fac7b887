"""The open database: one writer that commits in groups, and readers that never wait for it."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Self, TypeVar

import aiosqlite
from aiosqlite import Connection

from data.book import Book
from data.needs import Needs
from data.rows import Run
from data.shards import EVERY
from data.sql import runs
from data.sql.jobs import catch_up, unfinished
from data.sqlite import backups, book_rows, hops, place, schema
from data.sqlite.records import SqliteEditor, SqliteRecords
from data.sqlite.schema import UnusableFile
from data.storage import Editor, Records, StorageError, UnusableDatabase
from data.writer import LOCKED_SECONDS, READERS, Outcome, Write, Writer, decide_each

log = logging.getLogger(__name__)
T = TypeVar("T")

CHECKPOINT_SECONDS = 0.2  # How long bets wait for readers to leave the write-ahead log.


async def _checkpoint(writer: Connection) -> None:
    """Only on the writer: beside a commit, a checkpoint can trip SQLite's WAL-reset bug."""
    await writer.execute_fetchall(f"PRAGMA busy_timeout = {CHECKPOINT_SECONDS * 1000:.0f}")
    try:
        await writer.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        await writer.execute_fetchall(f"PRAGMA busy_timeout = {LOCKED_SECONDS * 1000:.0f}")


class Store(Writer):
    def __init__(self, path: Path, connections: list[Connection], cleanup: AsyncExitStack) -> None:
        super().__init__()
        self.path = path
        self.name, self.folder, self.shards = path.stem, path.parent, EVERY
        self._writer, self._loader, *self._readers = connections
        self._free_readers = asyncio.Semaphore(len(self._readers))
        self._cleanup = cleanup
        self._emptying: asyncio.Future[None] | None = None
        self._turns: dict[str, float] = {}

    @classmethod
    async def open(cls, path: Path, *, upgrade: bool = True) -> Self:
        """Open the database. With `upgrade`, create it, or back it up and migrate it, as needed."""
        try:
            version = await schema.version_of(path)
            if version < len(schema.MIGRATIONS) and not upgrade:
                older = f"{path} is from an older Bubkiss. `bubkiss run` upgrades it."
                raise UnusableDatabase(older if version else f"There is no database at {path}.")
            if 0 < version < len(schema.MIGRATIONS):
                await backups.copy(path, kept := Path(f"{path}.format-{version}"))
                log.info("Migrating %s. It is kept as it was in %s", path, kept)
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)  # It holds live secrets.
            async with AsyncExitStack() as cleanup:
                connections = [
                    await cleanup.enter_async_context(
                        aiosqlite.connect(path, isolation_level=None, timeout=LOCKED_SECONDS)
                    )
                    for _ in range(2 + READERS)
                ]
                writer, *readers = connections
                await schema.migrate(writer, version)
                await writer.executescript(
                    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
                    " PRAGMA secure_delete = ON"
                )
                await writer.executescript(book_rows.PREPARE_TO_SAVE)
                for reader in readers:
                    await reader.execute("PRAGMA query_only = ON")
                jobs = await unfinished(writer)
                store = cls(path, connections, cleanup.pop_all())
                store.jobs = jobs
                return store
        except (OSError, sqlite3.Error) as error:
            raise UnusableFile(f"{path} cannot be opened: {error}.") from error

    async def close(self) -> None:
        """Finish the writes already asked for, then let go of the file."""
        await self._drained()
        await self._cleanup.aclose()

    def stop_waiting(self) -> None:
        """No write waits long for a file."""

    async def take_turn(self, name: str, gap_seconds: float) -> float:
        now = time.monotonic()
        self._turns[name] = max(now, self._turns.get(name, now - gap_seconds) + gap_seconds)
        return self._turns[name] - now

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[Connection]:
        """A connection that sees one committed state throughout."""
        async with self._free_readers:
            self._require_open()
            db = self._readers.pop()
            try:
                await db.execute("BEGIN")
                yield db
            except sqlite3.DatabaseError as error:
                raise StorageError(str(error)) from error
            finally:
                self._readers.append(db)
                await db.rollback()  # Queued before the next borrower's BEGIN.

    @asynccontextmanager
    async def reading_at_length(self) -> AsyncIterator[Connection]:
        """Like `reading`, on a connection of its own, so that no short read waits for it."""
        self._require_open()
        try:
            async with schema.read_only(self.path) as db:
                await db.execute("BEGIN")
                yield db
        except sqlite3.DatabaseError as error:
            raise StorageError(str(error)) from error

    @asynccontextmanager
    async def read(self, *, at_length: bool = False) -> AsyncIterator[Records]:
        async with self.reading_at_length() if at_length else self.reading() as db:
            yield SqliteRecords(db)

    async def load(self, needs: Sequence[Needs]) -> Book:
        """One statement needs no transaction, and so is one hop, and waits for no other reader."""
        self._require_open()
        try:
            return await book_rows.load(self._loader, needs)
        except sqlite3.DatabaseError as error:
            raise StorageError(str(error)) from error

    async def edit(
        self, script: Callable[[Editor], Awaitable[T]], then: Callable[[T], object] | None = None
    ) -> T:
        return await self.write_alone(lambda db: script(SqliteEditor(db, self.jobs)), then)

    async def write_alone(
        self,
        script: Callable[[Connection], Awaitable[T]],
        then: Callable[[T], object] | None = None,
    ) -> T:
        """Run `script` in a transaction of its own, for work that a book cannot express."""
        result: T = await self._in_turn(None, script, then)
        return result

    async def note_runs(self, noted: Sequence[Run]) -> None:
        try:
            here = place.next_place(self.path)
        except OSError as error:
            raise StorageError(str(error)) from error
        await self.write_alone(
            lambda db: runs.put(db, noted, here), lambda _: place.witness(self.path, here)
        )

    async def recognises(self, noted: str) -> bool:
        return place.recognises(self.path, noted)

    async def running_shards(self) -> set[int]:
        return set(self.shards.ids)

    async def backup_bytes(self) -> int:
        return await backups.room_needed(self.path)

    async def back_up(self, target: Path) -> None:
        await backups.copy(self.path, target)

    async def purge(self) -> None:
        """Clear erased rows out of the write-ahead log, unless a long read is still using it."""
        with suppress(StorageError):
            # One that has not ended covers every commit so far, and no bet should wait for two.
            if self._emptying is None or self._emptying.done():
                self._emptying = self._submit(None, _checkpoint, in_transaction=False).done
            await asyncio.shield(self._emptying)

    async def _run_bare(self, write: Write) -> None:
        try:
            write.finish(await write.run(self._writer), None)
        except Exception as error:
            write.finish(None, StorageError(str(error)))

    async def _commit(self, writes: list[Write]) -> None:
        try:
            if self.jobs or not writes[0].needs:  # Otherwise it goes with the first load.
                await self._writer.execute("BEGIN IMMEDIATE")
            outcomes = await self._run(writes)
            left = self.jobs if writes[0].needs else await unfinished(self._writer)
            if self._writer.in_transaction:  # Otherwise it went with the save.
                await self._writer.commit()
        except Exception as error:
            with suppress(sqlite3.Error):
                await self._writer.rollback()
            if isinstance(error, sqlite3.OperationalError):
                self._failed(writes, error, locked=error.sqlite_errorcode == sqlite3.SQLITE_BUSY)
            else:
                await self._rejected(writes, error)
        else:
            self.jobs = left
            self._committed(writes, outcomes)

    async def _run(self, writes: list[Write]) -> list[Outcome]:
        if writes[0].needs is None:
            return [(await writes[0].run(self._writer), None)]
        needs = [write.needs for write in writes if write.needs]
        await catch_up(self._writer, self.jobs, needs)
        book = await book_rows.load(self._writer, needs, hops.begin_and_run)
        outcomes = decide_each(writes, book)
        await book_rows.save(self._writer, book, hops.run_and_commit)
        return outcomes
