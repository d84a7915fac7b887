"""Gives a table the thread that it wants, or else leaves it in the channel."""

import logging
from collections.abc import Callable
from functools import partial

import discord

from bot.delivery.failures import FAILURES, describe
from bot.delivery.routes import Allowance
from bot.delivery.tasks import Tasks, once_storage_answers
from bot.locales.language import Language
from bot.locales.wording import render
from engine.games.stored import Thread
from engine.tables.display import Display
from engine.tables.view import TableView

log = logging.getLogger(__name__)


class Threads:
    def __init__(
        self,
        bot: discord.Client,
        display: Display,
        show: Callable[[TableView], object],
        allowance: Allowance,
        language: Callable[[int], Language],
    ) -> None:
        self._bot = bot
        self._display = display
        self._show = show
        self._allowance = allowance
        self._language = language
        self._making = Tasks()  # By table.

    def show(self, view: TableView) -> None:
        if view.thread is not Thread.WANTED or view.closed:
            self._show(view)
        elif view.id not in self._making:
            self._making.start(self._move_in(view), view.id)

    async def wait_for(self, table_id: int, seconds: float) -> None:
        """Until it is settled where this table plays, or for this long."""
        await self._making.wait_for(table_id, seconds)

    async def stop(self) -> None:
        await self._making.stop()

    async def _move_in(self, view: TableView) -> None:
        thread_id = await self._make(view)
        await once_storage_answers(partial(self._display.relocate, view, thread_id))

    async def _make(self, view: TableView) -> int:
        """0 if there is to be none."""
        guild = self._bot.get_guild(view.guild_id)
        channel = guild and guild.get_channel(view.channel_id)
        if not (guild and isinstance(channel, discord.TextChannel)):
            return 0
        may = channel.permissions_for(guild.me)
        may_create = may.create_private_threads if view.is_private else may.create_public_threads
        if not (may_create and may.send_messages_in_threads):
            return 0
        await self._allowance.wait()
        kinds = discord.ChannelType
        try:
            thread = await channel.create_thread(
                name=render(view.title, self._language(view.guild_id)),
                type=kinds.private_thread if view.is_private else kinds.public_thread,
                # A table is posted afresh within the hour, unless it is private and paused.
                auto_archive_duration=1440 if view.is_private else 60,
            )
        except FAILURES as failure:
            log.warning("Table %d got no thread (%s)", view.id, describe(failure))
            return 0
        return thread.id
