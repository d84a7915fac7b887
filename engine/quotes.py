"""What an amount would come to in a command, worked out by the rules that the command uses."""

from collections.abc import Callable
from functools import partial

from data.batch import Tables
from engine.amounts import Amount
from engine.bank import gift_chips
from engine.games.tables.poker import PokerTable
from engine.games.tables.terms import Mover
from engine.house import House
from engine.request import Request
from engine.tables.choosing import for_bet, shared

Quote = Callable[[Amount], int]
"""Gives the chips, or raises the refusal that the command would."""


class Quotes:
    def __init__(self, house: House) -> None:
        self._house = house

    async def bet(self, request: Request) -> Quote:
        async with self._house.look(request) as (desk, _):
            return partial(desk.settings.limits.stake, free=desk.account(request.user.id).free)

    async def gift(self, request: Request) -> Quote:
        async with self._house.look(request) as (desk, _):
            return partial(gift_chips, desk, request.user.id)

    async def ante(self, request: Request) -> Quote:
        """A table that is already open keeps its ante."""
        here = Tables(channel_id=request.channel_id)
        async with self._house.look(request, tables=here) as (desk, _):
            for sitting in shared(desk, here, PokerTable.key):
                return partial(sitting.price, request.user.id)
            free = desk.account(request.user.id).free
            opener = Mover(request.user.id, free, desk.settings.limits)
            return lambda amount: PokerTable.opened(opener, amount).ante

    async def table_bet(self, request: Request, on: str, game: str | None) -> Quote:
        """Refuses if it is not yet clear which table is meant."""
        here = Tables(channel_id=request.channel_id)
        async with self._house.look(request, tables=here) as (desk, _):
            return partial(for_bet(desk, request, on, game).price, request.user.id)

    async def spots(self, request: Request, game: str | None) -> list[str]:
        """What can be bet on just now at this channel's tables."""
        here = Tables(channel_id=request.channel_id)
        async with self._house.look(request, tables=here) as (desk, _):
            return [spot for s in shared(desk, here, game) for spot in s.table.open_spots()]
