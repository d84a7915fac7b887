"""Backing up, putting a backup back, and moving to another database."""

import time
from pathlib import Path

from data.needs import Needs, TableFilter
from data.storage import UnusableDatabase
from engine import database
from engine.books import audit
from engine.books.runner import Books
from engine.database import Location
from engine.database import sole_use as sole_use
from engine.fairness.entropy import Entropy
from engine.services.jobs import Jobs
from engine.tables.service import TableService


async def back_up(db: Location, target: Path) -> None:
    await database.copy(db, target)


async def differences_in(backup: Path) -> list[str]:
    """What would make `restore` refuse its books."""
    async with database.read_backup(backup) as records:
        return await audit.differences(records)


async def restore(backup: Path, db: Location) -> Path | None:
    """Returns the file that keeps the database that was there, if there was one."""
    return await database.replace(db, backup, _make_safe, empty=False)


async def move(source: Location, target: Location) -> None:
    """Everything as it is, open tables and secrets included. The source is only read."""

    async def check(path: Path) -> None:
        await (await database.open_storage(path)).close()  # Which migrates the copy.
        if differences := await differences_in(path):
            raise UnusableDatabase(
                f"Nothing was moved, since the books at {source} do not balance: {differences[0]}."
            )

    if source == target:
        raise UnusableDatabase(f"{source} is both where it is and where it should go.")
    async with database.stopped(source):
        await database.replace(target, source, check, empty=True)
    store = await database.open_storage(target, upgrade=False)
    try:
        async with store.read(at_length=True) as records:
            if differences := await audit.differences(records):
                raise UnusableDatabase(
                    f"The books at {target} do not balance: {differences[0]}."
                    f" Go on using {source}, which is as it was."
                )
    finally:
        await store.close()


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
