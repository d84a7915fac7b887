"""What admins do. Every method checks the caller, and every change is logged."""

from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

from data.needs import Needs, TableFilter
from data.records import LogLine as LogLine
from data.records import SeasonSize, Standing
from data.rows import MAX_CHIPS, Account, LogEntry, Player, Purchase, Round, Season, TableRow
from data.rows import THE_BOT as THE_BOT
from data.storage import Editor
from engine.words.amounts import parse_number
from engine.ledger.draft import Draft
from engine.ledger.runner import Books, storage_errors
from engine.words.errors import Refusal, Stale, Unavailable
from engine.games.kinds.terms import Move
from engine.imports import Balances
from engine.league import roles
from engine.league.shop import Shop
from engine.request import Person, Request
from engine.ledger import admin_log
from engine.ledger import changes
from engine.admin import export
from engine.players.boards import Boards
from engine.ledger.changes import Change as Change
from engine.admin.configuring import Configuring
from engine.ledger.jobs import Jobs, Unfinished, require_no_import
from engine.admin.moderation import Moderation
from engine.admin.transfers import Transfers
from engine.settings import Settings
from engine.tables.service import Moved, TableService
from engine.tables.step import TableStep
from engine.tables.view import TableView
from engine.words.text import Chips, Command, Text
from engine.words.typed import part_of

T = TypeVar("T")
LOG_PAGE_SIZE = 5
TABLES_A_STEP = 5


@dataclass(frozen=True)
class Adjustment:
    sign: str  # One of + - =
    chips: int


def parse_adjustment(text: str) -> Adjustment:
    sign, number = text.strip()[:1], text.strip()[1:]
    if sign not in ("+", "-", "="):
        raise Refusal(Text("Start with + to add, - to take away or = to set: +500, -200 or =1k."))
    return Adjustment(sign, parse_number(part_of(text, number), 0 if sign == "=" else 1, MAX_CHIPS))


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


class Admin:
    def __init__(self, house: Books, tables: TableService, jobs: Jobs | None = None) -> None:
        self._books = house
        self._tables = tables
        self._jobs = jobs or Jobs(house)
        self.transfers = Transfers(house, self._jobs)
        self.configuring = Configuring(house, tables)
        self.moderation = Moderation(house)
        self.shop = Shop(house)

    async def settings(self, request: Request) -> Settings:
        async with self._books.look(request) as (draft, _):
            draft.require_manager(request)
            return draft.settings

    async def authorise(self, request: Request) -> None:
        """Refuse anyone but an admin, ahead of work that is done outside the casino."""
        await self.settings(request)

    async def set(self, request: Request, name: str, value: str) -> Change:
        return await self.configuring.set(request, name, value)

    async def adjust(
        self, request: Request, person: Person, adjustment: Adjustment, reason: str = ""
    ) -> Change:
        """Change someone's free chips. What they have at tables is not touched."""

        def change(draft: Draft) -> Change:
            draft.require_manager(request)
            draft.meet(person)
            account, chips = draft.account(person.id), adjustment.chips
            free = {"+": account.free + chips, "-": account.free - chips, "=": chips}[
                adjustment.sign
            ]
            if not 0 <= free <= MAX_CHIPS - account.held:
                raise Refusal(
                    Text(
                        "They have {free} free, and that would make it {result}."
                        " It must stay between {least} and {most}.",
                        free=Chips(account.free),
                        result=Chips(free),
                        least=Chips(0),
                        most=Chips(MAX_CHIPS - account.held),
                    )
                )
            draft.post(account, "adjust", free - account.free)
            had, has = changes.bankroll(account.free), changes.bankroll(free)
            return admin_log.record(draft, request, "adjust", had, has, reason, person)

        return await self._books.act(request, change, person.id)

    async def reset_player(self, request: Request, person: Person, reason: str = "") -> Change:
        async def change(draft: Draft, records: Editor) -> Change:
            draft.require_manager(request)
            draft.meet(person)
            if await records.find(
                Purchase, guild_id=draft.guild.id, user_id=person.id, pending=True
            ):
                raise Refusal(Text("A role that they bought is on its way. Try again in a moment."))
            account, tallies = draft.account(person.id), draft.tallies(person.id)
            if account.held:
                raise Refusal(
                    Text(
                        "They have {held} at a table. Wait for them to leave it,"
                        " or use {close} in its channel. A tournament or a duel has to end first.",
                        held=Chips(account.held),
                        close=Command("admin close"),
                    )
                )
            for tally in tallies:
                draft.book.drop(tally)
            fresh = Account(
                account.season_id, person.id, account.free, since_round=draft.book.last_id(Round)
            )
            start = draft.settings.starting_bankroll
            draft.post(fresh, "reset", start - account.free)
            hands = sum(tally.hands for tally in tallies)
            had, has = changes.account(account.free, hands, account.points), changes.bankroll(start)
            return admin_log.record(draft, request, "reset player", had, has, reason, person)

        return await self._books.act_alone(request, change, None, person.id)

    async def preview_reset(self, request: Request) -> SeasonPreview:
        async with self._books.look(request) as (draft, records):
            draft.require_manager(request)
            return SeasonPreview(draft.season, await records.season_size(draft.season.id))

    async def preview_undo(self, request: Request) -> SeasonPreview:
        preview = await self.preview_reset(request)
        _require_earlier(season := preview.season)
        async with self._books.look(request, at_length=True) as (_, records):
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
            return done, await Boards(self._books).winners(request, season_id)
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

    async def log(self, request: Request, page: int = 0) -> tuple[list[LogLine], bool]:
        """A page of the log, and whether there is another."""
        async with self._books.look(request) as (draft, records):
            draft.require_manager(request)
            skip = page * LOG_PAGE_SIZE
            lines = await records.admin_log(request.guild_id, skip, LOG_PAGE_SIZE + 1)
        return lines[:LOG_PAGE_SIZE], len(lines) > LOG_PAGE_SIZE

    async def line_of(self, entry: LogEntry) -> LogLine:
        """With the names that its admin and its player go by now."""
        people = (entry.admin_id, entry.target_id)
        draft = await self._books.peek(Needs(entry.guild_id, people))
        return LogLine(entry, *(draft.player(id_).name for id_ in people))

    async def note_unposted(self, guild_id: int, setting: str, channel_id: int) -> None:
        """Discord has refused, for good, a message for the channel that this setting names."""
        trouble = changes.not_posted(setting, channel_id)
        await self._books.run_alone(
            Needs(guild_id),
            lambda draft, records: admin_log.report_trouble(draft, records, trouble),
        )

    async def close_tables(self, request: Request) -> tuple[Change, list[TableView]]:
        here = TableFilter(channel_id=request.channel_id)

        def change(draft: Draft) -> tuple[Change, list[TableView]]:
            draft.require_manager(request)
            if not (views := self._tables.close_all(draft, here)):
                raise Refusal(Text("No table is open in this channel."))
            before = changes.tables(len(views), request.channel_id)
            return admin_log.record(draft, request, "close", before, changes.closed()), views

        return await self._books.act(request, change, tables=here)

    async def call_off(self, request: Request, game: str, host_id: int) -> Moved:
        """Its creator may, too. A manager's doing so is logged, if it was anyone else's concern."""

        def change(draft: Draft) -> Moved:
            step = TableStep.find(draft, host_id)
            others = set(step.table.named) - {request.user.id}
            moved = self._tables.make(step, request, Move("cancel"))
            if others and draft.is_manager(request):
                before = changes.hosted_game(game, step.row.channel_id)
                admin_log.record(draft, request, f"cancel {game}", before, changes.called_off())
            return moved

        return await self._books.act(request, change, tables=TableFilter(id=host_id))

    async def export(self, request: Request) -> str:
        await self.authorise(request)
        with self._jobs.slot(request), storage_errors():
            return await export.bankrolls(self._books.store, request.guild_id)

    async def import_balances(self, request: Request, balances: Balances) -> Change:
        """Every row or none. `Unfinished` means every row, but not yet."""
        imported = await self.transfers.bring_in(request, balances, with_sheets=False)
        if not imported.finished:
            raise Unfinished
        return imported.change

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
            draft.require_manager(request)
            if draft.season.id != season_id:
                raise Stale(
                    Text("The season has changed since that was asked, so nothing was done.")
                )
            require_no_import(self._books.store.jobs, request.guild_id)

        async def void(table_ids: list[int], draft: Draft, records: Editor) -> None:
            check(draft)
            await self._tables.void_these(draft, records, table_ids)

        async def end(draft: Draft, records: Editor, *, after_steps: bool = False) -> T:
            check(draft)
            rows = await records.find(TableRow, guild_id=request.guild_id, closed=False)
            table_ids = [row.id for row in rows]
            if len(table_ids) > TABLES_A_STEP and not after_steps:
                raise _TooManyTables(table_ids)
            await self._tables.void_these(draft, records, table_ids)
            await roles.end_season(draft, records, dropped=dropped)
            return await then(draft, records)

        try:
            return await self._books.act_alone(request, end)
        except _TooManyTables as many:
            table_ids = many.table_ids
        for start in range(0, len(table_ids), TABLES_A_STEP):
            step = partial(void, table_ids[start : start + TABLES_A_STEP])
            await self._books.run_alone(Needs(request.guild_id, (request.user.id,)), step)
        return await self._books.act_alone(request, partial(end, after_steps=True))


async def _release_cooldowns(draft: Draft, records: Editor) -> None:
    """Chips that go with the season can be taken, or given, again."""
    for row in await records.release_cooldowns(
        draft.season, draft.now, 60 * draft.settings.rebuy_minutes
    ):
        if loaded := draft.book.get(
            Player, row.guild_id, row.user_id
        ):  # It may be saved over that.
            waits = {"daily_at": row.daily_at, "rebuy_at": row.rebuy_at, "gift_at": row.gift_at}
            draft.book.put(loaded._replace(gifted=row.gifted, **waits))  # type: ignore[arg-type]


def _require_earlier(season: Season) -> None:
    if not season.previous_id:
        raise Refusal(Text("There is no server-wide reset to undo."))
