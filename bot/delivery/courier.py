"""Runs the casino's errands: what has to happen in Discord after a commit."""

import asyncio
import logging
import time
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from bot.delivery.failures import FAILURES, describe, is_final
from bot.delivery.tasks import Retry, Tasks
from engine.errands import Errand, Errands
from engine.words.errors import Unavailable

log = logging.getLogger(__name__)
AT_ONCE = 250  # Errands of one kind in one guild. Each of those is a task.

Runner = Callable[[Errand], Awaitable[None]]
"""Does one kind of errand. It may be asked again after a crash, so it is safe to repeat."""


@dataclass
class _Queue:
    """One guild's errands of one kind, so that thousands of roles hold up no announcement."""

    waiting: deque[Errand] = field(default_factory=deque)
    workers: int = 0


class Courier:
    def __init__(self, errands: Errands, runners: Mapping[type[Any], Runner]) -> None:
        self._errands = errands
        self._runners = runners
        self._tasks = Tasks()  # By guild.
        self._woken: set[int] = set()  # Guilds that are about to be read.
        self._reading: set[int] = set()
        self._retries: dict[int, Retry] = {}
        self._timers: dict[int, asyncio.Handle] = {}
        self._in_hand: set[int] = set()  # Letters.
        self._queues: defaultdict[tuple[int, type[Any]], _Queue] = defaultdict(_Queue)
        self._stopped = False
        errands.watch(self.wake)

    async def resume(self) -> None:
        for guild_id in await self._errands.guilds():
            self.wake(guild_id)

    def wake(self, guild_id: int) -> None:
        self._woken.add(guild_id)
        if guild_id not in self._reading:
            self._reading.add(guild_id)
            self._start(guild_id, self._read)

    async def wait_for(self, guild_id: int, seconds: float) -> None:
        """Until what is due there has been tried once, or for this long."""
        await self._tasks.wait_for(guild_id, seconds)

    async def stop(self) -> None:
        """Whatever is left is taken up at the next start."""
        self._stopped = True
        for timer in self._timers.values():
            timer.cancel()
        await self._tasks.stop()

    def _start(self, guild_id: int, work: Callable[[int], Coroutine[None, None, None]]) -> None:
        if not self._stopped:
            self._tasks.start(work(guild_id), guild_id)

    async def _read(self, guild_id: int) -> None:
        """One read at a time, and never of what was in hand as it began, so nothing runs twice."""
        try:
            while guild_id in self._woken:
                self._woken.discard(guild_id)
                for errand in await self._errands.due(guild_id, set(self._in_hand)):
                    self._take(errand, guild_id)
        except Unavailable:
            self._try_later(guild_id)
        finally:
            self._reading.discard(guild_id)

    def _take(self, errand: Errand, guild_id: int) -> None:
        self._in_hand.update(letter.id for letter in errand.letters)
        queue = self._queues[guild_id, type(errand.task)]
        queue.waiting.append(errand)
        if queue.workers < AT_ONCE:
            queue.workers += 1
            self._start(guild_id, partial(self._work, type(errand.task)))

    async def _work(self, kind: type[Any], guild_id: int) -> None:
        queue = self._queues[guild_id, kind]
        try:
            while queue.waiting and not self._stopped:
                await self._see_through(queue.waiting.popleft(), guild_id)
        finally:
            queue.workers -= 1
            if not queue.workers:
                del self._queues[guild_id, kind]

    async def _see_through(self, errand: Errand, guild_id: int) -> None:
        if not await self._run(errand):
            self._try_later(guild_id)
        elif guild_id not in self._timers:
            self._retries.pop(guild_id, None)
        self._in_hand -= {letter.id for letter in errand.letters}

    def _try_later(self, guild_id: int) -> None:
        def again() -> None:
            del self._timers[guild_id]
            self.wake(guild_id)

        if guild_id not in self._timers and not self._stopped:
            (retry := self._retries.setdefault(guild_id, Retry())).failed()
            loop = asyncio.get_running_loop()
            self._timers[guild_id] = loop.call_later(retry.at - time.monotonic(), again)

    async def _run(self, errand: Errand) -> bool:
        """Whether it is over with: done, or refused for good."""
        try:
            try:
                await self._runners[type(errand.task)](errand)
            except FAILURES as failure:
                log.warning("Errand %s failed (%s)", errand.key, describe(failure))
                if not is_final(failure):
                    return False
            await self._errands.done(errand.letters)
        except Unavailable:
            return False
        except Exception:
            log.exception("Errand %s broke", errand.key)
            return False
        return True
