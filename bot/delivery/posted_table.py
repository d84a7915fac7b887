"""What is known about one table's message, and the routes that reach it."""

import time
from collections import deque
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.delivery.live import LiveMessage
from bot.delivery.live_picture import LivePicture
from bot.delivery.routes import Token
from bot.delivery.tasks import Retry
from bot.ui.message import Illustration, Message
from engine.tables.view import TableView

TOKENS_KEPT = 2  # One to spare, for when the newest is busy.


class Ping(NamedTuple):
    turn: int
    banked: bool
    is_warning: bool


def clock_of(view: TableView) -> tuple[int, bool, int]:
    """A turn's time can start afresh, as when a friend joins someone who was practising alone."""
    return view.turn, view.wait.banked, view.deadline


@dataclass
class PostedTable:
    live: LiveMessage[TableView]
    picture: LivePicture
    channel_id: int
    message_id: int
    ping_id: int
    pinged: Ping | None
    illustration: Illustration | None = None  # That of the view which was last drawn.
    may_attach: bool | None = None  # As the last interaction had it, if there has been one.
    move_down: bool = False
    lacks_chances: bool = False  # They came after the view. No clock waits for them to be drawn.
    shut_out: bool = False  # The channel has refused the bot. Asking again counts towards a ban.
    tokens: deque[Token] = field(default_factory=lambda: deque(maxlen=TOKENS_KEPT))
    clock_shown: tuple[TableView, float] | None = None  # The first view with it, and since when.
    ping_token: Token | None = None
    ping_retry: Retry = field(default_factory=Retry)
    pinging: bool = False
    moving: list[int] = field(default_factory=list)  # Whose presses are waiting to be stored.
    ping_owed: Message | None = None  # What the answer that was lost said above the table.

    @property
    def view(self) -> TableView:
        return self.live.content

    @property
    def behind(self) -> bool:
        return self.move_down or self.live.behind

    @property
    def stuck(self) -> bool:
        """Behind, with nothing on its way that looks like putting that right."""
        coming = (d for d in self.live.drawings if d.revision == self.live.revision and not d.slow)
        return self.behind and not any(coming)

    @property
    def troubled(self) -> bool:
        return bool(self.live.retry.failures) or any(d.slow for d in self.live.drawings)

    def note_shown(self, view: TableView) -> None:
        last = self.clock_shown and self.clock_shown[0]
        if not last or (view.revision > last.revision and clock_of(view) != clock_of(last)):
            self.clock_shown = (view, time.monotonic())

    def start_over_in(self, channel_id: int) -> None:
        self.channel_id, self.message_id, self.ping_id = channel_id, 0, 0
        self.shut_out, self.live.retry, self.pinged = False, Retry(), None

    def free_token(self, *, editing: bool) -> Token | None:
        """The newest good one that no slow request is holding up."""
        busy = [drawing.route for drawing in self.live.drawings if drawing.slow]
        for token in reversed(self.tokens):
            if editing:
                serves = token.reaches(self.message_id)
            else:
                serves = self.shut_out or not token.began_in_private
            is_here = token.channel_id == self.view.channel_id
            if serves and is_here and token.good and token not in busy:
                return token
        return None
