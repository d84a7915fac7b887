"""Sends a payload as it is, with discord.py's retries and rate limits.

Its own methods would build objects from each payload, and again from each answer, which takes
longer than the request. This uses its private parts, as docs/architecture.md lists.
"""

import asyncio
import io
from http import HTTPStatus
from typing import Any

import aiohttp
import discord
from discord.http import Route, json_or_text
from discord.webhook.async_ import async_context
from pydantic_core import to_json
from yarl import URL

from bot.delivery.render import Json, Payload

_JSON, _UNUSED, _READ = "application/json", ("Accept", "Accept-Encoding"), {"with_response": "1"}
_NO_LIMIT = aiohttp.ClientTimeout()  # `Answer` has one of its own.


class _Lean:
    """A session with less to work out for each request."""

    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session

    def request(self, method: str, url: str, *, data: Any, **rest: Any) -> Any:
        if self._session.closed:  # The bot stopped while this waited for a rate limit or a retry.
            raise aiohttp.ClientConnectionError
        if isinstance(data, str):
            data = aiohttp.BytesPayload(data.encode(), content_type=_JSON)
        return self._session.request(
            method,
            URL(url, encoded=True),
            data=data,
            params=rest["params"],
            skip_auto_headers=_UNUSED,
        )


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


def session_of(interaction: discord.Interaction) -> aiohttp.ClientSession | None:
    """The one that all of the bot's requests go through. SimCord has none."""
    return interaction._session or None


async def respond(interaction: discord.Interaction, payload: Payload, *, read: bool) -> Any:
    """A first response. Plain text that succeeds needs none of discord.py's limits or retries."""
    path = f"interactions/{interaction.id}/{interaction.token}/callback"
    session = interaction._session  # SimCord has none, and takes requests from the adapter.
    if session and not (payload.files or read or session.closed):
        body = aiohttp.BytesPayload(to_json(payload.body), content_type=_JSON)
        url = URL(f"{Route.BASE}/{path}", encoded=True)
        response = await session.post(url, data=body, timeout=_NO_LIMIT, skip_auto_headers=_UNUSED)
        if response.status == HTTPStatus.NO_CONTENT:
            response.release()
            return None
        said = await json_or_text(response)
        if response.status == HTTPStatus.TOO_MANY_REQUESTS and isinstance(said, dict):
            await asyncio.sleep(said["retry_after"])
        elif response.status < HTTPStatus.INTERNAL_SERVER_ERROR:
            raise discord.HTTPException(response, said)
    return await by_token(interaction, "POST", path, payload, _READ if read else None)


async def by_token(
    interaction: discord.Interaction,
    method: str,
    path: str,
    payload: Payload | None = None,
    params: Json | None = None,
) -> Any:
    parts, files = _form(payload) if payload and payload.files else (None, None)
    route = Route(method, f"/{path}")
    # discord.py makes requests with the same two wait for each other. Text never waits for a file.
    route.webhook_id, route.webhook_token = interaction.id, "files" if files else "text"
    body = payload.body if payload and not files else None
    lean: Any = _Lean(interaction._session)
    return await async_context.get().request(
        route, lean, payload=body, multipart=parts, files=files, params=params
    )


async def by_bot(bot: discord.Client, route: Route, payload: Payload | None = None) -> Any:
    sent: Json = {"json": payload.body} if payload else {}
    if payload and payload.files:
        sent = dict(zip(("form", "files"), _form(payload), strict=True))
    try:
        return await bot.http.request(route, **sent)
    except RuntimeError as error:
        if bot.is_closed():  # It stopped while this waited for a rate limit or a retry.
            raise aiohttp.ClientConnectionError from error
        raise
