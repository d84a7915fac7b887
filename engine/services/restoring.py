"""Backing up, and putting a backup back."""

import tempfile
import time
from pathlib import Path

from data import backups, queries
from data.batch import Needs, TableFilter
from data.lock import sole_use as sole_use
from data.schema import UnusableDatabase
from data.store import Store
from engine.books import audit
from engine.books.runner import Books
from engine.fairness.entropy import Entropy
from engine.services.jobs import Jobs
from engine.tables.service import TableService


async def back_up(db: Path, target: Path) -> None:
    await backups.copy(db, target)


async def differences_in(backup: Path) -> list[str]:
    """What would make `restore` refuse its books."""
    async with backups.reading(backup) as db:
        return await audit.differences(db)


async def restore(backup: Path, db: Path) -> Path | None:
    """Returns where the database that was there has been moved, if there was one."""
    db = db.resolve()
    if db.is_dir():
        raise UnusableDatabase(f"{db} must be a database file, and not a folder.")
    if backup.resolve() == db:
        raise UnusableDatabase(f"{db} is the database itself. Rename it, and restore that file.")
    backups.require_ours(db)
    with sole_use(db), tempfile.TemporaryDirectory(dir=db.parent) as folder:
        staged = Path(folder, db.name)
        await backups.copy(backup, staged)
        await _make_safe(staged)
        aside = Path(f"{db}.replaced-{time.time_ns()}")
        backups.move(db, aside)
        backups.move(staged, db)
        backups.give_to_folders_owner(db, Path(f"{db}.lock"))
    return aside if aside.exists() else None


async def _make_safe(path: Path) -> None:
    """Any secret in a backup may have been disclosed since, so none may decide anything again."""
    store = await Store.open(path)
    try:
        async with store.reading() as db:
            if differences := await audit.differences(db):
                raise UnusableDatabase(f"The backup's books do not balance: {differences[0]}.")
            guild_ids = {guild_id for _, guild_id, _ in await queries.stored_tables(db)}
        house = Books(store, time.time, Entropy(), batch_size=0)
        await _finish_jobs(house)
        tables = TableService(house)
        for guild_id in guild_ids:
            await house.run(
                Needs(guild_id, tables=TableFilter()),
                lambda draft: tables.close_all(draft, TableFilter(), void=True),
            )
        await store.write_alone(queries.retire_all_secrets)
    finally:
        await store.close()


async def _finish_jobs(house: Books) -> None:
    """A backup may have been taken in the middle of an erasure or an import."""
    jobs = Jobs(house)
    try:
        for job in house.store.jobs:
            if not await jobs.finish(job):
                raise UnusableDatabase("The backup's erasure or import could not be finished.")
    finally:
        await jobs.stop()
