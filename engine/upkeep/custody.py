"""Keeps note of where and when the casino runs, so that a start can tell a copy from the original.

The original may have disclosed any secret that a copy has, and a known outcome is never played.
"""

import asyncio
import logging
import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from data.needs import Needs, TableFilter
from data.rows import Run
from data.shards import Shards
from data.storage import BACKUP, MOVED_TO, Editor, Records, StorageError, UnusableDatabase
from engine.league.evening import reopen_lobbies
from engine.ledger.draft import Draft
from engine.ledger.runner import Ledger
from engine.mail.replies import Replies
from engine.tables.live import open_rows
from engine.tables.running import RunningTables
from engine.timing.alarms import Alarms
from engine.words.durations import HOUR

log = logging.getLogger(__name__)

STALE_SECONDS = HOUR
BEAT_SECONDS = 60
MARK_SECONDS = 2  # After a crash, the solo results of about this long are told again.


class Custody:
    def __init__(self, ledger: Ledger, tables: RunningTables, replies: Replies) -> None:
        self._ledger = ledger
        self._tables = tables
        self._replies = replies
        self._alarms = Alarms(time.monotonic)
        self._in_charge = False
        self._beating = False
        self._mark_is_due = False
        self._noted_at = -math.inf

    async def take_over(self, name: object) -> None:
        """Before anyone plays. `name` is the database's, for the host to read."""
        store = self._ledger.store
        async with store.read() as records:
            await require_not_moved(records, name)
            is_backup = await records.meta(BACKUP)
            runs = _concerning(await records.last_runs(), store.shards)
            has_players = bool(await records.guild_settings())
        places = {run.place for run in runs if run.place or has_players}
        if is_backup or not all([await store.recognises(place) for place in places]):
            await make_safe(self._ledger, self._tables)
            log.warning(
                "%s is a backup or a copy, and not the database that Bubkiss last ran on. Every"
                " secret has been retired, and the stakes of open tables returned",
                name,
            )
        elif has_players and any(self._ledger.clock() - r.seen_at > STALE_SECONDS for r in runs):
            await _retire_solo_secrets(self._ledger)
            await _for_each_guild_with_tables(self._ledger, self._renew_unused_secrets)
            log.info(
                "%s last ran over an hour ago, so it may be a snapshot that was put back. The"
                " secrets of all rounds that have yet to begin have been retired",
                name,
            )
        await self._replies.tell_unshown(runs)
        with suppress(StorageError):  # The next beat will do as well.
            await self._note()
            await store.edit(lambda records: records.drop_superseded_runs())
        self._in_charge, self._replies.on_mark = True, self._note_soon

    def start(self) -> None:
        self._beating = True
        self._alarms.after(0, BEAT_SECONDS, self._ring)

    async def stop(self) -> None:
        await self._alarms.stop()
        in_charge, self._in_charge = self._in_charge, False
        if in_charge:
            with suppress(StorageError):
                await self._note()

    def _renew_unused_secrets(self, draft: Draft) -> None:
        """A round that has a bet on it keeps the hash under which the bet was made."""
        for row in open_rows(draft, TableFilter()):
            with suppress(KeyError, ValueError):
                if not self._tables.live.of(draft, row).table.begun:
                    draft.book.put(row._replace(secret=draft.entropy.secret()))

    def _note_soon(self) -> None:
        """Without a beat, as in the demo, a mark that comes too soon waits for the next."""
        if not self._mark_is_due:
            wait = self._noted_at + MARK_SECONDS - time.monotonic()
            if wait <= 0 or self._beating:
                self._mark_is_due = True
                self._alarms.after(0, wait, self._ring)

    async def _ring(self) -> None:
        self._mark_is_due = False
        if self._beating:
            self.start()
        with suppress(StorageError):  # The next bet says so, in the log and to its player.
            await self._note()

    async def _note(self) -> None:
        store, now = self._ledger.store, int(self._ledger.clock())
        self._noted_at = time.monotonic()
        mark, (ids, total) = self._replies.mark, store.shards
        await store.note_runs([Run(total, shard, "", now, *mark) for shard in ids])


async def require_not_moved(records: Records, name: object) -> None:
    if target := await records.meta(MOVED_TO):
        raise UnusableDatabase(
            f"The casino in {name} was moved to {target}. Point BUBKISS_DB, or --db, at that.\n"
            f"To come back, run: bubkiss move {target} {name}\n"
            "If that database is lost, `bubkiss restore` its last backup, or a backup of this one."
        )


async def make_safe(ledger: Ledger, tables: RunningTables) -> None:
    """Retire every secret, and give back what open tables hold."""

    def void(draft: Draft) -> None:
        for row in open_rows(draft, TableFilter()):
            with suppress(KeyError, ValueError):  # One that cannot be read is never played.
                tables.close_all(draft, TableFilter(id=row.id), void=True)

    for guild_id in await _for_each_guild_with_tables(ledger, void):
        await ledger.write_alone(Needs(guild_id), reopen_lobbies)
    await _retire_solo_secrets(ledger)
    await ledger.store.edit(lambda records: records.drop_meta(BACKUP))


def _concerning(runs: Sequence[Run], shards: Shards) -> list[Run]:
    """A shard that has not run under this count may have servers from any run under another."""
    own = [run for run in runs if run.shard_count == shards.total and run.shard in shards.ids]
    if len(own) == len(shards.ids):
        return own
    return own + [run for run in runs if run.shard_count != shards.total]


async def _retire_solo_secrets(ledger: Ledger) -> None:
    async def step(after: tuple[int, int], records: Editor) -> tuple[int, int] | None:
        return await records.retire_secrets(after)

    after: tuple[int, int] | None = (0, 0)
    while after:
        after = await ledger.store.edit(partial(step, after))


async def _for_each_guild_with_tables(ledger: Ledger, action: Callable[[Draft], None]) -> set[int]:
    async with ledger.store.read() as records:
        guild_ids = {row.guild_id for row in await records.stored_tables()}
    await asyncio.gather(
        *(ledger.write(Needs(id_, tables=TableFilter()), action) for id_ in guild_ids)
    )
    return guild_ids
