"""The open database: one writer that commits in groups, and readers that never wait for it."""

import asyncio
import sqlite3
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

import aiosqlite
from aiosqlite import Connection

from data.book import Book
from data.jobs import Job
from data.needs import Needs
from data.sqlite import backups, book_rows, hops, schema
from data.sqlite.jobs import catch_up, unfinished
from data.sqlite.records import SqliteEditor, SqliteRecords
from data.sqlite.schema import UnusableFile
from data.storage import Editor, Records, StorageError, UnusableDatabase, Writes

T = TypeVar("T")

LOCKED_SECONDS = 1.5  # Short enough to tell the player within Discord's three seconds.
CHECKPOINT_SECONDS = 0.2  # How long bets wait for readers to leave the write-ahead log.
MAX_GROUP = 25  # Small enough that one group is answered while the next is on its way to disk.
READERS = 3


@dataclass(slots=True)
class _Write:
    """Either a decision over loaded rows, which shares a commit, or a script, which runs alone."""

    needs: Needs | None
    run: Callable[[Any], Any]
    done: asyncio.Future[Any]
    then: Callable[[Any], object] | None = None
    in_transaction: bool = True

    def finish(self, value: object, error: Exception | None) -> None:
        if self.done.cancelled():
            if self.then and not error:  # In its turn, when its caller would have woken.
                self.done.get_loop().call_soon(self.then, value)
        elif error:
            self.done.set_exception(error)
        else:
            self.done.set_result(value)

    def follow(self) -> None:
        """For the caller, on waking. It may have been cancelled after `finish`."""
        done = self.done
        if self.then and done.done() and not done.cancelled() and not done.exception():
            self.then(done.result())


async def _checkpoint(writer: Connection) -> None:
    """Only on the writer: beside a commit, a checkpoint can trip SQLite's WAL-reset bug."""
    await writer.execute_fetchall(f"PRAGMA busy_timeout = {CHECKPOINT_SECONDS * 1000:.0f}")
    try:
        await writer.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
    finally:
        await writer.execute_fetchall(f"PRAGMA busy_timeout = {LOCKED_SECONDS * 1000:.0f}")


class Store:
    def __init__(self, path: Path, connections: list[Connection], cleanup: AsyncExitStack) -> None:
        self.path = path
        self.name, self.folder = path.stem, path.parent
        self.writes = Writes()
        self.jobs: list[Job] = []  # The unfinished ones, as of the last commit.
        self._writer, *self._readers = connections
        self._free_readers = asyncio.Semaphore(len(self._readers))
        self._cleanup = cleanup
        self._waiting: deque[_Write] = deque()
        self._draining: asyncio.Task[None] | None = None
        self._emptying: asyncio.Future[None] | None = None
        self._closed = False

    @classmethod
    async def open(cls, path: Path, *, upgrade: bool = True) -> Self:
        """Open the database. With `upgrade`, create it, or back it up and migrate it, as needed."""
        try:
            version = await schema.version_of(path)
            if version < len(schema.MIGRATIONS) and not upgrade:
                older = f"{path} is from an older Bubkiss. `bubkiss run` upgrades it."
                raise UnusableDatabase(older if version else f"There is no database at {path}.")
            if 0 < version < len(schema.MIGRATIONS):
                await backups.copy(path, Path(f"{path}.format-{version}"))
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)  # It holds live secrets.
            async with AsyncExitStack() as cleanup:
                connections = [
                    await cleanup.enter_async_context(
                        aiosqlite.connect(path, isolation_level=None, timeout=LOCKED_SECONDS)
                    )
                    for _ in range(1 + READERS)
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
        self._closed = True
        if self._draining:
            await asyncio.wait([self._draining])
        await self._cleanup.aclose()

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[Connection]:
        """A connection that sees one committed state throughout."""
        async with self._free_readers:
            if self._closed:
                raise StorageError("the database is closed")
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
        if self._closed:
            raise StorageError("the database is closed")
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

    async def write(
        self, needs: Needs, decide: Callable[[Book], T], then: Callable[[T], object] | None = None
    ) -> T:
        """Run `decide` on the rows it needs. What it returns is returned once it is on disk."""
        write = self._submit(needs, decide, then)
        try:
            result: T = await write.done
        finally:
            write.follow()
        return result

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
        write = self._submit(None, script, then)
        try:
            result: T = await write.done
        finally:
            write.follow()
        return result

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

    def _submit(
        self,
        needs: Needs | None,
        run: Callable[[Any], Any],
        then: Callable[[Any], object] | None = None,
        *,
        in_transaction: bool = True,
    ) -> _Write:
        if self._closed:
            raise StorageError("the database is closed")
        write = _Write(needs, run, asyncio.get_running_loop().create_future(), then, in_transaction)
        self._waiting.append(write)
        if self._draining is None:
            # A task of its own, so that cancelling a caller cannot cut a transaction short.
            self._draining = asyncio.create_task(self._drain())
        return write

    async def _drain(self) -> None:
        try:
            while self._waiting:
                writes = [self._waiting.popleft()]
                while writes[0].needs and self._waiting and self._waiting[0].needs:
                    writes.append(self._waiting.popleft())
                    if len(writes) == MAX_GROUP:
                        break
                if writes[0].in_transaction:
                    await self._commit(writes)
                else:
                    await self._run_bare(writes[0])
        finally:
            self._draining = None

    async def _run_bare(self, write: _Write) -> None:
        try:
            write.finish(await write.run(self._writer), None)
        except Exception as error:
            write.finish(None, StorageError(str(error)))

    async def _commit(self, writes: list[_Write]) -> None:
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
            await self._recover(writes, error)
        else:
            self.jobs = left
            self.writes.actions += sum(1 for _, error in outcomes if error is None)
            self.writes.commits += 1
            self.writes.failing = False
            for write, outcome in zip(writes, outcomes, strict=True):
                write.finish(*outcome)

    async def _run(self, writes: list[_Write]) -> list[tuple[object, Exception | None]]:
        if writes[0].needs is None:
            return [(await writes[0].run(self._writer), None)]
        needs = [write.needs for write in writes if write.needs]
        await catch_up(self._writer, self.jobs, needs)
        book = await book_rows.load(self._writer, needs, hops.begin_and_run)
        outcomes: list[tuple[object, Exception | None]] = []
        for write in writes:
            draft = book.draft()
            try:
                outcomes.append((write.run(draft), None))
            except Exception as error:
                outcomes.append((None, error))
            else:
                book.accept(draft)
        await book_rows.save(self._writer, book, hops.run_and_commit)
        return outcomes

    async def _recover(self, writes: list[_Write], error: Exception) -> None:
        if isinstance(error, sqlite3.OperationalError):
            self.writes.failures += 1
            self.writes.failing = True
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                # Waiting for the lock a second time would make these miss their reply.
                writes += self._waiting
                self._waiting.clear()
            for write in writes:
                write.finish(None, StorageError(str(error)))
        elif len(writes) == 1:
            writes[0].finish(None, error)
        else:  # One of them wrote a row the schema rejects; the others must not pay for it.
            for write in writes:
                await self._commit([write])
