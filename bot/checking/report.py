"""The check's file for a bug report. It is built only from what is listed here, so it holds no
token, name or id.
"""

import platform
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import SimpleNamespace

import aiohttp
import discord

from bot.ui.check import Finding
from bot.version import VERSION

_ROUTE_WORDS = {
    *("interactions", "callback", "webhooks", "channels", "messages", "threads", "@original")
}
_HEADERS = ("Limit", "Remaining", "Reset-After", "Bucket", "Scope", "Global")
_ours: ContextVar[list[str] | None] = ContextVar("requests", default=None)


@contextmanager
def requests_noted(session: aiohttp.ClientSession | None) -> Iterator[list[str]]:
    """A line for each request that this task makes, retries included, and for nobody else's."""
    lines: list[str] = []

    async def began(_: object, context: SimpleNamespace, __: object) -> None:
        context.began_at = time.monotonic()

    async def ended(
        _: object,
        context: SimpleNamespace,
        end: aiohttp.TraceRequestEndParams | aiohttp.TraceRequestExceptionParams,
    ) -> None:
        if _ours.get() is lines:
            lines.append(_line(end, time.monotonic() - context.began_at))

    trace = aiohttp.TraceConfig()
    trace.on_request_start.append(began)
    trace.on_request_end.append(ended)
    trace.on_request_exception.append(ended)
    trace.freeze()
    traces = session.trace_configs if session else []  # A simulated Discord has no session.
    traces.append(trace)  # Only meanwhile, since a trace slows every request.
    before = _ours.set(lines)
    try:
        yield lines
    finally:
        _ours.reset(before)
        if trace in traces:
            traces.remove(trace)


def _line(
    end: aiohttp.TraceRequestEndParams | aiohttp.TraceRequestExceptionParams, seconds: float
) -> str:
    parts = [part if part in _ROUTE_WORDS else "*" for part in end.url.parts]
    asked = f"{seconds * 1000:5.0f} ms  {end.method} {'/'.join(parts).lstrip('*/')}"
    if isinstance(end, aiohttp.TraceRequestExceptionParams):
        return f"{asked} -> {type(end.exception).__name__}"
    said = ((name, end.response.headers.get(f"X-RateLimit-{name}")) for name in _HEADERS)
    limits = "".join(f" {name.lower()}={value}" for name, value in said if value)
    return f"{asked} -> {end.response.status}{limits}"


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
