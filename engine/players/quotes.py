"""What an amount would come to in a command, worked out by the rules that the command uses."""

from collections.abc import Callable
from functools import partial
from typing import Any

from data.needs import TableFilter
from engine.words.amounts import Amount
from engine.ledger.runner import Books
from engine.games.kinds.solo import SoloGame
from engine.games.kinds.terms import Mover
from engine.request import Request
from engine.players.bank import gift_chips
from engine.tables.choosing import for_bet, shared

Quote = Callable[[Amount], int]
"""Gives the chips, or raises the refusal that the command would."""


class Quotes:
    def __init__(self, house: Books) -> None:
        self._books = house

    async def bet(self, request: Request) -> Quote:
        async with self._books.look(request) as (draft, _):
            return partial(draft.settings.limits.stake, free=draft.account(request.user.id).free)

    async def solo(self, request: Request, game: SoloGame[Any]) -> Quote:
        async with self._books.look(request) as (draft, _):
            free = draft.account(request.user.id).free
            return lambda amount: game.stake(amount, free, draft.settings)

    async def gift(self, request: Request) -> Quote:
        async with self._books.look(request) as (draft, _):
            return partial(gift_chips, draft, request.user.id)

    async def opening(
        self, request: Request, key: str, price: Callable[[Mover, Amount], int]
    ) -> Quote:
        """For the amount that a table is opened with. One that is already open keeps its own."""
        here = TableFilter(channel_id=request.channel_id)
        async with self._books.look(request, tables=here) as (draft, _):
            for step in shared(draft, here, key):
                return partial(step.price, request.user.id)
            free = draft.account(request.user.id).free
            return partial(price, Mover(request.user.id, free, draft.settings.limits))

    async def table_bet(self, request: Request, on: str, game: str | None) -> Quote:
        """Refuses if it is not yet clear which table is meant."""
        here = TableFilter(channel_id=request.channel_id)
        async with self._books.look(request, tables=here) as (draft, _):
            return partial(for_bet(draft, request, on, game).price, request.user.id)

    async def spots(self, request: Request, game: str | None) -> list[str]:
        """What can be bet on just now at this channel's tables."""
        here = TableFilter(channel_id=request.channel_id)
        async with self._books.look(request, tables=here) as (draft, _):
            return [spot for s in shared(draft, here, game) for spot in s.table.open_spots()]
