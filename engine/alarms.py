"""One timer per key. No task stands waiting."""

import asyncio
from collections.abc import Callable, Coroutine


class Alarms:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._timers: dict[int, tuple[int | None, asyncio.TimerHandle]] = {}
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
        if self.stopped or (key in self._timers and self._timers[key][0] == at):
            return

        def start() -> None:
            self._timers[key] = (None, timer)
            task = asyncio.create_task(ring(*args))
            self._ringing.add(task)
            task.add_done_callback(self._ringing.discard)

        self.cancel(key)
        timer = asyncio.get_running_loop().call_later(at - self._clock(), start)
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
