"""A timer that is cheap to put off or to call off, as a table's are at every move."""

import asyncio
import math
from collections.abc import Callable


class Timer:
    """It keeps the event loop's own timer for as long as that is not too late."""

    def __init__(self, ring: Callable[[], object]) -> None:
        self._ring = ring
        self._loop = asyncio.get_running_loop()
        self._soon: asyncio.Handle | None = None
        self._later: asyncio.Handle | None = None
        self._due = self._wakes = math.inf  # On the event loop's clock.

    def set(self, seconds: float) -> None:
        """In place of any earlier setting. It never rings at once, and with `inf` not at all."""
        if seconds <= 0:
            self._due, self._soon = math.inf, self._soon or self._loop.call_soon(self._ring_now)
            return
        if self._soon:
            self._soon.cancel()
        self._due, self._soon = self._loop.time() + seconds, None
        if self._due < self._wakes:
            if self._later:
                self._later.cancel()
            self._later, self._wakes = self._loop.call_later(seconds, self._wake), self._due

    def cancel(self) -> None:
        """Unlike a setting of `inf`, this leaves nothing with the event loop."""
        for handle in filter(None, (self._soon, self._later)):
            handle.cancel()
        self._soon = self._later = None
        self._due = self._wakes = math.inf

    def _ring_now(self) -> None:
        self._soon = None
        self._ring()

    def _wake(self) -> None:
        was_put_off, self._later, self._wakes = self._due > self._wakes, None, math.inf
        if not was_put_off:
            self._due = math.inf
            self._ring()
        elif self._due < math.inf:
            self.set(self._due - self._loop.time())
