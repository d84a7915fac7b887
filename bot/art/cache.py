"""Draws pictures off the event loop, keeps the recent ones, and says no rather than be late."""

import asyncio
import logging
import math
import time
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from bot.art.pictures import Picture

log = logging.getLogger(__name__)

CACHE_BYTES = 12 * 2**20
MAX_WAITING, MAX_IN_LINE = 8, 32
PATIENCE_SECONDS = 0.6
BEHIND_SECONDS, REST_SECONDS, LONGEST_REST_SECONDS = 0.5, 2, 60
PAUSE_SECONDS = 30


def _render(picture: Picture) -> bytes:
    from bot.art.render import render  # A bot whose servers play in text never loads Pillow.

    return render(picture)


class PictureCache:
    def __init__(
        self, render: Callable[[Picture], bytes] = _render, cache_bytes: int = CACHE_BYTES
    ) -> None:
        self.skipped = 0
        self._render = render
        self._room = cache_bytes
        self._resting_until, self._rest = -math.inf, REST_SECONDS
        self._paused: dict[int, float] = {}  # Until when, by guild.
        self._cache: OrderedDict[Picture, bytes] = OrderedDict()
        self._drawing: dict[Picture, asyncio.Future[bytes]] = {}
        self._in_line = 0
        self._turn = asyncio.Lock()
        self._easel = ThreadPoolExecutor(1, thread_name_prefix="pictures")

    def note_wait(self, since: float) -> None:
        """A reply that has waited long for its result means that the bot has no time for pictures.

        Even a cached one has to be uploaded. If taking them up again soon puts it behind once more,
        the next rest is longer. `since` is on the event loop's clock.
        """
        now = asyncio.get_running_loop().time()
        if now - since <= BEHIND_SECONDS:
            return
        if (pictured_for := now - self._resting_until) > 0:
            again = pictured_for < max(self._rest, 5 * REST_SECONDS)
            self._rest = min(5 * self._rest, LONGEST_REST_SECONDS) if again else REST_SECONDS
        self._resting_until = max(self._resting_until, now + self._rest)

    def rest(self, seconds: float) -> None:
        """For when the bot knows that it is about to be behind."""
        if seconds:
            self._resting_until = asyncio.get_running_loop().time() + seconds

    @property
    def rest_seconds(self) -> float:
        """For how much longer the bot has no time for pictures."""
        return max(0.0, self._resting_until - asyncio.get_running_loop().time())

    def pause(self, guild_id: int) -> None:
        """This server's uploads are slow or refused, so it plays in text for a while."""
        now = time.monotonic()
        self._paused = {id_: until for id_, until in self._paused.items() if until > now}
        self._paused[guild_id] = now + PAUSE_SECONDS

    def is_paused(self, guild_id: int) -> bool:
        return guild_id in self._paused and self._paused[guild_id] > time.monotonic()

    @property
    def line_is_full(self) -> bool:
        return self._in_line >= MAX_IN_LINE

    async def draw(self, picture: Picture) -> bytes | None:
        """A PNG for an answer, or None if that should go out in text."""
        is_new = picture not in self._cache and picture not in self._drawing
        if self.rest_seconds or (is_new and len(self._drawing) >= MAX_WAITING):
            self.skipped += 1
            return None
        return await self._png(picture, PATIENCE_SECONDS)

    async def draw_in_turn(self, picture: Picture) -> bytes | None:
        """For a picture that no answer waits for. Ask `line_is_full` first.

        Each takes a pass of the event loop at least, so the busier that is, the fewer are sent.
        """
        self._in_line += 1
        try:
            async with self._turn:
                await asyncio.sleep(0)
                return await self._png(picture, None)
        finally:
            self._in_line -= 1

    async def _png(self, picture: Picture, patience_seconds: float | None) -> bytes | None:
        if picture in self._cache:
            self._cache.move_to_end(picture)
            return self._cache[picture]
        if not (drawing := self._drawing.get(picture)):
            drawing = asyncio.get_running_loop().run_in_executor(self._easel, self._render, picture)
            drawing.add_done_callback(lambda done: self._keep(picture, done))
            self._drawing[picture] = drawing
        await asyncio.wait([drawing], timeout=patience_seconds)  # If late, it is there next time.
        self.skipped += not drawing.done()
        return drawing.result() if _succeeded(drawing) else None

    def close(self) -> None:
        self._easel.shutdown(wait=False)

    def _keep(self, picture: Picture, drawing: asyncio.Future[bytes]) -> None:
        del self._drawing[picture]
        if _succeeded(drawing):
            self._cache[picture] = png = drawing.result()
            self._room -= len(png)
            while self._room < 0:
                self._room += len(self._cache.popitem(last=False)[1])
        elif not drawing.cancelled():
            log.error(
                "A %s could not be drawn", type(picture).__name__, exc_info=drawing.exception()
            )


def _succeeded(drawing: asyncio.Future[bytes]) -> bool:
    return drawing.done() and not drawing.cancelled() and not drawing.exception()
