"""A player's copy of what is stored about them, and its erasure."""

import logging
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing
from dataclasses import asdict

from data.jobs import Job, Work
from data.needs import TableFilter
from data.records import Movement
from data.rows import Player
from data.storage import Editor
from engine.fairness.recipes import SEALED
from engine.league.evening import redraw_notices_naming
from engine.league.roles import Roles
from engine.ledger import admin_log
from engine.ledger.draft import MARKER_SECONDS, Draft
from engine.ledger.jobs import Jobs, Unfinished
from engine.ledger.runner import Ledger
from engine.players.copies import Copy
from engine.players.fair import Batch, still_decides
from engine.request import Request
from engine.tables.running import RunningTables
from engine.words.errors import Refusal
from engine.words.phrases import from_row

log = logging.getLogger(__name__)

_MARKER = ("daily_at", "gift_at", "gifted", "break_until", "banned_until")
"""All that outlasts an erasure, so that one cannot end a break or a ban, or restart a cooldown."""
_NEVER_COPIED = ("secret", "next_secret", "hand_secret")


class Privacy:
    def __init__(self, ledger: Ledger, tables: RunningTables, jobs: Jobs) -> None:
        self._ledger = ledger
        self._tables = tables
        self._jobs = jobs

    @asynccontextmanager
    async def copy(self, request: Request, file_bytes: int) -> AsyncIterator[Copy]:
        """The player's data at one moment, in files of at most this size."""
        # Beside the database, since the system's temporary folder may be in memory.
        folder = self._ledger.store.folder
        with self._jobs.slot(request), ExitStack() as cleanup:
            try:
                copy = cleanup.enter_context(closing(Copy(folder, file_bytes)))
                await self._write(request, copy)
            except OSError as error:
                log.warning("A player's copy could not be written in %s: %s", folder, error)
                raise Refusal("The host's disk would not take your copy. Try later.") from error
            yield copy

    async def check_erasable(self, request: Request) -> None:
        self._ledger.require_not_erasing(request)
        async with self._ledger.read_for(request, tables=TableFilter()) as (draft, _):
            self._tables.forget_player(draft, request.user.id)

    async def erase(self, request: Request) -> int:
        """Returns when the marker expires, or raises `Unfinished`."""

        async def begin(draft: Draft, records: Editor) -> tuple[Job, int]:
            marker = marker_of(draft.player(request.user.id), draft.now + MARKER_SECONDS)
            # Going broke this way earns no rebuy.
            marker = marker._replace(rebuy_at=draft.now)
            job = await begin_erasure(draft, records, self._tables, marker)
            draft.after_commit.append(lambda: self._jobs.begun(job))
            return job, max(marker.erased_until, marker.break_until, marker.banned_until)

        with self._jobs.slot(request):
            job, expires = await self._ledger.write_alone_for(request, begin, tables=TableFilter())
            if not await self._jobs.finish(job):
                raise Unfinished
        return expires

    async def _write(self, request: Request, copy: Copy) -> None:
        member = (request.guild_id, request.user.id)
        self._ledger.require_not_erasing(request)
        reading = self._ledger.read_for(request, tables=TableFilter(), at_length=True)
        async with reading as (draft, records):
            player = draft.player(request.user.id)
            stored = await records.personal_rows(*member)
            for entry in stored["admin_log"]:
                for side in ("before", "after"):
                    entry[side] = str(from_row(str(entry[side])))
            head = {
                "player": {k: v for k, v in player._asdict().items() if k not in _NEVER_COPIED},
                "batch": asdict(Batch.of(player)) if player.secret else None,
                **stored,
                "remembered": [
                    {"table_id": live.row.id, **kept}
                    for live in self._tables.live.open(draft, TableFilter())
                    if (kept := live.table.remembered(request.user.id))
                ],
            }
            pages = records.movement_pages(*member)
            await copy.write(
                head,
                ledger=([_copy(m, player) for m in page] async for page in pages),
                hands=([h._asdict() for h in page] async for page in records.hand_pages(*member)),
                hand_counts=(
                    [c._asdict() for c in page] async for page in records.count_pages(*member)
                ),
            )


def marker_of(player: Player, until: int) -> Player:
    kept = {name: getattr(player, name) for name in _MARKER}
    return Player(player.guild_id, player.user_id, name="", erased_until=until, **kept)


async def begin_erasure(
    draft: Draft, records: Editor, tables: RunningTables, marker: Player
) -> Job:
    """The draft has the guild's tables. Refuses if the player is seated at one."""
    guild_id, user_id = marker.guild_id, marker.user_id
    tables.forget_player(draft, user_id)
    (await Roles.of(draft, records, user_id=user_id)).before_erasure()
    await redraw_notices_naming(draft, records, user_id)
    await admin_log.drop_copies_naming(draft, records, user_id)
    draft.book.put(marker._replace(away=True))  # That keeps them off the boards until the end.
    return await records.begin_job(Work.ERASE, guild_id, user_id, draft.now)


def _copy(movement: Movement, player: Player) -> dict[str, object]:
    entry, round_, result = movement
    if not (round_ and result):
        return entry._asdict()
    if still_decides(round_, player) or round_.recipe in SEALED:
        round_ = round_._replace(secret="withheld")
    result = result._replace(note=str(from_row(result.note)))
    return entry._asdict() | {"round": round_._asdict(), "result": result._asdict()}
