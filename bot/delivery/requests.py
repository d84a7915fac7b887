"""Sends a payload as it is, with retries and within Discord's rate limits.

discord.py's own methods would build objects from each payload, and again from each answer, which
takes longer than the request. This uses its private parts, as docs/architecture.md lists.
"""

import asyncio
import io
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

import aiohttp
import discord
from discord.http import Route
from discord.webhook.async_ import async_context
from pydantic_core import from_json, to_json

from bot.delivery.render import Json, Payload
from bot.delivery.wire import JSON, Reply, Request, Wire

log = logging.getLogger(__name__)

RETRY_SECONDS = (1, 3, 5, 7)  # After each error of Discord's own.
_REFUSALS = {403: discord.Forbidden, 404: discord.NotFound}


def session_of(interaction: discord.Interaction) -> aiohttp.ClientSession | None:
    """The one that discord.py's requests go through. SimCord has none."""
    return interaction._session or None


class _RateLimit:
    """One token's, as far as Discord's answers have told it. Until then, nothing waits."""

    _size = _left = 1
    _seconds = _refills_at = 0.0

    def take_one(self) -> float:
        """Returns 0, or else the seconds until it is worth asking again."""
        if (now := time.monotonic()) >= self._refills_at:
            self._left, self._refills_at = self._size, now + self._seconds
        if self._left <= 0:
            return self._refills_at - now
        self._left -= 1
        return 0

    def learn(self, reply: Reply) -> None:
        """Requests that are still under way stay taken off what is left."""
        left = reply.headers.get(b"x-ratelimit-remaining")
        if left and (seconds := reply.headers.get(b"x-ratelimit-reset-after")):
            self._left = min(self._left, int(left)) if self._seconds else int(left)
            self._size = max(self._size, int(reply.headers.get(b"x-ratelimit-limit", 1)))
            self._seconds = max(self._seconds, float(seconds))
            self._refills_at = max(self._refills_at, time.monotonic() + float(seconds))


class TokenRequests:
    """Those made with one interaction's token. It keeps nothing else of the interaction."""

    def __init__(self, id_: int, application_id: int, token: str, wire: Wire | None) -> None:
        """Without a `wire`, Discord is simulated."""
        self._id, self._application_id, self._token, self._wire = id_, application_id, token, wire
        self._limit = _RateLimit()

    async def respond(self, payload: Payload, *, read: bool) -> Any:
        """A first response has only three seconds, so its second try follows at once."""
        path = f"/interactions/{self._id}/{self._token}/callback"
        flag = "with_response" if read else ""
        if not self._wire:
            return await self._simulate("POST", path, payload, flag)
        request = await _request("POST", path, payload, flag)
        reply = await self._wire.send(request)
        if not reply.ok:
            await asyncio.sleep(_seconds_to_next_try(reply, 0))
            reply = await self._send(self._wire, request)
        return _said(reply) if read else None

    async def send(
        self, method: str, path: str, payload: Payload | None = None, *, read: bool = False
    ) -> Any:
        """`path` follows that of the token's webhook. With `read`, it returns the message."""
        path = f"/webhooks/{self._application_id}/{self._token}{path}"
        flag = "wait" if method == "POST" else ""
        if not self._wire:
            return await self._simulate(method, path, payload, flag)
        reply = await self._send(self._wire, await _request(method, path, payload, flag))
        return _said(reply) if read else None

    async def _send(self, wire: Wire, request: Request) -> Reply:
        for after_an_error in (*RETRY_SECONDS, None):
            while wait := self._limit.take_one():
                await asyncio.sleep(wait)
            self._limit.learn(reply := await wire.send(request))
            if reply.ok:
                return reply
            if after_an_error:
                await asyncio.sleep(_seconds_to_next_try(reply, after_an_error))
        raise _failure(reply)

    async def _simulate(self, method: str, path: str, payload: Payload | None, flag: str) -> Any:
        """SimCord has no sockets, and takes requests from discord.py's adapter instead."""
        how: Json = {"params": {flag: "1"} if flag else None, "session": None}
        if payload and payload.files:
            how["multipart"], how["files"] = _form(payload)
        elif payload:
            how["payload"] = payload.body
        return await async_context.get().request(Route(method, path), **how)


def _seconds_to_next_try(reply: Reply, after_an_error: float) -> float:
    """Raises if there is to be none. A rate limit without `Via` is a ban of the host's address."""
    if reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return after_an_error
    if reply.status == HTTPStatus.TOO_MANY_REQUESTS and reply.header("Via"):
        seconds = float(reply.header("Retry-After") or 1)
        seconds = said["retry_after"] if isinstance(said := _said(reply), dict) else seconds
        log.warning("An interaction's token is rate limited for %.2f s", seconds)
        return seconds
    raise _failure(reply)


def _failure(reply: Reply) -> discord.HTTPException:
    response: Any = reply
    return _REFUSALS.get(reply.status, discord.HTTPException)(response, _said(reply))


def _said(reply: Reply) -> Any:
    """An error from a proxy on the way is not JSON."""
    is_json = reply.header("Content-Type").startswith(JSON)
    return from_json(reply.body) if is_json else reply.body.decode(errors="replace")


def _form(payload: Payload) -> tuple[list[Json], list[discord.File]]:
    files = [
        discord.File(io.BytesIO(file.content), file.name, description=file.alt or None)
        for file in payload.files
    ]
    parts: list[Json] = [
        {"name": f"files[{number}]", "value": file.fp, "filename": file.filename}
        for number, file in enumerate(files)
    ]
    return [{"name": "payload_json", "value": to_json(payload.body).decode()}, *parts], files


async def _request(method: str, path: str, payload: Payload | None, flag: str) -> Request:
    """`flag` is switched on in the query."""
    path = f"{path}?{flag}=1" if flag else path
    if not (payload and payload.files):
        return Request(method, path, to_json(payload.body) if payload else b"")
    form = aiohttp.FormData(quote_fields=False)
    for part in _form(payload)[0]:
        form.add_field(**part)
    parts = form()
    return Request(method, path, await parts.as_bytes(), parts.content_type)


async def by_bot(bot: discord.Client, route: Route, payload: Payload | None = None) -> Any:
    sent: Json = {"json": payload.body} if payload else {}
    if payload and payload.files:
        sent = dict(zip(("form", "files"), _form(payload), strict=True))
    with _stopping(bot.is_closed):
        return await bot.http.request(route, **sent)


@contextmanager
def _stopping(has_stopped: Callable[[], bool]) -> Iterator[None]:
    """The bot may stop while a request waits for a rate limit or a retry."""
    try:
        yield
    except RuntimeError as error:
        if has_stopped():
            raise aiohttp.ClientConnectionError from error
        raise
