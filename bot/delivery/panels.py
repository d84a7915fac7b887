"""Keeps each player's private panel up to date, through the token of their last press on it.

A panel is an extra: the table's message is what the clocks go by, so a failure here costs no turn.
"""

import asyncio
import logging
import math
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from discord import Interaction

from bot.art.cache import PictureCache
from bot.delivery.answers import TEXT_SECONDS, Answer
from bot.delivery.failures import FAILURES, describe, is_final
from bot.delivery.live import Drawing, LiveMessage
from bot.delivery.live_picture import LivePicture
from bot.delivery.render import payload
from bot.delivery.routes import Token
from bot.delivery.tasks import Tasks
from bot.locales.language import Language
from bot.ui import panels as views
from bot.ui.message import Illustration, Message
from engine.tables.panels import SeatViews, group_of
from engine.tables.view import SeatView
from engine.words.text import NOTHING, Text

log = logging.getLogger(__name__)

PAUSE_SECONDS = 30  # Before its token runs out, a panel says that it has stopped.
WATCHING_GAPS = 10  # Others' checks, calls and folds wait so many edit gaps for bigger news.


@dataclass(eq=False)
class _Panel:
    key: tuple[int, int]  # The table, or its host, and the player.
    live: LiveMessage[Message]
    picture: LivePicture
    language: Language
    seat: SeatView | None = None
    drawn: tuple[SeatView | None, bool] = (None, False)  # What `live` has, and if as paused.
    confirming: int | None = None  # The turn in which they have been asked for a second tap.
    token: Token | None = None
    message_id: int = 0
    may_attach: bool = False
    news_since: float = math.inf  # When the first change came that it has yet to draw.

    @property
    def only_watches(self) -> bool:
        """Whether all that is new is the others' moves, which change nothing that they can do."""
        old, new = self.drawn[0], self.seat
        if not (old and new and new.panel.follows) or self.drawn[1] or self.live.behind:
            return False
        same_cards = old.table.felt.cards == new.table.felt.cards
        awaited = new.user_id in (*old.table.wait.players, *new.table.wait.players)
        return same_cards and not awaited and bool(new.table.wait.ping) and old.panel == new.panel

    def is_unmoved_by(self, seat: SeatView) -> bool:
        """Someone who has folded, or waits to be dealt in, is shown nothing of a hand in play."""
        old = self.seat
        if not old or old.panel.follows or not (old.table.hand_in_play and seat.table.hand_in_play):
            return False
        return old.table.seal == seat.table.seal and old[1:] == seat[1:]

    def update(self, seat: SeatView, *, paused: bool = False) -> None:
        self.news_since = math.inf
        if seat is self.drawn[0] and paused == self.drawn[1]:
            return
        self.drawn, confirming = (seat, paused), self.confirming == seat.table.turn
        message = views.paused(seat.table) if paused else views.panel(seat, confirming=confirming)
        if message != self.live.content:
            self.live.content, self.live.revision = message, self.live.revision + 1

    @property
    def wanted_picture(self) -> Illustration | None:
        return self.picture.wanted(self.live.content.illustration if self.may_attach else None)

    def text(self) -> Message:
        return self.picture.text_of(self.live.content, self.wanted_picture)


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

    async def answer(
        self,
        interaction: Interaction,
        table_id: int,
        note: Text = NOTHING,
        confirming: int | None = None,
    ) -> bool:
        """Answer with the player's panel, in place of any they had. False if there is none."""
        answer, key = Answer.of(interaction), (self._seats.group(table_id), interaction.user.id)
        if not (panel := self._panels.get(key)):
            live = LiveMessage(Message(), 0, partial(self._tend, key))
            picture = LivePicture(self._pictures, interaction.guild_id or 0)
            panel = self._panels[key] = _Panel(key, live, picture, answer.language())
        self._seats.watch(*key)  # Before the look, so that no change falls between the two.
        try:
            if not panel.seat and (seat := await self._seats.look(answer.request(), table_id)):
                panel.seat = panel.seat or seat
        finally:
            if not panel.seat:
                self._drop(panel)
        if not panel.seat:
            return False
        if confirming != panel.confirming:
            panel.confirming, panel.drawn = confirming, (None, False)
        panel.update(panel.seat)
        panel.may_attach = interaction.app_permissions.attach_files
        drawing, message, message_id = panel.live.begin(answer.token), panel.text(), 0
        if note or not (interaction.message and interaction.message.id == panel.message_id):
            message = replace(message, content=note or message.content, keeps_picture=False)
        try:
            if message_id := await answer.send(message, in_place=is_on_panel(interaction)):
                if panel.token and panel.message_id != message_id:
                    self._tasks.start(_delete(panel.token, panel.message_id))
                panel.picture.note(message, is_new=panel.message_id != message_id)
                panel.token, panel.message_id = answer.token, message_id
                panel.language = answer.language()
        finally:
            panel.live.end(drawing, landed=bool(message_id))
        return True

    def close(self, table_id: int, user_id: int) -> None:
        """Its message is about to be used for something else."""
        if panel := self._panels.get((self._seats.group(table_id), user_id)):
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
        """It follows its player to a new table, or to the host once they are out."""
        if not (panel := self._panels.get((group_of(seat.table), seat.user_id))):
            return
        if not (now := panel.seat) or now.table.id == seat.table.id:
            is_news = not now or now.table.revision <= seat.table.revision
        else:
            is_news = seat.seated or bool(seat.table.host)
        if is_news:
            if now and now.table.id != seat.table.id:
                panel.confirming = None  # The new table counts its own turns.
            unmoved, panel.seat = panel.is_unmoved_by(seat), seat
            if panel.token and not unmoved:
                due = panel.live.next_edit_at
                panel.news_since = min(panel.news_since, time.monotonic())
                if panel.only_watches:
                    due = max(due, panel.news_since + WATCHING_GAPS * self._edit_gap)
                panel.live.tend_in(due - time.monotonic())

    def _tend(self, key: tuple[int, int]) -> None:
        if not (panel := self._panels.get(key)) or panel.live.drawings:
            return
        live, seat, token = panel.live, panel.seat, panel.token
        if not (seat and token and token.good) or live.retry.exhausted:
            self._drop(panel)
            return
        ending = self._stopping or token.seconds_left <= PAUSE_SECONDS
        goes_on = seat.seated or bool(seat.table.host and not seat.table.closed)
        panel.update(seat, paused=ending and goes_on)
        if live.behind and (wait := live.draw_at - time.monotonic()) > 0 and not self._stopping:
            live.tend_in(wait)
        elif live.behind:
            self._tasks.start(self._edit(panel, live.begin(token), panel.text()))
        elif panel.picture.is_due(panel.wanted_picture):
            panel.picture.sending = True
            self._tasks.start(self._send_picture(panel, token))
        elif (ending or not (goes_on or seat.table.hosted)) and not panel.picture.sending:
            self._drop(panel)
        elif not ending:
            live.tend_in(min(token.seconds_left - PAUSE_SECONDS, panel.picture.ask_again_in))

    async def _edit(self, panel: _Panel, drawing: Drawing[Message], message: Message) -> None:
        live, landed = panel.live, False
        try:
            async with asyncio.timeout(TEXT_SECONDS):
                await drawing.route.edit(panel.message_id, await payload(message, panel.language))
            panel.picture.note(message, is_new=False)
            landed = True
        except FAILURES as failure:
            log.info("A panel of table %d failed (%s)", panel.key[0], describe(failure))
            live.retry.failed()
            if is_final(failure) and panel.token is drawing.route:
                panel.token = None  # It has been dismissed.
        finally:
            live.next_edit_at = time.monotonic() + self._edit_gap
            live.end(drawing, landed)

    async def _send_picture(self, panel: _Panel, token: Token) -> None:
        await panel.picture.send(panel.wanted_picture, token, panel.message_id, panel.language)
        panel.live.tend_in(0)

    def _drop(self, panel: _Panel) -> None:
        panel.live.stop()
        if self._panels.get(panel.key) is panel:
            del self._panels[panel.key]
            self._seats.unwatch(*panel.key)


async def _delete(token: Token, message_id: int) -> None:
    if token.good:
        with suppress(*FAILURES):
            await token.delete(message_id)
