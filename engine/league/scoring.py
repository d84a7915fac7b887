"""The contest's calendar and scores. Days count from 1970, and a week is named by its Monday."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping

CHIPS, ROUNDS, BEST_DAYS = 1000, 10, 5
PLAYING, SCORED, CLOSED, CROWNED = range(4)
"""A day's `stage`: it is open, has ended, is in a week that has, or began a week that was won."""


def week_of(day: int) -> int:
    return day - (day + 3) % 7


def days_of(week: int) -> range:
    return range(week, week + 7)


def day_scores(chips: Mapping[int, int]) -> dict[int, int]:
    """1, plus 1 for every stack that is beaten. By chips, a lucky number would win the week."""
    ranked = sorted(chips.values())
    return {user_id: 1 + bisect_left(ranked, stack) for user_id, stack in chips.items()}


class WeekScores:
    """Takes the days one at a time, so that a large week is never in memory whole."""

    def __init__(self) -> None:
        self._scores: defaultdict[int, list[int]] = defaultdict(list)

    def add_day(self, chips: Mapping[int, int]) -> None:
        for user_id, score in day_scores(chips).items():
            self._scores[user_id].append(score)

    def totals(self) -> dict[int, int]:
        return {user_id: sum(sorted(own)[-BEST_DAYS:]) for user_id, own in self._scores.items()}
