"""Keeps the open tables going: their clocks, their messages, and their return after a start."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Sequence
from itertools import islice

from data.needs import Needs, TableFilter
from data.rows import Seat, TableRow
from data.storage import Records
from engine.ledger.draft import Draft
from engine.ledger.notices import SeatLost
from engine.ledger.runner import Books, storage_errors
from engine.words.errors import Unavailable
from engine.games.catalogue import KINDS
from engine.games.kinds.terms import Why, is_computer
from engine.tables.clocks import Clocks, Due, Step
from engine.tables.computers import think
from engine.tables.hosting import with_its_group
from engine.tables.limits import OpenTables
from engine.tables.loaded import open_rows
from engine.tables.seats import Seats
from engine.tables.step import TableStep
from engine.games.stored import Thread
from engine.tables.unseen import UnseenResults
from engine.tables.view import TableView

log = logging.getLogger(__name__)
WAVE, WAVE_GAP_SECONDS = 10, 0.25
"""Each table that resumes is drawn again, and Discord takes 50 requests a second."""
CALL_AGAIN_SECONDS = 300  # After a longer stop, a tournament's players will have looked away.


class RunningTables:
    def __init__(self, house: Books) -> None:
        self._books = house
        self.now = house.clock
        self.clocks = Clocks(house.store.writes, self._tick)
        self._results = UnseenResults(house)
        self._open = OpenTables()
        self._hidden: set[int] = set()  # Tables whose message cannot be seen or kept up.
        self._warm: set[str] = set()
        self._to_resume: dict[int, int] = {}  # Each table's guild.
        self._computers_up: set[int] = set()  # Tables.
        self.seats = Seats(house)
        self.on_change: Callable[[TableView], object] = lambda view: None

    @property
    def open_count(self) -> int:
        return len(self.clocks)

    def watch(self, on_change: Callable[[TableView], object]) -> None:
        """From now on clocks wait for `shown`, which the watcher calls for what it has drawn."""
        self.on_change = on_change
        self.clocks.watched = True

    def shown(self, view: TableView, revision: int) -> Coroutine[None, None, None] | None:
        """`view` was drawn, and the message now has at least `revision`. Run what is returned."""
        self._hidden.discard(view.id)
        self.clocks.shown(view.id, revision)
        needless = self._results.shown(view)
        return self._results.drop(needless) if needless else None

    def missed(self, table_id: int, revision: int, *, hidden: bool) -> None:
        """A drawing failed, or is slow. A `hidden` table takes no typed bets."""
        if hidden:
            self._hidden.add(table_id)
        self.clocks.shown(table_id, revision)
        self._results.missed(table_id)

    def unwatch(self, table_id: int) -> None:
        """A closed table will not be drawn again."""
        self._hidden.discard(table_id)
        self._results.forget(table_id)

    async def withdraw(self, view: TableView) -> None:
        """Close a table that was never posted, and give back what it holds."""

        def void(draft: Draft) -> list[TableView]:
            row = draft.book.get(TableRow, view.id)
            return (
                self.close_all(draft, TableFilter(id=view.id), void=True)
                if row and not row.message_id
                else []
            )

        await self._books.run(Needs(view.guild_id, tables=TableFilter(id=view.id)), void)

    async def note_messages(self, view: TableView, message_id: int, ping_id: int) -> None:
        """Remember where a table is shown."""

        def note(draft: Draft) -> None:
            row = draft.book.get(TableRow, view.id)
            if row and not (view.hosted and row.channel_id != view.channel_id):
                draft.book.put(row._replace(message_id=message_id, ping_id=ping_id))
                if view.hosted and row.message_id != message_id and not row.closed:
                    draft.wake_errands()
                    if view.thread is Thread.NONE:
                        self._link_again(draft, row.host_id)

        await self._books.run(Needs(view.guild_id, tables=TableFilter(id=view.id)), note)

    async def relocate(self, view: TableView, thread_id: int) -> None:
        """Put a hosted table in the thread that was made for it or, with 0, beside its host."""

        def move(draft: Draft) -> None:
            row = draft.book.get(TableRow, view.id)
            if row and not row.closed and (step := TableStep(draft, row)).thread is view.thread:
                step.relocate(thread_id)
                self._save(step, fresh_turn=True)
                self._link_again(draft, row.host_id)

        await self._books.run(Needs(view.guild_id, tables=TableFilter(id=view.id)), move)

    def _link_again(self, draft: Draft, host_id: int) -> None:
        if (row := draft.book.get(TableRow, host_id)) and not row.closed:
            self._save_one(TableStep(draft, row))

    async def forget(self, view: TableView) -> None:
        """Drop a closed table, now that its message has been dealt with."""

        def drop(draft: Draft) -> None:
            if (row := draft.book.get(TableRow, view.id)) and row.closed:
                TableStep(draft, row).discard()

        await self._books.run(Needs(view.guild_id, tables=TableFilter(id=view.id)), drop)

    async def resume(self) -> None:
        """After a start: every stored table goes on, and whoever was on the clock starts afresh.

        They resume in waves, so that no move queues behind them all. A table that is played at
        does not wait for its wave.
        """
        with storage_errors():
            async with self._books.store.read() as records:
                stored = await records.stored_tables()
                self._results.add(await records.letters_of_tables())
        self._to_resume = {id_: guild_id for id_, guild_id, _ in stored if id_ not in self.clocks}
        await self.warm_up(*{game for *_, game in stored})
        while self._to_resume and not self.clocks.stopped:
            await asyncio.gather(*map(self._resume, islice(self._to_resume, WAVE)))
            if self._to_resume:
                await asyncio.sleep(WAVE_GAP_SECONDS)

    async def stop(self) -> None:
        await self.clocks.stop()

    def publish(self, views: Sequence[TableView]) -> None:
        """Set the clocks of tables whose change is committed, and pass the news on."""
        for view in views:
            self._to_resume.pop(view.id, None)
            self.clocks.changed(view)
            self._open.note(view)
            self._computers_up.discard(view.id)
            if any(map(is_computer, view.wait.players)) and not view.closed:
                self._computers_up.add(view.id)
            self.on_change(view)

    def close_all(self, desk: Draft, pick: TableFilter, *, void: bool = False) -> list[TableView]:
        """For use inside an action."""
        views = []
        for row in open_rows(desk, pick):
            step = TableStep(desk, row)
            (step.void if void else step.close)()
            views.append(self._save(step))
        return views

    async def void_these(self, draft: Draft, records: Records, table_ids: Sequence[int]) -> None:
        """For use inside an action that runs alone. A table takes its host's others with it."""
        needs = [Needs(draft.guild.id, tables=TableFilter(id=id_)) for id_ in table_ids]
        if needs:
            draft.book.include(await records.load(needs))
            self.close_all(draft, TableFilter(), void=True)

    def _save(self, step: TableStep, *, fresh_turn: bool = False) -> TableView:
        views = {
            each.row.id: self._save_one(each, fresh_turn=fresh_turn and each is step)
            for each in with_its_group(step, self.clocks.owes_fresh_turn)
        }
        return views[step.row.id]

    def _save_one(self, step: TableStep, *, fresh_turn: bool = False) -> TableView:
        fresh_turn = fresh_turn or self.clocks.owes_fresh_turn(step.row.id)
        overdue = step.row.deadline < step.draft.now - CALL_AGAIN_SECONDS
        if fresh_turn and overdue and step.table.hosted and step.row.message_id:
            step.call_its_players()
        return self._once_committed(step, step.save(restart_clock=fresh_turn))

    def _once_committed(self, step: TableStep, view: TableView) -> TableView:
        def announce() -> None:
            self._results.add(step.results)
            self.publish([view])
            self.seats.publish(step, view)

        step.draft.after_commit.append(announce)
        return view

    async def _resume(self, table_id: int) -> None:
        if guild_id := self._to_resume.pop(table_id, None):
            await self.clocks.resume(guild_id, table_id)

    async def _tick(self, due: Due) -> None:
        table_id, thought = due.table_id, []
        if due.step is Step.TIME_OUT and table_id in self._computers_up:
            thought = await think(self._books, due)

        def tick(draft: Draft) -> list[TableView]:
            if not (row := draft.book.get(TableRow, table_id)):
                return []
            step = TableStep(draft, row)
            same_turn = (step.table.turn, row.deadline) == (due.turn, due.deadline)
            if row.closed or (due.deadline and not same_turn):
                return [self._once_committed(step, step.view())]
            if due.step is Step.FRESH_TURN:
                return [self._save(step, fresh_turn=True)]
            if thought:
                step.play_computers(thought)
            else:
                (step.give_up if due.step is Step.GIVE_UP else step.timeout)()
            return [self._save(step)]

        def void(draft: Draft) -> list[TableView]:
            return self.close_all(draft, TableFilter(id=table_id), void=True)

        # A table that breaks gives its stakes back, even if its message cannot be told.
        for attempt in (tick, void, lambda draft: _scrap(draft, table_id)):
            try:
                views = await self._books.run(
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
        self._open.forget(table_id)

    async def warm_up(self, *games: str) -> None:
        for game in games:
            if game in KINDS and game not in self._warm:
                await asyncio.to_thread(KINDS[game].warm_up)
                self._warm.add(game)


def counts_as(row: TableRow) -> str:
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
                lost = SeatLost(counts_as(row), row.channel_id, Why.CLOSED, seat.held)
                draft.tell(seat.user_id, lost)
            draft.book.drop(seat)
        draft.book.drop(row)
    return []
