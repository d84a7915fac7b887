"""Who is in the server, and what each does in a day."""

import random
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from engine.casino import Casino
from engine.games.craps.rules import Craps
from engine.games.kinds.terms import Move
from engine.games.poker.rules import Poker
from engine.games.poker.table import PokerTable
from engine.games.roulette.rules import Roulette
from engine.league.scoring import CHIPS
from engine.request import Person, Request
from engine.tables.clocks import Due, Step
from engine.words.amounts import Amount, parse_amount
from engine.words.errors import Refusal

KINDS = {"claimer": 14, "grinder": 12, "all-in": 10, "late joiner": 3, "exploiter": 1}
SPARES = 5
TURNS_UP = {"claimer": 0.95, "grinder": 0.85, "all-in": 0.85, "late joiner": 0.85, "exploiter": 1}
ALL, MAX = parse_amount("all"), parse_amount("max")
_ids = count(1)


def account_id(made_at: int) -> int:
    return ((made_at * 1000 - 1_420_070_400_000) << 22) + next(_ids)


@dataclass
class Server:
    casino: Casino
    id: int
    first_day_at: int
    dice: random.Random
    kinds: dict[int, str] = field(default_factory=dict)  # By user.

    def __post_init__(self) -> None:
        for kind, number in KINDS.items():
            self.kinds |= {account_id(self.first_day_at - 10**8): kind for _ in range(number)}
        self.kinds |= {account_id(self.first_day_at): "spare" for _ in range(SPARES)}

    def ask(self, user_id: int = 1) -> Request:
        person = Person(user_id, str(user_id))
        return Request(next(_ids), self.id, self.id, person, manages_guild=user_id == 1)

    def of_kind(self, kind: str) -> list[int]:
        return [user_id for user_id, its in self.kinds.items() if its == kind]

    def joins_on(self, user_id: int) -> int:
        """A late joiner comes on each Monday but the first."""
        late = self.of_kind("late joiner")
        return 7 * (1 + late.index(user_id)) if user_id in late else 0

    async def play_a_day(self, day: int) -> None:
        for user_id, kind in self.kinds.items():
            absent = day < self.joins_on(user_id)
            if kind == "spare":
                await self._feed(user_id)
            elif not absent and self.dice.random() < TURNS_UP[kind]:
                await _try(self.casino.bank.rebuy(self.ask(user_id)))
                await _try(self.casino.bank.daily(self.ask(user_id)))
                if kind != "claimer":
                    await (self._shove if kind == "all-in" else self._grind)(user_id)

    async def _grind(self, user_id: int) -> None:
        """Twenty hands at a twentieth of the bankroll. In the contest, stop once well ahead."""
        status = await self.casino.bank.status(self.ask(user_id))
        limits, free = status.settings, status.account.free
        with suppress(Refusal):
            for _ in range(20):
                stake = max(limits.min_bet, min(free // 20, limits.max_bet or free))
                free = (
                    await self.casino.play(self.ask(user_id), Poker(), Amount(stake))
                ).account.free
        chips, goal = CHIPS, CHIPS + self.dice.randrange(100, 600)
        with suppress(Refusal):
            while chips < goal:
                bet = Amount(min(chips, goal - chips))
                played = await self.casino.contest.play(self.ask(user_id), Craps(), bet)
                chips = played.stack.chips

    async def _shove(self, user_id: int) -> None:
        """Three hands for the most that is allowed. In the contest, all on one number."""
        with suppress(Refusal):
            for _ in range(3):
                await self.casino.play(self.ask(user_id), Poker(), MAX)
        await _try(self.casino.contest.play(self.ask(user_id), Roulette("17"), ALL))

    async def _feed(self, spare: int) -> None:
        """Pass on all that is free, by gift or at a table, and lose the contest on purpose."""
        [owner], casino = self.of_kind("exploiter"), self.casino
        await _try(casino.bank.rebuy(self.ask(spare)))
        await _try(casino.bank.daily(self.ask(spare)))
        await _try(casino.contest.play(self.ask(spare), Roulette("17"), ALL))
        await _try(casino.bank.give(self.ask(spare), self.ask(owner).user, MAX))
        with suppress(Refusal):
            await self._lose_on_purpose(spare, owner)

    async def _lose_on_purpose(self, spare: int, owner: int) -> None:
        """One hand of table poker, for the largest ante that both can afford, and a fold."""
        tables = self.casino.tables
        both = [await self.casino.bank.status(self.ask(user_id)) for user_id in (spare, owner)]
        ante = min(*(each.account.free // 2 for each in both), both[0].settings.max_bet or 10**9)
        view, _ = await tables.open(
            self.ask(spare), "poker", lambda opener: PokerTable.opened(opener, Amount(ante))
        )
        for user_id in spare, owner:
            await tables.move(self.ask(user_id), view.id, Move("join", words=(str(ante),)), None)
        await self.casino.running._tick(Due(Step.TIME_OUT, self.id, view.id, turn=0, deadline=0))
        for user_id, move in (spare, "fold"), (owner, "stay"):
            await tables.move(self.ask(user_id), view.id, Move(move), None)
        await self.casino.admin.close_tables(self.ask())


async def _try(action: Awaitable[Any]) -> None:
    with suppress(Refusal):
        await action
