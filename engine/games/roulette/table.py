"""Table roulette: everyone bets at once, and one spin settles all."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from engine.games.dealer import Dealer
from engine.games.frozen import replace
from engine.games.kinds.betting import BettingTable
from engine.games.kinds.betting_options import GO, any_amount, laid_out, tap
from engine.games.kinds.terms import Ending, Felt, Option, Share, Tone
from engine.games.roulette import rules
from engine.words.text import Text, spaced

NUMBERS_SHOWN = 6
_COLOURS = (
    tap("red", Text("Red"))._replace(tone=Tone.DANGER),
    tap("black", Text("Black"))._replace(tone=Tone.QUIET),
)
_OTHER_BETS = (
    tap("low", Text("Low, 1-18")),
    tap("high", Text("High, 19-36")),
    *(tap(dozen, Text("Dozen {dozen}", dozen=dozen)) for dozen in ("1-12", "13-24", "25-36")),
)


@dataclass(frozen=True, kw_only=True)
class RouletteTable(BettingTable):
    key = counts_as = "roulette"
    max_players = 25

    numbers: tuple[int, ...] = ()  # Newest first.

    def parse_spot(self, text: str) -> str:
        return rules.parse_spot(text)

    @staticmethod
    def spot_name(spot: str) -> Text:
        return rules.spot_name(spot)

    def open_spots(self) -> tuple[str, ...]:
        return tuple(rules.SPOTS)

    def timeout(self, dealer: Dealer) -> Self:
        return self.without_idlers()._spin(dealer)

    def _spin(self, dealer: Dealer) -> Self:
        number = rules.spin(dealer.chance())
        shares = tuple(
            Share(
                player,
                stake=sum(bets.values()),
                payout=sum(rules.payout(spot, chips, number) for spot, chips in bets.items()),
                note=self.spot_names(bets),
                summary=rules.summary(self.spot_names(bets), number),
            )
            for player, bets in self.bets.items()
        )
        table = replace(self.clear({}), numbers=(number, *self.numbers)[:NUMBERS_SHOWN])
        return table.finish(Ending(rules.pocket(number), "roulette", (number,), shares))

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        return laid_out(self.posted, _COLOURS, _OTHER_BETS, (GO, any_amount("spot")))

    def felt(self) -> Felt:
        facts = (
            (Text("Last numbers: {numbers}", numbers=spaced(self.numbers)),) if self.numbers else ()
        )
        return Felt((*facts, self.tap_words()), self.places())
