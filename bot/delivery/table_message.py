"""What is known about one table's message, and the routes that reach it."""

import asyncio
import math
import time
from collections import deque
from dataclasses import dataclass, field

from bot.delivery.routes import Route, Token
from bot.ui.message import Message
from engine.tables.view import TableView

RETRY_SECONDS = (1, 5, 15, 45)
TOKENS_KEPT = 2  # One to spare, for when the newest is busy.


@dataclass(eq=False)
class Drawing:
    """A request under way that puts a view on the message."""

    view: TableView
    route: Route
    slow_at: float
    pictured: bool = False
    slow: bool = False
    revision: int = -1  # The oldest that the message could have once this has landed.


@dataclass
class Retry:
    failures: int = 0
    at: float = 0

    @property
    def exhausted(self) -> bool:
        return self.failures > len(RETRY_SECONDS)

    def failed(self) -> None:
        self.at = time.monotonic() + RETRY_SECONDS[min(self.failures, len(RETRY_SECONDS) - 1)]
        self.failures += 1


@dataclass
class TableMessage:
    view: TableView
    channel_id: int
    message_id: int
    ping_id: int
    pinged_turn: int | None
    shown: int = -1  # The revision that the message has.
    move_down: bool = False
    shut_out: bool = False  # Of the channel. Asking again would only count towards a ban.
    next_edit_at: float = 0
    editing: asyncio.Lock | None = None  # Unused, like `painter`: no edit waits for another.
    painter: asyncio.Task[None] | None = None
    tokens: deque[Token] = field(default_factory=lambda: deque(maxlen=TOKENS_KEPT))
    drawings: list[Drawing] = field(default_factory=list)
    retry: Retry = field(default_factory=Retry)
    timer: asyncio.Handle | None = None
    turn_shown: tuple[int, float] = (-1, 0)  # Which, and since when.
    ping_token: Token | None = None
    ping_retry: Retry = field(default_factory=Retry)
    pinging: bool = False
    ping_owed: Message | None = None  # What the answer that was lost said above the table.

    @property
    def behind(self) -> bool:
        return self.move_down or self.shown < self.view.revision

    @property
    def stuck(self) -> bool:
        """Behind, with nothing on its way that looks like putting that right."""
        coming = (d for d in self.drawings if d.view.revision == self.view.revision and not d.slow)
        return self.behind and not any(coming)

    @property
    def troubled(self) -> bool:
        return bool(self.retry.failures) or any(drawing.slow for drawing in self.drawings)

    @property
    def turn_to_ping(self) -> int | None:
        return self.view.turn if self.view.wait.ping and not self.view.closed else None

    def start_over_in(self, channel_id: int) -> None:
        self.channel_id, self.message_id, self.ping_id = channel_id, 0, 0
        self.shut_out, self.retry, self.pinged_turn = False, Retry(), None

    def free_token(self, *, editing: bool) -> Token | None:
        """The newest good one that no slow request is holding up."""
        busy = [drawing.route for drawing in self.drawings if drawing.slow]
        here = (
            token for token in reversed(self.tokens) if token.channel_id == self.view.channel_id
        )
        tokens = (token for token in here if token.good and token not in busy)
        return next((t for t in tokens if not editing or t.reaches(self.message_id)), None)

    def begin(self, route: Route, patience_seconds: float = math.inf) -> Drawing:
        drawing = Drawing(self.view, route, time.monotonic() + patience_seconds)
        drawing.revision = self.view.revision
        self.drawings.append(drawing)
        return drawing

    def end(self, drawing: Drawing, landed: bool) -> None:
        """Requests that overlap can land in any order, so the oldest of them is what counts."""
        self.drawings.remove(drawing)
        for other in self.drawings:
            other.revision = min(other.revision, drawing.view.revision)
        self.shown = drawing.revision if landed else min(self.shown, drawing.revision)
        if landed:
            self.retry = Retry()
            if drawing.view.turn > self.turn_shown[0]:
                self.turn_shown = (drawing.view.turn, time.monotonic())
