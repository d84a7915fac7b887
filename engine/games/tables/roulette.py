"""Table roulette: everyone bets at once, and one spin settles all."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from engine.games import roulette
from engine.games.tables.base import JOIN, LEAVE, READY
from engine.games.tables.betting import REPEAT, BettingTable
from engine.games.tables.terms import Dealer, Ending, Felt, Option, Share
from engine.text import spaced

NUMBERS_SHOWN = 10


@dataclass(frozen=True, kw_only=True)
class RouletteTable(BettingTable):
    key = tally = "roulette"
    max_players = 25

    numbers: tuple[int, ...] = ()  # Newest first.

    def parse_spot(self, text: str) -> str:
        return roulette.parse_spot(text)

    def open_spots(self) -> tuple[str, ...]:
        return tuple(roulette.SPOTS)

    def proceed(self, dealer: Dealer) -> Self:
        return self._spin(dealer) if self.bets and not self.unready else self

    def timeout(self, dealer: Dealer) -> Self:
        return self.without_idlers()._spin(dealer)

    def _spin(self, dealer: Dealer) -> Self:
        number = roulette.spin(dealer())
        shares = tuple(
            Share(
                player,
                stake=sum(bets.values()),
                payout=sum(roulette.payout(spot, chips, number) for spot, chips in bets.items()),
                note=", ".join(bets),
            )
            for player, bets in self.bets.items()
        )
        table = replace(self.clear({}), numbers=(number, *self.numbers)[:NUMBERS_SHOWN])
        return table.finish(Ending(roulette.pocket(number), "roulette", (number,), shares))

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        return JOIN, Option("bet", "Bet", asks=("amount", "spot")), REPEAT, READY, LEAVE

    def felt(self) -> Felt:
        facts = (f"Last numbers: {spaced(self.numbers)}",) if self.numbers else ()
        return Felt(facts, self.places())
