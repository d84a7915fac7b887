"""What people do at the casino's tables: open them, move at them and look at them."""

from collections.abc import Callable
from dataclasses import dataclass

from data.needs import TableFilter
from data.rows import TableRow
from engine.games.catalogue import GAMES, HOSTS, KINDS
from engine.games.chance import Stream
from engine.games.kinds.capabilities import GivesHints, HasPanels
from engine.games.kinds.cash import CashGame
from engine.games.kinds.host import Host
from engine.games.kinds.table import NOT_YOUR_TURN, Table, not_now
from engine.games.kinds.terms import Move, MoveIs, Mover, Why
from engine.ledger.admission import admit, require_may_host
from engine.ledger.draft import Draft
from engine.ledger.letters import tell_unless_shown
from engine.ledger.notices import SeatLost
from engine.ledger.runner import Ledger
from engine.request import Request
from engine.tables.choosing import for_bet, to_leave
from engine.tables.display import Display
from engine.tables.live import LiveTable, open_rows
from engine.tables.running import RunningTables
from engine.tables.step import MOVED_ON, TableStep, is_deserted
from engine.tables.view import TableView, view_of
from engine.words.amounts import Amount
from engine.words.errors import Refusal, Stale
from engine.words.text import NOTHING, Chips, Command, Text, joined


@dataclass(frozen=True)
class Moved:
    view: TableView
    note: Text  # Where the player now stands, for their eyes only.
    secret: bool  # The table's message does not show what they did.
    returned: int = 0  # The chips that leaving gave them back.
    unshown: bool = False  # Like `secret`, but with nothing to hide.
    user_id: int = 0


class Tables:
    def __init__(self, ledger: Ledger, running: RunningTables, display: Display) -> None:
        self._ledger = ledger
        self._running = running
        self._live = running.live
        self._display = display

    async def open(
        self, request: Request, game: str, build: Callable[[Mover], Table]
    ) -> tuple[TableView, bool]:
        """This channel's table of a game, and whether it is as `build` asks."""
        here = TableFilter(channel_id=request.channel_id)
        await self._running.warm_up(game)

        def open_or_find(draft: Draft) -> tuple[TableView, bool]:
            open_here = self._live.shared(draft, here, game)
            found = [live for live in open_here if live.table.is_open_to(request.user.id)]
            found.sort(key=lambda live: request.user.id not in live.table.players)
            if not (found and found[0].table.in_round(request.user.id)):
                admit(draft, request, KINDS[game].counts_as)
            user_id = request.user.id
            free = 0 if KINDS[game].own_chips or game in HOSTS else draft.account(user_id).free
            opener = Mover(user_id, free, draft.settings.limits)
            if found:
                changed = (step := TableStep(found[0])).reopen(user_id, lambda: build(opener))
                return self._running.save(step), changed
            if GAMES[KINDS[game].counts_as].gives_places:
                require_may_host(draft, request)
            return self.create(draft, request, build(opener)), True

        return await self._ledger.write_for(request, open_or_find, tables=here)

    def create(self, draft: Draft, request: Request, table: Table) -> TableView:
        """For use inside an action."""
        for game in table.needs:
            admit(draft, request, game)
        hosted = table.hosted_tables if isinstance(table, Host) else 0
        self._running.limits.require_room(request.guild_id, request.user.id, 1 + hosted)
        step = TableStep.create(draft, table, request.channel_id, request.parent_id)
        if table.players:  # One that opens with its players seated may deal at once.
            step.become(table)
        view = self._running.save(step)
        self._running.limits.note(
            view, request.user.id
        )  # Now, for the rest of this commit to count.
        if self._running.clocks.watched:
            draft.after_commit.append(lambda: self._display.hidden.add(view.id))
        return view

    async def deal_alone(self, request: Request, table: Table, bet: Amount) -> TableView:
        """A solo hand, dealt at once. One that is already under way is brought here instead."""
        mine = TableFilter(owner_id=request.user.id)

        def deal_or_find(draft: Draft) -> TableView:
            for row in (row for row in open_rows(draft, mine) if row.game == table.key):
                if row.channel_id != request.channel_id:
                    admit(draft, request, table.counts_as)
                here = row._replace(channel_id=request.channel_id, parent_id=request.parent_id)
                return self._running.save(TableStep(self._live.of(draft, here)))
            step = TableStep.create(draft, table, request.channel_id, request.parent_id)
            step.deal_alone(request, bet)
            return self._running.save(step)

        return await self._ledger.write_for(request, deal_or_find, tables=mine)

    async def move(self, request: Request, table_id: int, move: Move, turn: int | None) -> Moved:
        pick = TableFilter(id=table_id)
        try:
            return await self.move_at(
                request, pick, lambda draft: self._live.find(draft, table_id), move, turn
            )
        except Stale:  # Its message may have missed the last change before a restart.
            await self._running.resuming.now(table_id)
            raise

    async def bet(self, request: Request, amount: Amount, on: str, game: str | None) -> Moved:
        """Bet at whichever of this channel's tables is meant."""
        here = TableFilter(channel_id=request.channel_id)

        def choose(draft: Draft) -> LiveTable:
            chosen = for_bet(self._live, draft, request, on, game)
            if chosen.row.id in self._display.hidden:
                raise Refusal(
                    "That table cannot be shown just now, so nothing was taken."
                    " {command} brings it back.",
                    command=Command(f"table {chosen.row.game}"),
                )
            return chosen

        return await self.move_at(request, here, choose, Move("bet", amount, (on,)))

    async def leave(self, request: Request, game: str | None) -> Moved:
        return await self.move_at(
            request,
            TableFilter(),
            lambda draft: to_leave(self._live, draft, request, game),
            Move("leave"),
        )

    async def look(self, request: Request, table_id: int) -> Text:
        """What only this player may see."""
        draft = await self._ledger.read_draft_for(request, TableFilter(id=table_id))
        return self._live.find(draft, table_id).private(request.user.id)

    async def hint(self, request: Request, table_id: int) -> Text:
        """It is the same however often it is asked for in a turn."""
        draft = await self._ledger.read_draft_for(request, TableFilter(id=table_id))
        live = self._live.find(draft, table_id)
        table, dealer = live.table, live.dealer
        if not isinstance(table, GivesHints):
            raise not_now()
        return table.hint(request.user.id, dealer, Stream("hint", str(table_id), table.turn))

    async def require_turn(self, request: Request, table_id: int, turn: int) -> None:
        draft = await self._ledger.read_draft_for(request, TableFilter(id=table_id))
        table = self._live.find(draft, table_id).table
        if table.turn != turn:
            raise Stale(MOVED_ON)
        if request.user.id not in table.wait().players:
            raise Refusal(NOT_YOUR_TURN)

    async def listing(self, request: Request) -> list[TableView]:
        async with self._ledger.read_for(request, tables=TableFilter()) as (draft, _):
            rows = (
                r for r in open_rows(draft, TableFilter()) if r.owner_id in (0, request.user.id)
            )
            found = (self._live.of(draft, row) for row in rows)
            user_id = request.user.id
            return [view_of(live, self._live) for live in found if _is_listed(live, user_id)]

    async def find(self, request: Request, table_id: int) -> TableView | None:
        """A table as it stands. A closed one is kept until its message says that it is."""
        draft = await self._ledger.read_draft_for(request, TableFilter(id=table_id))
        row = draft.book.get(TableRow, table_id)
        if not row or row.guild_id != request.guild_id:
            return None
        return view_of(self._live.of(draft, row), self._live)

    async def move_at(
        self,
        request: Request,
        pick: TableFilter,
        choose: Callable[[Draft], LiveTable],
        move: Move,
        turn: int | None = None,
    ) -> Moved:
        """`choose` finds the table among those that `pick` loads."""
        return await self._ledger.write_for(
            request, lambda draft: self.make(choose(draft), request, move, turn), tables=pick
        )

    def make(self, live: LiveTable, request: Request, move: Move, turn: int | None = None) -> Moved:
        """For use inside an action."""
        user_id = request.user.id
        (step := TableStep(live)).move(request, move, turn)
        view, table = self._running.save(step), live.table
        self._running.limits.grow(view)
        secret = MoveIs.SECRET in table.kind_of(move.action) and not step.cashier.paid_a_round
        returned = step.cashier.returned[user_id] if move.action == "leave" else 0
        if returned:
            left = SeatLost(view.counts_as, view.channel_id, Why.LEFT, returned)
            tell_unless_shown(live.draft, user_id, left)
        return Moved(
            view, _standing(step, user_id, move), secret, returned, table.hides(move), user_id
        )


def _is_listed(live: LiveTable, user_id: int) -> bool:
    return not isinstance(live.table, CashGame) or live.table.is_open_to(user_id)


def _standing(step: TableStep, user_id: int, move: Move) -> Text:
    table, returned = step.live.table, step.cashier.returned[user_id]
    if isinstance(table, Host):
        back = Text("{chips} is back in your bankroll.", chips=Chips(returned))
        told = table.on_leaving if move.action == "leave" else table.standing
        return joined(" ", (told(user_id), back if returned else NOTHING))
    if user_id not in table.players and returned:
        return Text(
            "You have left the table. {chips} is back in your bankroll.", chips=Chips(returned)
        )
    if step.cashier.paid_a_round:
        return Text("That finished the round. The table has the result.")
    if user_id not in table.players or is_deserted(table):
        return Text("You have left the table.")
    if user_id in table.leaving:
        return Text("You will leave after this round. What you have staked stays in it.")
    if isinstance(table, HasPanels) and table.kind_of(move.action) is MoveIs.PLAIN:
        return Text("Done.")  # Their panel says the rest.
    return step.live.private(user_id)
