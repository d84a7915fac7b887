"""What a shared query asks of a connection: the part of aiosqlite's that PostgreSQL's has too.

The SQL is what both databases accept, with parameters as `?` or `:name`. It may also use SQLite's
planner hints and four of its JSON functions, which `data/postgres/dialect.py` lists and rewrites.
"""

from collections.abc import AsyncIterator, Awaitable, Iterable, Mapping, Sequence
from typing import Any, Protocol

import pydantic_core

Parameters = Mapping[str, object] | Sequence[object]
LAST_ID = 2**63 - 1


class Cursor(Protocol):
    @property
    def rowcount(self) -> int: ...
    async def fetchmany(self, size: int, /) -> Iterable[Any]: ...


class Connection(Protocol):
    def execute(self, sql: str, parameters: Parameters = ..., /) -> Awaitable[Cursor]: ...
    def executemany(self, sql: str, rows: Sequence[Sequence[Any]], /) -> Awaitable[object]: ...
    def execute_fetchall(
        self, sql: str, parameters: Parameters = ..., /
    ) -> Awaitable[Iterable[Any]]: ...


async def in_pages(
    db: Connection, query: str, parameters: Parameters, size: int
) -> AsyncIterator[Iterable[Any]]:
    cursor = await db.execute(query, parameters)
    while rows := await cursor.fetchmany(size):
        yield rows


def to_json(values: object) -> str:
    return pydantic_core.to_json(values).decode()


def numbers_in(parameter: str) -> str:
    """A subquery for the whole numbers in a JSON list, as its `number`."""
    return f"SELECT CAST(value AS BIGINT) AS number FROM json_each({parameter})"
