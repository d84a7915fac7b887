"""Copies the admin log to a server's `log_channel`."""

import asyncio
import logging
from collections.abc import Callable

import discord

from bot.locales.choosing import in_english
from bot.outbound.payloads import FAILURES, describe, payload
from bot.outbound.wording import Language
from bot.views import admin
from engine.services.admin import Change

log = logging.getLogger(__name__)


class LogCopier:
    def __init__(
        self, bot: discord.Client, language: Callable[[int], Language] = in_english
    ) -> None:
        self._bot = bot
        self._language = language
        self._sending: set[asyncio.Task[None]] = set()

    def post(self, change: Change) -> None:
        """The change is already in the log itself, so nobody waits for its copy."""
        for channel_id in filter(None, {change.settings.log_channel, change.former_log_channel}):
            task = asyncio.create_task(self._send(channel_id, change))
            self._sending.add(task)
            task.add_done_callback(self._sending.discard)

    async def _send(self, channel_id: int, change: Change) -> None:
        try:
            channel = self._bot.get_partial_messageable(channel_id)
            copy = admin.mirrored(change.line)
            await channel.send(
                **await payload(copy, language=self._language(change.line.entry.guild_id))
            )
        except FAILURES as failure:
            log.warning(
                "The admin log did not reach channel %d (%s)", channel_id, describe(failure)
            )
