"""The connections that only read. They are made when needed, and again after a break."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from data.postgres.address import Address
from data.postgres.connection import FAILURES, LONG_SECONDS, Connection, is_trouble, reason
from data.storage import StorageError, UnusableDatabase
from data.writer import LOCKED_SECONDS, READERS

SHORT_SECONDS, BOTS_LONG_SECONDS = 10, 120  # For one statement.
# A frozen process's snapshot would keep the server from clearing up after all the others.
_LIMITS = (
    f"SET idle_in_transaction_session_timeout = '10min'; SET lock_timeout = '{LOCKED_SECONDS}s'"
)


class Readers:
    def __init__(self, address: Address, *, in_a_bot: bool) -> None:
        self._long_seconds = BOTS_LONG_SECONDS if in_a_bot else LONG_SECONDS
        self._address = address
        self._idle: list[Connection] = []
        self._free = asyncio.Semaphore(READERS)
        self._closed = False

    def close(self) -> None:
        self._closed = True
        self.hang_up()

    def hang_up(self) -> None:
        while self._idle:
            self._idle.pop().raw.terminate()

    @asynccontextmanager
    async def short(self) -> AsyncIterator[Connection]:
        async with self._free, self._snapshot(self._idle, SHORT_SECONDS) as db:
            yield db

    @asynccontextmanager
    async def at_length(self) -> AsyncIterator[Connection]:
        async with self._snapshot([], self._long_seconds) as db:
            yield db

    @asynccontextmanager
    async def _snapshot(self, idle: list[Connection], timeout: int) -> AsyncIterator[Connection]:
        db, reusable = await self._begin(idle, timeout), idle is self._idle
        try:
            yield db
        except BaseException as error:
            if db.failed and is_trouble(error):
                reusable = False
                raise StorageError(reason(error)) from error
            reusable = reusable and isinstance(error, Exception) and not db.failed
            raise
        finally:
            try:
                if reusable and await db.rollback() and not self._closed:
                    idle.append(db)
            finally:
                if db not in idle:
                    db.raw.terminate()

    async def _begin(self, idle: list[Connection], timeout: int) -> Connection:
        while True:
            try:
                db = idle.pop() if (kept := bool(idle)) else await self._connect(timeout)
            except UnusableDatabase as error:
                raise StorageError(str(error).rstrip(".")) from error
            try:
                if not kept:
                    await db.run(_LIMITS)
                await db.begin(read_only=True)
                return db
            except BaseException as error:
                db.raw.terminate()
                if not isinstance(error, FAILURES):
                    raise
                if not kept:
                    raise StorageError(reason(error)) from error

    async def _connect(self, timeout: int) -> Connection:
        return await Connection.open(self._address, "bubkiss read", timeout)
