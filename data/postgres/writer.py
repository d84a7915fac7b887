"""Commits on the connection that holds the shards' locks, and sees a lost answer through."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

import asyncpg

from data.needs import Needs
from data.postgres.connection import FAILURES, UnusableServer, is_trouble, reason
from data.postgres.contact import Contact
from data.postgres.ids import Ids, OutOfIds
from data.postgres.lease import PLAN_AFRESH, SILENT_SECONDS, Lease
from data.postgres.records import PostgresEditor
from data.storage import Claim, StorageError, Unconfirmed, UnusableDatabase
from data.writer import LOCKED_SECONDS, Outcome, Write, Writer, decide_each

T = TypeVar("T")
TICK_SECONDS = 0.25
BEAT_TICKS = 4
STALL_TICKS = (LOCKED_SECONDS + 0.5) / TICK_SECONDS
DEAD_TICKS = SILENT_SECONDS / TICK_SECONDS


class _NotTried(Exception):
    """Touch was lost before this write's commit was sent."""


class PostgresWriter(Writer):
    def __init__(self, lease: Lease, claim: Claim | None) -> None:
        super().__init__()
        self.contact = Contact(self.writes)
        self._lease = lease
        self._claim = claim
        self.is_a_bots = claim is not None
        self._ids = Ids()
        self._sent: list[Outcome] | None = None  # Of a commit that is on its way.
        self._jobs_after = self.jobs
        self._holding = True
        self._patient = True
        self._beating = asyncio.create_task(self._beat()) if claim else None

    async def alone(
        self, script: Callable[[Any], Awaitable[T]], then: Callable[[T], object] | None = None
    ) -> T:
        result: T = await self._in_turn(None, script, then)
        return result

    async def _in_turn(
        self, needs: Needs | None, run: Callable[[Any], Any], then: Callable[[Any], object] | None
    ) -> Any:
        while True:
            if self.contact.is_lost:
                await self.contact.wait()
            with suppress(_NotTried):
                return await super()._in_turn(needs, run, then)

    def stop_waiting(self) -> None:
        self._patient = False

    async def close(self) -> None:
        self.stop_waiting()
        await self._drained()
        if self._beating:
            self._beating.cancel()
        with suppress(*FAILURES):
            async with asyncio.timeout(1):
                await self._ids.give_back(self._lease.db)
        await self._lease.db.close()

    async def _commit(self, writes: list[Write]) -> None:
        self._sent = None
        try:
            outcomes = await self._run(writes)
        except Exception as error:
            if not await self._lease.db.rollback():
                await self._after_a_break(writes, error)
            elif isinstance(error, OutOfIds):
                self.writes.retries += 1
                await self._commit(writes)
            elif is_trouble(error):
                locked = isinstance(error, asyncpg.LockNotAvailableError)
                self._failed(writes, Exception(reason(error)), locked=locked)
            else:
                await self._rejected(writes, error)
        else:
            self._committed(writes, outcomes)

    async def _run(self, writes: list[Write]) -> list[Outcome]:
        """A group needs no transaction: nobody else writes its rows, and its save is atomic."""
        db, needs = self._lease.db, [write.needs for write in writes if write.needs]
        await self._ids.top_up(db)
        editor = PostgresEditor(self._lease, self._ids, self.jobs, self._lease.commits + 1)
        self._jobs_after = self.jobs
        if self.jobs or not needs:
            await db.begin()
        if needs:
            book = await editor.load(needs)
            outcomes = decide_each(writes, book)
            if not (book.changed or book.appended or db.in_transaction):
                return outcomes
            self._sent = outcomes
            await editor.save(book)
        else:
            await db.run(PLAN_AFRESH)
            outcomes = [(await writes[0].run(editor), None)]
            self._jobs_after = await editor.unfinished_jobs()
            await editor.leave_receipt()
            self._sent = outcomes
        await db.commit()
        self._lease.commits += 1
        return outcomes

    def _committed(self, writes: list[Write], outcomes: list[Outcome]) -> None:
        self.jobs = self._jobs_after
        super()._committed(writes, outcomes)

    async def _run_bare(self, write: Write) -> None:
        """A heartbeat."""
        self._sent = None
        if not await self._lease.db.rollback():
            await self._after_a_break([], ConnectionError("the connection was closed"))
        write.finish(None, None)

    async def _after_a_break(self, writes: list[Write], error: Exception) -> None:
        """A commit that was sent may have been made. Its callers wait until that is known."""
        sent = self._sent
        self._turn_away(reason(error), [] if sent else writes)
        commits = await self._reconnect() if self._holding else None
        if made := commits is not None and commits > self._lease.commits:
            self._lease.commits += 1
        if sent and made:
            self._committed(writes, sent)
        elif sent:
            failure = Unconfirmed if commits is None else StorageError
            for write in writes:
                write.finish(None, failure(f"a commit was cut off: {reason(error)}"))
        self.writes.failing = self.contact.is_lost

    async def _reconnect(self) -> int | None:
        """Returns how many of our commits the database has, if it could be asked."""
        self._holding = False
        while self._patient:
            try:
                found = await self._lease.regain()
            except UnusableDatabase as failure:
                down = isinstance(failure, UnusableServer) and failure.is_down
                self.contact.lose(str(failure).rstrip("."), down=down)
                found = None
            if found:
                if found.held:
                    self._holding = True
                    self.contact.regain()
                    return found.commits
                self.contact.lose("another process has taken over")
                if self._claim:
                    self._claim.lost.set()
                return found.commits
            await asyncio.sleep(TICK_SECONDS)
        return None

    def _turn_away(self, why: str, writes: list[Write]) -> None:
        self.contact.lose(why)
        for write in (*writes, *self._waiting):
            write.finish(None, _NotTried() if write.in_transaction else None)
        self._waiting.clear()

    async def _beat(self) -> None:
        """Counts ticks, not seconds, so that a busy process is not taken for a silent server."""
        seen, ticks = (0, 0), 0
        while True:
            await asyncio.sleep(TICK_SECONDS)
            db = self._lease.db
            ticks = ticks + 1 if seen == (db.asked, db.answered) else 0
            seen = (db.asked, db.answered)
            if not self._holding:
                continue
            if db.asked == db.answered or ticks == 0:
                if not db.raw.is_closed():
                    self.contact.regain()
                elif self._draining:  # A script is waiting for something else.
                    self._turn_away("the connection was closed", [])
                due = ticks >= BEAT_TICKS or db.raw.is_closed()
                if due and not (self._draining or self._closed):
                    self._submit(None, lambda _: None, in_transaction=False)
            elif ticks >= (DEAD_TICKS if self._patient else STALL_TICKS):
                db.raw.terminate()
            elif ticks >= STALL_TICKS:
                self._turn_away("it is not answering", [])
