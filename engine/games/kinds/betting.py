"""The betting window of the games that are played against the house."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from engine.amounts import Amount
from engine.errors import Refusal
from engine.games.kinds.table import Table, excluding, not_now, omitting
from engine.games.kinds.terms import Dealer, Move, Mover, Option, Pace, Place, Tone, Wait
from engine.phrases import parts
from engine.text import (
    Chips,
    Text,
    joined,
    shown,
)

Bets = dict[str, int]  # Chips by spot.

MAX_SPOTS = 10
REPEAT = Option("repeat", Text("Repeat bet"), tone=Tone.QUIET)


def describe(bets: Bets, name: Callable[[str], Text] = shown) -> Text:
    def bet(spot: str, chips: int) -> object:
        return (
            Text("{chips} on {spot}", chips=Chips(chips), spot=name(spot)) if spot else Chips(chips)
        )

    return joined(", ", (bet(*placed) for placed in bets.items()))


@dataclass(frozen=True, kw_only=True)
class BettingTable(Table):
    bets: dict[int, Bets] = field(default_factory=dict)
    last_bets: dict[int, Bets] = field(default_factory=dict)

    @abstractmethod
    def parse_spot(self, text: str) -> str: ...

    @staticmethod
    def spot_name(spot: str) -> Text:
        """A phrase, in a game whose spots are more than numbers."""
        return shown(spot)

    def spot_names(self, spots: Iterable[str]) -> Text:
        return parts(", ", *map(self.spot_name, spots))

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
            raise Refusal(Text("You have no earlier bet at this table to repeat yet."))
        again = {spot: chips for spot, chips in last.items() if spot not in placed}
        again = {spot: chips for spot, chips in again.items() if self.is_open(spot)} or again
        if not again:
            raise Refusal(
                Text("You already have {bets} down.", bets=describe(placed, self.spot_name))
            )
        mover.limits.stake(Amount(sum(again.values())), mover.free, sum(placed.values()))
        return self._place(mover.id, again)

    def _place(self, player: int, new: Bets) -> Self:
        if not all(map(self.is_open, new)):
            raise Refusal(Text("It is too late for that bet in this round. Place it in the next."))
        bets = dict(Counter(self.bets.get(player, {})) + Counter(new))
        if len(bets) > MAX_SPOTS:
            raise Refusal(Text("You can bet on at most {most} spots in one round.", most=MAX_SPOTS))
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
        if self.bets:
            return Wait(Text("Waiting for bets"), Pace.TURN, self.unready)
        return Wait(Text("Waiting for a first bet"), Pace.IDLE)

    def takes_bet(self, on: str) -> bool:
        try:
            self.parse_spot(on)
        except Refusal:
            return False
        return True

    def private(self, mover: Mover, dealer: Dealer) -> Text:
        if mover.id in self.bets:
            return Text("You have {bets} down.", bets=describe(self.bets[mover.id], self.spot_name))
        return Text("You have a seat, and no bet down.")

    def places(self) -> tuple[Place, ...]:
        stakes = self.stakes()
        return tuple(
            Place(player, stakes.get(player, 0), self.spot_names(self.bets.get(player, {})))
            for player in self.players
        )

    def unseat(self, player: int) -> Self:
        return replace(super().unseat(player), last_bets=omitting(self.last_bets, player))
