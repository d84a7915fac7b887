"""Keeps hold of work that goes on in the background, and of when to try failed work again."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from engine.words.errors import Unavailable

RETRY_SECONDS = (1, 5, 15, 45)


@dataclass
class Retry:
    failures: int = 0
    at: float = 0

    @property
    def exhausted(self) -> bool:
        return self.failures > len(RETRY_SECONDS)

    def failed(self) -> None:
        self.at = time.monotonic() + RETRY_SECONDS[min(self.failures, len(RETRY_SECONDS) - 1)]
        self.failures += 1


async def once_storage_answers(work: Callable[[], Awaitable[None]]) -> None:
    """Tries until the database takes it."""
    retry = Retry()
    while True:
        with suppress(Unavailable):
            return await work()
        retry.failed()
        await asyncio.sleep(retry.at - time.monotonic())


class Tasks:
    """Each task is in a group. One that finds the database unavailable ends without a word."""

    def __init__(self) -> None:
        self._groups: dict[Hashable, set[asyncio.Task[None]]] = {}

    def __contains__(self, group: Hashable) -> bool:
        return group in self._groups

    def start(self, work: Coroutine[None, None, None], group: Hashable = None) -> None:
        task = asyncio.create_task(work)
        self._groups.setdefault(group, set()).add(task)
        task.add_done_callback(partial(self._ended, group))

    async def wait_for(self, group: Hashable, seconds: float) -> None:
        """Until the group is empty, or for this long."""
        end = time.monotonic() + seconds
        while (tasks := self._groups.get(group)) and (left := end - time.monotonic()) > 0:
            await asyncio.wait(tasks, timeout=left)

    async def stop(self, patience_seconds: float = 1) -> None:
        """Whatever they start in the meantime is stopped too."""
        if tasks := self._all():
            await asyncio.wait(tasks, timeout=patience_seconds)
        for task in self._all():
            task.cancel()

    def _all(self) -> list[asyncio.Task[None]]:
        return [task for group in self._groups.values() for task in group]

    def _ended(self, group: Hashable, task: asyncio.Task[None]) -> None:
        self._groups[group].remove(task)
        if not self._groups[group]:
            del self._groups[group]
        with suppress(Unavailable, asyncio.CancelledError):
            task.result()  # The event loop logs any other error.
