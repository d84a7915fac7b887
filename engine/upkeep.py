"""Housekeeping, once an hour."""

import logging

from data import personal
from data.store import StorageError
from engine.alarms import Alarms
from engine.house import House

log = logging.getLogger(__name__)
EVERY_SECONDS = 3_600


class Upkeep:
    def __init__(self, house: House) -> None:
        self._house = house
        self._alarms = Alarms(house.clock)

    def start(self, delay_seconds: int = 60) -> None:
        self._alarms.set(0, int(self._house.clock()) + delay_seconds, self._run)

    async def stop(self) -> None:
        await self._alarms.stop()

    async def _run(self) -> None:
        self.start(EVERY_SECONDS)
        now = int(self._house.clock())
        try:
            await self._house.store.write_alone(lambda db: personal.expire_markers(db, now))
        except StorageError as error:
            log.warning("Housekeeping will be tried again in an hour: %s", error)
