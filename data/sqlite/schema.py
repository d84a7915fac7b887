"""Recognises a Bubkiss database, and brings it up to the current version."""

import os
import sqlite3
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath
from urllib.parse import quote

import aiosqlite

from data.sql.migrations import scripts_in
from data.storage import UnusableDatabase

APPLICATION_ID = int.from_bytes(b"BUBK")
MIN_SQLITE = (3, 37)  # For STRICT tables.
MIGRATIONS: Sequence[str] = scripts_in("data.sqlite")
"""Version N of the format is what the first N scripts make. A released script never changes."""


class UnusableFile(UnusableDatabase):
    """Raised from SQLite's own error, or the system's."""

    @property
    def may_pass(self) -> bool:
        code = getattr(self.__cause__, "sqlite_errorcode", 0) & 0xFF
        return code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)


def uri_of(absolute: PurePath) -> str:
    """`Path.as_uri` makes a Windows share's server the URI's host, which SQLite refuses."""
    return "file:///" + quote(os.fsencode(absolute.as_posix().removeprefix("/")), safe="/:")


def read_only(path: Path) -> aiosqlite.Connection:
    return aiosqlite.connect(f"{uri_of(path.resolve())}?mode=ro", uri=True, isolation_level=None)


async def version_of(
    path: Path, connect: Callable[[Path], aiosqlite.Connection] = read_only
) -> int:
    """The file's format version, or 0 if there is nothing in it yet."""
    if sqlite3.sqlite_version_info < MIN_SQLITE:
        raise UnusableDatabase(
            f"Bubkiss needs SQLite 3.37 or later, and this Python has {sqlite3.sqlite_version}."
        )
    if path.is_dir():
        raise UnusableDatabase(f"{path} is a folder. Name a file, such as {path / 'bubkiss.db'}.")
    if not path.exists() or path.stat().st_size == 0:
        return 0
    try:
        async with connect(path) as db:
            [(application_id, version)] = await db.execute_fetchall(
                "SELECT * FROM pragma_application_id, pragma_user_version"
            )
    except sqlite3.OperationalError as error:
        raise UnusableFile(f"{path} cannot be read: {error}.") from error
    except sqlite3.DatabaseError as error:
        raise UnusableFile(f"{path} is not a Bubkiss database, or is damaged: {error}.") from error
    if application_id != APPLICATION_ID:
        raise UnusableDatabase(f"{path} is not a Bubkiss database, so it was left alone.")
    if version > len(MIGRATIONS):
        raise UnusableDatabase(
            f"{path} was written by a newer Bubkiss (format {version}; this one reads up to"
            f" {len(MIGRATIONS)}). Upgrade Bubkiss to use it."
        )
    return int(version)


async def migrate(db: aiosqlite.Connection, version: int, to: int | None = None) -> None:
    """Apply the later migrations in one transaction, so a failure leaves the old version whole."""
    if scripts := "\n".join(MIGRATIONS[version:to]):
        await db.executescript(
            f"BEGIN IMMEDIATE; {scripts} PRAGMA application_id = {APPLICATION_ID};"
            f" PRAGMA user_version = {to or len(MIGRATIONS)}; COMMIT;"
        )
