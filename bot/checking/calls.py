"""The check's calls to Discord: none is waited for without end, and all they leave is noted."""

import asyncio
import time
from collections.abc import Awaitable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

import discord

from bot.delivery.answers import LANDING_SECONDS, TEXT_SECONDS
from bot.delivery.failures import FAILURES, code_of, describe, was_refused
from bot.delivery.render import Payload
from bot.delivery.routes import Route, Token

T = TypeVar("T")
GONE = (10003, 10008)  # Unknown channel, unknown message.
LOOKED_THROUGH = 100  # Messages, for one whose id never came back.


class Calls:
    def __init__(self, interaction: discord.Interaction, token: Token, channel: Route) -> None:
        self.slowest_seconds = 0.0
        self.failures: list[str] = []  # Of the cleaning up.
        self.archived = False  # A thread, which the bot was not allowed to delete.
        self.notice_stays = False  # The thread's, if the channel's messages cannot be read.
        self._interaction = interaction
        self._token = token
        self._channel = channel
        self._messages: list[int] = []
        self._threads: list[discord.Thread] = []
        self._lost_texts: list[str] = []  # Of posts that may be there, though they failed.
        self._lost_thread = ""
        self._gave_up_at: float | None = None
        self._late: set[asyncio.Task[Any]] = set()

    @property
    def is_tidy(self) -> bool:
        return not (self._messages or self._threads or self._lost_texts or self._lost_thread)

    async def by_token(self, call: Awaitable[T]) -> T:
        """It is cancelled at the end of its time, or it would hold up the token's next."""
        began_at = time.monotonic()
        try:
            async with asyncio.timeout(TEXT_SECONDS):
                return await call
        except TimeoutError:
            self._gave_up_at = time.monotonic()
            raise
        finally:
            self.slowest_seconds = max(self.slowest_seconds, time.monotonic() - began_at)

    async def by_bot(self, call: Coroutine[None, None, T]) -> T:
        """It goes on past its time, since to cancel one of these can block all later ones."""
        self._late.add(task := asyncio.create_task(call))
        task.add_done_callback(self._ended)
        return await self.by_token(asyncio.shield(task))

    def note(self, message_id: int) -> None:
        self._messages.append(message_id)

    async def post(self, route: Route, sent: Payload) -> int:
        async def post() -> int:
            self._lost_texts.append(text := sent.body["content"])
            try:
                self.note(message_id := await route.post(sent))
            except FAILURES as failure:
                if was_refused(failure):
                    self._found(text)
                raise
            self._found(text)
            return message_id

        return await (self.by_token if route is self._token else self.by_bot)(post())

    async def open_thread(self, channel: discord.TextChannel, name: str) -> discord.Thread:
        async def open_thread() -> discord.Thread:
            self._lost_thread = name
            try:
                thread = await channel.create_thread(
                    name=name, type=discord.ChannelType.public_thread, auto_archive_duration=60
                )
            except FAILURES as failure:
                self._lost_thread = "" if was_refused(failure) else name
                raise
            self._lost_thread = ""
            self._threads.append(thread)
            return thread

        return await self.by_bot(open_thread())

    async def delete(self, message_id: int) -> None:
        """Through the token, if that reaches the message. It forgets a follow-up after one try."""
        if self._token.reaches(message_id):
            await self.by_token(self._token.delete(message_id))
        else:
            await self.by_bot(self._channel.delete(message_id))
        self._messages.remove(message_id)

    async def tidy(self) -> None:
        """Whatever fails, the rest is still tried."""
        if (self._lost_texts or self._lost_thread) and self._gave_up_at is not None:
            await asyncio.sleep(self._gave_up_at + LANDING_SECONDS - time.monotonic())
        self._look_for_thread()
        if self._lost_texts or self._threads:
            await self._works(self._look_for_messages())
        for thread in list(self._threads):
            if await self._close(thread):
                self._threads.remove(thread)
        for message_id in self._messages[::-1]:  # Follow-ups go before what they reply to.
            if (
                await self._works(self.delete(message_id))
                or await self._works(self.by_bot(self._channel.delete(message_id)))
            ) and message_id in self._messages:
                self._messages.remove(message_id)

    async def tidy_after_late_calls(self) -> None:
        if self._late:
            await asyncio.wait(self._late)
        if not self.is_tidy:
            await self.tidy()

    def _ended(self, task: asyncio.Task[Any]) -> None:
        self._late.discard(task)
        if not task.cancelled():
            task.exception()  # Nobody may be waiting any more, and asyncio would log its URL.

    def _found(self, text: str) -> None:
        with suppress(ValueError):
            self._lost_texts.remove(text)

    async def _works(self, call: Awaitable[object]) -> bool:
        try:
            await call
        except FAILURES as failure:
            if code_of(failure) not in GONE:
                self.failures.append(describe(failure))
                return False
        return True

    def _look_for_thread(self) -> None:
        """The gateway tells of a new thread, even if the request's answer was lost."""
        interaction = self._interaction
        for thread in interaction.guild.threads if interaction.guild else ():
            is_ours = thread.owner_id == thread.guild.me.id and thread.id > interaction.id
            if is_ours and thread.name == self._lost_thread:
                self._threads.append(thread)
                self._lost_thread = ""
        if not self._late:
            self._lost_thread = ""

    async def _look_for_messages(self) -> None:
        """Posts whose ids never came back, and "started a thread", whose text is its name."""
        interaction, bot = self._interaction, self._interaction.client
        texts = {*self._lost_texts, *(thread.name for thread in self._threads)}
        self.notice_stays = bool(self._threads)
        if not interaction.app_permissions.read_message_history:
            return

        async def newer() -> list[discord.Message]:
            channel = bot.get_partial_messageable(interaction.channel_id or 0)
            return [m async for m in channel.history(limit=LOOKED_THROUGH) if m.id > interaction.id]

        for message in await self.by_bot(newer()):
            is_ours = message.author == bot.user and message.content in texts
            if is_ours and message.id not in self._messages:
                self.note(message.id)
        self.notice_stays = False
        if not self._late:
            self._lost_texts.clear()

    async def _close(self, thread: discord.Thread) -> bool:
        """To delete a thread takes Manage Threads, but whoever made one may archive it."""
        may_delete = self._interaction.app_permissions.manage_threads
        if not (may_delete and await self._works(self.by_bot(thread.delete()))):
            if not await self._works(self.by_bot(thread.edit(archived=True))):
                return False
            self.archived = True
        return True
