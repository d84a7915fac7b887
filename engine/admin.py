"""What admins do. Every method checks the caller, and every change is logged."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import TypeVar

from data import bulk, jobs, queries
from data.batch import Tables
from data.boards import Ranking, Standing
from data.jobs import Job, Work
from data.queries import LogLine as LogLine
from data.queries import SeasonSize
from data.rows import MAX_CHIPS, Account, LogEntry, Round, Season
from data.store import Connection
from engine import export
from engine.amounts import parse_number
from engine.desk import Desk
from engine.errors import Refusal, Stale
from engine.house import House, storage_errors
from engine.imports import Balances
from engine.jobs import Jobs, Unfinished, require_no_import
from engine.request import Person, Request
from engine.settings import SETTINGS, Settings, change_setting, one_of
from engine.tables.service import TableService
from engine.tables.view import TableView
from engine.text import count, money

T = TypeVar("T")
LOG_PAGE_SIZE = 5
MAX_REASON = 200


@dataclass(frozen=True)
class Adjustment:
    sign: str  # One of + - =
    chips: int


def parse_adjustment(text: str) -> Adjustment:
    sign, number = text.strip()[:1], text.strip()[1:]
    if sign not in ("+", "-", "="):
        raise Refusal("Start with + to add, - to take away or = to set: +500, -200 or =1k.")
    return Adjustment(sign, parse_number(number, 0 if sign == "=" else 1, MAX_CHIPS))


def check_reason(reason: str) -> str:
    if len(reason) > MAX_REASON:
        raise Refusal(f"A reason has at most {MAX_REASON} characters; yours has {len(reason):,}.")
    return reason


@dataclass(frozen=True)
class Change:
    """A logged change, and the settings in force after it."""

    line: LogLine
    settings: Settings


@dataclass(frozen=True)
class SeasonPreview:
    """The season that a reset would archive, or an undo would drop."""

    season: Season
    size: SeasonSize


class Admin:
    def __init__(self, house: House, tables: TableService, jobs: Jobs | None = None) -> None:
        self._house = house
        self._tables = tables
        self._jobs = jobs or Jobs(house)
        self.on_change: Callable[[Change], object] = lambda change: None

    async def settings(self, request: Request) -> Settings:
        async with self._house.look(request) as (desk, _):
            desk.require_manager(request)
            return desk.settings

    async def authorise(self, request: Request) -> None:
        """Refuse anyone but an admin, ahead of work that is done outside the casino."""
        await self.settings(request)

    async def set(self, request: Request, name: str, value: str) -> Change:
        name = one_of(name, tuple(SETTINGS))

        def change(desk: Desk) -> Change:
            desk.require_manager(request)
            if name == "manager_role" and not request.manages_guild:
                raise Refusal("Only someone with Manage Server can choose the manager role.")
            before = desk.settings.shown(name)
            stored = change_setting(desk.guild.settings, name, value)
            desk.save_guild(desk.guild._replace(settings=stored))
            return self._logged(desk, request, f"set {name}", before, desk.settings.shown(name))

        return await self._house.act(request, change)

    async def adjust(
        self, request: Request, person: Person, adjustment: Adjustment, reason: str = ""
    ) -> Change:
        """Change someone's free chips. What they have at tables is not touched."""

        def change(desk: Desk) -> Change:
            desk.require_manager(request)
            desk.meet(person)
            account, chips = desk.account(person.id), adjustment.chips
            free = {"+": account.free + chips, "-": account.free - chips, "=": chips}[
                adjustment.sign
            ]
            if not 0 <= free <= MAX_CHIPS - account.held:
                raise Refusal(
                    f"They have {money(account.free)} free, and that would make it {money(free)}."
                    f" It must stay between $0 and {money(MAX_CHIPS - account.held)}."
                )
            desk.post(account, "adjust", free - account.free)
            return self._logged(
                desk, request, "adjust", money(account.free), money(free), reason, person
            )

        return await self._house.act(request, change, person.id)

    async def reset_player(self, request: Request, person: Person, reason: str = "") -> Change:
        def change(desk: Desk) -> Change:
            desk.require_manager(request)
            desk.meet(person)
            account, tallies = desk.account(person.id), desk.tallies(person.id)
            if account.held:
                raise Refusal(
                    f"They have {money(account.held)} at a table. Wait for them to leave it,"
                    " or use `/admin close` in its channel."
                )
            for tally in tallies:
                desk.book.drop(tally)
            fresh = Account(*account[:2], account.free, since_round=desk.book.last_id(Round))
            start = desk.settings.starting_bankroll
            desk.post(fresh, "reset", start - account.free)
            hands = count(sum(tally.hands for tally in tallies), "hand")
            had = f"{money(account.free)}, {hands}, {count(account.points, 'point')}"
            return self._logged(desk, request, "reset player", had, money(start), reason, person)

        return await self._house.act(request, change, person.id)

    async def preview_reset(self, request: Request) -> SeasonPreview:
        async with self._house.look(request) as (desk, db):
            desk.require_manager(request)
            return SeasonPreview(desk.season, await queries.season_size(db, desk.season.id))

    async def preview_undo(self, request: Request) -> SeasonPreview:
        preview = await self.preview_reset(request)
        _require_earlier(preview.season)
        return preview

    async def reset_server(
        self, request: Request, season_id: int, reason: str = ""
    ) -> tuple[Change, list[Standing]]:
        """Archive the season that was previewed, and open the next. Returns its winners too."""

        async def change(desk: Desk, db: Connection) -> tuple[Change, list[Standing]]:
            old = desk.season
            new = Season(desk.book.next_id(Season), old.guild_id, old.number + 1, old.id, desk.now)
            desk.book.put(new)
            desk.save_guild(desk.guild._replace(season_id=new.id))
            winners = await Ranking(db, old.guild_id, old.id, "bankroll").page(0, 3)
            seasons = (f"season {old.number}", f"season {new.number}")
            return self._logged(desk, request, "reset server", *seasons, reason), winners

        return await self._end_season(request, season_id, change)

    async def undo(self, request: Request, season_id: int) -> Change:
        async def change(desk: Desk, _: Connection) -> Change:
            dropped = desk.season
            _require_earlier(dropped)
            desk.book.put(dropped._replace(undone=True))
            desk.save_guild(desk.guild._replace(season_id=dropped.previous_id))
            seasons = (f"season {dropped.number}", f"season {dropped.number - 1}")
            return self._logged(desk, request, "undo reset", *seasons)

        return await self._end_season(request, season_id, change)

    async def log(self, request: Request, page: int = 0) -> tuple[list[LogLine], bool]:
        """A page of the log, and whether there is another."""
        async with self._house.look(request) as (desk, db):
            desk.require_manager(request)
            skip = page * LOG_PAGE_SIZE
            lines = await queries.admin_log(db, request.guild_id, skip, LOG_PAGE_SIZE + 1)
        return lines[:LOG_PAGE_SIZE], len(lines) > LOG_PAGE_SIZE

    async def close_tables(self, request: Request) -> tuple[Change, list[TableView]]:
        here = Tables(channel_id=request.channel_id)

        def change(desk: Desk) -> tuple[Change, list[TableView]]:
            desk.require_manager(request)
            if not (views := self._tables.close_all(desk, here)):
                raise Refusal("No table is open in this channel.")
            before = f"{count(len(views), 'table')} in <#{request.channel_id}>"
            return self._logged(desk, request, "close", before, "closed"), views

        change_made, views = await self._house.act(request, change, tables=here)
        self._tables.publish(views)
        return change_made, views

    async def export(self, request: Request) -> str:
        await self.authorise(request)
        with self._jobs.slot(request), storage_errors():
            return await export.bankrolls(self._house.store, request.guild_id)

    async def import_balances(self, request: Request, balances: Balances) -> Change:
        """Every row or none. `Unfinished` means every row, but not yet."""
        await self.authorise(request)
        with self._jobs.slot(request):
            job = await self._begin_import(request.guild_id)
            try:
                await self._stage(job, balances)
                change = await self._accept_import(request, job, balances)
            finally:  # Applies the rows if they were accepted, and throws them away if not.
                finished = await self._jobs.finish(job)
        if not finished:
            raise Unfinished
        return change

    async def _begin_import(self, guild_id: int) -> Job:
        async def begin(db: Connection) -> Job:
            require_no_import(self._house.store.jobs, guild_id)
            return await jobs.begin(db, Work.STAGE, guild_id, 0, int(self._house.clock()))

        with storage_errors():
            return await self._house.store.write_alone(begin)

    async def _stage(self, job: Job, balances: Balances) -> None:
        rows = sorted(balances.rows, key=attrgetter("user_id"))  # So that a step writes few pages.
        with storage_errors():
            for start in range(0, len(rows), jobs.STEP):
                some = rows[start : start + jobs.STEP]
                stage = partial(bulk.stage, guild_id=job.guild_id, rows=some)
                await self._house.store.write_alone(stage)

    async def _accept_import(self, request: Request, job: Job, balances: Balances) -> Change:
        total = money(sum(row.chips for row in balances.rows))

        async def change(desk: Desk, db: Connection) -> Change:
            desk.require_manager(request)
            await jobs.accept_import(db, job, desk.now)
            players = count(len(balances.rows), "player")
            return self._logged(desk, request, "import", balances.source, f"{players} with {total}")

        return await self._house.act_alone(request, change)

    def _logged(
        self,
        desk: Desk,
        request: Request,
        action: str,
        before: str,
        after: str,
        reason: str = "",
        target: Person | None = None,
    ) -> Change:
        target_id, target_name = (target.id, target.name) if target else (0, "")
        what = (action, target_id, before, after, check_reason(reason))
        entry = LogEntry(desk.guild.id, desk.now, request.user.id, *what)
        desk.book.append(entry)
        change = Change(LogLine(entry, request.user.name, target_name), desk.settings)
        desk.after_commit.append(lambda: self.on_change(change))
        return change

    async def _end_season(
        self, request: Request, season_id: int, then: Callable[[Desk, Connection], Awaitable[T]]
    ) -> T:
        """Void every table first, so that nothing of one season can pay into another."""

        async def change(desk: Desk, db: Connection) -> tuple[list[TableView], T]:
            desk.require_manager(request)
            if desk.season.id != season_id:
                raise Stale("The season has changed since that was asked, so nothing was done.")
            require_no_import(self._house.store.jobs, request.guild_id)
            return self._tables.close_all(desk, Tables(), void=True), await then(desk, db)

        views, value = await self._house.act_alone(request, change, Tables())
        self._tables.publish(views)
        return value


def _require_earlier(season: Season) -> None:
    if not season.previous_id:
        raise Refusal("There is no server-wide reset to undo.")
