"""A first response that does not ask Discord to send the message back.

discord.py always asks, and then parses what it gets: a tenth of a bet's CPU, for a result that
is never edited. This is the one use of its private parts, and why its minor version is pinned.
"""

from typing import Any

import aiohttp
import discord
from discord.http import Route
from discord.utils import MISSING
from discord.webhook.async_ import async_context, interaction_message_response_params
from yarl import URL

from bot.delivery.payloads import Fields
from bot.inbound.context import Interaction

_NO_LIMIT = aiohttp.ClientTimeout()
_PRIVATE = discord.MessageFlags(ephemeral=True)


class _Untimed:
    """The session without its own timer, since `Answer` has one, or a second quoting of the URL."""

    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session

    def request(self, method: str, url: str, **options: Any) -> Any:
        return self._session.request(method, URL(url, encoded=True), timeout=_NO_LIMIT, **options)


async def respond_unread(interaction: Interaction, fields: Fields, *, private: bool) -> None:
    body = interaction_message_response_params(
        type=discord.InteractionResponseType.channel_message.value,
        flags=_PRIVATE if private else MISSING,
        previous_allowed_mentions=interaction.client.allowed_mentions,
        **fields,
    )
    route = Route(
        "POST",
        "/interactions/{webhook_id}/{webhook_token}/callback",
        webhook_id=interaction.id,
        webhook_token=interaction.token,
    )
    session: Any = _Untimed(interaction._session)
    await async_context.get().request(
        route,
        session,
        payload=body.payload,
        multipart=body.multipart,
        files=body.files,
    )
