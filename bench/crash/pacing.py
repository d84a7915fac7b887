"""In the bot's own process: housekeeping starts at once, and lasts long enough to be cut off."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from engine.league import closing
from engine.league.calendar import Calendar
from engine.upkeep.housekeeping import Upkeep

FIRST_RUN_SECONDS = 1
CHAMPIONS_PER_STEP = 10  # So that a week takes several steps without a thousand players.


def pace(step_seconds: float) -> None:
    """Each step with more to come waits this long before its commit, as on a slow disk."""

    def slowed(step: Callable[..., Awaitable[bool]]) -> Callable[..., Awaitable[bool]]:
        async def slow_step(*arguments: object) -> bool:
            if more := await step(*arguments):
                await asyncio.sleep(step_seconds)
            return more

        return slow_step

    def with_slow_steps(in_steps: Callable[..., Awaitable[None]]) -> Any:
        return lambda *arguments: in_steps(*arguments[:-1], slowed(arguments[-1]))

    Upkeep.start.__defaults__ = (FIRST_RUN_SECONDS,)
    Upkeep._in_steps = with_slow_steps(Upkeep._in_steps)  # type: ignore[method-assign]
    Calendar._in_steps = with_slow_steps(Calendar._in_steps)  # type: ignore[method-assign]
    closing.STEP = CHAMPIONS_PER_STEP
