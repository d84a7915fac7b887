"""Resets a whole server by opening a new season, and undoes that."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from data.needs import Needs
from data.records import SeasonSize, Standing
from data.rows import Player, Season, TableRow
from data.storage import Editor
from engine.league import roles
from engine.league.evening import reopen_lobbies
from engine.ledger import admin_log, changes
from engine.ledger.admission import require_manager
from engine.ledger.changes import Change
from engine.ledger.draft import Draft
from engine.ledger.jobs import require_no_import
from engine.ledger.runner import Ledger
from engine.players.boards import Boards
from engine.request import Request
from engine.tables.running import RunningTables
from engine.words.errors import Refusal, Stale, Unavailable

T = TypeVar("T")
TABLES_A_STEP = 5


@dataclass(frozen=True)
class SeasonPreview:
    """The season that a reset would archive, or an undo would drop."""

    season: Season
    size: SeasonSize
    # For an undo only: the points won, and how many ledger rows there are for each reason.
    points: int = 0
    movements: Mapping[str, int] = field(default_factory=dict)


class _TooManyTables(Exception):
    """A season has more open tables than one commit should void."""

    def __init__(self, table_ids: list[int]) -> None:
        self.table_ids = table_ids


class Seasons:
    def __init__(self, ledger: Ledger, running: RunningTables, boards: Boards) -> None:
        self._ledger = ledger
        self._running = running
        self._boards = boards

    async def preview_reset(self, request: Request) -> SeasonPreview:
        async with self._ledger.read_for(request) as (draft, records):
            require_manager(draft, request)
            return SeasonPreview(draft.season, await records.season_size(draft.season.id))

    async def preview_undo(self, request: Request) -> SeasonPreview:
        preview = await self.preview_reset(request)
        _require_earlier(season := preview.season)
        async with self._ledger.read_for(request, at_length=True) as (_, records):
            points = await records.season_points(season.id)
            movements = await records.season_movements(season.id)
        return replace(preview, points=points, movements=movements)

    async def reset_server(
        self, request: Request, season_id: int, reason: str = ""
    ) -> tuple[Change, list[Standing]]:
        """Archive the season that was previewed, and open the next. Returns its winners too."""

        async def change(draft: Draft, _: Editor) -> Change:
            old = draft.season
            new = Season(
                draft.book.next_id(Season), old.guild_id, old.number + 1, old.id, draft.now
            )
            draft.book.put(new)
            draft.save_guild(draft.guild._replace(season_id=new.id))
            return self._log_season(draft, request, "reset server", old.number, new.number, reason)

        done = await self._end_season(request, season_id, change)
        with suppress(Unavailable):  # The reset stands, with or without them.
            return done, await self._boards.winners(request, season_id)
        return done, []

    async def undo(self, request: Request, season_id: int) -> Change:
        async def change(draft: Draft, records: Editor) -> Change:
            dropped = draft.season
            _require_earlier(dropped)
            await _release_cooldowns(draft, records)
            await records.drop_prizes(dropped.id)
            draft.book.put(dropped._replace(undone=True))
            draft.save_guild(draft.guild._replace(season_id=dropped.previous_id))
            return self._log_season(
                draft, request, "undo reset", dropped.number, dropped.number - 1
            )

        return await self._end_season(request, season_id, change, dropped=True)

    def _log_season(
        self, draft: Draft, request: Request, action: str, old: int, new: int, reason: str = ""
    ) -> Change:
        was, now = changes.season(old), changes.season(new)
        return admin_log.record(
            draft, request, action, was, now, reason, season=new, former_season=old
        )

    async def _end_season(
        self,
        request: Request,
        season_id: int,
        then: Callable[[Draft, Editor], Awaitable[T]],
        *,
        dropped: bool = False,
    ) -> T:
        """Void every table first, so that nothing of one season can pay into another.

        Many tables are voided a few to a commit, so that other servers play on in between. The
        commit that ends the season voids whatever has been opened meanwhile.
        """

        def check(draft: Draft) -> None:
            require_manager(draft, request)
            if draft.season.id != season_id:
                raise Stale("The season has changed since that was asked, so nothing was done.")
            require_no_import(self._ledger.store.jobs, request.guild_id)

        async def void(table_ids: list[int], draft: Draft, records: Editor) -> None:
            check(draft)
            await self._running.void_these(draft, records, table_ids)

        async def end(draft: Draft, records: Editor, *, after_steps: bool = False) -> T:
            check(draft)
            rows = await records.find(TableRow, guild_id=request.guild_id, closed=False)
            table_ids = [row.id for row in rows]
            if len(table_ids) > TABLES_A_STEP and not after_steps:
                raise _TooManyTables(table_ids)
            await self._running.void_these(draft, records, table_ids)
            await reopen_lobbies(draft, records)
            await roles.end_season(draft, records, dropped=dropped)
            return await then(draft, records)

        try:
            return await self._ledger.write_alone_for(request, end)
        except _TooManyTables as many:
            table_ids = many.table_ids
        for start in range(0, len(table_ids), TABLES_A_STEP):
            step = partial(void, table_ids[start : start + TABLES_A_STEP])
            await self._ledger.write_alone(Needs(request.guild_id, (request.user.id,)), step)
        return await self._ledger.write_alone_for(request, partial(end, after_steps=True))


async def _release_cooldowns(draft: Draft, records: Editor) -> None:
    """Chips that go with the season can be taken, or given, again."""
    for row in await records.release_cooldowns(
        draft.season, draft.now, 60 * draft.settings.rebuy_minutes
    ):
        # A row that the draft has loaded would be saved over the one that has just been changed.
        if loaded := draft.book.get(Player, row.guild_id, row.user_id):
            waits = {"daily_at": row.daily_at, "rebuy_at": row.rebuy_at, "gift_at": row.gift_at}
            draft.book.put(loaded._replace(gifted=row.gifted, **waits))  # type: ignore[arg-type]


def _require_earlier(season: Season) -> None:
    if not season.previous_id:
        raise Refusal("There is no server-wide reset to undo.")
