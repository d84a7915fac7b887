"""Keeps each table's message on the table's newest state. The game never waits for it."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, field

import discord

from bot.art.studio import Studio
from bot.context import Interaction
from bot.replies import FAILURES, describe, payload, reply
from bot.views import tables
from engine.errors import Unavailable
from engine.tables.service import TableService
from engine.tables.view import TableView

log = logging.getLogger(__name__)

EDIT_GAP_SECONDS = 1.0
RETRY_SECONDS = (5, 15, 45)
MAX_MESSAGE_SECONDS = 55 * 60  # Discord rations edits to messages over an hour old.
GONE_OR_SHUT = (10003, 10004, 50001, 50013, 50083, 160005)


@dataclass
class Screen:
    view: TableView
    channel_id: int
    message_id: int
    ping_id: int
    pinged_turn: int | None
    shown: int = -1  # The revision that the message has.
    move_down: bool = False
    shut_out: bool = False  # Asking again would only count towards a ban.
    next_edit_at: float = 0
    editing: asyncio.Lock = field(
        default_factory=asyncio.Lock
    )  # One at a time keeps them in order.
    painter: asyncio.Task[None] | None = None

    @property
    def behind(self) -> bool:
        return self.move_down or self.shown < self.view.revision

    @property
    def turn_to_ping(self) -> int | None:
        return self.view.turn if self.view.wait.ping and not self.view.closed else None


class Screens:
    def __init__(
        self, bot: discord.Client, service: TableService, studio: Studio, edit_gap: float
    ) -> None:
        self._bot = bot
        self._service = service
        self._studio = studio
        self._edit_gap = edit_gap
        self._screens: dict[int, Screen] = {}

    def show(self, view: TableView) -> Screen:
        """Take a table's latest state. Bursts of them merge into few edits."""
        if not (screen := self._screens.get(view.id)):
            pinged = view.turn if view.ping_id else None
            screen = Screen(view, view.channel_id, view.message_id, view.ping_id, pinged)
            self._screens[view.id] = screen
        if view.revision > screen.view.revision:
            screen.view = view
        if not screen.painter:
            screen.painter = asyncio.create_task(self._paint(screen))
        return screen

    def wake(self, table_id: int) -> None:
        """Someone is using this table, so a channel that shut the bot out is worth a new try."""
        if (screen := self._screens.get(table_id)) and (screen.shut_out or screen.behind):
            screen.shut_out = False
            self.show(screen.view)

    def move_down(self, view: TableView) -> None:
        screen = self.show(view)
        screen.move_down, screen.shut_out = True, False

    async def answer_with_table(self, interaction: Interaction, view: TableView) -> bool:
        """Update the table as the answer to a press on it, which costs the channel no edit."""
        screen = self.show(view)
        pressed = interaction.message and interaction.message.id
        if pressed != screen.message_id or screen.editing.locked():
            return False
        async with screen.editing:
            view = screen.view
            if await reply(interaction, tables.table(view), in_place=True):
                screen.shown = view.revision
        return True

    async def answer_as_table(
        self, interaction: Interaction, view: TableView, in_place: bool
    ) -> None:
        """Make the answer itself the table's message, in place of any it had."""
        screen = self.show(view)
        screen.shut_out = False
        async with screen.editing:
            view = screen.view
            if message_id := await reply(interaction, tables.table(view), in_place=in_place):
                screen.shown = view.revision
                await self._adopt(screen, view.channel_id, message_id)
                if not view.closed:
                    await self._remember(screen)

    async def stop(self) -> None:
        """Every table is drawn again at the next start, so unfinished edits can be dropped."""
        if painters := [screen.painter for screen in self._screens.values() if screen.painter]:
            _, unfinished = await asyncio.wait(painters, timeout=1)
            for painter in unfinished:
                painter.cancel()

    async def _paint(self, screen: Screen) -> None:
        loop, retries = asyncio.get_running_loop(), iter(RETRY_SECONDS)
        try:
            while not screen.shut_out and (
                screen.behind or screen.pinged_turn != screen.turn_to_ping
            ):
                if screen.behind and (early := screen.next_edit_at - loop.time()) > 0:
                    await asyncio.sleep(early)
                ids = (screen.message_id, screen.ping_id)
                try:
                    await self._redraw(screen)
                    await self._ping(screen)
                except FAILURES as failure:
                    log.warning("Table %d was not shown (%s)", screen.view.id, describe(failure))
                    screen.shut_out = _shut_out(failure)
                    if (pause := next(retries, None)) is None:
                        break
                    screen.next_edit_at = loop.time() + pause * (not screen.shut_out)
                if ids != (screen.message_id, screen.ping_id):
                    await self._remember(screen)
        finally:
            screen.painter = None
        if screen.view.closed:
            self._screens.pop(screen.view.id, None)
            with suppress(Unavailable):
                await self._service.forget(screen.view)

    async def _redraw(self, screen: Screen) -> None:
        async with screen.editing:
            if not screen.behind:
                return
            view, moving = screen.view, screen.move_down
            age = discord.utils.utcnow() - discord.utils.snowflake_time(screen.message_id)
            if (
                moving
                or age.total_seconds() > MAX_MESSAGE_SECONDS
                or not await self._edit(screen, view)
            ):
                await self._post(screen, view)
            screen.shown = view.revision
            screen.next_edit_at = asyncio.get_running_loop().time() + self._edit_gap

    async def _edit(self, screen: Screen, view: TableView) -> bool:
        """False if this message cannot be edited, but a new one could be posted."""
        fields = await payload(tables.table(view), self._studio_for(view), edit=True)
        try:
            await self._message(screen.channel_id, screen.message_id).edit(**fields)
        except discord.HTTPException as failure:
            if failure.status >= 500 or failure.status == 429 or _shut_out(failure):
                raise
            return False
        return True

    async def _post(self, screen: Screen, view: TableView) -> None:
        channel = self._bot.get_partial_messageable(view.channel_id)
        posted = await channel.send(**await payload(tables.table(view), self._studio_for(view)))
        screen.move_down = False
        await self._adopt(screen, view.channel_id, posted.id)

    async def _adopt(self, screen: Screen, channel_id: int, message_id: int) -> None:
        old = (screen.channel_id, screen.message_id)
        screen.channel_id, screen.message_id = channel_id, message_id
        if old[1] != message_id:
            await self._delete(*old)

    async def _ping(self, screen: Screen) -> None:
        view, turn = screen.view, screen.turn_to_ping
        if screen.pinged_turn == turn:
            return
        old, screen.ping_id, screen.pinged_turn = screen.ping_id, 0, turn
        await self._delete(screen.channel_id, old)
        if turn is not None:
            [player] = view.wait.players
            only_them = discord.AllowedMentions(users=[discord.Object(player)])
            channel = self._bot.get_partial_messageable(screen.channel_id)
            text = f"<@{player}>, your turn at {tables.title(view)}."
            screen.ping_id = (await channel.send(text, allowed_mentions=only_them)).id

    async def _delete(self, channel_id: int, message_id: int) -> None:
        if message_id:
            with suppress(*FAILURES):
                await self._message(channel_id, message_id).delete()

    async def _remember(self, screen: Screen) -> None:
        with suppress(Unavailable):  # At worst, the next start posts the table afresh.
            await self._service.note_messages(screen.view, screen.message_id, screen.ping_id)

    def _studio_for(self, view: TableView) -> Studio | None:
        guild = self._bot.get_guild(view.guild_id)
        channel = guild and guild.get_channel(view.parent_id or view.channel_id)
        allowed = guild and channel and guild.me and channel.permissions_for(guild.me).attach_files
        return self._studio if allowed else None

    def _message(self, channel_id: int, message_id: int) -> discord.PartialMessage:
        return self._bot.get_partial_messageable(channel_id).get_partial_message(message_id)


def _shut_out(failure: Exception) -> bool:
    if not isinstance(failure, discord.HTTPException):
        return False
    return failure.status in (401, 403) or failure.code in GONE_OR_SHUT
