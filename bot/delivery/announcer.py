"""The errands that are a message in a channel."""

import asyncio
from collections.abc import Callable
from weakref import WeakValueDictionary

import discord

from bot.delivery.failures import FAILURES, is_final
from bot.delivery.render import payload
from bot.delivery.routes import Allowance, ChannelRoute
from bot.locales.language import Language
from bot.ui import admin, hosted, night_standings
from bot.ui import contest as views
from bot.ui.message import Message
from engine.casino import Casino
from engine.errands import Errand
from engine.ledger.notices import Called, CopyLog, DayEnded, NightEnded, WeekEnded


class Announcer:
    def __init__(
        self,
        bot: discord.Client,
        casino: Casino,
        allowance: Allowance,
        language: Callable[[int], Language],
    ) -> None:
        self._casino = casino
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._bot = bot
        self._allowance = allowance
        self._language = language

    async def call(self, errand: Errand) -> None:
        """A moved player is told where they were sitting, and anyone else at their table."""
        task, table = errand.task, errand.table
        assert isinstance(task, Called)
        assert table
        players = tuple(letter.user_id for letter in errand.letters)
        message = hosted.call(table, players, moved=bool(task.from_channel))
        try:
            await self.post(errand, task.from_channel or table.channel_id, message)
        except (discord.NotFound, discord.Forbidden):
            if task.from_channel in (0, table.channel_id):
                raise
            await self.post(errand, table.channel_id, message)

    async def contest(self, errand: Errand) -> None:
        """In order, as there may be several after an outage. Each is read as things now stand."""
        task, guild_id, message = errand.task, errand.letters[0].guild_id, None
        async with self._turns.setdefault(guild_id, asyncio.Lock()):
            contest = self._casino.contest
            if isinstance(task, DayEnded):
                places = await contest.day_to_announce(guild_id, task.day)
                message = views.day_ended(task.day, places) if places.top else None
            else:
                assert isinstance(task, WeekEnded)
                won, places = await contest.week_to_announce(guild_id, task.week)
                message = views.week_ended(won[0], places) if won else None
            if message and (channel_id := self._casino.last_settings(guild_id).announce_channel):
                await self._post_or_report(errand, "announce_channel", channel_id, message)

    async def standings(self, errand: Errand) -> None:
        task, guild_id = errand.task, errand.letters[0].guild_id
        assert isinstance(task, NightEnded)
        if found := await self._casino.night_standings.to_announce(
            guild_id, task.at, task.night_id
        ):
            tonight, table = found
            await self.post(
                errand, tonight.night.channel_id, night_standings.night_ended(tonight, table)
            )

    async def log(self, errand: Errand) -> None:
        """Lines that are alike in all, to the second, share an errand and are posted once."""
        task, guild_id = errand.task, errand.letters[0].guild_id
        assert isinstance(task, CopyLog)
        async with self._turns.setdefault(guild_id, asyncio.Lock()):
            message = admin.mirrored(await self._casino.admin_log.line_of(task.entry))
            if task.channel_id == self._casino.last_settings(guild_id).log_channel:
                await self._post_or_report(errand, "log_channel", task.channel_id, message)
            else:
                await self.post(errand, task.channel_id, message)

    async def _post_or_report(
        self, errand: Errand, setting: str, channel_id: int, message: Message
    ) -> None:
        try:
            await self.post(errand, channel_id, message)
        except FAILURES as failure:
            if is_final(failure):
                await self._casino.admin_log.note_unposted(
                    errand.letters[0].guild_id, setting, channel_id
                )
            raise

    async def post(self, errand: Errand, channel_id: int, message: Message) -> None:
        """For a few minutes, Discord takes a second post with the same nonce for the first."""
        sent = await payload(message, self._language(errand.letters[0].guild_id))
        await ChannelRoute(self._bot, channel_id, self._allowance).post(
            sent.adding(nonce=errand.key)
        )
