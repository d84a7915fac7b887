"""A first response that does not ask Discord to send the message back.

discord.py always asks, and then parses what it gets: a tenth of a bet's CPU, for a result that
is never edited. This uses its private parts, as docs/architecture.md lists.
"""

from functools import cache, lru_cache
from typing import Any

import aiohttp
import discord
from discord.http import Route
from discord.webhook.async_ import async_context
from pydantic_core import to_json
from yarl import URL

from bot.delivery.render import Fields, Rendered

_NO_LIMIT = aiohttp.ClientTimeout()
_PRIVATE = discord.MessageFlags(ephemeral=True).value


class _Lean:
    """The session without its own timer, since `Answer` has one, and with less to work out."""

    def __init__(self, session: aiohttp.ClientSession, path: str) -> None:
        self._session = session
        self._url = _api(Route.BASE).joinpath(path, encoded=True)

    def request(self, method: str, _: str, *, data: Any, headers: Any, **__: object) -> Any:
        if isinstance(data, str):
            data = aiohttp.BytesPayload(data.encode(), content_type="application/json")
        return self._session.request(
            method, self._url, data=data, headers=headers, timeout=_NO_LIMIT
        )


_api = cache(URL)


@lru_cache(maxsize=1024)
def _components(view: discord.ui.View) -> list[Fields]:
    return view.to_components()


async def respond_unread(
    interaction: discord.Interaction, said: Rendered, files: list[discord.File], *, private: bool
) -> None:
    message = {
        "content": said.content,
        "embeds": said.embeds,
        "components": _components(said.view),
        "allowed_mentions": {"parse": []},
        "flags": _PRIVATE if private else 0,
        "attachments": [file.to_dict(index) for index, file in enumerate(files)],
    }
    body = {"type": discord.InteractionResponseType.channel_message.value, "data": message}
    parts: list[Fields] = [
        {"name": f"files[{index}]", "value": file.fp, "filename": file.filename}
        for index, file in enumerate(files)
    ]
    if files:
        parts.insert(0, {"name": "payload_json", "value": to_json(body).decode()})
    path = f"interactions/{interaction.id}/{interaction.token}/callback"
    route = Route("POST", f"/{path}")
    route.webhook_id, route.webhook_token = interaction.id, interaction.token
    session: Any = _Lean(interaction._session, path)
    await async_context.get().request(
        route, session, payload=None if files else body, multipart=parts, files=files
    )
