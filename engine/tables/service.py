"""The casino's tables: opening them, moving at them, and keeping their clocks."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

from data import queries
from data.batch import Needs, Tables
from data.rows import Seat, TableRow
from engine.alarms import Alarms
from engine.amounts import Amount
from engine.desk import Desk
from engine.errors import Refusal, Stale, Unavailable
from engine.games.tables import TABLES
from engine.games.tables.base import Table
from engine.games.tables.betting import BettingTable
from engine.games.tables.terms import Move, Mover
from engine.house import House
from engine.request import Request
from engine.tables.sitting import Sitting, open_rows
from engine.tables.view import TableView
from engine.text import listed

log = logging.getLogger(__name__)
RETRY_SECONDS = 10
WAVE, WAVE_GAP_SECONDS = 10, 0.25
"""Each table that resumes is drawn again, and Discord takes 50 requests a second."""


@dataclass(frozen=True)
class Moved:
    view: TableView
    note: str  # Where the player now stands, for their eyes only.
    secret: bool  # The table's message does not show what they did.


class TableService:
    def __init__(self, house: House) -> None:
        self._house = house
        self._alarms = Alarms(house.clock)
        self._warm: set[str] = set()
        self._to_resume: dict[int, int] = {}  # Each table's guild.
        self.on_change: Callable[[TableView], object] = lambda view: None

    @property
    def open_count(self) -> int:
        return len(self._alarms)

    async def open(
        self, request: Request, game: str, build: Callable[[Mover], Table]
    ) -> tuple[TableView, bool]:
        """This channel's table of a game, and whether it is new."""
        here = Tables(channel_id=request.channel_id)
        await self._warm_up(game)

        def open_or_find(desk: Desk) -> tuple[TableView, bool]:
            found = _shared(desk, here, game)
            if not (found and found[0].table.in_round(request.user.id)):
                desk.admit(request, TABLES[game].tally, playing=False)
            if found:
                return self._save(found[0]), False
            opener = Mover(
                request.user.id, desk.account(request.user.id).free, desk.settings.limits
            )
            return self._save(Sitting.create(desk, request, build(opener))), True

        view, new = await self._house.act(request, open_or_find, tables=here)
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
            tables = [s for s in _shared(desk, here, game) if s.table.takes_chips]
            if not tables:
                raise Refusal("No such table takes bets here. Open one with `/table`.")
            mine = [s for s in tables if request.user.id in s.table.players]
            fitting = [s for s in (tables if on else mine or tables) if s.table.takes_bet(on)]
            chosen = _only([s for s in fitting if s in mine] or fitting or mine or tables)
            if on and not isinstance(chosen.table, BettingTable):
                raise Refusal(
                    f"The `{chosen.row.game}` table takes only an amount. Leave out `on`."
                )
            return chosen

        return await self._move(request, here, choose, Move("bet", amount, (on,)))

    async def leave(self, request: Request, game: str | None) -> Moved:
        """Leave a table in this channel or, failing that, elsewhere in the server."""

        def choose(desk: Desk) -> Sitting:
            mine = [s for s in _shared(desk, Tables(), game) if request.user.id in s.table.players]
            if not mine:
                raise Refusal("You are not at such a table. `/table list` shows the open ones.")
            here = [s for s in mine if s.row.channel_id == request.channel_id]
            return _only(here) if here else mine[0]

        return await self._move(request, Tables(), choose, Move("leave"))

    async def look(self, request: Request, table_id: int) -> str:
        """What only this player may see."""
        async with self._house.look(request, tables=Tables(id=table_id)) as (desk, _):
            return Sitting.find(desk, table_id).private(request.user.id)

    async def listing(self, request: Request) -> list[TableView]:
        async with self._house.look(request, tables=Tables()) as (desk, _):
            rows = (r for r in open_rows(desk, Tables()) if r.owner_id in (0, request.user.id))
            return [Sitting(desk, row).view() for row in rows]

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
        self._to_resume = {table_id: guild_id for table_id, guild_id, _ in stored}
        for game in {game for *_, game in stored}:
            await self._warm_up(game)
        while self._to_resume and not self._alarms.stopped:
            await asyncio.gather(*map(self._resume, islice(self._to_resume, WAVE)))
            if self._to_resume:
                await asyncio.sleep(WAVE_GAP_SECONDS)

    async def stop(self) -> None:
        await self._alarms.stop()

    def publish(self, views: Sequence[TableView]) -> None:
        """Set the clocks of tables whose change is committed, and pass the news on."""
        for view in views:
            if view.closed:
                self._alarms.cancel(view.id)
            else:
                self._alarms.set(view.id, view.deadline, self._tick, view.guild_id, view.id)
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
            table = sitting.table
            if sitting.finished_a_round:
                note = "That finished the round. The table has the result."
            elif user_id not in table.players:
                note = "You have left the table."
            elif user_id in table.leaving:
                note = "You will leave after this round. What you have staked stays in it."
            else:
                note = sitting.private(user_id)
            secret = move.action in table.secret_moves and not sitting.finished_a_round
            return Moved(self._save(sitting), note, secret)

        moved = await self._house.act(request, step, tables=pick)
        self.publish([moved.view])
        return moved

    def _save(self, sitting: Sitting) -> TableView:
        # No alarm means a new table, or one whose deadline is from before the restart.
        return sitting.save(restart_clock=sitting.row.id not in self._alarms)

    async def _resume(self, table_id: int) -> None:
        if guild_id := self._to_resume.pop(table_id, None):
            await self._tick(guild_id, table_id)

    async def _tick(self, guild_id: int, table_id: int) -> None:
        """Time out a table that is due, or restart the clock of one from before a restart."""
        needs = Needs(guild_id, tables=Tables(id=table_id))

        def tick(desk: Desk) -> list[TableView]:
            if not (row := desk.book.get(TableRow, table_id)):
                return []
            sitting = Sitting(desk, row)
            if row.closed or (table_id in self._alarms and desk.now < row.deadline):
                return [sitting.view()]
            if table_id in self._alarms:
                sitting.timeout()
            return [self._save(sitting)]

        def void(desk: Desk) -> list[TableView]:
            return self.close_all(desk, Tables(id=table_id), void=True)

        # A table that breaks gives its stakes back: with a word if it can, in silence if it must.
        for attempt in (tick, void, lambda desk: _scrap(desk, table_id)):
            try:
                views = await self._house.run(needs, attempt)
            except Unavailable:
                retry_at = int(self._house.clock()) + RETRY_SECONDS
                self._alarms.set(table_id, retry_at, self._tick, guild_id, table_id)
                return
            except Exception:
                log.exception("Table %d broke, so it is closed and its stakes returned", table_id)
            else:
                if not views:
                    self._alarms.cancel(table_id)
                self.publish(views)
                return

    async def _warm_up(self, game: str) -> None:
        if game not in self._warm:
            await asyncio.to_thread(TABLES[game].warm_up)
            self._warm.add(game)


def _scrap(desk: Desk, table_id: int) -> list[TableView]:
    """Refund from the seat rows alone, which works even if the state cannot be read."""
    for seat in [seat for seat in desk.book.all(Seat) if seat.table_id == table_id]:
        if seat.held:
            desk.post(desk.account(seat.user_id), "release", free=seat.held, held=-seat.held)
        desk.book.drop(seat)
    if row := desk.book.get(TableRow, table_id):
        desk.book.drop(row)
    return []


def _shared(desk: Desk, pick: Tables, game: str | None) -> list[Sitting]:
    rows = (row for row in open_rows(desk, pick) if not row.owner_id and game in (None, row.game))
    return [Sitting(desk, row) for row in rows]


def _only(sittings: list[Sitting]) -> Sitting:
    if len(sittings) > 1:
        games = listed(f"`{sitting.row.game}`" for sitting in sittings)
        raise Refusal(f"Which table? Add the `game` option: {games}.")
    return sittings[0]
