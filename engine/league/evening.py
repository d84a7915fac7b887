"""A poker night's next evening, from its notice to its start.

Each step changes the night's row and writes its errands in one commit, and so happens once.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cache
from itertools import pairwise

from pydantic import TypeAdapter

from data.book import Book, key_of
from data.needs import TableFilter
from data.rows import Night, NightGuest, Player, TableRow
from data.storage import Records
from engine.games.tournament import GAME
from engine.games.tournament.listing import CalledOff
from engine.games.tournament.lobby import LATE_SECONDS, Tournament
from engine.games.tournament.structure import Structure
from engine.ledger import admin_log, changes
from engine.ledger.admission import objection_to
from engine.ledger.draft import Draft
from engine.ledger.letters import write_errand
from engine.ledger.notices import DropNotice, NightCall, NightOff, SyncEvents, SyncNotice, WhyOff
from engine.settings import Settings
from engine.tables.live import LiveTable
from engine.tables.running import RunningTables
from engine.tables.step import TableStep
from engine.words.durations import DAY, HOUR
from engine.words.errors import Refusal
from engine.words.times import When, local_date

LOBBY_SECONDS, REMINDER_SECONDS = HOUR, 5 * 60
NOTICE_SECONDS, SHORT_NOTICE_SECONDS = 2 * DAY, 12 * HOUR
LOOK_SECONDS = 5 * 60  # How often it looks whether a lobby has been cancelled or started early.
KEPT_SECONDS = 90 * DAY  # After its end, so that restoring a backup does not bring a night back.
CALLED_AT_ONCE = 60  # Their mentions fit in one message.


class Stage(IntEnum):
    """The values are stored."""

    QUIET = 0
    ANNOUNCED = 1
    OPEN = 2
    REMINDED = 3
    OVER = 4


COMING, IN_LOBBY = range(Stage.OVER), (Stage.OPEN, Stage.REMINDED)


@cache
def _structures() -> TypeAdapter[Structure]:
    return TypeAdapter(Structure)


def structure_of(night: Night) -> Structure:
    return _structures().validate_json(night.structure)


def stored(structure: Structure) -> str:
    return _structures().dump_json(structure).decode()


def objection(draft: Draft, night: Night) -> Refusal | None:
    """Why the server's settings do not allow it where it is, if they do not."""
    games = Tournament(creator=0, buy_in=night.buy_in, structure=structure_of(night)).needs
    found = (objection_to(draft, game, night.channel_id, night.parent_id) for game in games)
    return next(filter(None, found), None)


async def _list_of(draft: Draft, records: Records, night: Night) -> list[NightGuest]:
    """With anyone whom this very action has put on it, and without anyone whom it has taken off."""
    rows = await records.find(NightGuest, guild_id=night.guild_id, night_id=night.id)
    draft.book.include(Book({key_of(row): row for row in rows}, {}))
    return [guest for guest in draft.book.all(NightGuest) if guest.night_id == night.id]


async def guests_of(draft: Draft, records: Records, night: Night) -> list[Player]:
    """In the order of asking, without those who could not play just now."""
    asked_at = {guest.user_id: guest.at for guest in await _list_of(draft, records, night)}
    players = await records.find(Player, guild_id=night.guild_id, user_id=asked_at)
    free = (p for p in players if not p.away and max(p.banned_until, p.break_until) <= draft.now)
    return sorted(free, key=lambda player: asked_at[player.user_id])


def save(draft: Draft, night: Night) -> Night:
    draft.book.put(night := night._replace(changed_at=draft.now))
    draft.outbox.wake_calendar(night.due_at)
    return night


def planned(night: Night, starts_at: int, stage: int) -> Night:
    """For an evening whose lobby has yet to open."""
    ahead = LOBBY_SECONDS
    if stage == Stage.QUIET:
        days = When.from_row(night.schedule).weekdays
        gaps = [later - day for day, later in pairwise((*days, *(day + 7 for day in days[:1])))]
        ahead = (
            NOTICE_SECONDS if min(gaps, default=7) * DAY > NOTICE_SECONDS else SHORT_NOTICE_SECONDS
        )
    return night._replace(starts_at=starts_at, stage=stage, due_at=starts_at - ahead, lobby_id=0)


def publish(draft: Draft, nights: Sequence[Night]) -> None:
    """Have Discord's notices and events brought up to date."""
    for night in nights:
        if night.stage == Stage.ANNOUNCED:
            write_errand(draft, 0, SyncNotice(night.id))
    if nights:
        write_errand(draft, 0, SyncEvents())


async def follow_settings(draft: Draft, records: Records, before: Settings) -> None:
    """A new time zone keeps each evening's date and time on the clock. An open lobby stays."""
    after, shown = draft.settings, ("timezone", "games", "channels", "language", "currency")
    if all(getattr(before, name) == getattr(after, name) for name in shown):
        return
    nights = await records.find(Night, guild_id=draft.guild.id, stage=COMING)
    for night in nights if before.timezone != after.timezone else ():
        when = When.from_row(night.schedule)
        at = when.on(local_date(night.starts_at, before.timezone), after.timezone)
        moved = at if at > draft.now else when.next_after(draft.now, after.timezone)
        if moved and night.stage not in IN_LOBBY:
            save(draft, planned(night, moved, night.stage))
    publish(draft, nights)


async def reopen_lobbies(draft: Draft, records: Records) -> None:
    """For when every table has been voided, as by a reset or a restore."""
    for night in await records.find(Night, guild_id=draft.guild.id, stage=IN_LOBBY):
        if draft.now < night.starts_at:
            # Not through `save`, or a backup's row would seem newer than the one that it replaces.
            draft.book.put(planned(night, night.starts_at, Stage.ANNOUNCED))
            draft.outbox.wake_calendar()


async def redraw_notices_naming(draft: Draft, records: Records, user_id: int) -> None:
    for guest in await records.find(NightGuest, guild_id=draft.guild.id, user_id=user_id):
        write_errand(draft, 0, SyncNotice(guest.night_id))


class Evening:
    """For an action that runs alone, and whose draft has the guild's tables."""

    def __init__(self, draft: Draft, records: Records, tables: RunningTables, night: Night) -> None:
        self._draft = draft
        self._records = records
        self._tables = tables
        self.night = night

    async def advance(self, least_wait: int = REMINDER_SECONDS) -> None:
        """Do all that is due. A lobby that opens late still gives people `least_wait` to join."""
        draft = self._draft
        await self.catch_up()
        while self.night.due_at <= draft.now:
            if self.night.stage == Stage.OVER:
                draft.book.drop(self.night)
                return
            if self.night.stage in IN_LOBBY:
                await self._tend_lobby()
            elif draft.guild.removed_at:
                await self._go_on()
            elif draft.now > self.night.starts_at + LATE_SECONDS:
                await self._go_on(WhyOff.MISSED)
            elif self.night.stage == Stage.QUIET:
                self.night = planned(self.night, self.night.starts_at, Stage.ANNOUNCED)
                publish(draft, [self.night])
            elif objection(draft, self.night):
                await self._give_up()
            else:
                await self._open_lobby(max(self.night.starts_at, draft.now + least_wait))
        self.night = save(draft, self.night)

    async def catch_up(self) -> None:
        """An evening whose lobby has been started or cancelled is no longer the next."""
        if self.night.stage not in IN_LOBBY:
            return
        if not (lobby := self._lobby()) and objection(self._draft, self.night):
            await self._give_up()
        elif not lobby or lobby.table.under_way:
            await self._go_on(is_played=bool(lobby))

    async def skip(self) -> None:
        self._cancel_lobby()
        await self._go_on(WhyOff.CANCELLED if self.night.stage != Stage.QUIET else None)

    async def remove(self) -> None:
        self._cancel_lobby()
        why = WhyOff.CANCELLED if self.night.stage != Stage.QUIET else None
        await self._go_on(why, is_last=True)

    def change(self, changed: Night) -> None:
        """A lobby takes new options. For another time, place or price, it is called off."""
        was, lobby = self.night, self._lobby()
        moves = (was.starts_at, was.channel_id) != (changed.starts_at, changed.channel_id)
        if was.channel_id != changed.channel_id:
            self._drop_notice()
            changed = changed._replace(notice_id=0)
        if moves or (lobby and was.buy_in != changed.buy_in):
            for user_id in lobby.table.players if lobby else ():  # So that they are called again.
                self._draft.book.put(NightGuest(was.guild_id, was.id, user_id, self._draft.now))
            self._cancel_lobby()
            changed = planned(changed, changed.starts_at, Stage.ANNOUNCED)
        elif lobby and was.structure != changed.structure:
            assert isinstance(lobby.table, Tournament)
            (step := TableStep(lobby)).become(replace(lobby.table, structure=structure_of(changed)))
            self._tables.save(step)
        self.night = changed
        publish(self._draft, [changed])

    def _lobby(self) -> LiveTable | None:
        """After a restore, its id may have gone to another table."""
        row = self._draft.book.get(TableRow, self.night.lobby_id)
        if not row or row.closed or row.game != GAME.key:
            return None
        live = self._tables.live.of(self._draft, row)
        is_ours = isinstance(live.table, Tournament) and live.table.night == self.night.id
        return live if is_ours else None

    def _cancel_lobby(self) -> None:
        if lobby := self._lobby():
            self._call_off(lobby, CalledOff.CANCELLED)

    def _call_off(self, lobby: LiveTable, why: CalledOff) -> None:
        assert isinstance(lobby.table, Tournament)
        (step := TableStep(lobby)).become(lobby.table.call_off(why))
        self._tables.save(step)

    async def _open_lobby(self, at: int) -> None:
        """It opens beside any tournament that people are in, and whatever the limits on tables."""
        draft, night = self._draft, self.night
        here = TableFilter(channel_id=night.channel_id)
        for other in self._tables.live.shared(draft, here, GAME.key):
            if isinstance(table := other.table, Tournament) and not (table.players or table.night):
                self._call_off(other, CalledOff.MADE_WAY)
        lobby = Tournament(
            creator=0,
            buy_in=night.buy_in,
            structure=structure_of(night),
            night=night.id,
            starts_in=max(1, at - draft.now),
            due_at=at,
        )
        view = self._tables.save(TableStep.create(draft, lobby, night.channel_id, night.parent_id))
        self._drop_notice()
        self.night = self.night._replace(stage=Stage.OPEN, lobby_id=view.id, due_at=draft.now)
        guests = await guests_of(draft, self._records, night)
        self._call([0, *(player.user_id for player in guests)], is_reminder=False)

    async def _tend_lobby(self) -> None:
        """The lobby's own clock starts it, or calls it off with a word."""
        now, live = self._draft.now, self._lobby()
        assert live
        lobby = live.table
        assert isinstance(lobby, Tournament)
        if now >= lobby.due_at:
            is_played = len(lobby.entrants) > 1 and now <= lobby.due_at + LATE_SECONDS
            await self._go_on(is_played=is_played)
        elif now >= (remind_at := lobby.due_at - REMINDER_SECONDS):
            self._call(lobby.players if self.night.stage == Stage.OPEN else (), is_reminder=True)
            self.night = self.night._replace(stage=Stage.REMINDED, due_at=lobby.due_at)
        else:
            self.night = self.night._replace(due_at=min(remind_at, now + LOOK_SECONDS))

    def _call(self, user_ids: Iterable[int], *, is_reminder: bool) -> None:
        """The letter to nobody, 0, makes the lobby's call go out even if nobody has asked."""
        night = self.night
        for number, user_id in enumerate(dict.fromkeys(user_ids)):
            call = NightCall(night.id, night.lobby_id, is_reminder, number // CALLED_AT_ONCE)
            write_errand(self._draft, user_id, call)

    async def _give_up(self) -> None:
        trouble = changes.night_switched_off(structure_of(self.night).name, self.night.channel_id)
        await admin_log.report_trouble(self._draft, self._records, trouble)
        await self._go_on(WhyOff.CANCELLED if self.night.notice_id else None)

    def _drop_notice(self) -> None:
        if self.night.notice_id:
            write_errand(self._draft, 0, DropNotice(self.night.channel_id, self.night.notice_id))
            self.night = self.night._replace(notice_id=0)

    async def _go_on(
        self, why: WhyOff | None = None, *, is_played: bool = False, is_last: bool = False
    ) -> None:
        """To the next evening. All that were missed in one outage get one word between them."""
        self._drop_notice()
        draft, night = self._draft, self.night
        for guest in await _list_of(draft, self._records, night):
            draft.book.drop(guest)
        after = draft.now - LATE_SECONDS - 1 if why is WhyOff.MISSED else 0
        when = When.from_row(night.schedule)
        next_at = when.next_after(max(night.starts_at, after), draft.settings.timezone)
        if next_at and not is_last:
            self.night = planned(night, next_at, Stage.QUIET)
        else:
            next_at, kept_until = 0, draft.now + KEPT_SECONDS
            self.night = night._replace(stage=Stage.OVER, due_at=kept_until, lobby_id=0)
        if why:
            name = structure_of(night).name
            write_errand(draft, 0, NightOff(night.channel_id, name, night.starts_at, why, next_at))
        if not draft.guild.removed_at:
            off = None if is_played else (night.channel_id, night.starts_at)
            write_errand(draft, 0, SyncEvents(off))
