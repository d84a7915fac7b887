"""Slots: three reels of four equally likely symbols."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product

from engine.games.chance import Chance
from engine.games.kinds.game import Game, InContest, Recipe
from engine.games.kinds.solo import Draw, HouseRules, Outcome, SoloGame
from engine.words.amounts import Amount
from engine.words.errors import Refusal
from engine.words.phrases import phrase
from engine.words.text import Chips, Text, spaced

Reels = tuple[int, ...]

PRICE = 5
REELS = 3
SYMBOLS = ("cherry", "lemon", "bell", "seven")
PAYOUTS = {1: PRICE + 25, 2: PRICE, 3: 0}
"""By how many different symbols the reels show."""


def pull(chance: Chance) -> Reels:
    return tuple(chance.draw(len(SYMBOLS), REELS))


@cache
@phrase("slots.line")
def line_name(different: int) -> Text:
    return (Text("Three alike"), Text("Two alike"), Text("None alike"))[different - 1]


def exact_return() -> Fraction:
    spins = list(product(range(len(SYMBOLS)), repeat=REELS))
    return Fraction(sum(PAYOUTS[len(set(reels))] for reels in spins), len(spins) * PRICE)


@dataclass(frozen=True)
class Slots(SoloGame[Reels]):
    key = "slots"
    price = PRICE

    exact: bool = False  # Where stakes are fixed, another bet is refused instead of ignored.

    def stake(self, bet: Amount | None, free: int, house: HouseRules) -> int:
        if house.slots_stakes == "any":
            usual = max(house.limits.min_bet, min(PRICE, house.limits.max_bet or PRICE))
            return house.limits.stake(bet or Amount(usual), free)
        if self.exact and bet and bet.of(free, PRICE) != PRICE:
            raise Refusal("Slots always cost {price} here. Leave out the bet.", price=Chips(PRICE))
        return super().stake(bet, free, house)

    def play(self, stake: int, chance: Chance, house: HouseRules) -> Outcome[Reels]:
        reels = pull(chance)
        different = len(set(reels))
        payout = stake * PAYOUTS[different] // PRICE
        return Outcome(reels, Draw("slots", reels), line_name(different), payout=payout)


def _symbols(drawn: list[int]) -> str:
    return spaced(SYMBOLS[reel] for reel in drawn)


GAME = Game(
    Text("Slots"),
    key=Slots.key,
    recipes=(Recipe("slots", lambda chance, _: pull(chance), words=_symbols),),
    solo=Slots,
    contest=InContest(Slots),
)
