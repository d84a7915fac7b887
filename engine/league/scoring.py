"""The contest's calendar and scores. Days count from 1970, and a week is named by its Monday."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping

from data.rows import ContestStack

CHIPS, ROUNDS, BEST_DAYS = 1000, 10, 5
PLAYING, SCORED, CLOSED = range(3)
"""A stack's `stage`: its day is open, has ended, or is in a week that has."""


def week_of(day: int) -> int:
    return day - (day + 3) % 7


def days_of(week: int) -> range:
    return range(week, week + 7)


def day_scores(chips: Mapping[int, int]) -> dict[int, int]:
    """1, plus 1 for every stack that is beaten. By chips, a lucky number would win the week."""
    ranked = sorted(chips.values())
    return {user_id: 1 + bisect_left(ranked, stack) for user_id, stack in chips.items()}


def week_scores(stacks: Iterable[ContestStack]) -> dict[int, int]:
    """From the stacks each time, so that a ban takes away the points that a spare account fed."""
    days: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for stack in stacks:
        if stack.stage != PLAYING:
            days[stack.day][stack.user_id] = stack.chips
    scores: defaultdict[int, list[int]] = defaultdict(list)
    for chips in days.values():
        for user_id, score in day_scores(chips).items():
            scores[user_id].append(score)
    return {user_id: sum(sorted(own)[-BEST_DAYS:]) for user_id, own in scores.items()}


def ranks(scores: Mapping[int, int]) -> list[tuple[int, int, int]]:
    """Each rank, player and score, best first. Ties share a rank."""
    ranked = sorted(scores.items(), key=lambda item: (-item[1], item[0]))
    first_at: dict[int, int] = {}
    return [
        (first_at.setdefault(score, place), user_id, score)
        for place, (user_id, score) in enumerate(ranked, start=1)
    ]
