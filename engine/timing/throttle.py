"""Keeps one player from flooding the casino."""

from collections import OrderedDict, deque
from math import ceil

from engine.words.errors import Refusal
from engine.words.text import Text, counted, joined

WINDOW_SECONDS = 10


def _slow_down(limit: int, wait_seconds: int) -> Text:
    rule = counted(
        "Easy! The limit is {n} action in {window}.",
        "Easy! The limit is {n} actions in {window}.",
        limit,
        window=counted("{n} second", "{n} seconds", WINDOW_SECONDS),
    )
    return joined(
        " ", (rule, counted("Try again in {n} second.", "Try again in {n} seconds.", wait_seconds))
    )


class Throttle:
    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._recent: OrderedDict[int, deque[float]] = OrderedDict()  # Least recently active first.

    def check(self, user_id: int, now: float) -> None:
        if not self._limit:
            return
        while self._recent and next(iter(self._recent.values()))[-1] <= now - WINDOW_SECONDS:
            self._recent.popitem(last=False)
        times = self._recent.setdefault(user_id, deque(maxlen=self._limit))
        if len(times) == self._limit and (wait := times[0] + WINDOW_SECONDS - now) > 0:
            raise Refusal(_slow_down(self._limit, ceil(wait)))
        times.append(now)
        self._recent.move_to_end(user_id)
