"""Backing up, and putting a backup back."""

import time
from pathlib import Path

from data.needs import Needs, TableFilter
from data.storage import UnusableDatabase
from engine import database
from engine.books import audit
from engine.books.runner import Books
from engine.database import sole_use as sole_use
from engine.fairness.entropy import Entropy
from engine.services.jobs import Jobs
from engine.tables.service import TableService


async def back_up(db: Path, target: Path) -> None:
    await database.copy(db, target)


async def differences_in(backup: Path) -> list[str]:
    """What would make `restore` refuse its books."""
    async with database.read_backup(backup) as records:
        return await audit.differences(records)


async def restore(backup: Path, db: Path) -> Path | None:
    """Returns where the database that was there has been moved, if there was one."""
    db = db.resolve()
    aside = Path(f"{db}.replaced-{time.time_ns()}")
    async with database.replacing(db, backup, aside) as staged:
        await _make_safe(staged)
    return aside if aside.exists() else None


async def _make_safe(path: Path) -> None:
    """Any secret in a backup may have been disclosed since, so none may decide anything again."""
    store = await database.open_storage(path)
    try:
        async with store.read() as records:
            if differences := await audit.differences(records):
                raise UnusableDatabase(f"The backup's books do not balance: {differences[0]}.")
            guild_ids = {guild_id for _, guild_id, _ in await records.stored_tables()}
        books = Books(store, time.time, Entropy(), batch_size=0)
        await _finish_jobs(books)
        tables = TableService(books)
        for guild_id in guild_ids:
            await books.run(
                Needs(guild_id, tables=TableFilter()),
                lambda draft: tables.close_all(draft, TableFilter(), void=True),
            )
        await store.edit(lambda records: records.retire_all_secrets())
    finally:
        await store.close()


async def _finish_jobs(books: Books) -> None:
    """A backup may have been taken in the middle of an erasure or an import."""
    jobs = Jobs(books)
    try:
        for job in books.store.jobs:
            if not await jobs.finish(job):
                raise UnusableDatabase("The backup's erasure or import could not be finished.")
    finally:
        await jobs.stop()
