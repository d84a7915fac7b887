"""A server's poker nights: what managers plan, and who asks to be called."""

import json
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from data.needs import Needs, TableFilter
from data.rows import Night, NightGuest, TableRow
from data.storage import Editor, Records
from engine.games.kinds.terms import Mover
from engine.games.tournament import GAME, options
from engine.games.tournament.listing import USUAL_ENTRANTS
from engine.games.tournament.lobby import Tournament
from engine.games.tournament.structure import NORMAL, Structure
from engine.league import evening
from engine.league.evening import COMING, IN_LOBBY, Evening, Stage, structure_of
from engine.league.night_roles import forget_night
from engine.ledger import admin_log, changes
from engine.ledger.admission import is_manager, require_manager, require_no_break_or_ban
from engine.ledger.draft import Draft
from engine.ledger.letters import write_errand
from engine.ledger.notices import DropNotice, SyncNotice
from engine.ledger.runner import Ledger
from engine.request import Request
from engine.tables.running import RunningTables
from engine.words.durations import DAY
from engine.words.errors import Refusal, Stale, Unavailable
from engine.words.text import NOTHING, Command, Text
from engine.words.times import When, local_date, parse_schedule

log = logging.getLogger(__name__)
MAX_NIGHTS, MAX_GUESTS, MAX_DAYS_AHEAD = 10, 200, 366


@dataclass(frozen=True)
class Coming:
    """A night, and how its next evening stands."""

    row: Night
    structure: Structure
    when: When
    zone: str
    guests: dict[int, str]  # Each one's name.
    barred: Text  # Why the server's settings do not allow it, if they do not.
    has_skipped: bool

    @property
    def ends_at(self) -> int:
        """As far as can be told."""
        return self.row.starts_at + 60 * self.structure.minutes(USUAL_ENTRANTS)

    @property
    def lobby_is_open(self) -> bool:
        return self.row.stage in IN_LOBBY


class Lobby(NamedTuple):
    id: int
    channel_id: int
    tournament: Tournament


class Programme(NamedTuple):
    nights: list[Coming]  # The soonest first.
    manages: bool
    has_zone: bool  # Whether anyone has set the time zone.
    joinable: list[Lobby]  # The evenings in play that this user can still enter late.

    def night(self, night_id: int) -> Coming:
        if found := next((each for each in self.nights if each.row.id == night_id), None):
            return found
        raise _gone()


class Nights:
    def __init__(self, ledger: Ledger, tables: RunningTables) -> None:
        self._ledger = ledger
        self._tables = tables

    async def programme(self, request: Request, *, to_manage: bool = False) -> Programme:
        async with self._ledger.read_for(request, tables=TableFilter()) as (draft, records):
            if to_manage:
                require_manager(draft, request)
            has_zone = "timezone" in json.loads(draft.guild.settings)
            nights, joinable = await _coming(draft, records), self._joinable(draft, request.user.id)
            return Programme(nights, is_manager(draft, request), has_zone, joinable)

    def _joinable(self, draft: Draft, user_id: int) -> list[Lobby]:
        return [
            Lobby(each.row.id, each.row.channel_id, game)
            for each in self._tables.live.shared(draft, TableFilter(), GAME.key)
            if isinstance(game := each.table, Tournament) and game.night
            if game.field and game.field.takes_latecomers and user_id not in game.players
        ]

    async def add(
        self, request: Request, name: str, when: str, buy_in: int, structure: Structure = NORMAL
    ) -> int:
        """Its id is the interaction's, so that not even a restore lets one be used twice."""

        async def add(draft: Draft, records: Editor) -> int:
            require_manager(draft, request)
            if len(await records.find(Night, guild_id=draft.guild.id, stage=COMING)) >= MAX_NIGHTS:
                raise Refusal(
                    "A server can have {most} poker nights. Remove one in {list} first.",
                    most=MAX_NIGHTS,
                    list=Command("night list"),
                )
            place = (request.guild_id, request.channel_id, request.parent_id)
            blank = Night(request.id, *place, "", 0, evening.stored(structure))
            night = await _with_terms(draft, records, blank, name, when, buy_in)
            if objection := evening.objection(draft, night):
                raise objection
            night = evening.planned(night, night.starts_at, Stage.ANNOUNCED)
            evening.publish(draft, [night])
            await Evening(draft, records, self._tables, night).advance(least_wait=0)
            admin_log.record(draft, request, "night add", changes.no_night(), _logged(night))
            return night.id

        await self._tables.warm_up(GAME.key)
        return await self._ledger.write_alone_for(request, add, tables=TableFilter())

    async def edit(
        self, request: Request, night_id: int, name: str, when: str, buy_in: int
    ) -> None:
        async def edit(draft: Draft, records: Records, next_: Evening) -> None:
            next_.change(await _with_terms(draft, records, next_.night, name, when, buy_in))

        await self._manage(request, night_id, "night edit", edit)

    async def set_options(self, request: Request, night_id: int, boxes: Sequence[str]) -> None:
        async def change(_: Draft, records: Records, next_: Evening) -> None:
            was = structure_of(next_.night)
            structure = options.read(was, boxes)
            name = await _free_name(records, next_.night, structure.name or was.name)
            structure = replace(structure, name=name)
            next_.change(next_.night._replace(structure=evening.stored(structure)))

        await self._manage(request, night_id, "night options", change)

    async def move_here(self, request: Request, night_id: int) -> None:
        async def move(draft: Draft, _: Records, next_: Evening) -> None:
            moved = next_.night._replace(channel_id=request.channel_id, parent_id=request.parent_id)
            if objection := evening.objection(draft, moved):
                raise objection
            next_.change(moved)

        await self._manage(request, night_id, "night move", move)

    async def skip(self, request: Request, night_id: int, starts_at: int) -> None:
        async def skip(_: Draft, __: Records, next_: Evening) -> None:
            if next_.night.starts_at != starts_at:
                raise Stale("That evening has begun, moved or been called off already.")
            await next_.skip()

        await self._manage(request, night_id, "night skip", skip)

    async def unskip(self, request: Request, night_id: int) -> None:
        async def bring_back(draft: Draft, _: Records, next_: Evening) -> None:
            when, night = When.from_row(next_.night.schedule), next_.night
            soonest = when.next_after(draft.now, draft.settings.timezone) or night.starts_at
            next_.change(night._replace(starts_at=min(soonest, night.starts_at)))

        await self._manage(request, night_id, "night unskip", bring_back)

    async def remove(self, request: Request, night_id: int) -> None:
        async def remove(draft: Draft, records: Editor, next_: Evening) -> None:
            await next_.remove()
            await forget_night(draft, records, night_id)

        await self._manage(request, night_id, "night remove", remove)

    async def count(self, request: Request, night_id: int, *, is_in: bool) -> None:
        """Asking holds no chips and no seat. It is for the next evening alone."""

        async def count(draft: Draft, records: Editor) -> None:
            night = await _find(draft, records, night_id)
            guests = await records.find(NightGuest, guild_id=night.guild_id, night_id=night.id)
            if is_in:
                require_no_break_or_ban(draft, request.user.id)
                if objection := evening.objection(draft, night):
                    raise objection
            if is_in == any(guest.user_id == request.user.id for guest in guests):
                return
            if is_in and len(guests) >= MAX_GUESTS:
                raise Refusal("The list is full. You can still join when the lobby opens.")
            guest = NightGuest(night.guild_id, night.id, request.user.id, draft.now)
            (draft.book.put if is_in else draft.book.drop)(guest)
            if evening.save(draft, night).stage == Stage.ANNOUNCED:
                write_errand(draft, 0, SyncNotice(night.id))

        await self._ledger.write_alone_for(request, count)

    async def run(self) -> bool:
        """For the calendar: every step that is due. Returns whether they were all done."""
        async with self._ledger.records() as records:
            found = await records.find(Night, due_at=range(int(self._ledger.clock()) + 1))
        ours = (night for night in found if self._ledger.store.shards.has(night.guild_id))
        return all([await self._try(night) for night in ours])

    async def coming(self, guild_id: int) -> list[Coming]:
        async with self._ledger.read(Needs(guild_id)) as (draft, records):
            return await _coming(draft, records)

    async def lobby(self, guild_id: int, night_id: int, table_id: int) -> Lobby | None:
        """While people can still sign up for its start."""
        draft = await self._ledger.read_draft(Needs(guild_id, tables=TableFilter(id=table_id)))
        if not (row := draft.book.get(TableRow, table_id)) or row.closed:
            return None
        table = self._tables.live.of(draft, row).table
        if isinstance(table, Tournament) and table.night == night_id and draft.now < table.due_at:
            return None if table.field else Lobby(row.id, row.channel_id, table)
        return None

    async def note_notice(self, posted_for: Night, message_id: int) -> None:
        """A notice that is no longer wanted by the time it is up comes down again."""

        async def note(draft: Draft, records: Editor) -> None:
            for night in await records.find(Night, id=posted_for.id, stage=Stage.ANNOUNCED.value):
                if (night.channel_id, night.notice_id) == (posted_for.channel_id, 0):
                    evening.save(draft, night._replace(notice_id=message_id))
                    return
            write_errand(draft, 0, DropNotice(posted_for.channel_id, message_id))

        await self._ledger.write_alone(Needs(posted_for.guild_id), note)

    async def note_unposted(self, guild_id: int, night_id: int) -> None:
        async def report(draft: Draft, records: Editor) -> None:
            for night in await records.find(Night, id=night_id):
                trouble = changes.night_not_posted(structure_of(night).name, night.channel_id)
                await admin_log.report_trouble(draft, records, trouble)

        await self._ledger.write_alone(Needs(guild_id), report)

    async def _try(self, night: Night) -> bool:
        needs = Needs(night.guild_id, tables=TableFilter())
        try:
            await self._tables.warm_up(GAME.key)
            await self._ledger.write_alone(needs, partial(self._advance, night.id))
        except Unavailable:
            raise
        except Exception:
            log.exception("Poker night %d could not be brought up to date", night.id)
            return False
        return True

    async def _advance(self, night_id: int, draft: Draft, records: Editor) -> None:
        for night in await records.find(Night, id=night_id):
            await Evening(draft, records, self._tables, night).advance()

    async def _manage(
        self,
        request: Request,
        night_id: int,
        action: str,
        change: Callable[[Draft, Editor, Evening], Awaitable[None]],
    ) -> None:
        async def manage(draft: Draft, records: Editor) -> None:
            require_manager(draft, request)
            next_ = Evening(draft, records, self._tables, await _find(draft, records, night_id))
            await next_.catch_up()
            if (before := next_.night).stage == Stage.OVER:
                raise _gone()
            await change(draft, records, next_)
            if (after := next_.night) != before:
                admin_log.record(draft, request, action, _logged(before), _logged(after))
            await next_.advance(least_wait=0)

        await self._tables.warm_up(GAME.key)
        await self._ledger.write_alone_for(request, manage, tables=TableFilter())


def _gone() -> Stale:
    return Stale("That poker night is over, or has been removed.")


def _logged(night: Night) -> Text:
    if night.stage == Stage.OVER:
        return changes.no_night()
    return changes.night(structure_of(night).name, night.starts_at, night.buy_in, night.channel_id)


async def _find(draft: Draft, records: Records, night_id: int) -> Night:
    if found := await records.find(Night, id=night_id, guild_id=draft.guild.id, stage=COMING):
        return found[0]
    raise _gone()


async def _coming(draft: Draft, records: Records) -> list[Coming]:
    found, zone = [], draft.settings.timezone
    for night in await records.find(Night, guild_id=draft.guild.id, stage=COMING):
        when, objection = When.from_row(night.schedule), evening.objection(draft, night)
        guests = {p.user_id: p.name for p in await evening.guests_of(draft, records, night)}
        # An evening that was started early, or cancelled in its lobby, has not been skipped.
        soonest = when.next_after(draft.now + evening.LOBBY_SECONDS, zone) or night.starts_at
        barred, has_skipped = objection.text if objection else NOTHING, soonest < night.starts_at
        found.append(Coming(night, structure_of(night), when, zone, guests, barred, has_skipped))
    return sorted(found, key=lambda each: each.row.starts_at)


async def _free_name(records: Records, night: Night, typed: str) -> str:
    if not (name := options.read_name(typed)):
        raise Refusal("Give the night a name.")
    for other in await records.find(Night, guild_id=night.guild_id, stage=COMING):
        if other.id != night.id and structure_of(other).name.casefold() == name.casefold():
            raise Refusal("Another poker night has that name.")
    return name


async def _with_terms(
    draft: Draft, records: Records, night: Night, name: str, when: str, buy_in: int
) -> Night:
    """While `when` stays as it was, so does the next evening, even after a skip."""
    structure = replace(structure_of(night), name=await _free_name(records, night, name))
    if buy_in != night.buy_in:
        Tournament.create(Mover(0, 0, draft.settings.limits), buy_in, structure, 0, 0)
    night = night._replace(buy_in=buy_in, structure=evening.stored(structure))
    zone = draft.settings.timezone
    if (schedule := parse_schedule(when, local_date(draft.now, zone))).to_row() == night.schedule:
        return night
    starts_at = schedule.next_after(draft.now, zone)
    if not starts_at or starts_at > draft.now + MAX_DAYS_AHEAD * DAY:
        raise Refusal("Give a time that is still to come, within a year.")
    return night._replace(schedule=schedule.to_row(), starts_at=starts_at)
