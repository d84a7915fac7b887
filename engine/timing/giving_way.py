"""Lets a long loop on a thread give way to the event loop.

A busy thread keeps the GIL for 5 ms whenever it gets it, and one bet needs the GIL dozens of times.
"""

import time
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")
SLICE = 500
PAUSE_SECONDS = 0.0001


def giving_way(items: Iterable[T]) -> Iterator[T]:
    """The same items, with a pause after every slice of them."""
    return chain.from_iterable(_slices(iter(items)))


def _slices(items: Iterator[T]) -> Iterator[list[T]]:
    while some := list(islice(items, SLICE)):
        yield some
        if len(some) == SLICE:
            time.sleep(PAUSE_SECONDS)
