"""Looks at a database file, and leaves nothing beside it."""

import sqlite3
from pathlib import Path

import aiosqlite

from data.sql.survey import with_contents
from data.sqlite import backups, schema
from data.survey import Survey


async def survey(path: Path) -> Survey:
    version = await schema.version_of(path, _traceless)
    found = Survey(f"SQLite {sqlite3.sqlite_version}", version, len(schema.MIGRATIONS))
    if not version:
        return found
    try:
        async with _traceless(path) as db:
            [(size,)] = await db.execute_fetchall(backups.BYTES_IN_USE)
            return await with_contents(found._replace(size=size), db)
    except sqlite3.Error as error:
        raise schema.UnusableFile(
            f"{path} cannot be read: {error}. If it is damaged, see `bubkiss restore`."
        ) from error


def _traceless(path: Path) -> aiosqlite.Connection:
    """Even a reader makes a write-ahead log, unless it is told that nobody is writing."""
    real = path.resolve()
    if Path(f"{real}-wal").exists():
        return schema.read_only(real)
    return aiosqlite.connect(f"{schema.uri_of(real)}?mode=ro&immutable=1", uri=True)
