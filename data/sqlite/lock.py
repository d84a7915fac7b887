"""Keeps a second bot, or a restore, off a database that is in use."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from data.sqlite.schema import UnusableFile
from data.storage import UnusableDatabase


@contextmanager
def sole_use(path: Path) -> Iterator[None]:
    """SQLite's own lock, on an empty side file: it works everywhere, and dies with the process."""
    real = path.resolve()
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        lock = sqlite3.connect(f"{real}.lock", timeout=0, isolation_level=None)
    except (OSError, sqlite3.Error) as error:
        raise UnusableFile(f"{path} cannot be opened: {error}.") from error
    with closing(lock):
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            why = (
                "is in use by another Bubkiss. Stop that one first"
                if busy
                else f"cannot be locked: {error}"
            )
            raise UnusableDatabase(f"{path} {why}.") from None
        yield
