"""The casino's tables: opening them, moving at them, and keeping their clocks."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass
from itertools import islice

from data import mail, queries
from data.batch import Needs, Tables
from data.rows import Seat, TableRow
from engine.amounts import Amount
from engine.desk import Desk
from engine.errors import Refusal, Stale, Unavailable
from engine.games.tables import TABLES
from engine.games.tables.base import Table
from engine.games.tables.terms import Move, Mover, Why
from engine.house import House
from engine.notices import SeatLost
from engine.request import Request
from engine.tables.choosing import for_bet, shared, to_leave
from engine.tables.clocks import RETRY_SECONDS as RETRY_SECONDS
from engine.tables.clocks import Clocks, Due, Step
from engine.tables.limits import OpenTables
from engine.tables.sitting import Sitting, open_rows
from engine.tables.unseen import UnseenResults
from engine.tables.view import TableView
from engine.text import money

log = logging.getLogger(__name__)
WAVE, WAVE_GAP_SECONDS = 10, 0.25
"""Each table that resumes is drawn again, and Discord takes 50 requests a second."""


@dataclass(frozen=True)
class Moved:
    view: TableView
    note: str  # Where the player now stands, for their eyes only.
    secret: bool  # The table's message does not show what they did.
    returned: int = 0  # The chips that leaving gave them back.
    unshown: bool = False  # Like `secret`, but with nothing to hide.


class TableService:
    def __init__(self, house: House) -> None:
        self._house = house
        self.now = house.clock
        self._clocks = Clocks(house.store.writes, self._tick)
        self._results = UnseenResults(house)
        self._open = OpenTables()
        self._hidden: set[int] = set()  # Tables whose message cannot be seen or kept up.
        self._warm: set[str] = set()
        self._to_resume: dict[int, int] = {}  # Each table's guild.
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
        """This channel's table of a game, and whether it is new."""
        here = Tables(channel_id=request.channel_id)
        await self._warm_up(game)

        def open_or_find(desk: Desk) -> tuple[TableView, bool]:
            found = shared(desk, here, game)
            if not (found and found[0].table.in_round(request.user.id)):
                desk.admit(request, TABLES[game].tally, playing=False)
            if found:
                return self._save(found[0]), False
            self._open.require_room(request.guild_id, request.user.id)
            opener = Mover(
                request.user.id, desk.account(request.user.id).free, desk.settings.limits
            )
            view = self._save(Sitting.create(desk, request, build(opener)))
            self._open.note(view, request.user.id)  # Now, for the rest of this batch to count.
            return view, True

        view, new = await self._house.act(request, open_or_find, tables=here)
        if new and self._clocks.watched:
            self._hidden.add(view.id)
        self.publish([view])
        return view, new

    async def deal_alone(self, request: Request, table: Table, bet: Amount) -> TableView:
        """A one-seat table, dealt at once. A hand already under way is brought here instead."""
        mine = Tables(owner_id=request.user.id)

        def deal_or_find(desk: Desk) -> TableView:
            for row in open_rows(desk, mine):
                if row.channel_id != request.channel_id:
                    desk.admit(request, table.tally)
                here = row._replace(channel_id=request.channel_id, parent_id=request.parent_id)
                return self._save(Sitting(desk, here))
            sitting = Sitting.create(desk, request, table, owner_id=request.user.id)
            sitting.deal_alone(request, bet)
            return self._save(sitting)

        view = await self._house.act(request, deal_or_find, tables=mine)
        self.publish([view])
        return view

    async def move(self, request: Request, table_id: int, move: Move, turn: int | None) -> Moved:
        pick = Tables(id=table_id)
        try:
            return await self._move(
                request, pick, lambda desk: Sitting.find(desk, table_id), move, turn
            )
        except Stale:  # Its message may have missed the last change before a restart.
            await self._resume(table_id)
            raise

    async def bet(self, request: Request, amount: Amount, on: str, game: str | None) -> Moved:
        """Bet at whichever of this channel's tables is meant."""
        here = Tables(channel_id=request.channel_id)

        def choose(desk: Desk) -> Sitting:
            chosen = for_bet(desk, request, on, game)
            if chosen.row.id in self._hidden:
                raise Refusal(
                    "That table cannot be shown just now, so nothing was taken."
                    f" `/table {chosen.row.game}` brings it back."
                )
            return chosen

        return await self._move(request, here, choose, Move("bet", amount, (on,)))

    async def leave(self, request: Request, game: str | None) -> Moved:
        return await self._move(
            request, Tables(), lambda desk: to_leave(desk, request, game), Move("leave")
        )

    async def look(self, request: Request, table_id: int) -> str:
        """What only this player may see."""
        async with self._house.look(request, tables=Tables(id=table_id)) as (desk, _):
            return Sitting.find(desk, table_id).private(request.user.id)

    async def listing(self, request: Request) -> list[TableView]:
        async with self._house.look(request, tables=Tables()) as (desk, _):
            rows = (r for r in open_rows(desk, Tables()) if r.owner_id in (0, request.user.id))
            return [Sitting(desk, row).view() for row in rows]

    async def find(self, request: Request, table_id: int) -> TableView | None:
        """A table as it stands. A closed one is kept until its message says that it is."""
        async with self._house.look(request, tables=Tables(id=table_id)) as (desk, _):
            row = desk.book.get(TableRow, table_id)
            return Sitting(desk, row).view() if row else None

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

        def void(desk: Desk) -> list[TableView]:
            row = desk.book.get(TableRow, view.id)
            return (
                self.close_all(desk, Tables(id=view.id), void=True)
                if row and not row.message_id
                else []
            )

        self.publish(await self._house.run(Needs(view.guild_id, tables=Tables(id=view.id)), void))

    async def note_messages(self, view: TableView, message_id: int, ping_id: int) -> None:
        """Remember where a table is shown."""

        def note(desk: Desk) -> None:
            if row := desk.book.get(TableRow, view.id):
                desk.book.put(row._replace(message_id=message_id, ping_id=ping_id))

        await self._house.run(Needs(view.guild_id, tables=Tables(id=view.id)), note)

    async def forget(self, view: TableView) -> None:
        """Drop a closed table, now that its message has been dealt with."""

        def drop(desk: Desk) -> None:
            if (row := desk.book.get(TableRow, view.id)) and row.closed:
                Sitting(desk, row).discard()

        await self._house.run(Needs(view.guild_id, tables=Tables(id=view.id)), drop)

    async def resume(self) -> None:
        """After a start: every stored table goes on, and whoever was on the clock starts afresh.

        They resume in waves, so that no move queues behind them all. A table that is played at
        does not wait for its wave.
        """
        async with self._house.store.reading() as db:
            stored = await queries.stored_tables(db)
            self._results.add(await mail.of_stored_tables(db))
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
            self.on_change(view)

    def close_all(self, desk: Desk, pick: Tables, *, void: bool = False) -> list[TableView]:
        """For use inside an action, which must `publish` the views once it has committed."""
        views = []
        for row in open_rows(desk, pick):
            sitting = Sitting(desk, row)
            (sitting.void if void else sitting.close)()
            views.append(self._save(sitting))
        return views

    def forget_player(self, desk: Desk, user_id: int) -> list[TableView]:
        """For use inside an erasure. Refuses if they are seated."""
        views = []
        for row in list(desk.book.all(TableRow)):
            if desk.book.get(Seat, row.id, user_id):
                sitting = Sitting(desk, row)
                if row.closed:
                    sitting.discard()
                else:
                    sitting.forget(user_id)
                    views.append(self._save(sitting))
        return views

    async def _move(
        self,
        request: Request,
        pick: Tables,
        choose: Callable[[Desk], Sitting],
        move: Move,
        turn: int | None = None,
    ) -> Moved:
        def step(desk: Desk) -> Moved:
            sitting, user_id = choose(desk), request.user.id
            sitting.move(request, move, turn)
            table, returned = sitting.table, sitting.returned[user_id]
            if user_id not in table.players and (returned or not sitting.finished_a_round):
                back = f" {money(returned)} is back in your bankroll." if returned else ""
                note = f"You have left the table.{back}"
            elif sitting.finished_a_round:
                note = "That finished the round. The table has the result."
            elif user_id in table.leaving:
                note = "You will leave after this round. What you have staked stays in it."
            else:
                note = sitting.private(user_id)
            secret = move.action in table.secret_moves and not sitting.finished_a_round
            back_now = returned if move.action == "leave" else 0
            return Moved(self._save(sitting), note, secret, back_now, table.hides(move))

        moved = await self._house.act(request, step, tables=pick)
        self.publish([moved.view])
        return moved

    def _save(self, sitting: Sitting) -> TableView:
        view = sitting.save(restart_clock=self._clocks.owes_fresh_turn(sitting.row.id))
        sitting.desk.after_commit.append(lambda: self._results.add(sitting.results))
        return view

    async def _resume(self, table_id: int) -> None:
        if guild_id := self._to_resume.pop(table_id, None):
            await self._clocks.resume(guild_id, table_id)

    async def _tick(self, due: Due) -> None:
        table_id = due.table_id

        def tick(desk: Desk) -> list[TableView]:
            if not (row := desk.book.get(TableRow, table_id)):
                return []
            sitting = Sitting(desk, row)
            same_turn = (sitting.table.turn, row.deadline) == (due.turn, due.deadline)
            if row.closed or (due.deadline and not same_turn):
                return [sitting.view()]
            if due.step is Step.FRESH_TURN:
                return [sitting.save(restart_clock=True)]
            (sitting.give_up if due.step is Step.GIVE_UP else sitting.timeout)()
            return [self._save(sitting)]

        def void(desk: Desk) -> list[TableView]:
            return self.close_all(desk, Tables(id=table_id), void=True)

        # A table that breaks gives its stakes back, even if its message cannot be told.
        for attempt in (tick, void, lambda desk: _scrap(desk, table_id)):
            try:
                views = await self._house.run(
                    Needs(due.guild_id, tables=Tables(id=table_id)), attempt
                )
            except Unavailable:
                raise
            except Exception:
                log.exception("Table %d broke, so it is closed and its stakes returned", table_id)
            else:
                if not views:
                    break
                self.publish(views)
                return
        self._clocks.drop(table_id)
        self._open.forget(table_id)

    async def _warm_up(self, game: str) -> None:
        if game not in self._warm:
            await asyncio.to_thread(TABLES[game].warm_up)
            self._warm.add(game)


def _scrap(desk: Desk, table_id: int) -> list[TableView]:
    """Refund from the seat rows alone, which works even if the state cannot be read."""
    if not (row := desk.book.get(TableRow, table_id)):
        return []
    game = TABLES[row.game].tally if row.game in TABLES else row.game
    for seat in [seat for seat in desk.book.all(Seat) if seat.table_id == table_id]:
        if seat.held:
            desk.post(desk.account(seat.user_id), "release", free=seat.held, held=-seat.held)
            desk.tell(seat.user_id, SeatLost(game, row.channel_id, Why.CLOSED, seat.held))
        desk.book.drop(seat)
    desk.book.drop(row)
    return []
