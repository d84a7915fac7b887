"""Roulette, 0 to 36. House rule: odd is red and even is black, unlike a real wheel."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from engine.games.chance import Chance
from engine.games.kinds.solo import Draw, HouseRules, Outcome, SoloGame
from engine.words.amounts import tidy
from engine.words.errors import Refusal
from engine.words.phrases import phrase
from engine.words.text import Text, shown
from engine.words.typed import Vocabulary

POCKETS = 37
SPOTS = {
    "red": range(1, 37, 2),
    "black": range(2, 37, 2),
    "low": range(1, 19),
    "high": range(19, 37),
    "1-12": range(1, 13),
    "13-24": range(13, 25),
    "25-36": range(25, 37),
    **{str(number): range(number, number + 1) for number in range(POCKETS)},
}
_ALIASES = {"r": "red", "b": "black", "odd": "red", "even": "black", "green": "0"}
_ALIASES |= {"zero": "0", "1-18": "low", "19-36": "high"}
WORDS = Vocabulary(
    "roulette", ("red", "black", "green", "low", "high", "odd", "even", "1-12", "13-24", "25-36")
)
_WORDS = (Text("red"), Text("black"), Text("green"), Text("low"), Text("high"))
_NAMES = {str(word): word for word in _WORDS}


def parse_spot(text: str) -> str:
    spot = re.sub(" ?[-–] ?", "-", tidy(text))
    spot = _ALIASES.get(spot, spot)
    if spot not in SPOTS and (meant := WORDS.meant(text)):
        return parse_spot(meant)
    if spot not in SPOTS:
        raise Refusal("Bet on red, black, low, high, 1-12, 13-24, 25-36 or a number from 0 to 36.")
    return spot


def colour(number: int) -> str:
    return next((name for name in ("red", "black") if number in SPOTS[name]), "green")


@phrase("roulette.spot")
def spot_name(spot: str) -> Text:
    return shown(_NAMES.get(spot, spot))


@phrase("roulette.pocket")
def pocket(number: int) -> Text:
    return Text("{number} {colour}", number=number, colour=spot_name(colour(number)))


@phrase("roulette.summary")
def summary(spots: Text, number: int) -> Text:
    return Text("bet on {spots}, and {pocket} came", spots=spots, pocket=pocket(number))


@cache
def _solo_summary(spot: str, number: int) -> Text:
    return summary(spot_name(spot), number)


def odds(spot: str) -> int:
    return 36 // len(SPOTS[spot]) - 1


def payout(spot: str, stake: int, number: int) -> int:
    return stake * (odds(spot) + 1) if number in SPOTS[spot] else 0


def spin(chance: Chance) -> int:
    return chance.draw(POCKETS)[0]


def exact_return(spot: str) -> Fraction:
    return Fraction(sum(payout(spot, 1, number) for number in range(POCKETS)), POCKETS)


@dataclass(frozen=True)
class Roulette(SoloGame[int]):
    key = "roulette"
    spot: str

    def play(self, stake: int, chance: Chance, house: HouseRules) -> Outcome[int]:
        number = spin(chance)
        paid = payout(self.spot, stake, number)
        draw, told = Draw("roulette", (number,)), _solo_summary(self.spot, number)
        return Outcome(number, draw, pocket(number), payout=paid, summary=told)
