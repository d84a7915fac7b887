"""Keeps each table's message on the table's newest state, and tells the clocks how far it is.

No request waits for another. One that is slow is left to finish by itself while the next goes
another way, and whatever it then overwrites is drawn again.
"""

import asyncio
import logging
import math
import time
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import replace

import discord

from bot.art.cache import PictureCache
from bot.inbound.clock import made_at
from bot.inbound.context import Interaction, request
from bot.outbound import pings
from bot.outbound.answers import Answer
from bot.outbound.mail import deliver_mail
from bot.outbound.payloads import (
    FAILURES,
    blames_picture,
    code_of,
    describe,
    has_file,
    payload,
    was_refused,
)
from bot.outbound.routes import Allowance, Channel, Route, Token
from bot.outbound.table_message import RETRY_SECONDS as RETRY_SECONDS
from bot.outbound.table_message import Drawing
from bot.outbound.table_message import TableMessage as TableMessage
from bot.outbound.wording import ENGLISH, Language
from bot.views import tables
from engine.errors import Unavailable
from engine.tables.service import TableService
from engine.tables.view import TableView
from engine.text import NOTHING, Text

log = logging.getLogger(__name__)

EDIT_GAP_SECONDS = 1.0
SLOW_SECONDS = 2.5  # Longer than a token's rate limit makes a request wait.
LANDING_SECONDS = 5
MAX_MESSAGE_SECONDS = 55 * 60  # Discord rations edits to messages over an hour old.
GONE_OR_SHUT = (10003, 10004, 50001, 50013, 50083, 160005)
UNKNOWN_MESSAGE = 10008


class TableMessages:
    def __init__(
        self,
        bot: discord.Client,
        service: TableService,
        studio: PictureCache,
        edit_gap: float,
        language: Language = ENGLISH,
    ) -> None:
        self._bot = bot
        self._service = service
        self._studio = studio
        self._edit_gap = edit_gap
        self._language = language
        self._allowance = Allowance()
        self._screens: dict[int, TableMessage] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._stopped = False

    def show(self, view: TableView) -> TableMessage:
        """Take a table's latest state. Bursts of them merge into few edits."""
        if not (screen := self._screens.get(view.id)):
            pinged = view.turn if view.ping_id else None
            screen = TableMessage(view, view.channel_id, view.message_id, view.ping_id, pinged)
            self._screens[view.id] = screen
        if view.revision > screen.view.revision:
            screen.view = view
        self._tend_in(screen, 0)  # Not at once: a press may be about to draw it.
        return screen

    def wake(self, table_id: int) -> None:
        """Someone is using this table, so a channel that shut the bot out is worth a new try."""
        if (screen := self._screens.get(table_id)) and screen.shut_out:
            screen.shut_out = False
            self._tend_in(screen, 0)

    def move_down(self, view: TableView) -> None:
        screen = self.show(view)
        screen.move_down, screen.shut_out = True, False

    def is_stuck_past(self, table_id: int, turn: int) -> bool:
        """Whether the message still shows this turn, and the table has gone on or closed."""
        screen = self._screens.get(table_id)
        return bool(screen and screen.stuck and (screen.view.turn != turn or screen.view.closed))

    def keeps_up(self, table_id: int) -> bool:
        """Whether the next change will be drawn promptly and for free, without a press's help."""
        screen = self._screens.get(table_id)
        return bool(screen and not screen.troubled and screen.free_token(editing=True))

    async def answer_with_table(self, interaction: Interaction, view: TableView) -> bool:
        """Draw the newest state as the answer to a press. False if that was not done."""
        screen, pressed = self.show(view), interaction.message
        if not pressed or pressed.flags.ephemeral or pressed.channel.id != view.channel_id:
            return False
        if pressed.id < screen.message_id:  # A copy that could not be deleted.
            message = tables.table(screen.view)
            return bool(await Answer.of(interaction).send(message, in_place=True))
        return await self._answer(interaction, screen, NOTHING, SLOW_SECONDS, in_place=True)

    async def catch_up(self, interaction: Interaction, table_id: int) -> None:
        """For a press that changed nothing: draw the table anyway, if its message is behind."""
        screen = self._screens.get(table_id)
        if not screen:
            with suppress(Unavailable):
                if view := await self._service.find(request(interaction), table_id):
                    screen = self.show(view)
        if screen and screen.view.guild_id == interaction.guild_id and screen.stuck:
            await self.answer_with_table(interaction, screen.view)

    async def answer_as_table(
        self, interaction: Interaction, view: TableView, in_place: bool, greeting: Text = NOTHING
    ) -> None:
        """Make the answer itself the table's message, in place of any it had."""
        screen = self.show(view)
        if in_place and (pressed := interaction.message):
            # The last hand must not be drawn over this one, even by an edit that is on its way.
            for last in [s for s in self._screens.values() if s.message_id == pressed.id]:
                if last is not screen and last.drawings:
                    in_place = False
                elif last is not screen:
                    self._finish(last, forget=True)
        if not await self._answer(interaction, screen, greeting, math.inf, in_place=in_place):
            screen.move_down = True

    async def stop(self) -> None:
        """Every table is drawn again at the next start, so unfinished edits can be dropped."""
        self._stopped = True
        for screen in self._screens.values():
            if screen.timer:
                screen.timer.cancel()
        if self._tasks:
            _, unfinished = await asyncio.wait(self._tasks, timeout=1)
            for task in unfinished:
                task.cancel()

    async def _answer(
        self,
        interaction: Interaction,
        screen: TableMessage,
        greeting: Text,
        patience_seconds: float,
        *,
        in_place: bool,
    ) -> bool:
        answer, message_id = Answer.of(interaction), 0
        screen.shut_out = False
        drawing = screen.begin(answer.token, patience_seconds)
        try:
            if answer.had_mail and not interaction.message and screen.view.solo:
                await deliver_mail(interaction)  # A new hand must not overtake an earlier one.
            message = replace(tables.table(drawing.view), content=greeting)
            if message_id := await answer.send(message, in_place=in_place):
                screen.tokens.append(answer.token)
                self._adopt(screen, drawing.view.channel_id, message_id, in_place=in_place)
        finally:
            self._ended(screen, drawing, landed=bool(message_id))
            if answer.gave_up_an_edit:
                self._allow_for_late_landing(screen, drawing)
        return bool(message_id)

    def _allow_for_late_landing(self, screen: TableMessage, drawing: Drawing) -> None:
        """Discord may yet act on a request that we stopped waiting for."""
        drawing.slow = True
        screen.drawings.append(drawing)
        loop = asyncio.get_running_loop()
        loop.call_later(LANDING_SECONDS, self._ended, screen, drawing, False)

    def _tend_in(self, screen: TableMessage, seconds: float) -> None:
        if screen.timer:
            screen.timer.cancel()
        if seconds < math.inf and not self._stopped:
            loop = asyncio.get_running_loop()
            screen.timer = (
                loop.call_later(seconds, self._tend, screen)
                if seconds > 0
                else loop.call_soon(self._tend, screen)
            )

    def _tend(self, screen: TableMessage) -> None:
        """Start whatever is due, and come back when the next thing is."""
        view, now = screen.view, time.monotonic()
        if self._screens.get(view.id) is not screen:
            return
        for drawing in screen.drawings:
            if drawing.slow_at <= now and not drawing.slow:
                self._found_slow(screen, drawing)
        if self._draw_at(screen) <= now and (route := self._route(screen)):
            self._start(self._draw(screen, screen.begin(route, SLOW_SECONDS)))
        if pings.due_at(screen) <= now:
            screen.pinging = True
            self._start(self._ping(screen))
        slow_at = (drawing.slow_at for drawing in screen.drawings if not drawing.slow)
        due = min(self._draw_at(screen), pings.due_at(screen), *slow_at)
        if view.closed and due == math.inf and not (screen.drawings or screen.pinging):
            # If it could not be drawn, its row stays for a later press to show how it ended.
            self._finish(screen, forget=not (screen.message_id and screen.behind))
        else:
            self._tend_in(screen, due - now)

    def _draw_at(self, screen: TableMessage) -> float:
        view = screen.view
        if not screen.behind or any(not drawing.slow for drawing in screen.drawings):
            return math.inf
        pointless = view.closed and (
            screen.retry.exhausted or not (screen.message_id or view.recap)
        )
        if pointless or not self._route(screen):
            return math.inf
        return max(screen.next_edit_at, screen.retry.at)

    def _route(self, screen: TableMessage) -> Route | None:
        posting = not screen.message_id or screen.move_down
        if token := screen.free_token(editing=not posting):
            return token
        # A slow picture is worth overtaking in text. Behind anything else, so is the channel.
        blocked = any(isinstance(d.route, Channel) and not d.pictured for d in screen.drawings)
        if screen.shut_out or blocked:
            return None
        return self._channel(screen.view.channel_id if posting else screen.channel_id)

    def _found_slow(self, screen: TableMessage, drawing: Drawing) -> None:
        drawing.slow = True
        if drawing.pictured:
            self._studio.pause(screen.view.guild_id)
        self._service.missed(screen.view.id, screen.shown, hidden=False)

    async def _draw(self, screen: TableMessage, drawing: Drawing) -> None:
        landed = False
        try:
            studio = self._studio_for(drawing.view)
            try:
                await self._put(screen, drawing, studio)
            except FAILURES as failure:
                if not (drawing.pictured and was_refused(failure)):
                    raise
                if blames_picture(failure):
                    self._studio.pause(drawing.view.guild_id)
                await self._put(screen, drawing, None)
            landed = True
        except FAILURES as failure:
            log.warning("Table %d was not shown (%s)", drawing.view.id, describe(failure))
            self._failed(screen, drawing.route, failure)
        except Exception:
            log.exception("Table %d could not be drawn", drawing.view.id)
            screen.retry.failed()
        finally:
            screen.next_edit_at = time.monotonic() + self._edit_gap
            self._ended(screen, drawing, landed)

    async def _put(
        self, screen: TableMessage, drawing: Drawing, studio: PictureCache | None
    ) -> None:
        view, route = drawing.view, drawing.route
        if self._service.now() - made_at(screen.message_id) > MAX_MESSAGE_SECONDS:
            screen.move_down = True
        edit = not screen.move_down
        fields = await payload(tables.table(view), studio, edit=edit, language=self._language)
        drawing.pictured = has_file(fields)
        if edit:
            await route.edit(screen.message_id, fields)
        else:
            self._adopt(screen, view.channel_id, await route.post(fields))

    def _failed(self, screen: TableMessage, route: Route, failure: Exception) -> None:
        """Choose the next thing to try: another route, a new message, or the same one later."""
        posting = screen.move_down
        if not was_refused(failure) or getattr(failure, "status", 0) == 429:
            screen.retry.failed()
        elif code_of(failure) == UNKNOWN_MESSAGE and not posting:
            screen.message_id = 0
        elif isinstance(route, Token):
            route.spent = True
        elif posting or code_of(failure) in GONE_OR_SHUT or getattr(failure, "status", 0) == 401:
            screen.shut_out = True
            if not screen.message_id:
                self._start(self._service.withdraw(screen.view))
        else:  # This message cannot be edited, but a new one might be posted.
            screen.move_down = True

    def _ended(self, screen: TableMessage, drawing: Drawing, landed: bool) -> None:
        screen.end(drawing, landed)
        if not landed:
            hidden = not screen.message_id or (screen.shut_out and not self._route(screen))
            self._service.missed(screen.view.id, screen.shown, hidden=hidden)
        elif tidying := self._service.shown(drawing.view, screen.shown):
            self._start(tidying)
        self._tend_in(screen, 0)

    def _adopt(
        self, screen: TableMessage, channel_id: int, message_id: int, *, in_place: bool = False
    ) -> None:
        """Make this the table's message, and delete the one it had."""
        old = (screen.channel_id, screen.message_id)
        screen.move_down = False
        if message_id == screen.message_id:
            return
        if message_id < screen.message_id and not in_place:  # A slow post, since overtaken.
            self._start(self._delete(screen, channel_id, message_id))
            return
        screen.channel_id, screen.message_id = channel_id, message_id
        self._start(self._remember(screen))
        if old[1]:
            self._start(self._delete(screen, *old))

    async def _delete(self, screen: TableMessage, channel_id: int, message_id: int) -> None:
        token = next((t for t in screen.tokens if t.good and t.reaches(message_id)), None)
        with suppress(*FAILURES):
            await (token or self._channel(channel_id)).delete(message_id)

    async def _ping(self, screen: TableMessage) -> None:
        ping_id = screen.ping_id
        try:
            await pings.tend(screen, self._channel(screen.channel_id), self._language)
        finally:
            screen.pinging = False
            self._tend_in(screen, 0)
        if screen.ping_id != ping_id:
            await self._remember(screen)

    async def _remember(self, screen: TableMessage) -> None:
        """If the database refuses, the worst is that the next start posts the table afresh."""
        await self._service.note_messages(screen.view, screen.message_id, screen.ping_id)

    def _finish(self, screen: TableMessage, *, forget: bool) -> None:
        del self._screens[screen.view.id]
        self._service.unwatch(screen.view.id)
        if forget:
            self._start(self._service.forget(screen.view))

    def _start(self, work: Coroutine[None, None, None]) -> None:
        async def run() -> None:
            with suppress(Unavailable):
                await work

        self._tasks.add(task := asyncio.create_task(run()))
        task.add_done_callback(self._tasks.discard)

    def _channel(self, channel_id: int) -> Channel:
        return Channel(self._bot, channel_id, self._allowance)

    def _studio_for(self, view: TableView) -> PictureCache | None:
        guild = self._bot.get_guild(view.guild_id)
        channel = guild and guild.get_channel(view.parent_id or view.channel_id)
        allowed = guild and channel and guild.me and channel.permissions_for(guild.me).attach_files
        return self._studio if allowed and not self._studio.is_paused(view.guild_id) else None
