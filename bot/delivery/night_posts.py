"""The errands that are a poker night's messages: its notice, its calls and its calling off."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakValueDictionary

import discord

from bot.delivery.failures import FAILURES, UNKNOWN_MESSAGE, code_of, is_final
from bot.delivery.render import Payload, payload
from bot.delivery.routes import Allowance, ChannelRoute
from bot.locales.language import Language
from bot.ui import nights as views
from bot.ui.message import Message
from data.rows import Night
from engine.casino import Casino
from engine.errands import Errand
from engine.league.evening import Stage
from engine.league.nights import Coming
from engine.ledger.notices import DropNotice, NightCall, NightOff, SyncNotice


class _Notice:
    """Lasts as long as any errand is about this notice, so that a burst of them is few edits."""

    def __init__(self) -> None:
        self.turn = asyncio.Lock()
        self.shown: tuple[int, Payload] | None = None


class NightPosts:
    def __init__(
        self,
        bot: discord.Client,
        casino: Casino,
        allowance: Allowance,
        language: Callable[[int], Language],
    ) -> None:
        self._bot = bot
        self._casino = casino
        self._nights = casino.nights
        self._allowance = allowance
        self._language = language
        self._notices: WeakValueDictionary[int, _Notice] = WeakValueDictionary()

    async def notice(self, errand: Errand) -> None:
        """A notice that someone has deleted is not put up again."""
        task, guild_id = errand.task, errand.letters[0].guild_id
        assert isinstance(task, SyncNotice)
        notice = self._notices.setdefault(task.night_id, _Notice())
        async with notice.turn:
            night = await self._find(guild_id, task.night_id)
            if not night or night.row.stage != Stage.ANNOUNCED:
                return
            row, sent = night.row, await payload(views.notice(night), self._language(guild_id))
            if row.notice_id and notice.shown != (row.notice_id, sent):
                try:
                    await self._route(row.channel_id).edit(row.notice_id, sent)
                except discord.NotFound as failure:
                    if code_of(failure) != UNKNOWN_MESSAGE:
                        await self._nights.note_unposted(guild_id, row.id)
                notice.shown = (row.notice_id, sent)
            elif not (row.notice_id or night.barred):
                # Whichever errand posts it, Discord can tell a repeat.
                nonce = str(hash((row.id, row.channel_id, row.starts_at)))
                posted = await self._post(
                    guild_id, row.id, row.channel_id, sent.adding(nonce=nonce)
                )
                await self._nights.note_notice(row, posted)

    async def drop_notice(self, errand: Errand) -> None:
        task = errand.task
        assert isinstance(task, DropNotice)
        with suppress(discord.NotFound):
            await self._route(task.channel_id).delete(task.message_id)

    async def call(self, errand: Errand) -> None:
        """One that comes too late, as after an outage, is not made."""
        task, guild_id = errand.task, errand.letters[0].guild_id
        assert isinstance(task, NightCall)
        if not (lobby := await self._nights.lobby(guild_id, task.night_id, task.lobby_id)):
            # A lobby that cannot be posted closes at once.
            if (night := await self._find(guild_id, task.night_id)) and self._is_shut(night.row):
                await self._nights.note_unposted(guild_id, task.night_id)
            return
        user_ids = [letter.user_id for letter in errand.letters if letter.user_id]
        role_id = None if task.part else self._casino.last_settings(guild_id).night_ping_role
        if task.is_reminder:
            user_ids, role_id = [id_ for id_ in user_ids if id_ in lobby.tournament.players], None
            if not user_ids:
                return
        message = views.call(lobby, user_ids, role_id, reminds=task.is_reminder)
        await self._post(
            guild_id, task.night_id, lobby.channel_id, await self._once(errand, message)
        )

    async def called_off(self, errand: Errand) -> None:
        task = errand.task
        assert isinstance(task, NightOff)
        await self._route(task.channel_id).post(await self._once(errand, views.called_off(task)))

    async def _once(self, errand: Errand, message: Message) -> Payload:
        sent = await payload(message, self._language(errand.letters[0].guild_id))
        return sent.adding(nonce=errand.key)

    async def _find(self, guild_id: int, night_id: int) -> Coming | None:
        return next((n for n in await self._nights.coming(guild_id) if n.row.id == night_id), None)

    async def _post(self, guild_id: int, night_id: int, channel_id: int, sent: Payload) -> int:
        try:
            return await self._route(channel_id).post(sent)
        except FAILURES as failure:
            if is_final(failure):
                await self._nights.note_unposted(guild_id, night_id)
            raise

    def _is_shut(self, night: Night) -> bool:
        guild = self._bot.get_guild(night.guild_id)
        if not guild or guild.unavailable:
            return False
        if not (channel := guild.get_channel_or_thread(night.channel_id)):
            return True
        may = channel.permissions_for(guild.me)
        may_send = may.send_messages_in_threads if night.parent_id else may.send_messages
        return not (may_send and may.embed_links)

    def _route(self, channel_id: int) -> ChannelRoute:
        return ChannelRoute(self._bot, channel_id, self._allowance)
