"""What managers do to one player or one table. Each change checks its caller, and is logged."""

from dataclasses import dataclass

from data.needs import TableFilter
from data.rows import MAX_CHIPS, Account, Purchase, Round
from data.storage import Editor
from engine.games.kinds.cash import CashGame
from engine.games.kinds.terms import Move
from engine.ledger import admin_log, changes
from engine.ledger.admission import is_manager, require_manager
from engine.ledger.changes import Change
from engine.ledger.draft import Draft
from engine.ledger.runner import Ledger
from engine.request import Person, Request
from engine.settings import Settings
from engine.tables.playing import Moved, Tables
from engine.tables.running import RunningTables
from engine.tables.view import TableView
from engine.words.amounts import parse_number
from engine.words.errors import Refusal
from engine.words.text import Chips, Command
from engine.words.typed import part_of


@dataclass(frozen=True)
class Adjustment:
    sign: str  # One of + - =
    chips: int


def parse_adjustment(text: str) -> Adjustment:
    sign, number = text.strip()[:1], text.strip()[1:]
    if sign not in ("+", "-", "="):
        raise Refusal("Start with + to add, - to take away or = to set: +500, -200 or =1k.")
    return Adjustment(sign, parse_number(part_of(text, number), 0 if sign == "=" else 1, MAX_CHIPS))


class Admin:
    def __init__(self, ledger: Ledger, tables: Tables, running: RunningTables) -> None:
        self._ledger = ledger
        self._tables = tables
        self._running = running

    async def settings(self, request: Request) -> Settings:
        async with self._ledger.read_for(request) as (draft, _):
            require_manager(draft, request)
            return draft.settings

    async def authorise(self, request: Request) -> None:
        """Refuse anyone but an admin, ahead of work that is done outside the casino."""
        await self.settings(request)

    async def adjust(
        self, request: Request, person: Person, adjustment: Adjustment, reason: str = ""
    ) -> Change:
        """Change someone's free chips. What they have at tables is not touched."""

        def change(draft: Draft) -> Change:
            require_manager(draft, request)
            draft.meet(person)
            account, chips = draft.account(person.id), adjustment.chips
            free = {"+": account.free + chips, "-": account.free - chips, "=": chips}[
                adjustment.sign
            ]
            if not 0 <= free <= MAX_CHIPS - account.held:
                raise Refusal(
                    "They have {free} free, and that would make it {result}."
                    " It must stay between {least} and {most}.",
                    free=Chips(account.free),
                    result=Chips(free),
                    least=Chips(0),
                    most=Chips(MAX_CHIPS - account.held),
                )
            draft.post(account, "adjust", free - account.free)
            had, has = changes.bankroll(account.free), changes.bankroll(free)
            return admin_log.record(draft, request, "adjust", had, has, reason, person)

        return await self._ledger.write_for(request, change, person.id)

    async def reset_player(self, request: Request, person: Person, reason: str = "") -> Change:
        async def change(draft: Draft, records: Editor) -> Change:
            require_manager(draft, request)
            draft.meet(person)
            if await records.find(
                Purchase, guild_id=draft.guild.id, user_id=person.id, pending=True
            ):
                raise Refusal("A role that they bought is on its way. Try again in a moment.")
            account, tallies = draft.account(person.id), draft.tallies(person.id)
            if account.held:
                raise Refusal(
                    "They have {held} at a table. Wait for them to leave it,"
                    " or use {close} in its channel. A tournament or a duel has to end first.",
                    held=Chips(account.held),
                    close=Command("admin close"),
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

        return await self._ledger.write_alone_for(request, change, person.id)

    async def close_tables(self, request: Request) -> tuple[Change, list[TableView]]:
        """With the private tables in this channel's threads, which a manager may not be in."""
        here = TableFilter(channel_id=request.channel_id)

        def change(draft: Draft) -> tuple[Change, list[TableView]]:
            require_manager(draft, request)
            views = self._running.close_all(draft, here)
            for live in self._running.live.shared(draft, TableFilter(), None):
                is_private = isinstance(live.table, CashGame) and live.table.party.is_private
                if is_private and live.row.parent_id == request.channel_id:
                    views += self._running.close_all(draft, TableFilter(id=live.row.id))
            if not views:
                raise Refusal("No table is open in this channel.")
            before = changes.tables(len(views), request.channel_id)
            return admin_log.record(draft, request, "close", before, changes.closed()), views

        return await self._ledger.write_for(request, change, tables=TableFilter())

    async def call_off(self, request: Request, game: str, host_id: int) -> Moved:
        """Its creator may, too. A manager's doing so is logged, if it was anyone else's concern."""

        def change(draft: Draft) -> Moved:
            host = self._running.live.find(draft, host_id)
            others = set(host.table.named) - {request.user.id}
            moved = self._tables.make(host, request, Move("cancel"))
            if others and is_manager(draft, request):
                before = changes.hosted_game(game, host.row.channel_id)
                admin_log.record(draft, request, f"cancel {game}", before, changes.called_off())
            return moved

        return await self._ledger.write_for(request, change, tables=TableFilter(id=host_id))

    async def cut_short(
        self, request: Request, host_id: int, move: Move, *, before_the_start: bool = False
    ) -> Moved:
        """Finish a game early, or remove a player. Once it has begun, a manager's is logged.

        What was confirmed for `before_the_start` promised a refund, and so lapses at the start.
        """

        def change(draft: Draft) -> Moved:
            host = self._running.live.find(draft, host_id)
            game, had_begun = host.row.game, host.table.under_way
            if had_begun and before_the_start:
                raise Refusal("This tournament has already begun.")
            where = changes.hosted_game(game, host.row.channel_id)
            moved = self._tables.make(host, request, move)
            if had_begun and is_manager(draft, request):
                after, target = changes.finished_early(), None
                if move.action == "remove":
                    player = draft.player(int(move.typed))
                    after, target = changes.removed(), Person(player.user_id, player.name)
                action = f"{game} {move.action}"
                admin_log.record(draft, request, action, where, after, target=target)
            return moved

        return await self._ledger.write_for(request, change, tables=TableFilter(id=host_id))
