"""What is known about one table's message, and the routes that reach it."""

from collections import deque
from dataclasses import dataclass, field

from bot.delivery.live import LiveMessage
from bot.delivery.routes import Token
from bot.delivery.tasks import Retry
from bot.ui.message import Message
from engine.tables.view import TableView

TOKENS_KEPT = 2  # One to spare, for when the newest is busy.


@dataclass
class PostedTable:
    live: LiveMessage[TableView]
    channel_id: int
    message_id: int
    ping_id: int
    pinged_turn: int | None
    move_down: bool = False
    shut_out: bool = False  # The channel has refused the bot. Asking again counts towards a ban.
    tokens: deque[Token] = field(default_factory=lambda: deque(maxlen=TOKENS_KEPT))
    turn_shown: tuple[int, float] = (-1, 0)  # Which turn, and since when.
    ping_token: Token | None = None
    ping_retry: Retry = field(default_factory=Retry)
    pinging: bool = False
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

    @property
    def turn_to_ping(self) -> int | None:
        return self.view.turn if self.view.wait.ping and not self.view.closed else None

    def start_over_in(self, channel_id: int) -> None:
        self.channel_id, self.message_id, self.ping_id = channel_id, 0, 0
        self.shut_out, self.live.retry, self.pinged_turn = False, Retry(), None

    def free_token(self, *, editing: bool) -> Token | None:
        """The newest good one that no slow request is holding up."""
        busy = [drawing.route for drawing in self.live.drawings if drawing.slow]
        here = (t for t in reversed(self.tokens) if t.channel_id == self.view.channel_id)
        tokens = (token for token in here if token.good and token not in busy)
        return next((t for t in tokens if not editing or t.reaches(self.message_id)), None)
