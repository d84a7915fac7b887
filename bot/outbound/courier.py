"""Runs the casino's errands: what has to happen in Discord after a commit."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from bot.outbound.payloads import FAILURES, describe, is_final
from bot.outbound.table_message import Retry
from engine.errors import Unavailable
from engine.services.errands import Errand, Errands

log = logging.getLogger(__name__)

Runner = Callable[[Errand], Awaitable[None]]
"""Does one kind of errand. It may be asked again after a crash, so it is safe to repeat."""


class Courier:
    def __init__(self, errands: Errands, runners: Mapping[type[Any], Runner]) -> None:
        self._errands = errands
        self._runners = runners
        self._running: dict[int, asyncio.Task[None]] = {}  # By guild, as are the next three.
        self._woken: set[int] = set()
        self._retries: dict[int, Retry] = {}
        self._timers: dict[int, asyncio.Handle] = {}
        self._stopped = False
        errands.watch(self.wake)

    async def resume(self) -> None:
        for guild_id in await self._errands.guilds():
            self.wake(guild_id)

    def wake(self, guild_id: int) -> None:
        self._woken.add(guild_id)
        if guild_id not in self._running and not self._stopped:
            self._running[guild_id] = asyncio.create_task(self._serve(guild_id))

    async def wait_for(self, guild_id: int, seconds: float) -> None:
        """Until what is due there has been tried once, or for this long."""
        if task := self._running.get(guild_id):
            await asyncio.wait([task], timeout=seconds)

    async def stop(self) -> None:
        """Whatever is left is taken up at the next start."""
        self._stopped = True
        for timer in self._timers.values():
            timer.cancel()
        if self._running:
            _, unfinished = await asyncio.wait(self._running.values(), timeout=1)
            for task in unfinished:
                task.cancel()

    async def _serve(self, guild_id: int) -> None:
        try:
            while guild_id in self._woken and not self._stopped:
                self._woken.discard(guild_id)
                if timer := self._timers.pop(guild_id, None):
                    timer.cancel()
                if await self._run_all(guild_id):
                    self._retries.pop(guild_id, None)
                elif not self._stopped:
                    self._try_later(guild_id)
        finally:
            del self._running[guild_id]

    def _try_later(self, guild_id: int) -> None:
        retry = self._retries.setdefault(guild_id, Retry())
        retry.failed()
        loop = asyncio.get_running_loop()
        self._timers[guild_id] = loop.call_later(retry.at - time.monotonic(), self.wake, guild_id)

    async def _run_all(self, guild_id: int) -> bool:
        try:
            due = await self._errands.due(guild_id)
        except Unavailable:
            return False
        return all(await asyncio.gather(*map(self._run, due)))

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
