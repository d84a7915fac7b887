"""The betting window of the games that are played against the house."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from engine.amounts import Amount
from engine.errors import Refusal
from engine.games.tables.base import Table, excluding, not_now, omitting
from engine.games.tables.terms import Dealer, Move, Mover, Option, Pace, Place, Wait
from engine.text import money

Bets = dict[str, int]  # Chips by spot.

MAX_SPOTS = 10
REPEAT = Option("repeat", "Repeat bet")


def describe(bets: Bets) -> str:
    return ", ".join(
        f"{money(chips)} on {spot}" if spot else money(chips) for spot, chips in bets.items()
    )


@dataclass(frozen=True, kw_only=True)
class BettingTable(Table):
    bets: dict[int, Bets] = field(default_factory=dict)
    last_bets: dict[int, Bets] = field(default_factory=dict)

    @abstractmethod
    def parse_spot(self, text: str) -> str: ...

    def is_open(self, spot: str) -> bool:
        return not self.under_way

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        match move.action:
            case "join":
                return self.seat(mover.id)
            case "bet" if move.amount:
                spot = self.parse_spot("".join(move.words))
                return self._place(mover.id, {spot: self.price(mover, move.amount)})
            case "repeat":
                return self._repeat(mover)
            case "ready" if not self.under_way:
                return self.seat(mover.id).set_ready(mover.id)
        raise not_now()

    def price(self, mover: Mover, amount: Amount) -> int:
        return mover.limits.stake(amount, mover.free, self.stakes().get(mover.id, 0))

    def _repeat(self, mover: Mover) -> Self:
        placed, last = self.bets.get(mover.id, {}), self.last_bets.get(mover.id)
        if not last:
            raise Refusal("You have no earlier bet at this table to repeat. Press Bet.")
        again = {spot: chips for spot, chips in last.items() if spot not in placed}
        again = {spot: chips for spot, chips in again.items() if self.is_open(spot)} or again
        if not again:
            raise Refusal(f"You already have {describe(placed)} down.")
        mover.limits.stake(Amount(sum(again.values())), mover.free, sum(placed.values()))
        return self._place(mover.id, again)

    def _place(self, player: int, new: Bets) -> Self:
        if not all(map(self.is_open, new)):
            raise Refusal("It is too late for that bet in this round. Place it in the next.")
        bets = dict(Counter(self.bets.get(player, {})) + Counter(new))
        if len(bets) > MAX_SPOTS:
            raise Refusal(f"You can bet on at most {MAX_SPOTS} spots in one round.")
        return replace(
            self.seat(player),
            bets=self.bets | {player: bets},
            ready=excluding(self.ready, player),
        )

    def clear(self, remaining: Mapping[int, Bets]) -> Self:
        """Take the settled bets off the table, and remember them for `Repeat bet`."""
        bets = {player: spots for player, spots in remaining.items() if spots}
        return replace(self, bets=bets, last_bets=self.last_bets | self.bets)

    def stakes(self) -> Mapping[int, int]:
        return {player: sum(bets.values()) for player, bets in self.bets.items()}

    def wait(self) -> Wait:
        return (
            Wait("bets", Pace.TURN, self.unready) if self.bets else Wait("a first bet", Pace.IDLE)
        )

    def takes_bet(self, on: str) -> bool:
        try:
            self.parse_spot(on)
        except Refusal:
            return False
        return True

    def private(self, mover: Mover, dealer: Dealer) -> str:
        if mover.id in self.bets:
            return f"You have {describe(self.bets[mover.id])} down."
        return "You have a seat, and no bet down."

    def places(self) -> tuple[Place, ...]:
        stakes = self.stakes()
        return tuple(
            Place(player, stakes.get(player, 0), ", ".join(self.bets.get(player, {})))
            for player in self.players
        )

    def unseat(self, player: int) -> Self:
        return replace(super().unseat(player), last_bets=omitting(self.last_bets, player))
