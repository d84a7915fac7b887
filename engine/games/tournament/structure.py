"""Stacks, blinds and prizes. `python -m bench.tournaments` times the speeds."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from engine.games.splitting import split

REBUY_LEVELS = 3
LAST_LEVEL = 32  # Its small blind is more than all the chips that 90 players can have.


class Speed(NamedTuple):
    stack: int
    level_seconds: int
    minutes: int  # About how long nine players take, or for a duel two.


SPEEDS = {
    "normal": Speed(stack=5000, level_seconds=600, minutes=75),
    "turbo": Speed(stack=2000, level_seconds=300, minutes=30),
    "duel": Speed(stack=2000, level_seconds=120, minutes=5),
}
"""The names are stored."""


def big_blind(level: int) -> int:
    """100, 150, 200, 300, 400, 600 and so on."""
    doublings, halfway = divmod(min(level, LAST_LEVEL) - 1, 2)
    return (150 if halfway else 100) << doublings


def shares(entrants: int) -> list[Fraction]:
    """Of the prize pool, from first place down."""
    if entrants >= 20:
        weights = [Fraction(2, 2 * place + 1) for place in range(1, (entrants + 3) // 6 + 1)]
        return [weight / sum(weights) for weight in weights]
    percents = (50, 30, 20) if entrants >= 8 else (65, 35) if entrants >= 5 else (100,)
    return [Fraction(percent, 100) for percent in percents]


def prizes(entrants: int, pool: int) -> list[int]:
    """Rounded down, with the odd chips to the winner."""
    _, *rest = (int(pool * share) for share in shares(entrants))
    return [pool - sum(rest), *rest]


def paid(places: Mapping[int, int], pool: int) -> dict[int, int]:
    """By player. Those who tie share the prizes of the places they fill, odd chips one each."""
    ladder = prizes(len(places), pool)
    won: dict[int, int] = {}
    for place in set(places.values()):
        tied = [player for player in places if places[player] == place]
        won |= split(sum(ladder[place - 1 : place - 1 + len(tied)]), tied)
    return won
