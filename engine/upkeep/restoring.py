"""Backing up, putting a backup back, and moving to another database."""

import json
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

from data.rows import Run
from data.storage import BACKUP, MOVED_TO, Editor, UnusableDatabase
from engine import database
from engine.database import Location
from engine.fairness.entropy import Entropy
from engine.ledger import audit
from engine.ledger.draft import MARKER_SECONDS
from engine.ledger.jobs import finish_jobs
from engine.ledger.runner import Ledger
from engine.tables.running import RunningTables
from engine.upkeep import carrying, custody, daily_backups
from engine.upkeep.old_copies import LEFT_BEHIND


class Unbalanced(Exception):
    """A backup was made that `restore` would refuse. It has replaced nothing."""

    def __init__(self, kept_in: Path, difference: str) -> None:
        self.kept_in, self.difference = kept_in, difference


class _Spoilt(Exception):
    """What was carried over from a damaged database has left books that do not balance."""


class Restored(NamedTuple):
    aside: Path | None  # The file that keeps the database that was there, if there was one.
    carried: bool  # All that is not chips was carried over from that database.
    forgotten: bool  # The backup is so old that the marker of an erasure since may have expired.


async def back_up(db: Location, target: Path) -> None:
    """A copy whose books do not balance never takes the place of an earlier one."""
    await database.require_replaceable(target)
    if isinstance(db, Path) and db.resolve() == target.resolve():
        raise UnusableDatabase(f"{target} is the database itself. Name another file.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        await database.copy(db, made := Path(folder, target.name))
        differences = await _differences_in(made)
        if differences:
            target = Path(f"{target}.unbalanced")
        database.rename_backup(made, target)
    if differences:
        raise Unbalanced(target, differences[0])


async def restore(backup: Path, db: Location) -> Restored:
    """Chips go back to what the backup has, and everything else stays as it is now."""
    carried, runs = False, []

    async def prepare(staged: Path, replaced: Path | None, *, league: bool = True) -> None:
        nonlocal carried, runs
        store = await database.open_storage(staged)
        ledger = Ledger(store, time.time, Entropy(), batch_size=0)
        try:
            async with store.read() as records:
                if differences := await audit.differences(records):
                    raise UnusableDatabase(f"The backup's books do not balance: {differences[0]}.")
                runs = await records.last_runs()
            await finish_jobs(ledger)  # The backup may be from the middle of an erasure or import.
            await custody.make_safe(ledger, tables := RunningTables(ledger))
            await store.edit(_as_a_casino)
            if replaced:
                carried = await carrying.carry_over(ledger, tables, replaced, league=league)
                async with store.read() as records:
                    if league and await audit.differences(records):
                        raise _Spoilt
        finally:
            await store.close()

    try:
        aside = await database.replace(db, backup, prepare, empty=False)
    except _Spoilt:
        aside = await database.replace(db, backup, partial(prepare, league=False), empty=False)
    now = int(time.time())
    await _adopt(db, [run._replace(seen_at=now) for run in runs])
    return Restored(aside, carried, any(now - run.seen_at > MARKER_SECONDS for run in runs))


async def move(source: Location, target: Location, backup_dir: Path | None = None) -> list[Path]:
    """Everything as it is, open tables and secrets included. The source then refuses to run.

    Returns the copies that the bot had made of the source. They expire as the target's own do.
    """
    name, folder = database.name_and_folder(source)
    left = [
        *daily_backups.of(name, backup_dir or folder / "backups"),
        *database.kept_copies(source),
    ]
    began_at, runs = time.time(), []

    async def prepare(staged: Path, _: Path | None) -> None:
        store = await database.open_storage(staged)
        try:
            async with store.read() as records:
                await custody.require_not_moved(records, source)
                if differences := await audit.differences(records):
                    raise UnusableDatabase(
                        f"Nothing was moved, since the books at {source} do not balance:"
                        f" {differences[0]}."
                    )
                last, is_backup = await records.last_runs(), await records.meta(BACKUP)
                earlier = json.loads(await records.meta(LEFT_BEHIND) or "[]")
            own = [await database.recognises(source, run.place) for run in last]
            if all(own) and not is_backup:  # Otherwise the first start makes it safe.
                runs.extend(last)
            files = json.dumps([*earlier, *(str(file.resolve()) for file in left)])
            await store.edit(lambda records: records.set_meta(LEFT_BEHIND, files))
            await store.edit(_as_a_casino)
        finally:
            await store.close()

    if source == target:
        raise UnusableDatabase(f"{source} is both where it is and where it should go.")
    async with database.stopped(source) as set_at_source:
        await database.replace(target, source, prepare, empty=True)
        await _require_balanced(target, source)
        await set_at_source(MOVED_TO, str(target.resolve() if isinstance(target, Path) else target))
    took = int(time.time() - began_at)
    await _adopt(target, [run._replace(seen_at=run.seen_at + took) for run in runs])
    return left


async def _as_a_casino(records: Editor) -> None:
    """It counts as a copy until `_adopt` has seen it in its place."""
    await records.disown_runs()
    for key in (BACKUP, MOVED_TO):
        await records.drop_meta(key)


async def _adopt(db: Location, runs: list[Run]) -> None:
    """Make this the database that those runs were in."""
    with database.sole_use(db):
        store = await database.open_storage(db)
        try:
            await store.note_runs(runs)
        finally:
            await store.close()


async def _differences_in(backup: Path) -> list[str]:
    async with database.read_backup(backup) as records:
        return await audit.differences(records)


async def _require_balanced(target: Location, source: Location) -> None:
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
