"""Craps: the pass line, at even money."""

from fractions import Fraction
from itertools import chain, product

from engine.games.chance import Chance
from engine.games.kinds.solo import Draw, HouseRules, Outcome, SoloGame
from engine.words.phrases import phrase
from engine.words.text import NOTHING, Text

Dice = tuple[int, int]
Rolls = tuple[Dice, ...]

TOTALS = [one + other for one, other in product(range(1, 7), repeat=2)]


def roll(chance: Chance) -> Dice:
    one, other = chance.draw(6, 2)
    return one + 1, other + 1


def passes(total: int, point: int | None) -> bool | None:
    """Whether this roll wins or loses the pass line; None if the dice roll on."""
    if point is None:
        return True if total in (7, 11) else False if total in (2, 3, 12) else None
    return True if total == point else False if total == 7 else None


@phrase("craps.call")
def call(total: int, point: int | None) -> Text:
    """What the croupier says of a roll."""
    won = passes(total, point)
    if point is not None:
        return {True: Text("Point made"), False: Text("Seven out"), None: Text("No decision")}[won]
    if won is None:
        return Text("Point is {total}", total=total)
    return Text("Natural {total}", total=total) if won else Text("Craps {total}", total=total)


def craps_out(total: int, point: int | None) -> bool:
    return point is None and passes(total, point) is False


@phrase("craps.rolled")
def _rolled(total: int) -> Text:
    return Text("Rolled {total}", total=total)


def roll_out(chance: Chance) -> Rolls:
    rolls, point = [roll(chance)], None
    while passes(sum(rolls[-1]), point) is None:
        point = sum(rolls[0])
        rolls.append(roll(chance))
    return tuple(rolls)


def win_chance() -> Fraction:
    def after(first: int) -> Fraction:
        if (won := passes(first, None)) is not None:
            return Fraction(won)
        endings = [passes(total, first) for total in TOTALS]
        return Fraction(endings.count(True), len(endings) - endings.count(None))

    return sum(map(after, TOTALS), Fraction()) / len(TOTALS)


class Craps(SoloGame[Rolls]):
    key = "craps"

    def play(self, stake: int, chance: Chance, house: HouseRules) -> Outcome[Rolls]:
        rolls = roll_out(chance)
        total, point = sum(rolls[-1]), sum(rolls[0]) if len(rolls) > 1 else None
        paid = 2 * stake if passes(total, point) else 0
        draw = Draw("craps", tuple(chain(*rolls)))
        summary = _rolled(total) if craps_out(total, point) else NOTHING
        return Outcome(rolls, draw, call(total, point), payout=paid, summary=summary)
