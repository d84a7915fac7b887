"""Copies a casino between PostgreSQL and the SQLite file that is every backup's form."""

import logging
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import aiosqlite

from data.postgres import locks, pooler, schema
from data.postgres.address import Address
from data.postgres.connection import Connection, explained
from data.sql import queries
from data.sql.connection import in_pages
from data.sqlite import backups as files
from data.sqlite import schema as file_schema
from data.storage import MOVED_TO, UnusableDatabase, own_folder

log = logging.getLogger(__name__)

PAGE = 1000  # A few milliseconds of work, since bets may be going on.
PAGE_SECONDS = 20  # A stop waits for the daily backup, so it must not hang.
_FILE_FORMATS_AHEAD = 6  # PostgreSQL's first format has the tables of SQLite's seventh.
_NUMBERED_BY_THE_SERVER = ("ledger", "admin_log", "jobs")


@asynccontextmanager
async def connected(address: Address) -> AsyncIterator[Connection]:
    await pooler.require_own_sessions(address)
    db = await Connection.open(address, "bubkiss", PAGE_SECONDS)
    try:
        with explained(address):
            yield db
    finally:
        await db.close()


@asynccontextmanager
async def sole_use(address: Address) -> AsyncIterator[Connection]:
    """Keeps every bot off the database, and gives the connection to change it through."""
    await pooler.require_own_sessions(address)
    db = await Connection.open(address, "bubkiss")
    try:
        with explained(address):
            await schema.version_of(db, address)
            if not await locks.take_everything(db) or await locks.anyone_runs(db):
                raise UnusableDatabase(
                    f"{address} is in use by another Bubkiss. Stop every process and standby first."
                )
        yield db
    finally:
        await db.close()


async def room_needed(address: Address) -> int:
    async with connected(address) as db:
        [(size,)] = await db.fetch("SELECT pg_database_size(current_database())")
    return int(size)


async def copy(address: Address, target: Path, *, as_backup: bool = True) -> None:
    """As it was at one moment, even while it is being written to, and in the format that it has."""
    async with connected(address) as db:
        await db.begin(read_only=True)
        if not (version := await schema.version_of(db, address, to_write=False)):
            raise UnusableDatabase(f"There is no casino at {address}.")
        async with (
            files.writing(target, address, as_backup) as partial,
            aiosqlite.connect(partial, isolation_level=None) as file,
        ):
            await file.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            await file_schema.migrate(file, 0, to=version + _FILE_FORMATS_AHEAD)
            await file.execute("BEGIN")
            with explained(address):
                await _copy_out(db, file)
            await file.commit()
            if not as_backup:
                await files.mark_as_run(file)


async def keep_before_migrating(address: Address, version: int) -> None:
    await copy(address, kept := own_folder() / f"{address.name}.format-{version}")
    log.info("Migrating %s. It is kept as it was in %s", address, kept)


async def has_guilds(db: Connection, address: Address) -> bool:
    with explained(address):
        return bool(await schema.version_of(db, address)) and await queries.has_guilds(db)


async def was_moved(db: Connection, address: Address) -> bool:
    with explained(address):
        return bool(await queries.meta(db, MOVED_TO))


async def set_meta(db: Connection, address: Address, key: str, value: str) -> None:
    with explained(address):
        await queries.set_meta(db, key, value)


async def recognises(address: Address, noted: str) -> bool:
    async with connected(address) as db:
        return not noted or noted == await schema.place_of(db)


async def fill(db: Connection, address: Address, source: Path) -> None:
    """Replace all that it holds by a file in the current format, in one transaction."""
    async with file_schema.read_only(source) as file:
        with explained(address, "could not be filled, and is as it was"):
            await db.begin()
            await schema.migrate(db, await schema.version_of(db, address))
            await _copy_in(file, db)
        with explained(address, "may or may not have been filled"):
            await db.commit()


async def _tables(file: aiosqlite.Connection) -> dict[str, list[str]]:
    """Each table's columns. They are the same in both databases."""
    found: dict[str, list[str]] = {}
    for table, column in await file.execute_fetchall(
        "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'"
    ):
        found.setdefault(table, []).append(column)
    return found


async def _copy_out(db: Connection, file: aiosqlite.Connection) -> None:
    for table, columns in (await _tables(file)).items():
        await file.execute(f"DELETE FROM {table}")  # A migration may have put a row there.
        insert = f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})"
        async for rows in in_pages(db, f"SELECT {', '.join(columns)} FROM {table}", (), PAGE):
            await file.executemany(insert, [tuple(row) for row in rows])
    for table, last in await db.fetch("SELECT name, id FROM last_ids"):
        await file.execute("DELETE FROM sqlite_sequence WHERE name = ?", [table])
        await file.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", [table, last])


async def _copy_in(file: aiosqlite.Connection, db: Connection) -> None:
    tables = await _tables(file)
    await db.run(f"TRUNCATE writers, {', '.join(tables)}")
    for table, columns in tables.items():
        query = f"SELECT {', '.join(columns)} FROM {table}"
        typed = [(a.name, a.type.name) for a in (await db.raw.prepare(query)).get_attributes()]
        fixes = {n: fix for n, column in enumerate(typed) if (fix := _fix_for(table, *column))}
        rows = _fixed(in_pages(file, query, (), PAGE), fixes)
        await db.raw.copy_records_to_table(table, columns=columns, records=rows)
    last_ids = dict(map(tuple, await file.execute_fetchall("SELECT * FROM sqlite_sequence")))
    for (table,) in await db.fetch("SELECT name FROM last_ids"):
        await db.run("UPDATE last_ids SET id = $2 WHERE name = $1", table, last_ids.get(table, 0))
    for table in _NUMBERED_BY_THE_SERVER:
        [(last,)] = await db.fetch(f"SELECT coalesce(max(id), 0) FROM {table}")
        await db.run(f"ALTER TABLE {table} ALTER id RESTART WITH {last + 1}")
    await db.run(f"ANALYZE {', '.join(tables)}")


def _fix_for(table: str, column: str, type_name: str) -> Callable[[Any], object] | None:
    """SQLite has yes and no as numbers, and may have a NUL in what a person or a file gave."""
    if column == "name" or (table, column) == ("admin_log", "reason"):
        return lambda text: text.replace("\0", "")
    return bool if type_name == "bool" else None


async def _fixed(
    pages: AsyncIterator[Iterable[Any]], fixes: dict[int, Callable[[Any], object]]
) -> AsyncIterator[tuple[object, ...]]:
    async for page in pages:
        for row in map(list, page):
            for index, fix in fixes.items():
                row[index] = fix(row[index])
            yield tuple(row)
