"""Discord's deadlines and rate limits."""

import math
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple

from aiohttp import web

from bench import responses
from bench.clock import Clock


class Rate(NamedTuple):
    requests: int
    seconds: float


class Limits(NamedTuple):
    """Discord publishes the first three. The others are assumptions."""

    answer_seconds: float = 3
    token_seconds: float = 15 * 60
    bot: Rate = Rate(50, 1)
    channel: Rate = Rate(5, 5)
    token: Rate = Rate(5, 2)
    delay_seconds: float = 0.1  # Before each request is acted on.


@dataclass
class Window:
    ends_at: float
    used: int = 0


class Buckets:
    """One allowance for each key. A window opens with its first request."""

    def __init__(self, name: str, rate: Rate) -> None:
        self.name = name
        self.rate = rate
        self._open: OrderedDict[str, Window] = OrderedDict()

    def take(self, key: str = "") -> tuple[int, float]:
        """The requests left, negative if this is one too many, and the seconds to a reset."""
        now = monotonic()
        while self._open and next(iter(self._open.values())).ends_at <= now:
            self._open.popitem(last=False)
        window = self._open.setdefault(key, Window(now + self.rate.seconds))
        window.used += 1
        return self.rate.requests - window.used, math.ceil((window.ends_at - now) * 1000) / 1000


class Limiter:
    def __init__(self, limits: Limits, clock: Clock) -> None:
        self.limits = limits
        self._clock = clock
        self._bot = Buckets("bot", limits.bot)
        self._channels = Buckets("channel", limits.channel)
        self._tokens = Buckets("token", limits.token)

    def admit(self, path: list[str], act: Callable[[], web.Response]) -> web.Response:
        """Act on a request, unless it is over a limit."""
        if path[0] in ("interactions", "webhooks"):
            return self._within(self._tokens, path[2], act)
        left, seconds = self._bot.take()
        if left < 0:
            response = responses.rate_limited(seconds, everywhere=True)
            response.headers["X-RateLimit-Global"] = "true"
            return response
        return self._within(self._channels, path[1], act) if path[0] == "channels" else act()

    def _within(self, buckets: Buckets, key: str, act: Callable[[], web.Response]) -> web.Response:
        left, seconds = buckets.take(key)
        response = responses.rate_limited(seconds) if left < 0 else act()
        response.headers.update(
            {
                "X-RateLimit-Bucket": buckets.name,
                "X-RateLimit-Limit": str(buckets.rate.requests),
                "X-RateLimit-Remaining": str(max(left, 0)),
                "X-RateLimit-Reset": f"{self._clock.now() + seconds:.3f}",
                "X-RateLimit-Reset-After": str(seconds),
            }
        )
        return response
