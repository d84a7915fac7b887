"""One interaction as its player lives it: what was asked, and everything that came back."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from bench.messages import LOADING, is_private
from bench.payloads import Json, text_of

GUILD, CHANNEL = 900_000_000_000_000_001, 900_000_000_000_000_002
COMMAND, PRESS, AUTOCOMPLETE, FORM = 2, 3, 4, 5
NEW_MESSAGE, THINKING, DEFERRED_UPDATE, UPDATE, SUGGESTIONS, MODAL = 4, 5, 6, 7, 8, 9
PATIENCE_SECONDS = 10

T = TypeVar("T")
How = Literal["response", "follow-up", "edit", "delete"]


class Player(NamedTuple):
    id: int
    guild_id: int = GUILD
    channel_id: int = CHANNEL
    admin: bool = False


class Answer(NamedTuple):
    """An interaction's first response. `body` is the message or the modal, if there is one."""

    kind: int
    body: Json
    seconds: float


class Sent(NamedTuple):
    """One thing done with a token. `message` is a copy from that moment, or empty."""

    how: How
    message: Json
    request: Json  # As the bot wrote it, with its `attachments` and `allowed_mentions`.
    seconds: float

    @property
    def private(self) -> bool:
        return is_private(self.message)

    @property
    def text(self) -> str:
        return text_of(self.message)

    @property
    def shows(self) -> bool:
        """Whether it put something to read in front of the player."""
        return bool(self.message) and self.how != "delete" and not self.message["flags"] & LOADING


@dataclass(slots=True)
class Interaction:
    """Each way of waiting raises `TimeoutError` if its patience runs out."""

    id: int
    kind: int
    player: Player
    pressed_id: int
    sent_at: float = field(default_factory=time.perf_counter)
    first: Answer | None = None
    landing: bool = False  # Its first response is acknowledged, and has yet to take effect.
    original_id: int = 0
    sent: list[Sent] = field(default_factory=list)
    _waiting: list[asyncio.Future[None]] = field(default_factory=list)

    async def answer(self, patience: float = PATIENCE_SECONDS) -> Answer:
        return await self.until(lambda: self.first, patience)

    async def shown(self, text: str = "", patience: float = PATIENCE_SECONDS) -> Sent:
        """The first message with this text in it, whether or not the answer was deferred."""
        return await self.until(
            lambda: next((s for s in self.sent if s.shows and text in s.text), None), patience
        )

    async def until(self, find: Callable[[], T | None], patience: float = PATIENCE_SECONDS) -> T:
        async with asyncio.timeout(patience):
            while not (found := find()):
                self._waiting.append(changed := asyncio.Future[None]())
                await changed
        return found

    def record(self, how: How, message: Json, request: Json) -> float:
        """Returns the seconds since the interaction was sent."""
        seconds = time.perf_counter() - self.sent_at
        self.sent.append(Sent(how, message.copy(), request, seconds))
        while self._waiting:
            if not (changed := self._waiting.pop()).done():
                changed.set_result(None)
        return seconds
