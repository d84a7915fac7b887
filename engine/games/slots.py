"""Slots: three reels of four equally likely symbols."""

from fractions import Fraction
from itertools import product

from engine.chance import Chance
from engine.games.solo import Draw, Outcome, SoloGame
from engine.settings import Settings

Reels = tuple[int, ...]

PRICE = 5
REELS = 3
SYMBOLS = ("cherry", "lemon", "bell", "seven")
PAYOUTS = {"Three alike": PRICE + 25, "Two alike": PRICE, "None alike": 0}


def pull(chance: Chance) -> Reels:
    return tuple(chance.draw(len(SYMBOLS), REELS))


def line(reels: Reels) -> str:
    return {1: "Three alike", 2: "Two alike", 3: "None alike"}[len(set(reels))]


def exact_return() -> Fraction:
    spins = list(product(range(len(SYMBOLS)), repeat=REELS))
    return Fraction(sum(PAYOUTS[line(reels)] for reels in spins), len(spins) * PRICE)


class Slots(SoloGame[Reels]):
    key = "slots"
    price = PRICE

    def play(self, stake: int, chance: Chance, settings: Settings) -> Outcome[Reels]:
        reels = pull(chance)
        return Outcome(reels, Draw("slots", reels), line(reels), payout=PAYOUTS[line(reels)])
