"""Saves each step, and keeps the open tables going on their clocks."""

import asyncio
import logging
from collections.abc import Callable, Sequence

from data.needs import Needs, TableFilter
from data.rows import Seat, TableRow
from data.storage import Records
from engine.games.catalogue import GAMES, KINDS
from engine.games.kinds.terms import Why, is_computer
from engine.ledger.admission import objection_to
from engine.ledger.draft import Draft
from engine.ledger.letters import tell
from engine.ledger.notices import SeatLost
from engine.ledger.runner import Ledger
from engine.tables.choosing import way_out
from engine.tables.clocks import Clocks, Due, Step
from engine.tables.computers import think
from engine.tables.directing import with_its_group
from engine.tables.limits import OpenTables
from engine.tables.live import LiveTables, open_rows
from engine.tables.resuming import Resuming
from engine.tables.step import TableStep, discard, is_unwelcome
from engine.tables.view import TableView, view_of
from engine.words.errors import Refusal, Unavailable

log = logging.getLogger(__name__)
CALL_AGAIN_SECONDS = 300  # After a longer stop, a tournament's players will have looked away.


class RunningTables:
    """A method that takes a draft or a step is for use inside an action."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self.live = LiveTables()
        self.clocks = Clocks(ledger.store.writes, self._tick)
        self.limits = OpenTables()
        self.listeners: list[Callable[[TableStep, TableView], object]] = []  # After each commit.
        self._warm: set[str] = set()
        self._computers_up: set[int] = set()  # Tables at which a computer is to move.
        self.resuming = Resuming(ledger, self.live, self.clocks, self.warm_up)

    async def warm_up(self, *kinds: str) -> None:
        for kind in kinds:
            if kind in KINDS and kind not in self._warm:
                if load := GAMES[KINDS[kind].counts_as].warm_up:
                    await asyncio.to_thread(load)
                self._warm.add(kind)

    async def stop(self) -> None:
        self.live.odds.stop()
        await self.clocks.stop()

    def save(self, step: TableStep, *, fresh_turn: bool = False) -> TableView:
        """With all that follows from it at its host's other tables."""
        views = {
            each.live.row.id: self.save_alone(each, fresh_turn=fresh_turn and each is step)
            for each in with_its_group(step, self.live, self.clocks.owes_fresh_turn)
        }
        return views[step.live.row.id]

    def save_alone(self, step: TableStep, *, fresh_turn: bool = False) -> TableView:
        row = step.live.row
        fresh_turn = fresh_turn or self.clocks.owes_fresh_turn(row.id)
        overdue = row.deadline < step.live.draft.now - CALL_AGAIN_SECONDS
        if fresh_turn and overdue and row.host_id not in (0, row.id) and row.message_id:
            step.call_its_players()
        seconds = step.save(restart_clock=fresh_turn)
        self.live.keep(step.live)
        return self._publish_once_committed(step, seconds)

    def close_all(self, draft: Draft, pick: TableFilter, *, void: bool = False) -> list[TableView]:
        views = []
        for step in map(TableStep, self.live.open(draft, pick)):
            (step.void if void else step.close)()
            views.append(self.save(step))
        return views

    async def void_these(self, draft: Draft, records: Records, table_ids: Sequence[int]) -> None:
        """For an action that runs alone. A table takes its host's others with it."""
        needs = [Needs(draft.guild.id, tables=TableFilter(id=id_)) for id_ in table_ids]
        if needs:
            draft.book.include(await records.load(needs))
            self.close_all(draft, TableFilter(), void=True)

    def close_unwelcome(self, draft: Draft) -> None:
        """For a change of settings. A round that has begun is played first."""
        for row in open_rows(draft, TableFilter()):
            barred = objection_to(draft, _counts_as(row), row.channel_id, row.parent_id)
            if row.host_id == row.id or (barred and not row.host_id):
                live = self.live.of(draft, row)
                if is_unwelcome(live) and not live.table.begun:
                    (step := TableStep(live)).void()
                    self.save(step)

    def forget_player(self, draft: Draft, user_id: int) -> None:
        """For an erasure. Refuses if they are seated."""
        for row in sorted(draft.book.all(TableRow)):
            if draft.book.get(Seat, row.id, user_id):
                live = self.live.of(draft, row)
                if row.closed:
                    discard(live)
                elif user_id in live.table.players:
                    raise Refusal(way_out(row))
                else:
                    (step := TableStep(live)).forget(user_id)
                    self.save(step)

    def _publish_once_committed(self, step: TableStep, seconds: int = 0) -> TableView:
        view = view_of(step.live, self.live, seconds)

        def publish() -> None:
            self.resuming.skip(view.id)
            self.clocks.changed(view)
            self.limits.note(view)
            self._computers_up.discard(view.id)
            if any(map(is_computer, view.wait.players)) and not view.closed:
                self._computers_up.add(view.id)
            for listen in self.listeners:
                listen(step, view)

        step.live.draft.after_commit.append(publish)
        return view

    async def _tick(self, due: Due) -> None:
        table_id, thought = due.table_id, []
        if due.step is Step.TIME_OUT and table_id in self._computers_up:
            thought = await think(self._ledger.entropy, self.live, due)

        def tick(draft: Draft) -> list[TableView]:
            if not (row := draft.book.get(TableRow, table_id)):
                return []
            step = TableStep(self.live.of(draft, row))
            same_turn = (step.before.turn, row.deadline) == (due.turn, due.deadline)
            if row.closed or (due.deadline and not same_turn):
                return [self._publish_once_committed(step)]
            if due.step is Step.FRESH_TURN:
                return [self.save(step, fresh_turn=True)]
            if thought:
                step.play_computers(thought)
            else:
                (step.give_up if due.step is Step.GIVE_UP else step.timeout)()
            return [self.save(step)]

        def void(draft: Draft) -> list[TableView]:
            return self.close_all(draft, TableFilter(id=table_id), void=True)

        # A table that breaks gives its stakes back, even if its message cannot be told.
        for attempt in (tick, void, lambda draft: _scrap(draft, table_id)):
            try:
                views = await self._ledger.write(
                    Needs(due.guild_id, tables=TableFilter(id=table_id)), attempt
                )
            except Unavailable:
                raise
            except Exception:
                log.exception("Table %d broke, so it is closed and its stakes returned", table_id)
            else:
                if views:
                    return
                break
        self.clocks.drop(table_id)
        self.limits.forget(table_id)
        self.live.forget(table_id)


def _counts_as(row: TableRow) -> str:
    return KINDS[row.game].counts_as if row.game in KINDS else row.game


def _scrap(draft: Draft, table_id: int) -> list[TableView]:
    """Refund from the seat rows alone, which works even if the state cannot be read."""
    if not (broken := draft.book.get(TableRow, table_id)):
        return []
    group = [row for row in draft.book.all(TableRow) if row.host_id == broken.host_id != 0]
    for row in group or [broken]:
        for seat in [seat for seat in draft.book.all(Seat) if seat.table_id == row.id]:
            if seat.held:
                draft.post(draft.account(seat.user_id), "release", free=seat.held, held=-seat.held)
                lost = SeatLost(_counts_as(row), row.channel_id, Why.CLOSED, seat.held)
                tell(draft, seat.user_id, lost)
            draft.book.drop(seat)
        draft.book.drop(row)
    return []
