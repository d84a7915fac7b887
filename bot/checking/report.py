"""The check's file for a bug report. It is built only from what is listed here, so it holds no
token, name or id.
"""

import platform
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace

import aiohttp
import discord

from bot.delivery.wire import Reply, Request, observer
from bot.ui.check import Finding
from bot.version import VERSION

_ROUTE_WORDS = {
    *("interactions", "callback", "webhooks", "channels", "messages", "threads", "@original")
}
_HEADERS = ("Limit", "Remaining", "Reset-After", "Bucket", "Scope", "Global")


@contextmanager
def requests_noted(session: aiohttp.ClientSession | None) -> Iterator[list[str]]:
    """A line for each request that this task makes, retries included, and for nobody else's."""
    lines: list[str] = []

    def by_token(request: Request, end: Reply | BaseException, seconds: float) -> None:
        outcome = _answer(end.status, end.header) if isinstance(end, Reply) else type(end).__name__
        lines.append(_line(request.method, request.path.partition("?")[0], outcome, seconds))

    async def began(_: object, context: SimpleNamespace, __: object) -> None:
        context.began_at = time.monotonic()

    async def by_bot(
        _: object,
        context: SimpleNamespace,
        end: aiohttp.TraceRequestEndParams | aiohttp.TraceRequestExceptionParams,
    ) -> None:
        if observer.get() is not by_token:
            return
        if isinstance(end, aiohttp.TraceRequestEndParams):
            outcome = _answer(end.response.status, end.response.headers.get)
        else:
            outcome = type(end.exception).__name__
        lines.append(_line(end.method, end.url.path, outcome, time.monotonic() - context.began_at))

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(began)
    trace.on_request_end.append(by_bot)
    trace.on_request_exception.append(by_bot)
    trace.freeze()
    traces = session.trace_configs if session else []  # A simulated Discord has no session.
    traces.append(trace)  # Only meanwhile, since a trace slows every request.
    before = observer.set(by_token)
    try:
        yield lines
    finally:
        observer.reset(before)
        if trace in traces:
            traces.remove(trace)


def _line(method: str, path: str, outcome: str, seconds: float) -> str:
    parts = [part if part in _ROUTE_WORDS else "*" for part in path.split("/")]
    return f"{seconds * 1000:5.0f} ms  {method} {'/'.join(parts).lstrip('*/')} -> {outcome}"


def _answer(status: int, header: Callable[[str], str | None]) -> str:
    said = ((name, header(f"X-RateLimit-{name}")) for name in _HEADERS)
    return f"{status}" + "".join(f" {name.lower()}={value}" for name, value in said if value)


def report(findings: Iterable[Finding], requests: list[str], shard_count: int) -> str:
    lines = [
        f"Bubkiss {VERSION}, discord.py {discord.__version__}, aiohttp {aiohttp.__version__}",
        f"Python {platform.python_version()} on {platform.system()} {platform.machine()}",
        f"Shards: {shard_count}",
        "",
        *(f"{each.mark.name:8}{each.key:18}{each.detail}".rstrip() for each in findings),
        "",
        "Requests, with their X-RateLimit headers:",
        *(requests or ["none went over HTTP"]),
    ]
    return "\n".join(lines) + "\n"
