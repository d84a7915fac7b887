"""Sends a payload as it is, with discord.py's retries and rate limits.

Its own methods would build objects from each payload, and again from each answer, which takes
longer than the request. This uses its private parts, as docs/architecture.md lists.
"""

import io
from functools import cache
from typing import Any

import aiohttp
import discord
from discord.http import Route
from discord.webhook.async_ import async_context
from pydantic_core import to_json
from yarl import URL

from bot.delivery.render import Json, Payload

_api = cache(URL)
_NO_LIMIT: Json = {"timeout": aiohttp.ClientTimeout()}


class _Lean:
    """A session with less to work out for each request."""

    def __init__(self, session: aiohttp.ClientSession, path: str, timed: bool) -> None:
        self._session = session
        self._url = _api(Route.BASE).joinpath(path, encoded=True)
        self._timed = timed

    def request(
        self, method: str, _: str, *, data: Any, headers: Any, params: Any, **__: Any
    ) -> Any:
        if isinstance(data, str):
            data = aiohttp.BytesPayload(data.encode(), content_type="application/json")
        return self._session.request(
            method,
            self._url,
            data=data,
            headers=headers,
            params=params,
            **({} if self._timed else _NO_LIMIT),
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


async def by_token(
    interaction: discord.Interaction,
    method: str,
    path: str,
    payload: Payload | None = None,
    params: Json | None = None,
) -> Any:
    """A first response has no time limit of its own, since `Answer` has one."""
    parts, files = _form(payload) if payload and payload.files else (None, None)
    route = Route(method, f"/{path}")
    # discord.py makes requests with the same two wait for each other. Text never waits for a file.
    route.webhook_id, route.webhook_token = interaction.id, "files" if files else "text"
    lean: Any = _Lean(interaction._session, path, timed=path.startswith("webhooks"))
    body = payload.body if payload and not files else None
    return await async_context.get().request(
        route, lean, payload=body, multipart=parts, files=files, params=params
    )


async def by_bot(bot: discord.Client, route: Route, payload: Payload | None = None) -> Any:
    if not payload:
        return await bot.http.request(route)
    if not payload.files:
        return await bot.http.request(route, json=payload.body)
    parts, files = _form(payload)
    return await bot.http.request(route, form=parts, files=files)
