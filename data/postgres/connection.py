"""A connection to PostgreSQL that the shared queries can use."""

import asyncio
import re
import ssl
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import asyncpg

from data.postgres import options
from data.postgres.address import Address
from data.postgres.dialect import translate
from data.sql.connection import Parameters
from data.storage import UnusableDatabase

T = TypeVar("T")
CONNECT_SECONDS = 5
LONG_SECONDS = 24 * 3600  # For what a person at the command line is watching, and can stop.
FAILURES = (asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError, OSError)
"""All that asyncpg raises, timeouts included."""
_OUR_FAULTS = (
    asyncpg.DataError,
    asyncpg.IntegrityConstraintViolationError,
    asyncpg.SyntaxOrAccessError,
)
_PASSING = (
    OSError,
    asyncpg.InterfaceError,  # The connection has closed.
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.LockNotAvailableError,
)
# PgBouncer gives these the code of a broken connection.
_POOLERS_NO = re.compile("authentication failed|no such (database|user)")


class UnusableServer(UnusableDatabase):
    """Raised from asyncpg's own error, or the system's."""

    @property
    def may_pass(self) -> bool:
        cause = self.__cause__
        return isinstance(cause, _PASSING) and not _POOLERS_NO.search(str(cause))

    @property
    def is_down(self) -> bool:
        """The server's machine said so, which silence does not."""
        return isinstance(self.__cause__, ConnectionRefusedError | asyncpg.CannotConnectNowError)


def is_trouble(error: BaseException) -> bool:
    """Whether the database failed, as opposed to the statement or the code that ran it."""
    if isinstance(error, asyncpg.InsufficientPrivilegeError):
        return True
    return isinstance(error, FAILURES) and not isinstance(error, (*_OUR_FAULTS, ValueError))


def reason(error: BaseException) -> str:
    """Its first line, since the details may quote a row."""
    return (str(error).splitlines() or ["no answer came"])[0].rstrip(".")


@contextmanager
def explained(address: Address, failing: str = "cannot be used") -> Iterator[None]:
    try:
        yield
    except FAILURES as error:
        raise UnusableServer(f"{address} {failing}: {reason(error)}.") from error


async def connect(
    address: Address, name: str, timeout: float, statements_kept: int = 500
) -> "asyncpg.Connection[Any]":
    """It asks for no setting but its name, since a pooler would refuse most others."""
    url, seconds = options.read(address)
    try:
        return await asyncpg.connect(
            url,
            timeout=seconds or CONNECT_SECONDS,
            command_timeout=timeout,
            statement_cache_size=statements_kept,
            max_cached_statement_lifetime=0,
            server_settings={"application_name": name},
        )
    except asyncpg.PostgresError as error:
        if refusal := options.refusal(address, error):
            raise refusal from None
        raise
    except ssl.SSLError:  # A certificate that does not verify is a `ValueError` too.
        raise
    except (ValueError, OverflowError) as error:  # Its message may quote the address.
        fault = "has a port, or an option after its ?, that cannot be read"
        if "root certificate" in str(error):
            fault = "needs a root certificate for that sslmode. Name its file with sslrootcert"
        raise UnusableDatabase(f"{address} {fault}.") from None


@dataclass(frozen=True)
class _Cursor:
    rowcount: int = -1
    fetch: Callable[[int], Awaitable[Iterable[Any]]] | None = None

    async def fetchmany(self, size: int) -> Iterable[Any]:
        return await self.fetch(size) if self.fetch else ()


class Connection:
    def __init__(self, raw: "asyncpg.Connection[Any]") -> None:
        self.raw = raw
        self.asked = self.answered = 0  # Statements, so that a silent server can be noticed.
        self.failed = False  # Which tells its errors from those of a file that is in use beside it.
        self._transaction: asyncpg.transaction.Transaction | None = None

    @classmethod
    async def open(cls, address: Address, name: str, timeout: float = LONG_SECONDS) -> Self:
        """`name` is how the server lists it. A statement that outlasts `timeout` ends it."""
        with explained(address, "cannot be reached"):
            raw = await connect(address, name, timeout)
            try:
                async with asyncio.timeout(CONNECT_SECONDS):
                    await raw.execute("SET jit = off")
                    await raw.set_type_codec(  # A sum of whole numbers is a `numeric`.
                        "numeric", schema="pg_catalog", encoder=str, decoder=int
                    )
            except BaseException:
                raw.terminate()
                raise
        return cls(raw)

    async def close(self) -> None:
        """Its locks are free by the time this returns, if the server is there."""
        try:
            with suppress(*FAILURES):
                await self.raw.execute("SELECT pg_advisory_unlock_all()", timeout=1)
        finally:
            self.raw.terminate()

    async def fetch(self, sql: str, *values: object) -> list[Any]:
        """Like `run`, this takes PostgreSQL's own SQL."""
        return await self._answer(self.raw.fetch(sql, *values))

    async def run(self, sql: str, *values: object, timeout: float | None = None) -> str:
        return await self._answer(self.raw.execute(sql, *values, timeout=timeout))

    async def begin(self, *, read_only: bool = False) -> None:
        """A reader sees one state throughout. A writer is the only one for the rows it touches."""
        isolation: Any = "repeatable_read" if read_only else "read_committed"
        self._transaction = self.raw.transaction(isolation=isolation, readonly=read_only)
        await self._answer(self._transaction.start())

    @property
    def in_transaction(self) -> bool:
        return self._transaction is not None

    async def commit(self) -> None:
        transaction, self._transaction = self._transaction, None
        if transaction:
            await self._answer(transaction.commit())

    async def rollback(self) -> bool:
        """Returns whether the connection still works."""
        transaction, self._transaction = self._transaction, None
        try:
            await self._answer(
                transaction.rollback() if transaction else self.raw.execute("SELECT")
            )
        except FAILURES:
            self.raw.terminate()
            return False
        return True

    async def execute_fetchall(self, sql: str, parameters: Parameters = (), /) -> list[Any]:
        text, values = translate(sql, parameters)
        return await self.fetch(text, *values)

    async def execute(self, sql: str, parameters: Parameters = (), /) -> _Cursor:
        text, values = translate(sql, parameters)
        if text.lstrip().startswith("SELECT"):
            cursor = await self._answer(self.raw.cursor(text, *values))
            return _Cursor(fetch=lambda size: self._answer(cursor.fetch(size)))
        return _Cursor(int((await self.run(text, *values)).rpartition(" ")[2]))

    async def executemany(self, sql: str, rows: Sequence[Sequence[Any]], /) -> None:
        if rows:
            await self._answer(self.raw.executemany(translate(sql, rows[0])[0], rows))

    async def _answer(self, asking: Awaitable[T]) -> T:
        self.asked += 1
        try:
            return await asking
        except FAILURES as failure:
            self.failed = True
            if isinstance(failure, TimeoutError):
                self.raw.terminate()
            raise
        finally:
            self.answered += 1
