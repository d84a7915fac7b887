"""Keeps each table's message on the table's newest state, and tells the clocks how far it is.

No request waits for another. One that is slow is left to finish by itself while the next goes
another way, and whatever it then overwrites is drawn again.
"""

import asyncio
import logging
import math
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NoReturn

import discord
from discord import Interaction

from bot.delivery import pings
from bot.delivery.answers import LANDING_SECONDS, Answer, State
from bot.delivery.clock import made_at
from bot.delivery.failures import FAILURES, code_of, describe, is_final
from bot.delivery.live import Drawing, LiveMessage
from bot.delivery.live_picture import LivePicture
from bot.delivery.mail import deliver_mail
from bot.delivery.outlets import Outlets
from bot.delivery.posted_table import Ping, PostedTable
from bot.delivery.render import payload
from bot.delivery.routes import Allowance, ChannelRoute, Route, Token
from bot.delivery.tasks import Tasks, once_storage_answers
from bot.games.catalogue import LOOKS
from bot.ui import tables
from bot.ui.message import Illustration, Message
from engine.casino import Casino
from engine.games.stored import Thread
from engine.tables.view import TableView
from engine.words.errors import Stale, Unavailable
from engine.words.text import NOTHING, Text

log = logging.getLogger(__name__)

EDIT_GAP_SECONDS = 1.0
SLOW_SECONDS = 2.5  # Longer than a token's rate limit makes a request wait.
MAX_MESSAGE_SECONDS = 55 * 60  # Discord rations edits to messages over an hour old.
PICTURES_SHARE = 0.5  # With more of the bot's own requests in use, a picture needs a token.
GONE_OR_SHUT = (10003, 10004, 50001, 50013, 50083, 160005)
UNKNOWN_MESSAGE, ARCHIVED = 10008, 50083


class TableMessages:
    def __init__(
        self,
        bot: discord.Client,
        casino: Casino,
        outlets: Outlets,
        allowance: Allowance,
        edit_gap: float,
    ) -> None:
        self._bot = bot
        self._casino = casino
        self._display = casino.display
        self._pictures = outlets.pictures
        self._language = outlets.languages.of_server
        self._channel = outlets.channel
        self._allowance = allowance
        self._edit_gap = edit_gap
        self._messages: dict[int, PostedTable] = {}
        self._tables: dict[int, int] = {}  # By the id of their message.
        self._tasks = Tasks()
        self._stopped = False

    def show(self, view: TableView) -> PostedTable:
        """Take a table's latest state. Bursts of them merge into few edits."""
        if not (message := self._messages.get(view.id)):
            pinged = Ping(view.turn, view.wait.banked, False) if view.ping_id else None
            live = LiveMessage(view, view.revision, partial(self._tend, view.id))
            message = PostedTable(
                live,
                LivePicture(self._pictures, view.guild_id),
                view.channel_id,
                view.message_id,
                view.ping_id,
                pinged,
            )
            self._messages[view.id], self._tables[view.message_id] = message, view.id
        if view.revision > message.view.revision:
            if view.may_have_a_thread and view.channel_id != message.view.channel_id:
                message.start_over_in(view.channel_id)
            message.live.content, message.live.revision = view, view.revision
            message.lacks_chances = False
        elif (
            message.view.felt.matchup
            and view.revision == message.view.revision
            and not view.felt.matchup
        ):
            message.live.content, message.lacks_chances = view, True
        message.live.tend_in(0)
        return message

    def wake(self, table_id: int) -> None:
        """Someone is using this table, so a channel that shut the bot out is worth a new try."""
        if (message := self._messages.get(table_id)) and message.shut_out:
            message.shut_out = False
            message.live.tend_in(0)

    def move_down(self, table_id: int) -> None:
        if (message := self._messages.get(table_id)) and not message.view.closed:
            message.move_down = True
            message.live.tend_in(0)

    def lend_token(self, interaction: Interaction, table_id: int) -> None:
        """A press on a panel cannot edit the table, but it can post the table afresh.

        That is only for a channel that has shut the bot out, since others see such a post as a
        reply to a deleted message.
        """
        message, answer = self._messages.get(table_id), Answer.of(interaction)
        if (
            not (message and message.shut_out and message.behind)
            or answer.state is not State.ANSWERED
        ):
            return
        if interaction.channel_id == message.view.channel_id and not message.view.closed:
            message.tokens.append(answer.token)
            message.move_down = True
            message.live.tend_in(0)

    def is_stuck_past(self, table_id: int, turn: int) -> bool:
        """Whether the message still shows this turn, and the table has gone on or closed."""
        message = self._messages.get(table_id)
        return bool(
            message and message.stuck and (message.view.turn != turn or message.view.closed)
        )

    def keeps_up(self, table_id: int) -> bool:
        """Whether the next change will be drawn promptly and for free, without a press's help."""
        message = self._messages.get(table_id)
        return bool(message and not message.troubled and message.free_token(editing=True))

    async def answer_with_table(self, interaction: Interaction, view: TableView) -> bool:
        """Draw the newest state as the answer to a press. False if that was not done."""
        message, pressed = self.show(view), interaction.message
        if not pressed or pressed.flags.ephemeral or pressed.channel.id != view.channel_id:
            return False
        if pressed.id < message.message_id:  # A copy that could not be deleted.
            content = tables.table(LOOKS, message.view)
            return bool(await Answer.of(interaction).send(content, in_place=True))
        return await self._answer(interaction, message, NOTHING, SLOW_SECONDS, in_place=True)

    async def catch_up(
        self, interaction: Interaction, table_id: int, *, stale: bool = False
    ) -> None:
        """For a press that changed nothing: draw the table anyway, if its message may be behind.

        A `stale` press shows that it is, whatever was thought. A menu's pick needs an update too.
        """
        answer = Answer.of(interaction)
        needs_drawing = stale or answer.pick_is_open
        if table_id not in self._messages:  # Nothing has happened at it since a restart.
            with suppress(Unavailable):
                if view := await self._casino.tables.find(answer.request(), table_id):
                    await self._casino.running.clocks.resume(view.guild_id, view.id)
                    if needs_drawing or view.closed:  # Otherwise its fresh turn is about to be.
                        self.show(view)
        message = self._messages.get(table_id)
        if not message or message.view.guild_id != interaction.guild_id:
            return
        if needs_drawing or message.stuck:
            await self.answer_with_table(interaction, message.view)

    async def refuse_unknown(self, interaction: Interaction) -> NoReturn:
        """For a button that this version does not post. Its table is drawn as it is now."""
        if interaction.message and (message := self._shown_in(interaction.message.id)):
            await self.answer_with_table(interaction, message.view)
        raise Stale("That button no longer does anything.")

    async def answer_as_table(
        self,
        interaction: Interaction,
        view: TableView,
        in_place: bool,
        greeting: Text = NOTHING,
        mentions: Sequence[int] = (),
    ) -> None:
        """Make the answer itself the table's message, in place of any it had."""
        message = self.show(view)
        if in_place and (pressed := interaction.message):
            # The last hand must not be drawn over this one, even by an edit that is on its way.
            last = self._shown_in(pressed.id) or message
            if last is not message and (last.live.drawings or last.picture.sending):
                in_place = False
            elif last is not message:
                self._finish(last, forget=True)
        if not await self._answer(
            interaction, message, greeting, math.inf, in_place=in_place, mentions=mentions
        ):
            message.move_down = True
            message.ping_owed = Message(content=greeting, mentions=mentions) if mentions else None

    async def stop(self) -> None:
        """Every table is drawn again at the next start, so unfinished edits can be dropped."""
        self._stopped = True
        for message in self._messages.values():
            message.live.stop()
        await self._tasks.stop()

    def _shown_in(self, message_id: int) -> PostedTable | None:
        message = self._messages.get(self._tables.get(message_id, 0))
        return message if message and message.message_id == message_id else None

    async def _answer(
        self,
        interaction: Interaction,
        message: PostedTable,
        greeting: Text,
        patience_seconds: float,
        *,
        in_place: bool,
        mentions: Sequence[int] = (),
    ) -> bool:
        answer, message_id = Answer.of(interaction), 0
        message.shut_out = message.lacks_chances = False
        drawing = message.live.begin(answer.token, patience_seconds)
        try:
            if answer.had_mail and not interaction.message and message.view.solo:
                await deliver_mail(interaction)  # A new hand must not overtake an earlier one.
            message.may_attach = interaction.app_permissions.attach_files
            content = self._text_of(message, drawing.content)
            if greeting:
                content = replace(content, content=greeting, mentions=mentions)
            if interaction.message and interaction.message.id != message.message_id:
                content = replace(content, keeps_picture=False)  # That was another hand's.
            if message_id := await answer.send(content, in_place=in_place):
                message.tokens.append(answer.token)
                self._adopt(message, drawing.content.channel_id, message_id, in_place=in_place)
                message.picture.note(content, is_new=False)
        finally:
            self._ended(message, drawing, landed=bool(message_id))
            if answer.gave_up_an_edit:
                self._allow_for_late_landing(message, drawing)
        return bool(message_id)

    def _allow_for_late_landing(self, message: PostedTable, drawing: Drawing[TableView]) -> None:
        """Discord may yet act on a request that we stopped waiting for."""
        drawing.slow = True
        message.live.drawings.append(drawing)
        loop = asyncio.get_running_loop()
        loop.call_later(LANDING_SECONDS, self._ended, message, drawing, False)

    def _tend(self, table_id: int) -> None:
        """Start whatever is due, and come back when the next thing is."""
        if self._stopped or not (message := self._messages.get(table_id)):
            return
        view, now = message.view, time.monotonic()
        for drawing in message.live.drawings:
            if drawing.slow_at <= now and not drawing.slow:
                self._found_slow(message, drawing)
        if self._draw_at(message) <= now and (route := self._route(message)):
            message.lacks_chances = False
            self._tasks.start(self._draw(message, message.live.begin(route, SLOW_SECONDS)))
        self._tend_picture(message)
        if pings.due_at(message) <= now:
            message.pinging = True
            self._tasks.start(self._ping(message))
        slow_at = (drawing.slow_at for drawing in message.live.drawings if not drawing.slow)
        due = min(self._draw_at(message), pings.due_at(message), *slow_at)
        if (
            view.closed
            and due == math.inf
            and not (message.live.drawings or message.pinging or message.picture.sending)
        ):
            # If it could not be drawn, its row stays for a later press to show how it ended.
            self._finish(message, forget=not (message.message_id and message.behind))
        else:
            message.live.tend_in(min(due - now, message.picture.ask_again_in))

    def _draw_at(self, message: PostedTable) -> float:
        view = message.view
        if not (message.behind or (message.lacks_chances and not message.troubled)):
            return math.inf
        pointless = view.closed and (
            message.live.retry.exhausted or not (message.message_id or view.recap)
        )
        if pointless or not self._route(message):
            return math.inf
        return message.live.draw_at

    def _route(self, message: PostedTable) -> Route | None:
        posting = not message.message_id or message.move_down
        if token := message.free_token(editing=not posting):
            return token
        # A second request through the channel would only wait behind the first.
        blocked = any(isinstance(d.route, ChannelRoute) for d in message.live.drawings)
        if message.shut_out or blocked:
            return None
        return self._channel(message.view.channel_id if posting else message.channel_id)

    def _found_slow(self, message: PostedTable, drawing: Drawing[TableView]) -> None:
        drawing.slow = True
        self._display.missed(message.view.id, message.live.shown, hidden=False)

    async def _draw(self, message: PostedTable, drawing: Drawing[TableView]) -> None:
        landed, is_news = False, message.behind
        try:
            await self._put(message, drawing.content, drawing.route)
            landed = True
        except FAILURES as failure:
            log.warning("Table %d was not shown (%s)", drawing.content.id, describe(failure))
            self._failed(message, drawing.route, failure)
        except Exception:
            log.exception("Table %d could not be drawn", drawing.content.id)
            message.live.retry.failed()
        finally:
            if is_news:  # An edit that only adds the chances must not put off the next street.
                message.live.next_edit_at = time.monotonic() + self._edit_gap
            self._ended(message, drawing, landed)

    async def _put(self, message: PostedTable, view: TableView, route: Route) -> None:
        posted_at = made_at(message.message_id)
        if self._casino.now() - posted_at > MAX_MESSAGE_SECONDS or posted_at < view.news_at:
            message.move_down = True
        edit, content = not message.move_down, self._text_of(message, view)
        if (owed := message.ping_owed) and not (edit or view.turn):
            content = replace(content, content=owed.content, mentions=owed.mentions)
        sent = await payload(content, self._language(view.guild_id))
        if edit:
            await route.edit(message.message_id, sent)
            message.picture.note(content, is_new=False)
            return
        if view.news_at and isinstance(route, ChannelRoute):  # A crash must not announce it twice.
            sent = sent.adding(nonce=f"end-{view.id}-{view.news_at}")
        self._adopt(message, view.channel_id, await route.post(sent))

    def _text_of(self, message: PostedTable, view: TableView) -> Message:
        content = tables.table(LOOKS, view)
        message.illustration = content.illustration
        return message.picture.text_of(content, self._wanted_picture(message))

    def _wanted_picture(self, message: PostedTable) -> Illustration | None:
        has_room = not message.illustration or bool(
            self._allowance.has_room(PICTURES_SHARE) or message.free_token(editing=True)
        )
        return message.picture.wanted(
            message.illustration, may_attach=self._may_attach(message), has_room=has_room
        )

    def _tend_picture(self, message: PostedTable) -> None:
        """Only once the text is there."""
        if message.behind or message.live.drawings or not message.message_id:
            return
        if message.picture.is_due(wanted := self._wanted_picture(message)) and (
            route := self._route(message)
        ):
            message.picture.sending = True
            self._tasks.start(self._send_picture(message, wanted, route))

    async def _send_picture(
        self, message: PostedTable, wanted: Illustration | None, route: Route
    ) -> None:
        language = self._language(message.view.guild_id)
        await message.picture.send(wanted, route, message.message_id, language)
        message.live.tend_in(0)

    def _failed(self, message: PostedTable, route: Route, failure: Exception) -> None:
        """Choose the next thing to try: another route, a new message, or the same one later."""
        posting = message.move_down
        if not is_final(failure):
            message.live.retry.failed()
        elif code_of(failure) == UNKNOWN_MESSAGE and not posting:
            message.message_id = 0
        elif isinstance(route, Token):
            route.spent = True
        elif posting or code_of(failure) in GONE_OR_SHUT or getattr(failure, "status", 0) == 401:
            self._shut_out(message, failure)
        else:  # This message cannot be edited, but a new one might be posted.
            message.move_down = True

    def _shut_out(self, message: PostedTable, failure: Exception) -> None:
        view = message.view
        if view.thread is Thread.OWN:  # Deleted or locked, perhaps.
            message.shut_out = True
            self._tasks.start(self._display.relocate(view, 0))
        elif view.hosted or (view.host_id and (message.message_id or view.message_id)):
            # A whole evening hangs on it, and perhaps nobody is there to press.
            message.live.retry.failed()
            message.move_down |= code_of(failure) == ARCHIVED  # A new post opens it again.
        else:
            message.shut_out = True
            if not message.message_id:
                self._tasks.start(self._display.withdraw(view))

    def _ended(self, message: PostedTable, drawing: Drawing[TableView], landed: bool) -> None:
        message.live.end(drawing, landed)
        if landed:
            message.note_shown(drawing.content)
        if not landed:
            hidden = not message.message_id or (message.shut_out and not self._route(message))
            self._display.missed(message.view.id, message.live.shown, hidden=hidden)
        elif tidying := self._display.shown(drawing.content, message.live.shown):
            self._tasks.start(tidying)

    def _adopt(
        self, message: PostedTable, channel_id: int, message_id: int, *, in_place: bool = False
    ) -> None:
        """Make this the table's message, and delete the one it had."""
        old = (message.channel_id, message.message_id)
        message.move_down = in_place and made_at(message_id) < message.view.news_at
        message.ping_owed = None
        if message_id == message.message_id:
            return
        if message_id < message.message_id and not in_place:  # A slow post, since overtaken.
            self._tasks.start(self._delete(message, channel_id, message_id))
            return
        self._tables.pop(message.message_id, None)
        message.channel_id, message.message_id = channel_id, message_id
        self._tables[message_id] = message.view.id
        message.picture.note(Message(), is_new=True)
        self._tasks.start(self._remember(message))
        if old[1]:
            self._tasks.start(self._delete(message, *old))

    async def _delete(self, message: PostedTable, channel_id: int, message_id: int) -> None:
        token = next((t for t in message.tokens if t.good and t.reaches(message_id)), None)
        with suppress(*FAILURES):
            await (token or self._channel(channel_id)).delete(message_id)

    async def _ping(self, message: PostedTable) -> None:
        ping_id = message.ping_id
        try:
            await pings.tend(
                message, self._channel(message.channel_id), self._language(message.view.guild_id)
            )
        finally:
            message.pinging = False
            message.live.tend_in(0)
        if message.ping_id != ping_id:
            await self._remember(message)

    async def _remember(self, message: PostedTable) -> None:
        """If the database refuses, the worst is that the next start posts the table afresh."""
        await self._display.note_messages(message.view, message.message_id, message.ping_id)

    def _finish(self, message: PostedTable, *, forget: bool) -> None:
        self._messages.pop(message.view.id).live.stop()
        if self._tables.get(message.message_id) == message.view.id:
            del self._tables[message.message_id]
        self._display.unwatch(message.view.id)
        if forget:
            self._tasks.start(once_storage_answers(partial(self._display.forget, message.view)))

    def _may_attach(self, message: PostedTable) -> bool:
        view, guild = message.view, self._bot.get_guild(message.view.guild_id)
        if message.may_attach is None:
            channel = guild and guild.get_channel(view.parent_id or view.channel_id)
            may = guild and channel and guild.me and channel.permissions_for(guild.me)
            message.may_attach = bool(may and may.attach_files)
        return message.may_attach
