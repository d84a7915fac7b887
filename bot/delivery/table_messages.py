"""Keeps each table's message on the table's newest state, and tells the clocks how far it is.

No request waits for another. One that is slow is left to finish by itself while the next goes
another way, and whatever it then overwrites is drawn again.
"""

import logging
import math
import time
from collections import deque
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

import discord

from bot.delivery import pings
from bot.delivery.clock import made_at
from bot.delivery.failures import FAILURES, UNKNOWN_MESSAGE, code_of, describe, is_final
from bot.delivery.live import Drawing, LiveMessage
from bot.delivery.live_picture import LivePicture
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
from engine.timing.timer import Timer

log = logging.getLogger(__name__)
T = TypeVar("T")

EDIT_GAP_SECONDS = 1.0
SLOW_SECONDS = 2.5  # Longer than a token's rate limit makes a request wait.
MAX_MESSAGE_SECONDS = 55 * 60  # Discord rations edits to messages over an hour old.
PICTURES_SHARE = 0.5  # With more of the bot's own requests in use, a picture needs a token.
GONE_OR_SHUT = (10003, 10004, 50001, 50013, 50083, 160005)
ARCHIVED = 50083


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
        self._under_way: deque[tuple[float, PostedTable, Drawing[TableView]]] = deque()
        self._slow_timer = Timer(self._find_slow)  # One for all, since hardly any drawing is.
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

    def of(self, table_id: int) -> PostedTable | None:
        return self._messages.get(table_id)

    def wake(self, table_id: int) -> None:
        """Someone is using this table, so a channel that shut the bot out is worth a new try."""
        if (message := self._messages.get(table_id)) and message.shut_out:
            message.shut_out = False
            message.live.tend_in(0)

    def move_down(self, table_id: int) -> None:
        if (message := self._messages.get(table_id)) and not message.view.closed:
            message.move_down = True
            message.live.tend_in(0)

    async def while_moving(self, table_id: int, user_id: int, move: Awaitable[T]) -> T:
        """Nobody is pinged for a move that they have already made."""
        if not (message := self._messages.get(table_id)):
            return await move
        message.moving.append(user_id)
        try:
            return await move
        finally:
            message.moving.remove(user_id)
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

    def shown_in(self, message_id: int) -> PostedTable | None:
        message = self._messages.get(self._tables.get(message_id, 0))
        return message if message and message.message_id == message_id else None

    def begin(self, message: PostedTable, route: Route) -> Drawing[TableView]:
        """If it turns out to be slow, the next goes another way without waiting for it."""
        if not self._under_way and not self._stopped:
            self._slow_timer.set(SLOW_SECONDS)
        drawing = message.live.begin(route)
        self._under_way.append((time.monotonic() + SLOW_SECONDS, message, drawing))
        return drawing

    def text_of(self, message: PostedTable, view: TableView) -> Message:
        """For a drawing that has begun. Its picture follows when it has ended."""
        content = tables.table(LOOKS, view)
        message.illustration = content.illustration
        return message.picture.text_of(content, self._wanted_picture(message))

    def adopt(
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

    def end(self, message: PostedTable, drawing: Drawing[TableView], landed: bool) -> None:
        message.live.end(drawing, landed)
        if landed:
            message.note_shown(drawing.content)
        if not landed:
            hidden = not message.message_id or (message.shut_out and not self._route(message))
            self._display.missed(message.view.id, message.live.shown, hidden=hidden)
        elif tidying := self._display.shown(drawing.content, message.live.shown):
            self._tasks.start(tidying)

    def finish(self, message: PostedTable, *, forget: bool) -> None:
        self._messages.pop(message.view.id).live.stop()
        if self._tables.get(message.message_id) == message.view.id:
            del self._tables[message.message_id]
        self._display.unwatch(message.view.id)
        if forget:
            self._tasks.start(once_storage_answers(partial(self._display.forget, message.view)))

    async def stop(self) -> None:
        """Every table is drawn again at the next start, so unfinished edits can be dropped."""
        self._stopped = True
        self._slow_timer.cancel()
        for message in self._messages.values():
            message.live.stop()
        await self._tasks.stop()

    def _tend(self, table_id: int) -> None:
        """Start whatever is due, and come back when the next thing is."""
        if self._stopped or not (message := self._messages.get(table_id)):
            return
        live, now = message.live, time.monotonic()
        draw_at, ping_at = self._draw_at(message), pings.due_at(message)
        if not (route := draw_at < math.inf and self._route(message)):
            draw_at = math.inf
        elif draw_at <= now:
            message.lacks_chances, draw_at = False, math.inf
            self._tasks.start(self._draw(message, self.begin(message, route)))
        if not live.drawings:
            self._tend_picture(message)
        if ping_at <= now:
            message.pinging, ping_at = True, math.inf
            self._tasks.start(self._ping(message))
        due = min(draw_at, ping_at)
        is_busy = live.drawings or message.pinging or message.picture.sending
        if message.view.closed and due == math.inf and not is_busy:
            # If it could not be drawn, its row stays for a later press to show how it ended.
            self.finish(message, forget=not (message.message_id and message.behind))
        else:
            live.tend_in(min(due - now, message.picture.ask_again_in))

    def _draw_at(self, message: PostedTable) -> float:
        view = message.view
        if not (message.behind or (message.lacks_chances and not message.troubled)):
            return math.inf
        pointless = view.closed and (
            message.live.retry.exhausted or not (message.message_id or view.recap)
        )
        return math.inf if pointless else message.live.draw_at

    def _route(self, message: PostedTable) -> Route | None:
        posting = not message.message_id or message.move_down
        if token := message.free_token(editing=not posting):
            return token
        # A second request through the channel would only wait behind the first.
        blocked = any(isinstance(d.route, ChannelRoute) for d in message.live.drawings)
        if message.shut_out or blocked:
            return None
        return self._channel(message.view.channel_id if posting else message.channel_id)

    def _find_slow(self) -> None:
        """Each drawing is kept here with when it would be slow, so the oldest is first."""
        while self._under_way:
            slow_at, message, drawing = self._under_way[0]
            if drawing in message.live.drawings and not drawing.slow:
                if (wait := slow_at - time.monotonic()) > 0:
                    self._slow_timer.set(wait)
                    return
                drawing.slow = True
                self._display.missed(message.view.id, message.live.shown, hidden=False)
                message.live.tend_in(0)
            self._under_way.popleft()

    async def _draw(self, message: PostedTable, drawing: Drawing[TableView]) -> None:
        landed, is_news, began_at = False, message.behind, time.monotonic()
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
                may_have_queued = isinstance(drawing.route, ChannelRoute)
                sent_at = time.monotonic() if may_have_queued else began_at
                message.live.next_edit_at = sent_at + self._edit_gap
            self.end(message, drawing, landed)

    async def _put(self, message: PostedTable, view: TableView, route: Route) -> None:
        posted_at = made_at(message.message_id)
        is_old = self._casino.now() - posted_at > MAX_MESSAGE_SECONDS
        if is_old or posted_at < view.news_at:
            message.move_down = True
        edit, content = not message.move_down, self.text_of(message, view)
        if (owed := message.ping_owed) and not (edit or view.turn):
            content = replace(content, content=owed.content, mentions=owed.mentions)
        sent = await payload(content, self._language(view.guild_id))
        if edit:
            await route.edit(message.message_id, sent)
            message.picture.note(content, is_new=False)
            return
        if view.news_at and isinstance(route, ChannelRoute):  # A crash must not announce it twice.
            sent = sent.adding(nonce=f"end-{view.id}-{view.news_at}")
        was_there = bool(message.message_id)
        self.adopt(message, view.channel_id, await route.post(sent))
        if is_old and was_there:  # Where posts are deleted at once, the two would never stop.
            self._keep_play_below(message)

    def _keep_play_below(self, host: PostedTable) -> None:
        """A host that is posted afresh must not push its channel's one table off the screen."""
        here = [each for each in host.view.hosted_tables if each.channel_id == host.channel_id]
        table = self._messages.get(here[0].id) if len(here) == 1 else None
        if table and table.message_id < host.message_id:
            self.move_down(table.view.id)

    def _wanted_picture(self, message: PostedTable) -> Illustration | None:
        shown = message.illustration if self._may_attach(message) else None
        return message.picture.wanted(shown, partial(self._has_room_for_a_picture, message))

    def _has_room_for_a_picture(self, message: PostedTable) -> bool:
        return bool(message.free_token(editing=True)) or self._allowance.has_room(PICTURES_SHARE)

    def _tend_picture(self, message: PostedTable) -> None:
        """Only once the text is there."""
        if message.behind or not message.message_id:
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

    def _may_attach(self, message: PostedTable) -> bool:
        if message.may_attach is None:
            view, guild = message.view, self._bot.get_guild(message.view.guild_id)
            channel = guild and guild.get_channel(view.parent_id or view.channel_id)
            may = guild and channel and guild.me and channel.permissions_for(guild.me)
            message.may_attach = bool(may and may.attach_files)
        return message.may_attach
