"""Sends a payload as it is, with discord.py's retries and rate limits.

Its own methods would build objects from each payload, and again from each answer, which takes
longer than the request. This uses its private parts, as docs/architecture.md lists.
"""

import asyncio
import io
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any, NamedTuple, Self

import aiohttp
import discord
from discord.http import Route, json_or_text
from discord.webhook.async_ import async_context
from pydantic_core import to_json

from bot.delivery import wire
from bot.delivery.render import Json, Payload

PATIENCE_SECONDS = 300  # As long as the session gives any other request.


class Credentials(NamedTuple):
    """All that a request with an interaction's token needs. The interaction itself is large."""

    id: int
    application_id: int
    token: str
    session: aiohttp.ClientSession

    @classmethod
    def of(cls, interaction: discord.Interaction) -> Self:
        return cls(
            interaction.id, interaction.application_id, interaction.token, interaction._session
        )


class _Lean:
    """Stands for the session in one of discord.py's requests, and sends it by `wire`."""

    def __init__(
        self, session: aiohttp.ClientSession, method: str, path: str, body: bytes, content_type: str
    ) -> None:
        self._request = (session, method, Route.BASE, path, body, PATIENCE_SECONDS, content_type)

    def request(self, *_: object, **__: object) -> Self:
        return self

    def __aenter__(self) -> Awaitable[wire.Reply]:
        return wire.send(*self._request)

    async def __aexit__(self, *_: object) -> None:
        pass


def _form(payload: Payload) -> tuple[list[Json], list[discord.File]]:
    files = [
        discord.File(io.BytesIO(file.content), file.name, description=file.alt or None)
        for file in payload.files
    ]
    parts: list[Json] = [
        {"name": f"files[{number}]", "value": file.fp, "filename": file.filename}
        for number, file in enumerate(files)
    ]
    if files:
        parts.insert(0, {"name": "payload_json", "value": to_json(payload.body).decode()})
    return parts, files


async def _encoded(payload: Payload | None) -> tuple[bytes, str]:
    """A request's body and its content type."""
    if not (payload and payload.files):
        return to_json(payload.body) if payload else b"", wire.JSON
    form = aiohttp.FormData(quote_fields=False)
    form.add_field("payload_json", to_json(payload.body).decode())
    for number, file in enumerate(payload.files):
        form.add_field(f"files[{number}]", file.content, filename=file.name)
    parts = form()
    return await parts.as_bytes(), parts.content_type


def session_of(interaction: discord.Interaction) -> aiohttp.ClientSession | None:
    """The one that all of the bot's requests go through. SimCord has none."""
    return interaction._session or None


async def respond(interaction: Credentials, payload: Payload, *, read: bool) -> Any:
    """A first response. Plain text that succeeds needs none of discord.py's limits or retries."""
    path = f"/interactions/{interaction.id}/{interaction.token}/callback"
    if (session := interaction.session) and not (payload.files or read):
        response: Any = await wire.send(session, "POST", Route.BASE, path, to_json(payload.body))
        if response.status == HTTPStatus.NO_CONTENT:
            return None
        said = await json_or_text(response)
        if response.status == HTTPStatus.TOO_MANY_REQUESTS and isinstance(said, dict):
            await asyncio.sleep(said["retry_after"])
        elif response.status < HTTPStatus.INTERNAL_SERVER_ERROR:
            raise discord.HTTPException(response, said)
    return await by_token(interaction, "POST", path, payload, "with_response" if read else "")


async def by_token(
    interaction: Credentials,
    method: str,
    path: str,
    payload: Payload | None = None,
    flag: str = "",
) -> Any:
    """`flag` is switched on in the query."""
    session, route, sent = interaction.session, Route(method, path), payload and payload.body
    uploads = bool(payload and payload.files)
    # discord.py makes requests with the same two wait for each other. Text never waits for a file.
    route.webhook_id, route.webhook_token = interaction.id, "files" if uploads else "text"
    adapter = async_context.get()
    if session:
        body, content_type = await _encoded(payload)
        lean: Any = _Lean(session, method, f"{path}?{flag}=1" if flag else path, body, content_type)
        return await adapter.request(route, lean)
    how: Json = {"params": {flag: "1"} if flag else None, "payload": None if uploads else sent}
    if payload and uploads:
        how["multipart"], how["files"] = _form(payload)
    return await adapter.request(route, session, **how)  # SimCord's, which needs no session.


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
