"""Discord's time, which is what deadlines are judged and shown by."""

import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime

import aiohttp
from discord.utils import DISCORD_EPOCH

SLACK_SECONDS = 0.25


def made_at(snowflake: int) -> float:
    return ((snowflake >> 22) + DISCORD_EPOCH) / 1000


class DiscordClock:
    """The host's clock has to do until Discord has told the time, as it does at the login.

    From then on it runs on the monotonic clock, and the ids of our own replies keep it right.
    """

    def __init__(self, host: Callable[[], float]) -> None:
        self._host = host
        self._offset: float | None = None

    def now(self) -> float:
        return self._host() if self._offset is None else time.monotonic() + self._offset

    def age(self, snowflake: int) -> float:
        return self.now() - made_at(snowflake)

    def learn(self, stamp: float, at_most_seconds_ago: float) -> None:
        """Discord's clock read `stamp` no longer ago than that."""
        if not -SLACK_SECONDS <= self.now() - stamp <= at_most_seconds_ago + SLACK_SECONDS:
            self._offset = stamp - time.monotonic()

    def trace(self) -> aiohttp.TraceConfig:
        """For the bot's HTTP session: reads the first `Date` header, then takes itself off."""

        async def read_date(
            session: aiohttp.ClientSession, _: object, ended: aiohttp.TraceRequestEndParams
        ) -> None:
            if date := ended.response.headers.get("Date"):
                self._offset = self.now() - time.monotonic()
                self.learn(parsedate_to_datetime(date).timestamp(), 1)  # It is in whole seconds.
                session.trace_configs.clear()

        trace = aiohttp.TraceConfig()
        trace.on_request_end.append(read_date)
        return trace
