"""Keeps each player's private panel up to date, through the token of their last press on it.

A panel is an extra: the table's message is what the clocks go by, so a failure here costs no turn.
"""

import asyncio
import logging
import time
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from bot.art.cache import PictureCache
from bot.delivery.answers import PICTURE_SECONDS, TEXT_SECONDS, Answer
from bot.delivery.payloads import FAILURES, blames_picture, describe, is_final, payload
from bot.delivery.routes import Token
from bot.delivery.table_message import Retry
from bot.inbound.context import Interaction, request
from bot.ui import panels as views
from bot.ui.message import Message
from engine.tables.panels import SeatViews
from engine.tables.view import SeatView
from engine.words.text import NOTHING, Text

log = logging.getLogger(__name__)

PAUSE_SECONDS = 30  # Before its token runs out, a panel says that it has stopped.


@dataclass(eq=False)
class _Sending:
    message: Message
    landed: bool = False
    overlapped: bool = False  # Then either request may be the one that landed last.


@dataclass(eq=False)
class _Panel:
    key: tuple[int, int]  # The table and the player.
    seat: SeatView | None = None
    token: Token | None = None
    message_id: int = 0
    may_attach: bool = False
    shown: Message | None = None  # If that is certain.
    sending: list[_Sending] = field(default_factory=list)
    next_edit_at: float = 0
    retry: Retry = field(default_factory=Retry)
    timer: asyncio.Handle | None = None

    def begin(self, message: Message) -> _Sending:
        self.sending.append(sending := _Sending(message))
        for each in self.sending:
            each.overlapped = each.overlapped or len(self.sending) > 1
        return sending


def is_on_panel(interaction: Interaction) -> bool:
    return bool(interaction.message and interaction.message.flags.ephemeral)


class Panels:
    def __init__(self, seats: SeatViews, pictures: PictureCache, edit_gap: float) -> None:
        self._seats = seats
        self._pictures = pictures
        self._edit_gap = edit_gap
        self._panels: dict[tuple[int, int], _Panel] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._stopping = False
        seats.on_change = self._take

    async def answer(self, interaction: Interaction, table_id: int, note: Text = NOTHING) -> bool:
        """Answer with the player's panel, in place of any they had. False if there is none."""
        key = (table_id, interaction.user.id)
        panel = self._panels.setdefault(key, _Panel(key))
        self._seats.watch(*key)  # Before the look, so that no change falls between the two.
        try:
            if not panel.seat and (seat := await self._seats.look(request(interaction), table_id)):
                self._take(seat)
        finally:
            if not panel.seat:
                self._drop(panel)
        if not panel.seat:
            return False
        answer, message = Answer.of(interaction), views.panel(panel.seat)
        with self._noting(panel, sending := panel.begin(message)):
            noted = replace(message, content=note or message.content)
            if message_id := await answer.send(noted, in_place=is_on_panel(interaction)):
                if panel.token and panel.message_id != message_id:
                    self._start(self._delete(panel.token, panel.message_id))
                panel.token, panel.message_id = answer.token, message_id
                panel.may_attach = interaction.app_permissions.attach_files
                sending.landed = True
        return True

    def close(self, table_id: int, user_id: int) -> None:
        """Its message is about to be used for something else."""
        if panel := self._panels.get((table_id, user_id)):
            self._drop(panel)

    async def stop(self, patience_seconds: float = 2) -> None:
        """Tokens are never stored, so each panel says that it needs a press."""
        self._stopping = True
        for panel in list(self._panels.values()):
            self._tend(panel)
        if self._tasks:
            _, unfinished = await asyncio.wait(self._tasks, timeout=patience_seconds)
            for task in unfinished:
                task.cancel()
        for panel in list(self._panels.values()):
            self._drop(panel)

    def _take(self, seat: SeatView) -> None:
        panel = self._panels.get((seat.table.id, seat.user_id))
        if panel and not (panel.seat and panel.seat.table.revision > seat.table.revision):
            panel.seat = seat
            if panel.token:
                self._tend_in(panel, panel.next_edit_at - time.monotonic())

    def _tend_in(self, panel: _Panel, seconds: float) -> None:
        if panel.timer:
            panel.timer.cancel()
        loop = asyncio.get_running_loop()
        # Never at once: a press may be about to draw it.
        panel.timer = (
            loop.call_later(seconds, self._tend, panel)
            if seconds > 0
            else loop.call_soon(self._tend, panel)
        )

    def _tend(self, panel: _Panel) -> None:
        if panel.sending or self._panels.get(panel.key) is not panel:
            return
        seat, token = panel.seat, panel.token
        if not (seat and token and token.good) or panel.retry.exhausted:
            self._drop(panel)
            return
        ending = self._stopping or token.seconds_left <= PAUSE_SECONDS
        message = views.paused(seat.table) if ending and seat.seated else views.panel(seat)
        if message == panel.shown and (ending or not seat.seated):
            self._drop(panel)
        elif message == panel.shown:
            self._tend_in(panel, token.seconds_left - PAUSE_SECONDS)
        elif (
            not self._stopping
            and (wait := max(panel.next_edit_at, panel.retry.at) - time.monotonic()) > 0
        ):
            self._tend_in(panel, wait)
        else:
            self._start(self._edit(panel, token, panel.begin(message)))

    async def _edit(self, panel: _Panel, token: Token, sending: _Sending) -> None:
        message = sending.message
        guild_id = panel.seat.table.guild_id if panel.seat else 0
        pictured = bool(message.illustration and panel.may_attach and not panel.retry.failures)
        pictured = pictured and not self._pictures.is_paused(guild_id)
        with self._noting(panel, sending):
            try:
                async with asyncio.timeout(PICTURE_SECONDS if pictured else TEXT_SECONDS):
                    pictures = self._pictures if pictured else None
                    fields = await payload(message, pictures, edit=True, language=token.language)
                    await token.edit(panel.message_id, fields)
                sending.landed = True
            except FAILURES as failure:
                log.info("A panel of table %d failed (%s)", panel.key[0], describe(failure))
                panel.retry.failed()
                if pictured and blames_picture(failure):
                    self._pictures.pause(guild_id)
                dismissed = is_final(failure)
                if dismissed and not pictured and panel.token is token:
                    panel.token = None
            panel.next_edit_at = time.monotonic() + self._edit_gap

    @contextmanager
    def _noting(self, panel: _Panel, sending: _Sending) -> Iterator[None]:
        try:
            yield
        finally:
            panel.sending.remove(sending)
            panel.shown = sending.message if sending.landed and not sending.overlapped else None
            if sending.landed:
                panel.retry = Retry()
            self._tend_in(panel, 0)

    async def _delete(self, token: Token, message_id: int) -> None:
        if token.good:
            with suppress(*FAILURES):
                await token.delete(message_id)

    def _drop(self, panel: _Panel) -> None:
        if panel.timer:
            panel.timer.cancel()
        if self._panels.get(panel.key) is panel:
            del self._panels[panel.key]
            self._seats.unwatch(*panel.key)

    def _start(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
