"""SimCord's environment, made for a person who plays in it and not for a test."""

import time
from typing import Any

import simcord

from engine.words.errors import Refusal, Repeated

PATIENCE_SECONDS = 30
IDLE_SECONDS = 0.002  # SimCord would sleep for 50 ms after many of the timers that a skip fires.


class Simulator(simcord.Env):
    async def _settle_internal(self, **options: Any) -> None:
        """Wait for slow work in short spells: a long one would also wait out a turn's timer."""
        options.pop("timeout", None)
        if skipping_time := "_deadline" in options:
            options["idle"] = IDLE_SECONDS
        give_up_at = time.perf_counter() + PATIENCE_SECONDS
        while True:
            try:
                return await super()._settle_internal(**options)
            except TimeoutError:
                # Whoever skips time tries again.
                if skipping_time or time.perf_counter() > give_up_at:
                    raise

    def _record_error(self, error: BaseException) -> None:
        """A refusal is an answer. The page would report it as a failure of unknown outcome."""
        if not isinstance(error, Refusal | Repeated) and not isinstance(error.__cause__, Refusal):
            super()._record_error(error)
