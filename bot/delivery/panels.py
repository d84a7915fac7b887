"""Keeps each player's private panel up to date, through the token of their last press on it.

A panel is an extra: the table's message is what the clocks go by, so a failure here costs no turn.
"""

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from discord import Interaction

from bot.art.cache import PictureCache
from bot.delivery.answers import PICTURE_SECONDS, TEXT_SECONDS, Answer
from bot.delivery.failures import FAILURES, blames_picture, describe, is_final
from bot.delivery.live import Drawing, LiveMessage
from bot.delivery.render import payload
from bot.delivery.routes import Token
from bot.delivery.tasks import Tasks
from bot.locales.language import Language
from bot.ui import panels as views
from bot.ui.message import Message
from engine.tables.panels import SeatViews
from engine.tables.view import SeatView
from engine.words.text import NOTHING, Text

log = logging.getLogger(__name__)

PAUSE_SECONDS = 30  # Before its token runs out, a panel says that it has stopped.


@dataclass(eq=False)
class _Panel:
    key: tuple[int, int]  # The table and the player.
    live: LiveMessage[Message]
    language: Language
    seat: SeatView | None = None
    token: Token | None = None
    message_id: int = 0
    may_attach: bool = False

    def want(self, message: Message) -> None:
        if message != self.live.content:
            self.live.content, self.live.revision = message, self.live.revision + 1


def is_on_panel(interaction: Interaction) -> bool:
    return bool(interaction.message and interaction.message.flags.ephemeral)


class Panels:
    def __init__(self, seats: SeatViews, pictures: PictureCache, edit_gap: float) -> None:
        self._seats = seats
        self._pictures = pictures
        self._edit_gap = edit_gap
        self._panels: dict[tuple[int, int], _Panel] = {}
        self._tasks = Tasks()
        self._stopping = False
        seats.on_change = self._take

    async def answer(self, interaction: Interaction, table_id: int, note: Text = NOTHING) -> bool:
        """Answer with the player's panel, in place of any they had. False if there is none."""
        answer, key = Answer.of(interaction), (table_id, interaction.user.id)
        if not (panel := self._panels.get(key)):
            live = LiveMessage(Message(), 0, partial(self._tend, key))
            panel = self._panels[key] = _Panel(key, live, answer.language())
        self._seats.watch(*key)  # Before the look, so that no change falls between the two.
        try:
            if not panel.seat and (seat := await self._seats.look(answer.request(), table_id)):
                self._take(seat)
        finally:
            if not panel.seat:
                self._drop(panel)
        if not panel.seat:
            return False
        panel.want(message := views.panel(panel.seat))
        drawing, message_id = panel.live.begin(answer.token), 0
        try:
            noted = replace(message, content=note or message.content)
            if message_id := await answer.send(noted, in_place=is_on_panel(interaction)):
                if panel.token and panel.message_id != message_id:
                    self._tasks.start(_delete(panel.token, panel.message_id))
                panel.token, panel.message_id = answer.token, message_id
                panel.language = answer.language()
                panel.may_attach = interaction.app_permissions.attach_files
        finally:
            panel.live.end(drawing, landed=bool(message_id))
        return True

    def close(self, table_id: int, user_id: int) -> None:
        """Its message is about to be used for something else."""
        if panel := self._panels.get((table_id, user_id)):
            self._drop(panel)

    async def stop(self) -> None:
        """Tokens are never stored, so each panel says that it needs a press."""
        self._stopping = True
        for key in list(self._panels):
            self._tend(key)
        await self._tasks.stop(patience_seconds=2)
        for panel in list(self._panels.values()):
            self._drop(panel)

    def _take(self, seat: SeatView) -> None:
        panel = self._panels.get((seat.table.id, seat.user_id))
        if panel and not (panel.seat and panel.seat.table.revision > seat.table.revision):
            panel.seat = seat
            if panel.token:
                panel.live.tend_in(panel.live.next_edit_at - time.monotonic())

    def _tend(self, key: tuple[int, int]) -> None:
        if not (panel := self._panels.get(key)) or panel.live.drawings:
            return
        live, seat, token = panel.live, panel.seat, panel.token
        if not (seat and token and token.good) or live.retry.exhausted:
            self._drop(panel)
            return
        ending = self._stopping or token.seconds_left <= PAUSE_SECONDS
        panel.want(views.paused(seat.table) if ending and seat.seated else views.panel(seat))
        if not live.behind and (ending or not seat.seated):
            self._drop(panel)
        elif not live.behind:
            live.tend_in(token.seconds_left - PAUSE_SECONDS)
        elif (wait := live.draw_at - time.monotonic()) > 0 and not self._stopping:
            live.tend_in(wait)
        else:
            self._tasks.start(self._edit(panel, live.begin(token), seat.table.guild_id))

    async def _edit(self, panel: _Panel, drawing: Drawing[Message], guild_id: int) -> None:
        live, message, landed = panel.live, drawing.content, False
        pictured = bool(message.illustration and panel.may_attach and not live.retry.failures)
        pictures = self._pictures if pictured and not self._pictures.is_paused(guild_id) else None
        try:
            async with asyncio.timeout(PICTURE_SECONDS if pictures else TEXT_SECONDS):
                fields = await payload(message, panel.language, pictures, edit=True)
                await drawing.route.edit(panel.message_id, fields)
            landed = True
        except FAILURES as failure:
            log.info("A panel of table %d failed (%s)", panel.key[0], describe(failure))
            live.retry.failed()
            if pictures and blames_picture(failure):
                pictures.pause(guild_id)
            if is_final(failure) and not pictures and panel.token is drawing.route:
                panel.token = None  # It has been dismissed.
        finally:
            live.next_edit_at = time.monotonic() + self._edit_gap
            live.end(drawing, landed)

    def _drop(self, panel: _Panel) -> None:
        panel.live.stop()
        if self._panels.get(panel.key) is panel:
            del self._panels[panel.key]
            self._seats.unwatch(*panel.key)


async def _delete(token: Token, message_id: int) -> None:
    if token.good:
        with suppress(*FAILURES):
            await token.delete(message_id)
