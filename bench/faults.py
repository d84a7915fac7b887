"""What goes wrong with requests: by chance, or as a scene has scripted it."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from aiohttp import web

from bench import responses

Serve = Callable[[], Awaitable[web.Response]]
Mishap = Callable[[web.Request, Serve], Awaitable[web.Response]]
DROPPED = 499  # Stands in the record for a response that was never sent.


@dataclass
class Faults:
    """How often each thing goes wrong, from 0 to 1."""

    rate_limited: float = 0
    server_error: float = 0
    slow: float = 0
    repeated: float = 0
    late_upload: float = 0  # It is acknowledged at once, and lands after `upload_seconds`.
    upload_seconds: float = 3
    dice: random.Random = field(default_factory=random.Random)

    def strikes(self, rate: float) -> bool:
        return rate > 0 and self.dice.random() < rate

    async def refusal(self) -> web.Response | None:
        if self.strikes(self.slow):
            await asyncio.sleep(self.dice.uniform(0.1, 1.5))
        if self.strikes(self.rate_limited):
            return responses.rate_limited(0.2)
        if self.strikes(self.server_error):
            return responses.error(self.dice.choice((500, 502, 503)))
        return None


def delay(seconds: float, *, acted: bool = False) -> Mishap:
    """With `acted`, the request takes effect at once and only its response is late."""

    async def mishap(_: web.Request, serve: Serve) -> web.Response:
        response = await serve() if acted else None
        await asyncio.sleep(seconds)
        return await serve() if response is None else response

    return mishap


def refuse(status: int, code: int = 0, *, retry_after: float = 1) -> Mishap:
    async def mishap(_: web.Request, __: Serve) -> web.Response:
        if status == 429:
            return responses.rate_limited(retry_after, code=code)
        return responses.error(status, code)

    return mishap


def drop(*, acted: bool = False) -> Mishap:
    """Cut the connection. With `acted`, the request has taken effect by then."""

    async def mishap(request: web.Request, serve: Serve) -> web.Response:
        if acted:
            await serve()
        if request.transport:
            request.transport.abort()
        return web.Response(status=DROPPED)

    return mishap


@dataclass
class Rule:
    method: str
    path: str
    mishap: Mishap
    times: float
    with_file: bool
    struck: int = 0

    def lift(self) -> None:
        self.times = 0

    def matches(self, request: web.Request) -> bool:
        return (
            fnmatchcase(request.method, self.method)
            and fnmatchcase(request.match_info["path"], self.path)
            and (not self.with_file or request.content_type == "multipart/form-data")
        )


class Script:
    def __init__(self) -> None:
        self.rules: list[Rule] = []

    def add(
        self, method: str, path: str, mishap: Mishap, *, times: float = 1, with_file: bool = False
    ) -> Rule:
        """Strike the next requests that match. The earliest rule that matches is the one used.

        `method` and `path` are shell patterns, as in `*/callback`, `webhooks/*/@original` or
        `channels/*`. `times` may be `math.inf`, until the rule is lifted.
        """
        self.rules.append(rule := Rule(method, path, mishap, times, with_file))
        return rule

    def mishap_for(self, request: web.Request) -> Mishap | None:
        self.rules = [rule for rule in self.rules if rule.struck < rule.times]
        for rule in self.rules:
            if rule.matches(request):
                rule.struck += 1
                return rule.mishap
        return None
