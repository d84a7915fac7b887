"""What a poker night scores, and how a season's nights add up."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from math import isqrt
from typing import NamedTuple

from data.rows import NightResult

MIN_PEOPLE = 4
BEST_NIGHTS = 8


class Placing(NamedTuple):
    place: int
    points: int


def points(people: int, place: int) -> int:
    """Ten times the square root of `people / place`, with a half rounded up."""
    return (isqrt(400 * people // place) + 1) // 2 if people >= MIN_PEOPLE else 0


def ranks(scores: Mapping[int, int]) -> dict[int, int]:
    """By player, the highest score first. Those who tie share a rank."""
    order = sorted((-score, user_id) for user_id, score in scores.items())
    return {user_id: 1 + bisect_left(order, (score,)) for score, user_id in order}


def placings(results: Iterable[NightResult], banned: Collection[int]) -> dict[int, Placing]:
    """One night's, the winner first.

    It is scored as if nobody who is banned had entered, so that the points which a spare account
    fed to its owner go too.
    """
    places = ranks({r.user_id: -r.place for r in results if r.user_id not in banned})
    return {id_: Placing(place, points(len(places), place)) for id_, place in places.items()}


def totals(results: Iterable[NightResult], banned: Collection[int]) -> dict[int, int]:
    """A season's points, of everyone who has any."""
    nights: defaultdict[tuple[int, int], list[NightResult]] = defaultdict(list)
    for result in results:
        nights[result.at, result.night_id].append(result)
    scored: defaultdict[int, list[int]] = defaultdict(list)
    for night in nights.values():
        for user_id, placing in placings(night, banned).items():
            if placing.points:
                scored[user_id].append(placing.points)
    return {user_id: sum(sorted(each)[-BEST_NIGHTS:]) for user_id, each in scored.items()}
