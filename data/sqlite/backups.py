"""Whole, verified copies of a database, even one that is being written to."""

import asyncio
import os
import re
import sqlite3
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import aiosqlite

from data.sql import queries
from data.sqlite import schema
from data.sqlite.lock import sole_use
from data.sqlite.records import SqliteRecords, damage
from data.sqlite.schema import UnusableFile
from data.storage import BACKUP, MOVED_TO, UnusableDatabase

SIDE_FILES = ("", "-wal", "-shm")
BYTES_IN_USE = """
    SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""


async def require_database(path: Path) -> None:
    if not await schema.version_of(path):
        raise UnusableDatabase(f"There is no database at {path}.")


async def holds_a_casino(path: Path) -> bool:
    """One that has been moved away does not count."""
    if not await schema.version_of(path):
        return False
    async with schema.read_only(path) as db:
        return await queries.has_guilds(db) and not await queries.meta(db, MOVED_TO)


async def copy(source: Path, target: Path, *, as_backup: bool = True) -> None:
    await require_database(source)
    if target.resolve() == source.resolve():
        raise UnusableDatabase(f"{target} is the database itself. Name another file.")
    async with writing(target, source, as_backup) as partial, schema.read_only(source) as db:
        await db.execute("VACUUM INTO ?", [str(partial)])
        [(mode,)] = await db.execute_fetchall("PRAGMA journal_mode")
        if mode == "wal" and not as_backup:
            async with aiosqlite.connect(partial) as file:
                await mark_as_run(file)


async def mark_as_run(file: aiosqlite.Connection) -> None:
    """A migration takes an earlier format without a write-ahead log for a backup."""
    await file.execute_fetchall("PRAGMA journal_mode = WAL")


async def set_meta(path: Path, key: str, value: str) -> None:
    """In a closed database of any format."""
    try:
        async with aiosqlite.connect(path, isolation_level=None) as db:
            await queries.set_meta(db, key, value)
    except sqlite3.Error as error:
        raise UnusableFile(f"{path} cannot be written: {error}.") from error


def kept_copies(of: Path) -> list[Path]:
    """The `.format-N` and `.replaced-N` files that are named after this one."""
    found: set[Path] = set()
    for path in {of.absolute(), of.resolve()}:  # They differ if it is a link.
        name = re.compile(rf"{re.escape(path.name)}\.(format|replaced)-\d+")
        found |= {file.resolve() for file in path.parent.glob("*") if name.fullmatch(file.name)}
    return sorted(found)


async def require_replaceable(target: Path) -> None:
    await schema.version_of(target)
    if Path(f"{target.resolve()}.lock").exists():
        raise UnusableDatabase(f"{target} is a bot's database, not a backup. Name another file.")


@asynccontextmanager
async def writing(target: Path, source: object, as_backup: bool) -> AsyncIterator[Path]:
    """An empty file to fill. Finished, it replaces the target, if that is a backup or absent."""
    await require_replaceable(target)
    partial = Path(f"{target}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        remove(partial)
        partial.touch(mode=0o600)  # It holds live secrets.
        yield partial
        if as_backup:
            await set_meta(partial, BACKUP, "yes")
        async with schema.read_only(partial) as db:
            if found := await damage(db):
                raise UnusableDatabase(f"The copy of {source} is no good: {found[0]}.")
        await asyncio.to_thread(_flush, partial)
        for suffix in SIDE_FILES[1:]:  # Left by whatever has looked at the earlier backup.
            Path(f"{target}{suffix}").unlink(missing_ok=True)
        partial.replace(target)
    except (OSError, sqlite3.Error) as error:
        raise UnusableFile(f"{source} could not be copied to {target}: {error}.") from error
    finally:
        if partial.exists():
            remove(partial)


@asynccontextmanager
async def reading(backup: Path) -> AsyncIterator[SqliteRecords]:
    """A backup in the current format. An older one is migrated in a temporary copy."""
    version = await schema.version_of(backup)
    try:
        async with schema.read_only(backup) as db:
            if version == len(schema.MIGRATIONS):
                yield SqliteRecords(db)
            else:
                async with aiosqlite.connect("", isolation_level=None) as temporary:
                    await db.backup(temporary)
                    await schema.migrate(temporary, version)
                    yield SqliteRecords(temporary)
    except sqlite3.Error as error:
        raise UnusableFile(f"{backup} cannot be read: {error}.") from error


@contextmanager
def replacing(db: Path, aside: Path) -> Iterator[Path]:
    """Where to make a new database. If all goes well it becomes `db`, which moves `aside`."""
    if db.is_dir():
        raise UnusableDatabase(f"{db} must be a database file, and not a folder.")
    require_ours(db)
    with sole_use(db), tempfile.TemporaryDirectory(dir=db.parent) as folder:
        staged = Path(folder, db.name)
        yield staged
        move(db, aside)
        if aside.exists():
            aside.touch()  # It expires by this date.
        move(staged, db)
        Path(f"{db}.run").touch()
        give_to_folders_owner(db, Path(f"{db}.lock"), Path(f"{db}.run"))


async def room_needed(source: Path) -> int:
    """The bytes of the pages in use. A copy packs them, and so takes no more."""
    try:
        async with schema.read_only(source) as db:
            [(size,)] = await db.execute_fetchall(BYTES_IN_USE)
    except sqlite3.Error as error:
        raise UnusableFile(f"{source} cannot be read: {error}.") from error
    return int(size)


def remove(path: Path) -> None:
    """Delete a copy, and whatever SQLite has left beside it."""
    for suffix in ("-journal", *reversed(SIDE_FILES)):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def move(source: Path, target: Path) -> None:
    """Rename a closed database, with the log that may hold its last commits."""
    for suffix in SIDE_FILES:
        if (file := Path(f"{source}{suffix}")).exists():
            file.replace(f"{target}{suffix}")
        elif suffix:  # Left by whatever has looked at an earlier file of that name.
            Path(f"{target}{suffix}").unlink(missing_ok=True)


def require_ours(path: Path) -> None:
    """Judged by the header alone, since the database that a restore replaces may be damaged."""
    if path.exists():
        with path.open("rb") as file:
            header = file.read(72)
        if header and int.from_bytes(header[68:]) != schema.APPLICATION_ID:
            raise UnusableDatabase(f"{path} is not a Bubkiss database. Move it away first.")


def give_to_folders_owner(*paths: Path) -> None:
    """So that what root restores can still be opened by the service."""
    if sys.platform != "win32" and os.geteuid() == 0:
        for path in paths:
            folder = path.parent.stat()
            os.chown(path, folder.st_uid, folder.st_gid)
