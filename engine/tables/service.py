"""The casino's tables: opening them, moving at them, and keeping their clocks."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from itertools import islice

from data.needs import Needs, TableFilter
from data.rows import Seat, TableRow
from engine.amounts import Amount
from engine.books.draft import Draft
from engine.books.notices import SeatLost
from engine.books.runner import Books
from engine.errors import Refusal, Stale, Unavailable
from engine.games.catalogue import HANDS, TABLES
from engine.games.kinds.table import Table
from engine.games.kinds.terms import Move, Mover, Why, is_computer
from engine.request import Request
from engine.tables.choosing import for_bet, shared, to_leave
from engine.tables.clocks import RETRY_SECONDS as RETRY_SECONDS
from engine.tables.clocks import Clocks, Due, Step
from engine.tables.computers import think
from engine.tables.limits import OpenTables
from engine.tables.replays import Replayed, find_hand
from engine.tables.seats import Seats
from engine.tables.step import TableStep, open_rows
from engine.tables.unseen import UnseenResults
from engine.tables.view import TableView
from engine.text import Chips, Command, Text

log = logging.getLogger(__name__)
WAVE, WAVE_GAP_SECONDS = 10, 0.25
"""Each table that resumes is drawn again, and Discord takes 50 requests a second."""
_KINDS = {**HANDS, **TABLES}


@dataclass(frozen=True)
class Moved:
    view: TableView
    note: Text  # Where the player now stands, for their eyes only.
    secret: bool  # The table's message does not show what they did.
    returned: int = 0  # The chips that leaving gave them back.
    unshown: bool = False  # Like `secret`, but with nothing to hide.


class TableService:
    def __init__(self, house: Books) -> None:
        self._books = house
        self.now = house.clock
        self._clocks = Clocks(house.store.writes, self._tick)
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
        return len(self._clocks)

    def watch(self, on_change: Callable[[TableView], object]) -> None:
        """From now on clocks wait for `shown`, which the watcher calls for what it has drawn."""
        self.on_change = on_change
        self._clocks.watched = True

    async def open(
        self, request: Request, game: str, build: Callable[[Mover], Table]
    ) -> tuple[TableView, bool]:
        """This channel's table of a game, and whether it is as `build` asks."""
        here = TableFilter(channel_id=request.channel_id)
        await self._warm_up(game)

        def open_or_find(draft: Draft) -> tuple[TableView, bool]:
            found = shared(draft, here, game)
            if not (found and found[0].table.in_round(request.user.id)):
                draft.admit(request, TABLES[game].counts_as, playing=False)
            user_id = request.user.id
            free = 0 if TABLES[game].own_chips else draft.account(user_id).free
            opener = Mover(user_id, free, draft.settings.limits)
            if found:
                changed = found[0].reopen(user_id, lambda: build(opener))
                return self._save(found[0]), changed
            self._open.require_room(request.guild_id, user_id)
            step = TableStep.create(draft, request, build(opener))
            step.begin()
            view = self._save(step)
            self._open.note(view, request.user.id)  # Now, for the rest of this commit to count.
            if self._clocks.watched:
                draft.after_commit.append(lambda: self._hidden.add(view.id))
            return view, True

        return await self._books.act(request, open_or_find, tables=here)

    async def deal_alone(self, request: Request, table: Table, bet: Amount) -> TableView:
        """A solo hand, dealt at once. One that is already under way is brought here instead."""
        mine = TableFilter(owner_id=request.user.id)

        def deal_or_find(draft: Draft) -> TableView:
            for row in (row for row in open_rows(draft, mine) if row.game == table.key):
                if row.channel_id != request.channel_id:
                    draft.admit(request, table.counts_as)
                here = row._replace(channel_id=request.channel_id, parent_id=request.parent_id)
                return self._save(TableStep(draft, here))
            step = TableStep.create(draft, request, table, owner_id=request.user.id)
            step.deal_alone(request, bet)
            return self._save(step)

        return await self._books.act(request, deal_or_find, tables=mine)

    async def move(self, request: Request, table_id: int, move: Move, turn: int | None) -> Moved:
        pick = TableFilter(id=table_id)
        try:
            return await self._move(
                request, pick, lambda draft: TableStep.find(draft, table_id), move, turn
            )
        except Stale:  # Its message may have missed the last change before a restart.
            await self._resume(table_id)
            raise

    async def bet(self, request: Request, amount: Amount, on: str, game: str | None) -> Moved:
        """Bet at whichever of this channel's tables is meant."""
        here = TableFilter(channel_id=request.channel_id)

        def choose(draft: Draft) -> TableStep:
            chosen = for_bet(draft, request, on, game)
            if chosen.row.id in self._hidden:
                raise Refusal(
                    Text(
                        "That table cannot be shown just now, so nothing was taken."
                        " {command} brings it back.",
                        command=Command(f"table {chosen.row.game}"),
                    )
                )
            return chosen

        return await self._move(request, here, choose, Move("bet", amount, (on,)))

    async def leave(self, request: Request, game: str | None) -> Moved:
        return await self._move(
            request, TableFilter(), lambda draft: to_leave(draft, request, game), Move("leave")
        )

    async def look(self, request: Request, table_id: int) -> Text:
        """What only this player may see."""
        async with self._books.look(request, tables=TableFilter(id=table_id)) as (draft, _):
            return TableStep.find(draft, table_id).private(request.user.id)

    async def replay(self, request: Request, round_id: int | None) -> Replayed:
        """A finished hand, or the caller's last one, as the caller may see it."""
        found = await find_hand(self._books, request, round_id)
        await self._warm_up(found.kind.key)
        return found.told_to(request.user.id, self._books.entropy)

    async def listing(self, request: Request) -> list[TableView]:
        async with self._books.look(request, tables=TableFilter()) as (draft, _):
            rows = (
                r for r in open_rows(draft, TableFilter()) if r.owner_id in (0, request.user.id)
            )
            return [TableStep(draft, row).view() for row in rows]

    async def find(self, request: Request, table_id: int) -> TableView | None:
        """A table as it stands. A closed one is kept until its message says that it is."""
        async with self._books.look(request, tables=TableFilter(id=table_id)) as (draft, _):
            row = draft.book.get(TableRow, table_id)
            return TableStep(draft, row).view() if row else None

    def shown(self, view: TableView, revision: int) -> Coroutine[None, None, None] | None:
        """`view` was drawn, and the message now has at least `revision`. Run what is returned."""
        self._hidden.discard(view.id)
        self._clocks.shown(view.id, revision)
        needless = self._results.shown(view)
        return self._results.drop(needless) if needless else None

    def missed(self, table_id: int, revision: int, *, hidden: bool) -> None:
        """A drawing failed, or is slow. A `hidden` table takes no typed bets."""
        if hidden:
            self._hidden.add(table_id)
        self._clocks.shown(table_id, revision)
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
            if row := draft.book.get(TableRow, view.id):
                draft.book.put(row._replace(message_id=message_id, ping_id=ping_id))

        await self._books.run(Needs(view.guild_id, tables=TableFilter(id=view.id)), note)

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
        async with self._books.store.read() as records:
            stored = await records.stored_tables()
            self._results.add(await records.letters_of_tables())
        self._to_resume = {id_: guild_id for id_, guild_id, _ in stored if id_ not in self._clocks}
        for game in {game for *_, game in stored}:
            await self._warm_up(game)
        while self._to_resume and not self._clocks.stopped:
            await asyncio.gather(*map(self._resume, islice(self._to_resume, WAVE)))
            if self._to_resume:
                await asyncio.sleep(WAVE_GAP_SECONDS)

    async def stop(self) -> None:
        await self._clocks.stop()

    def publish(self, views: Sequence[TableView]) -> None:
        """Set the clocks of tables whose change is committed, and pass the news on."""
        for view in views:
            self._to_resume.pop(view.id, None)
            self._clocks.changed(view)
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

    def close_unwelcome(self, draft: Draft) -> None:
        """For use inside a change of settings. A round that has begun is played first."""
        for row in open_rows(draft, TableFilter()):
            if draft.objection_to(_counts_as(row), row.channel_id, row.parent_id):
                step = TableStep(draft, row)
                if not step.table.begun:
                    step.void()
                    self._save(step)

    def forget_player(self, desk: Draft, user_id: int) -> list[TableView]:
        """For use inside an erasure. Refuses if they are seated."""
        views = []
        for row in list(desk.book.all(TableRow)):
            if desk.book.get(Seat, row.id, user_id):
                step = TableStep(desk, row)
                if row.closed:
                    step.discard()
                else:
                    step.forget(user_id)
                    views.append(self._save(step))
        return views

    async def _move(
        self,
        request: Request,
        pick: TableFilter,
        choose: Callable[[Draft], TableStep],
        move: Move,
        turn: int | None = None,
    ) -> Moved:
        def make(draft: Draft) -> Moved:
            step, user_id = choose(draft), request.user.id
            step.move(request, move, turn)
            table, returned = step.table, step.returned[user_id]
            note = _standing(step, user_id)
            secret = move.action in table.secret_moves and not step.finished_a_round
            back_now = returned if move.action == "leave" else 0
            return Moved(self._save(step), note, secret, back_now, table.hides(move))

        return await self._books.act(request, make, tables=pick)

    def _save(self, step: TableStep, *, fresh_turn: bool = False) -> TableView:
        fresh_turn = fresh_turn or self._clocks.owes_fresh_turn(step.row.id)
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
            await self._clocks.resume(guild_id, table_id)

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
        self._clocks.drop(table_id)
        self._open.forget(table_id)

    async def _warm_up(self, game: str) -> None:
        if game in _KINDS and game not in self._warm:
            await asyncio.to_thread(_KINDS[game].warm_up)
            self._warm.add(game)


def _standing(step: TableStep, user_id: int) -> Text:
    returned = step.returned[user_id]
    if user_id not in step.table.players and returned:
        return Text(
            "You have left the table. {chips} is back in your bankroll.", chips=Chips(returned)
        )
    if step.finished_a_round:
        return Text("That finished the round. The table has the result.")
    if user_id not in step.table.players or step.table.deserted:
        return Text("You have left the table.")
    if user_id in step.table.leaving:
        return Text("You will leave after this round. What you have staked stays in it.")
    return step.private(user_id)


def _counts_as(row: TableRow) -> str:
    return _KINDS[row.game].counts_as if row.game in _KINDS else row.game


def _scrap(draft: Draft, table_id: int) -> list[TableView]:
    """Refund from the seat rows alone, which works even if the state cannot be read."""
    if not (row := draft.book.get(TableRow, table_id)):
        return []
    game = _counts_as(row)
    for seat in [seat for seat in draft.book.all(Seat) if seat.table_id == table_id]:
        if seat.held:
            draft.post(draft.account(seat.user_id), "release", free=seat.held, held=-seat.held)
            draft.tell(seat.user_id, SeatLost(game, row.channel_id, Why.CLOSED, seat.held))
        draft.book.drop(seat)
    draft.book.drop(row)
    return []
