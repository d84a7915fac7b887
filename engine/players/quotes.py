"""What an amount would come to in a command, worked out by the rules that the command uses."""

from collections.abc import Callable
from functools import partial
from typing import Any

from data.needs import TableFilter
from engine.games.kinds.betting import BettingTable
from engine.games.kinds.solo import SoloGame
from engine.games.kinds.terms import Mover
from engine.ledger.runner import Ledger
from engine.players.bank import gift_chips
from engine.request import Request
from engine.tables.choosing import for_bet
from engine.tables.live import LiveTables
from engine.words.amounts import Amount, Quote


class Quotes:
    def __init__(self, ledger: Ledger, live: LiveTables) -> None:
        self._ledger = ledger
        self._live = live

    async def bet(self, request: Request) -> Quote:
        async with self._ledger.read_for(request) as (draft, _):
            return partial(draft.settings.limits.stake, free=draft.account(request.user.id).free)

    async def solo(self, request: Request, game: SoloGame[Any]) -> Quote:
        async with self._ledger.read_for(request) as (draft, _):
            free = draft.account(request.user.id).free
            return lambda amount: game.stake(amount, free, draft.settings.house_rules)

    async def gift(self, request: Request) -> Quote:
        async with self._ledger.read_for(request) as (draft, _):
            return partial(gift_chips, draft, request.user.id)

    async def opening(
        self, request: Request, key: str, price: Callable[[Mover, Amount], int]
    ) -> Quote:
        """For the amount that a table is opened with. One that is already open keeps its own."""
        here = TableFilter(channel_id=request.channel_id)
        async with self._ledger.read_for(request, tables=here) as (draft, _):
            for live in self._live.shared(draft, here, key):
                return partial(live.price, request.user.id)
            free = draft.account(request.user.id).free
            return partial(price, Mover(request.user.id, free, draft.settings.limits))

    async def table_bet(self, request: Request, on: str, game: str | None) -> Quote:
        """Refuses if it is not yet clear which table is meant."""
        here = TableFilter(channel_id=request.channel_id)
        async with self._ledger.read_for(request, tables=here) as (draft, _):
            return partial(for_bet(self._live, draft, request, on, game).price, request.user.id)

    async def spots(self, request: Request, game: str | None) -> list[str]:
        """What can be bet on just now at this channel's tables."""
        here = TableFilter(channel_id=request.channel_id)
        async with self._ledger.read_for(request, tables=here) as (draft, _):
            tables = (live.table for live in self._live.shared(draft, here, game))
            return [s for t in tables if isinstance(t, BettingTable) for s in t.open_spots()]
