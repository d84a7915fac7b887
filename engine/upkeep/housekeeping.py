"""Housekeeping, once an hour: the daily backup, and whatever has been kept long enough."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from data.storage import FOLDED_BEFORE, Editor, StorageError, UnusableDatabase
from engine import database
from engine.ledger.runner import Ledger, storage_errors
from engine.ledger.tallies import add_to_tally
from engine.tables.hand_counter import HandCounter
from engine.timing.alarms import Alarms
from engine.upkeep import daily_backups, old_copies
from engine.upkeep.daily_backups import DailyBackups, LastBackup, UnbalancedBooks
from engine.words.durations import DAY, HOUR

log = logging.getLogger(__name__)

GUILD_DAYS = 30
CLOSED_DAYS = 7  # For a table whose message could not be told that it has closed.
FIRST_RUN_SECONDS = SHARDS_SECONDS = 60
HOUSEKEEPING, SHARDS = range(2)  # The alarms.


@dataclass(frozen=True)
class Retention:
    history_days: int = 90  # 0 keeps it all.
    backups_kept: int = 7  # 0 makes none.
    backup_dir: Path | None = None  # By default `backups`, beside the database.


async def _fold(records: Editor, before: int, now: int, places: dict[str, int]) -> bool:
    """A step that folds anything notes how far, since the setting may be raised afterwards."""
    more = await records.fold_history(before, add_to_tally, now, places)
    if more and before > int(await records.meta(FOLDED_BEFORE) or 0):
        await records.set_meta(FOLDED_BEFORE, str(before))
    return more


class Upkeep:
    def __init__(self, ledger: Ledger, path: database.Location, counter: HandCounter) -> None:
        self._counter = counter
        self._ledger = ledger
        self._path = path
        self._alarms = Alarms(ledger.clock)
        self.last_backup: LastBackup | None = None  # Until one has been tried.
        self.idle_shards: set[int] = set()  # Those that no process ran, at the last look.

    @property
    def backup_is_stale(self) -> bool:
        return self.last_backup is not None and self._ledger.clock() >= self.last_backup.stale_at

    def start(self, keep: Retention, delay_seconds: int = FIRST_RUN_SECONDS) -> None:
        self._alarms.after(HOUSEKEEPING, delay_seconds, self._ring, keep)
        if self._ledger.store.shards.share < 1:
            self._alarms.after(SHARDS, FIRST_RUN_SECONDS, self._watch_shards)

    async def stop(self) -> None:
        await self._alarms.stop()

    async def run(self, keep: Retention) -> None:
        now = int(self._ledger.clock())
        if await self._look_at_shards():
            try:
                await self._back_up(keep, now)
            except (UnusableDatabase, UnbalancedBooks, OSError) as error:
                log.error("Today's backup failed, and will be tried again in an hour: %s", error)
            await self._in_steps(lambda records: records.drop_receipts(now - DAY))
        else:
            self.last_backup = None
        await self._expire_copies(keep, now)
        await self._ledger.store.edit(lambda records: records.expire_markers(now))
        await self._in_steps(lambda records: records.drop_closed_tables(now - CLOSED_DAYS * DAY))
        await self._in_steps(lambda records: records.drop_guild(now - GUILD_DAYS * DAY))
        before = now - keep.history_days * DAY if keep.history_days else 0
        await self._counter.gather(before, lambda: self._alarms.stopped)
        if keep.history_days:
            places: dict[str, int] = {}
            await self._in_steps(lambda records: _fold(records, before, now, places))
            await self._in_steps(lambda records: records.drop_letters(before))
            await self._in_steps(lambda records: records.drop_old_stacks(before))

    async def note_guilds(self, guild_ids: Iterable[int], *, present: bool) -> None:
        """Start, or call off, the countdown to erasing these guilds' data."""
        ids, removed_at = list(guild_ids), 0 if present else int(self._ledger.clock())

        with storage_errors():
            await self._ledger.store.edit(lambda records: records.note_guilds(ids, removed_at))

    async def note_botless(self, guild_id: int) -> None:
        """This guild has the commands without the bot user, so that being absent erases nothing."""
        with storage_errors():
            await self._ledger.store.edit(lambda records: records.note_botless(guild_id))

    async def botless_guilds(self) -> set[int]:
        async with self._ledger.records() as records:
            return await records.botless_guilds()

    async def present_guilds(self) -> set[int]:
        async with self._ledger.records() as records:
            return await records.present_guilds()

    async def _ring(self, keep: Retention) -> None:
        try:
            await self.run(keep)
        except StorageError as error:
            log.warning("Housekeeping will be tried again in an hour: %s", error)
        finally:
            self._alarms.after(HOUSEKEEPING, HOUR, self._ring, keep)

    async def _watch_shards(self) -> None:
        self._alarms.after(SHARDS, SHARDS_SECONDS, self._watch_shards)
        with suppress(StorageError):
            await self._look_at_shards()

    async def _look_at_shards(self) -> bool:
        """Returns whether this process has the lowest that is run, and so the shared work."""
        shards, running = self._ledger.store.shards, await self._ledger.store.running_shards()
        was_idle, self.idle_shards = self.idle_shards, set(range(shards.total)) - running
        if self.idle_shards and self.idle_shards != was_idle:
            log.warning(
                "No process runs shard %s of %d, so those servers get no answer",
                ", ".join(map(str, sorted(self.idle_shards))),
                shards.total,
            )
        elif was_idle and not self.idle_shards:
            log.info("Every shard is being run again")
        return min(running) in shards.ids

    async def _expire_copies(self, keep: Retention, now: int) -> None:
        """Daily backups that are still being made go by their number instead."""
        async with self._ledger.store.read() as records:
            left_behind = json.loads(await records.meta(old_copies.LEFT_BEHIND) or "[]")
        dailies = daily_backups.of(self._ledger.store.name, self._backup_dir(keep))
        files = {*database.kept_copies(self._path), *map(Path, left_behind), *dailies}
        if keep.backups_kept:
            files -= {*dailies, *(file.resolve() for file in dailies)}
        try:
            await asyncio.to_thread(old_copies.expire, sorted(files), now)
        except OSError as error:
            log.warning("An old copy could not be deleted: %s", error)

    def _backup_dir(self, keep: Retention) -> Path:
        return keep.backup_dir or self._ledger.store.folder / "backups"

    async def _in_steps(self, step: Callable[[Editor], Awaitable[bool]]) -> None:
        """Each step joins the back of the writer's queue, so bets get in between."""
        while not self._alarms.stopped and await self._ledger.store.edit(step):
            await asyncio.sleep(0)

    async def _back_up(self, keep: Retention, now: int) -> None:
        if keep.backups_kept:
            dailies = DailyBackups(self._ledger.store, self._backup_dir(keep), now)
            try:
                await dailies.make(keep.backups_kept)
            finally:
                self.last_backup = dailies.last()
