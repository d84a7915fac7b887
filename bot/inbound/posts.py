"""Messages that answer nobody, and so go through their channel: the front door and a greeting."""

import logging
from collections.abc import Callable

import discord

from bot.delivery.failures import FAILURES, describe, was_refused
from bot.delivery.render import payload
from bot.delivery.routes import Allowance, ChannelRoute
from bot.locales.language import Language
from bot.ui.message import Message
from engine.words.errors import Refusal
from engine.words.text import Channel

log = logging.getLogger(__name__)


class Posts:
    def __init__(
        self, bot: discord.Client, allowance: Allowance, language: Callable[[int], Language]
    ) -> None:
        self._bot = bot
        self._allowance = allowance
        self._language = language

    async def put_up(self, guild_id: int, channel_id: int, message: Message) -> None:
        """Refuses if Discord does not take it."""
        fields = await payload(message, self._language(guild_id))
        try:
            await ChannelRoute(self._bot, channel_id, self._allowance).post(fields)
        except FAILURES as failure:
            log.warning("A post in channel %s failed (%s)", channel_id, describe(failure))
            if isinstance(failure, discord.Forbidden):
                raise Refusal(
                    "I need View Channel, Send Messages and Embed Links in {channel}.",
                    channel=Channel(channel_id),
                ) from None
            if not was_refused(failure):
                raise Refusal(
                    "Discord did not confirm it, so it may have been posted. Look before you retry."
                ) from None
            raise Refusal("Discord did not take the message. Try again in a moment.") from None
