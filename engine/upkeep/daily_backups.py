"""The folder of daily backups: today's is added, and old ones make way for it."""

import asyncio
import glob
import logging
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from data.storage import Storage
from engine import database
from engine.words.durations import DAY, HOUR

log = logging.getLogger(__name__)

GRACE_SECONDS = 3 * HOUR  # Into a day without its backup: time for it to fail twice.
_DATE = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]"
_UNBALANCED = ".unbalanced"


class LastBackup(NamedTuple):
    """Both are 0 if there is none."""

    made_at: int = 0
    stale_at: int = 0


class UnbalancedBooks(Exception):
    """Today's copy could not be restored, so it takes the place of none that could."""


def of(name: str, folder: Path) -> list[Path]:
    """A database's daily backups, oldest first, with any whose books did not balance."""
    pattern = f"{glob.escape(name)}-{_DATE}.db"
    return sorted([*folder.glob(pattern), *folder.glob(f"{pattern}{_UNBALANCED}")])


def is_unbalanced(backup: Path) -> bool:
    return backup.suffix == _UNBALANCED


def last(name: str, folder: Path, now: int) -> LastBackup:
    with suppress(OSError, ValueError):  # A folder that cannot be read, or no real date.
        if found := _restorable(name, folder, now):
            day = datetime.fromisoformat(found[-1].stem.removeprefix(f"{name}-"))
            stale_at = day.replace(tzinfo=UTC).timestamp() + DAY + GRACE_SECONDS
            return LastBackup(int(found[-1].stat().st_mtime), int(stale_at))
    return LastBackup()


def _of_the_day(name: str, folder: Path, now: int) -> Path:
    return folder / f"{name}-{datetime.fromtimestamp(now, UTC):%Y-%m-%d}.db"


def _restorable(name: str, folder: Path, now: int) -> list[Path]:
    """Oldest first. Not those dated after today, which a wrong clock may have left."""
    today = _of_the_day(name, folder, now)
    return [file for file in of(name, folder) if file <= today and not is_unbalanced(file)]


class DailyBackups:
    def __init__(self, store: Storage, folder: Path, now: int) -> None:
        self._store = store
        self._folder = folder
        self._pattern = f"{glob.escape(store.name)}-{_DATE}.db"
        self._now = now
        self._today = _of_the_day(store.name, folder, now)

    async def make(self, kept: int) -> None:
        """Files are deleted on a thread, since a large one can take a second to go."""
        await asyncio.to_thread(self._remove_partials)
        if not self._today.exists():
            needed = await self._store.backup_bytes()
            await asyncio.to_thread(self._remove_unbalanced)
            await asyncio.to_thread(self._prune, max(1, kept - 1))
            await asyncio.to_thread(self._make_room, needed)
            await self._back_up()
            log.info("Backed up to %s", self._today)
        await asyncio.to_thread(self._prune, kept)

    def last(self) -> LastBackup:
        return last(self._store.name, self._folder, self._now)

    async def _back_up(self) -> None:
        """Only chips are checked: the database adds those up, and tallies would occupy the bot."""
        await self._store.back_up(made := Path(f"{self._today}.partial-check"))
        async with database.read_backup(made) as records:
            found = await records.chip_differences()
        kept_in = Path(f"{self._today}{_UNBALANCED}") if found else self._today
        database.rename_backup(made, kept_in)
        if found:
            raise UnbalancedBooks(f"its books do not balance ({found[0]}). It is in {kept_in}")

    def _found(self) -> list[Path]:
        return _restorable(self._store.name, self._folder, self._now)

    def _remove_partials(self) -> None:
        for file in list(self._folder.glob(f"{self._pattern}.partial*")):
            file.unlink()

    def _remove_unbalanced(self) -> None:
        for file in list(self._folder.glob(f"{self._pattern}{_UNBALANCED}")):
            database.remove_backup(file)

    def _prune(self, kept: int) -> None:
        for old in self._found()[:-kept]:
            database.remove_backup(old)

    def _make_room(self, needed: int) -> None:
        """Never the newest, and none at all unless that would be enough."""
        spare = {old: old.stat().st_size for old in self._found()[:-1]}
        short = needed - shutil.disk_usage(self._folder).free if spare else 0
        if short > sum(spare.values()):
            return
        for old, size in spare.items():
            if short > 0:
                log.warning("The disk is nearly full, so %s makes way for today's backup", old)
                database.remove_backup(old)
                short -= size
