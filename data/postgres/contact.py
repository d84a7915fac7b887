"""Whether the database is answering, and what to say while it is not."""

import asyncio
import logging
import math
import time

from data.storage import StorageError, Unconfirmed, Writes

log = logging.getLogger(__name__)
PATIENCE_SECONDS = 1


class Contact:
    def __init__(self, writes: Writes) -> None:
        self.is_lost = False
        self._writes = writes
        self._back = asyncio.Event()
        self._why = ""
        self._down = False

    def lose(self, why: str, *, down: bool = False) -> None:
        """Only a server that is known to be `down` cannot be serving a standby meanwhile."""
        if not self.is_lost:
            log.warning("Lost touch with the database: %s", why)
            self._writes.failures += 1
            self._back = asyncio.Event()
        self.is_lost = self._writes.failing = True
        self._writes.away_until = math.inf
        self._why, self._down = why, down

    def regain(self) -> None:
        if self.is_lost:
            log.info("The database is back")
            self.is_lost = self._writes.failing = False
            self._writes.away_until = time.monotonic()
            self._back.set()

    async def wait(self) -> None:
        """Long enough to reconnect, and for a process that has taken over to answer first."""
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await self._back.wait()
        except TimeoutError:
            raise (StorageError if self._down else Unconfirmed)(self._why) from None
