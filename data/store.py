"""The open database: one writer that commits in batches, and readers that never wait for it."""

import asyncio
import sqlite3
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar

import aiosqlite
from aiosqlite import Connection as Connection  # The engine passes these on, unopened.

from data import backups, batch, schema
from data.batch import Needs
from data.book import Book

T = TypeVar("T")

LOCKED_SECONDS = 1.5  # Short enough to tell the player within Discord's three seconds.
MAX_BATCH = 25  # Small enough that one batch is answered while the next is on its way to disk.
READERS = 3


class StorageError(Exception):
    """The database is locked, full or failing. Nothing was written."""


@dataclass(slots=True)
class Writes:
    """How the writer has fared since the start."""

    actions: int = 0
    commits: int = 0
    failures: int = 0
    failing: bool = False


@dataclass(slots=True)
class _Job:
    """Either a decision over loaded rows, which shares a batch, or a script, which runs alone."""

    needs: Needs | None
    run: Callable[[Any], Any]
    done: asyncio.Future[Any]

    def finish(self, value: object, error: Exception | None) -> None:
        if self.done.cancelled():
            return
        if error:
            self.done.set_exception(error)
        else:
            self.done.set_result(value)


class Store:
    def __init__(self, path: Path, connections: list[Connection], cleanup: AsyncExitStack) -> None:
        self.path = path
        self.writes = Writes()
        self._writer, *self._readers = connections
        self._free_readers = asyncio.Semaphore(len(self._readers))
        self._cleanup = cleanup
        self._waiting: deque[_Job] = deque()
        self._draining: asyncio.Task[None] | None = None
        self._closed = False

    @classmethod
    async def open(cls, path: Path, *, upgrade: bool = True) -> Self:
        """Open the database. With `upgrade`, create it, or back it up and migrate it, as needed."""
        try:
            version = await schema.version_of(path)
            if version < len(schema.MIGRATIONS) and not upgrade:
                older = f"{path} is from an older Bubkiss. `bubkiss run` upgrades it."
                raise schema.UnusableDatabase(
                    older if version else f"There is no database at {path}."
                )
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
                await writer.executescript(batch.PREPARE_TO_SAVE)
                for reader in readers:
                    await reader.execute("PRAGMA query_only = ON")
                return cls(path, connections, cleanup.pop_all())
        except (OSError, sqlite3.Error) as error:
            raise schema.UnusableDatabase(f"{path} cannot be opened: {error}.") from error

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

    async def write(self, needs: Needs, decide: Callable[[Book], T]) -> T:
        """Run `decide` on the rows it needs. What it returns is returned once it is on disk."""
        result: T = await self._submit(needs, decide)
        return result

    async def write_alone(self, script: Callable[[Connection], Awaitable[T]]) -> T:
        """Run `script` in a transaction of its own, for work that a book cannot express."""
        result: T = await self._submit(None, script)
        return result

    async def empty_log(self) -> None:
        """Clear erased rows out of the write-ahead log, unless a long read is still using it."""
        with suppress(sqlite3.OperationalError):
            async with aiosqlite.connect(self.path, timeout=0.2) as db:
                await db.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")

    def _submit(self, needs: Needs | None, run: Callable[[Any], Any]) -> asyncio.Future[Any]:
        if self._closed:
            raise StorageError("the database is closed")
        job = _Job(needs, run, asyncio.get_running_loop().create_future())
        self._waiting.append(job)
        if self._draining is None:
            # A task of its own, so that cancelling a caller cannot cut a transaction short.
            self._draining = asyncio.create_task(self._drain())
        return job.done

    async def _drain(self) -> None:
        try:
            while self._waiting:
                jobs = [self._waiting.popleft()]
                while jobs[0].needs and self._waiting and self._waiting[0].needs:
                    jobs.append(self._waiting.popleft())
                    if len(jobs) == MAX_BATCH:
                        break
                await self._commit(jobs)
        finally:
            self._draining = None

    async def _commit(self, jobs: list[_Job]) -> None:
        try:
            await self._writer.execute("BEGIN IMMEDIATE")
            outcomes = await self._run(jobs)
            await self._writer.commit()
        except Exception as error:
            with suppress(sqlite3.Error):
                await self._writer.rollback()
            await self._recover(jobs, error)
        else:
            self.writes.actions += sum(error is None for _, error in outcomes)
            self.writes.commits += 1
            self.writes.failing = False
            for job, outcome in zip(jobs, outcomes, strict=True):
                job.finish(*outcome)

    async def _run(self, jobs: list[_Job]) -> list[tuple[object, Exception | None]]:
        if jobs[0].needs is None:
            return [(await jobs[0].run(self._writer), None)]
        book = await batch.load(self._writer, [job.needs for job in jobs if job.needs])
        outcomes: list[tuple[object, Exception | None]] = []
        for job in jobs:
            draft = book.draft()
            try:
                outcomes.append((job.run(draft), None))
            except Exception as error:
                outcomes.append((None, error))
            else:
                book.accept(draft)
        await batch.save(self._writer, book)
        return outcomes

    async def _recover(self, jobs: list[_Job], error: Exception) -> None:
        if isinstance(error, sqlite3.OperationalError):
            self.writes.failures += 1
            self.writes.failing = True
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                # Waiting for the lock a second time would make these miss their reply.
                jobs += self._waiting
                self._waiting.clear()
            for job in jobs:
                job.finish(None, StorageError(str(error)))
        elif len(jobs) == 1:
            jobs[0].finish(None, error)
        else:  # One of them wrote a row the schema rejects; the others must not pay for it.
            for job in jobs:
                await self._commit([job])
