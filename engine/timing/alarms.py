"""One timer per key. No task stands waiting."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial

from engine.timing.timer import Timer

Ring = Callable[..., Coroutine[None, None, None]]


class Alarms:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._timers: dict[int, Timer] = {}
        self._wanted: dict[int, tuple[int | None, Ring]] = {}  # When, if `set` said, and what.
        self._ringing: set[asyncio.Task[None]] = set()
        self.stopped = False

    def __contains__(self, key: int) -> bool:
        """Whether this alarm has been set, even if it has since rung."""
        return key in self._timers

    def __len__(self) -> int:
        return len(self._timers)

    def set(self, key: int, at: int, ring: Ring, *args: object) -> None:
        if key not in self._wanted or self._wanted[key][0] != at:
            self._arm(key, at, at - self._clock(), partial(ring, *args))

    def after(self, key: int, seconds: float, ring: Ring, *args: object) -> None:
        self._arm(key, None, seconds, partial(ring, *args))

    def cancel(self, key: int) -> None:
        self._wanted.pop(key, None)
        if timer := self._timers.pop(key, None):
            timer.cancel()

    async def stop(self) -> None:
        self.stopped = True
        for timer in self._timers.values():
            timer.cancel()
        if self._ringing:
            await asyncio.wait(self._ringing)

    def _arm(self, key: int, at: int | None, seconds: float, ring: Ring) -> None:
        if self.stopped:
            return
        if key not in self._timers:
            self._timers[key] = Timer(partial(self._start, key))
        self._wanted[key] = (at, ring)
        self._timers[key].set(seconds)

    def _start(self, key: int) -> None:
        _, ring = self._wanted.pop(key)
        self._ringing.add(task := asyncio.create_task(ring()))
        task.add_done_callback(self._ringing.discard)
