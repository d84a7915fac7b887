"""The contest's calendar and scores. Days count from 1970, and a week is named by its Monday."""

from array import array
from collections.abc import Mapping
from itertools import zip_longest

from engine.timing.giving_way import giving_way

CHIPS, ROUNDS, BEST_DAYS = 1000, 10, 5
PLAYING, SCORED, CLOSED, CROWNED = range(4)
"""A day's `stage`: it is open, has ended, is in a week that has, or began a week that was won."""


def week_of(day: int) -> int:
    return day - (day + 3) % 7


def days_of(week: int) -> range:
    return range(week, week + 7)


def day_scores(chips: Mapping[int, int]) -> dict[int, int]:
    """1, plus 1 for every stack that is beaten. By chips, a lucky number would win the week."""
    ranked = sorted(chips.values(), reverse=True)
    # Of equal stacks the last one is kept, and that has the lowest score.
    score_of = dict(giving_way(zip(ranked, range(len(ranked), 0, -1), strict=True)))
    return {user_id: score_of[stack] for user_id, stack in giving_way(chips.items())}


class WeekScores:
    """Takes the days one at a time, and keeps each as one array.

    A list for each player would have the garbage collector stop every server to look through them.
    """

    def __init__(self) -> None:
        self._user_ids = array("q")
        self._days: list[array[int]] = []  # In the order of those ids, with 0 for a missed day.

    def add_day(self, chips: Mapping[int, int]) -> None:
        scores = day_scores(chips)
        day = array("q", (scores.pop(user_id, 0) for user_id in giving_way(self._user_ids)))
        self._user_ids.extend(scores)  # Those who are left had not played before.
        day.extend(scores.values())
        self._days.append(day)

    def totals(self) -> dict[int, int]:
        weeks = zip(self._user_ids, zip_longest(*self._days, fillvalue=0), strict=True)
        return {user_id: sum(sorted(own)[-BEST_DAYS:]) for user_id, own in giving_way(weeks)}
