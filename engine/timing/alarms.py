"""One timer per key. No task stands waiting."""

import asyncio
from collections.abc import Callable, Coroutine


class Alarms:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._timers: dict[int, tuple[int | None, asyncio.Handle]] = {}
        self._ringing: set[asyncio.Task[None]] = set()
        self.stopped = False

    def __contains__(self, key: int) -> bool:
        """Whether this alarm has been set, even if it has since rung."""
        return key in self._timers

    def __len__(self) -> int:
        return len(self._timers)

    def set(
        self, key: int, at: int, ring: Callable[..., Coroutine[None, None, None]], *args: object
    ) -> None:
        if key not in self._timers or self._timers[key][0] != at:
            self._arm(key, at, at - self._clock(), lambda: ring(*args))

    def after(
        self,
        key: int,
        seconds: float,
        ring: Callable[..., Coroutine[None, None, None]],
        *args: object,
    ) -> None:
        self._arm(key, None, seconds, lambda: ring(*args))

    def _arm(
        self,
        key: int,
        at: int | None,
        seconds: float,
        ring: Callable[[], Coroutine[None, None, None]],
    ) -> None:
        def start() -> None:
            self._timers[key] = (None, timer)
            task = asyncio.create_task(ring())
            self._ringing.add(task)
            task.add_done_callback(self._ringing.discard)

        if not self.stopped:
            self.cancel(key)
            loop = asyncio.get_running_loop()
            timer = loop.call_later(seconds, start) if seconds > 0 else loop.call_soon(start)
            self._timers[key] = (at, timer)

    def cancel(self, key: int) -> None:
        if key in self._timers:
            self._timers.pop(key)[1].cancel()

    async def stop(self) -> None:
        self.stopped = True
        for _, timer in self._timers.values():
            timer.cancel()
        if self._ringing:
            await asyncio.wait(self._ringing)
