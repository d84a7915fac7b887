"""A process's hold on its shards: waiting for them, and getting them back after a break."""

import asyncio
import logging
from datetime import datetime
from functools import partial
from typing import NamedTuple, Self

from data.postgres import backups, locks, pooler, schema
from data.postgres.address import Address
from data.postgres.connection import CONNECT_SECONDS, Connection, UnusableServer, explained
from data.shards import EVERY, Shards
from data.sql import runs
from data.storage import Claim, UnusableDatabase
from data.writer import LOCKED_SECONDS

log = logging.getLogger(__name__)

SILENT_SECONDS = 15  # After this long without a word from a running bot, its locks are free.
POLL_SECONDS = 0.5
GRACE_SECONDS = 1.5  # For an owner that only lost its connection to come back first.
_RUNNING = "bubkiss run"
_DURABLE = """
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'
"""
_WATCHED = "; ".join(
    f"SET {name} = '{SILENT_SECONDS}s'"
    for name in ("idle_session_timeout", "idle_in_transaction_session_timeout", "tcp_user_timeout")
)
# A bet's two statements are planned once, and by index however small a table was at the time.
_FOR_BETS = f"""
    SET lock_timeout = '{LOCKED_SECONDS}s'; SET plan_cache_mode = force_generic_plan;
    SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off
"""
PLAN_AFRESH = """
    SET LOCAL plan_cache_mode = auto;
    SET LOCAL enable_seqscan = on; SET LOCAL enable_hashjoin = on; SET LOCAL enable_mergejoin = on
"""
_REGISTER = """
    WITH earlier AS (
        UPDATE writers SET replaced_at = now()
        WHERE replaced_at IS NULL AND (shard_count != $2 OR shards && $1)
    ), forgotten AS (
        DELETE FROM writers WHERE id IN (
            SELECT id FROM writers WHERE replaced_at < now() - interval '30 days'
            FOR UPDATE SKIP LOCKED
        )
    )
    INSERT INTO writers (shards, shard_count) VALUES ($1, $2) RETURNING id
"""


class Backend(NamedTuple):
    """The server's end of a connection. Its id alone may be used again."""

    pid: int
    started: datetime


class Return(NamedTuple):
    commits: int | None  # How many the database has from this lease, if it knows the lease.
    held: bool  # Otherwise another process has, or has had, the shards.


class Lease:
    """All writes go through `db`, which holds the locks. Whoever has lost them cannot write."""

    def __init__(self, address: Address, claim: Claim | None) -> None:
        self.shards: Shards = claim.shards if claim else EVERY
        self.id = 0
        self.commits = 0  # That are known to have been made.
        self.db: Connection
        self._address = address
        self._claim = claim
        self._backend: Backend

    @classmethod
    async def take(cls, address: Address, claim: Claim | None) -> Self:
        """With a claim it waits as a standby. Without, a database in use is refused."""
        lease = cls(address, claim)
        while True:
            try:
                await lease._take()
                return lease
            except UnusableServer as failure:
                if not (claim and claim.waiting and failure.may_pass):
                    raise
                if not claim.cut_off:
                    log.warning("This standby has lost touch with the database: %s", failure)
                claim.cut_off = True
            await asyncio.sleep(POLL_SECONDS)

    async def regain(self) -> Return | None:
        """On a new connection. None while the old one may still be committing."""
        db = await self._connect()
        try:
            with explained(self._address):
                async with asyncio.timeout(CONNECT_SECONDS):
                    return await self._regain(db)
        finally:
            if db is not self.db:
                db.raw.terminate()

    async def _regain(self, db: Connection) -> Return | None:
        if await locks.end_signed(db, self.id, *self._backend):
            return None
        if await db.fetch("SELECT WHERE pg_is_in_recovery()"):
            return None
        try:
            await locks.join(db, self._address, self.shards.total)
            held = not await self._take_locks(db)
        except UnusableDatabase:  # It has a new format or a new count by now.
            held = False
        query = "SELECT commits, replaced_at FROM writers WHERE id = $1"
        commits, replaced_at = next(iter(await db.fetch(query, self.id)), (None, None))
        if commits is None or commits < self.commits:
            log.error("The database has lost commits, so it will be treated as a copy")
            if held:  # Otherwise, whoever holds them has seen for itself that it is one.
                await runs.disown(db, self.shards)
            return Return(commits, held=False)
        if held := held and not replaced_at:
            await self._keep(db)
        return Return(commits, held)

    async def _take(self) -> None:
        await pooler.require_own_sessions(self._address)
        db = await self._connect()
        try:
            with explained(self._address):
                await schema.version_of(db, self._address)
                await locks.join(db, self._address, self.shards.total)
                await self._wait_for_shards(db)
                [(self.id,)] = await db.fetch(_REGISTER, self.shards.ids, self.shards.total)
                await self._keep(db)
        except BaseException:
            db.raw.terminate()
            raise
        if self._claim and self._claim.waiting:
            log.info("Taking over")
            self._claim.waiting = False

    async def _wait_for_shards(self, db: Connection) -> None:
        claim, said = self._claim, ""
        if claim:
            if claim.cut_off:
                log.info("The database is back")
            claim.reached, claim.cut_off = True, False
        while True:
            if claim and claim.waiting:
                await self._until_free(db)
            if not (why := await self._take_locks(db)):
                return
            if not claim:
                raise UnusableDatabase(f"{self._address} is in use: {why}. Stop that one first.")
            if why != said:
                log.info("Waiting as a standby for %s: %s", self._address, said := why)
            claim.waiting = True

    async def _take_locks(self, db: Connection) -> str | None:
        return await locks.take(db, self._address, self.shards, partial(self._keep_a_copy, db))

    async def _keep_a_copy(self, db: Connection, version: int) -> None:
        if self._claim and not self._claim.keeps_backups:
            log.info("Migrating %s. No copy is kept, since backups are off", self._address)
            return
        copying = asyncio.create_task(backups.keep_before_migrating(self._address, version))
        try:
            while not copying.done():
                await db.run("SELECT")  # A silent connection would lose its locks.
                await asyncio.wait([copying], timeout=POLL_SECONDS)
        finally:
            copying.cancel()
        copying.result()

    async def _until_free(self, db: Connection) -> None:
        while True:
            await locks.end_silent(db, _RUNNING, SILENT_SECONDS)
            held = await locks.are_held(db, self.shards)
            await asyncio.sleep(POLL_SECONDS if held else GRACE_SECONDS)
            if not held:
                return

    async def _connect(self) -> Connection:
        name = _RUNNING if self._claim else "bubkiss"
        db = await Connection.open(self._address, name, SILENT_SECONDS)
        try:
            with explained(self._address):
                await db.run(
                    f"{_DURABLE}; {_WATCHED if self._claim else ''}", timeout=CONNECT_SECONDS
                )
        except BaseException:
            db.raw.terminate()
            raise
        return db

    async def _keep(self, db: Connection) -> None:
        await db.run(_FOR_BETS)
        await locks.sign(db, self.id)
        query = "SELECT pid, backend_start FROM pg_stat_activity WHERE pid = pg_backend_pid()"
        [backend] = await db.fetch(query)
        self.db, self._backend = db, Backend._make(backend)
