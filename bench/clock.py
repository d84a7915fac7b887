"""Discord's clock, which need not agree with the host's."""

import time
from itertools import count

from discord.utils import DISCORD_EPOCH


class Clock:
    def __init__(self) -> None:
        self.ahead_seconds = 0.0  # Of the host's. Raising it also ages every token.
        self._counter = count()

    def now(self) -> float:
        return time.time() + self.ahead_seconds

    def new_id(self) -> int:
        return (int(self.now() * 1000) - DISCORD_EPOCH << 22) + next(self._counter) % 2**22

    def age_seconds(self, snowflake: int) -> float:
        return self.now() - ((snowflake >> 22) + DISCORD_EPOCH) / 1000
