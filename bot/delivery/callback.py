"""A first response that does not ask Discord to send the message back.

discord.py always asks, and then parses what it gets: a tenth of a bet's CPU, for a result that
is never edited. This uses its private parts, as docs/architecture.md lists.
"""

from functools import lru_cache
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


class _Untimed:
    """The session without its own timer, since `Answer` has one, or a second quoting of the URL."""

    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session

    def request(self, method: str, url: str, **options: Any) -> Any:
        return self._session.request(method, URL(url, encoded=True), timeout=_NO_LIMIT, **options)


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
    route = Route(
        "POST",
        "/interactions/{webhook_id}/{webhook_token}/callback",
        webhook_id=interaction.id,
        webhook_token=interaction.token,
    )
    session: Any = _Untimed(interaction._session)
    await async_context.get().request(
        route, session, payload=None if files else body, multipart=parts, files=files
    )
