"""Lets a long loop on a thread give way to the event loop.

A busy thread keeps the GIL for 5 ms whenever it gets it, and one bet needs the GIL dozens of times.
"""

import time
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")
SLICE = 500
PAUSE_SECONDS, BUSY_SECONDS = 0.0001, 0.0005


def giving_way(items: Iterable[T]) -> Iterator[T]:
    """The same items, with a pause after every slice of them."""
    return chain.from_iterable(_slices(iter(items)))


def _slices(items: Iterator[T]) -> Iterator[list[T]]:
    while some := list(islice(items, SLICE)):
        yield some
        if len(some) == SLICE:
            time.sleep(PAUSE_SECONDS)


class Pauses:
    """To be called at every step of a loop whose steps differ in length. It pauses by the time."""

    def __init__(self) -> None:
        self._due = 0.0

    def __call__(self) -> None:
        if time.perf_counter() >= self._due:
            time.sleep(PAUSE_SECONDS)
            self._due = time.perf_counter() + BUSY_SECONDS
