"""Gets the stored tables going again after a start, without holding up the moves that arrive."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from itertools import islice

from data.rows import TableRow
from engine.games.kinds.terms import Pace
from engine.ledger.runner import Ledger
from engine.tables.clocks import Clocks
from engine.tables.live import LiveTables

WAVE, WAVE_GAP_SECONDS, MOST_GAPS = 10, 0.25, 4
"""Each table that resumes is drawn again, and Discord takes 50 requests a second."""
LEAST_A_SECOND, LARGEST_WAVE = 20, 40
"""A wave waits for its commit, so when commits are slow the waves grow."""
_PATIENCE = {Pace.PAUSE: 0, Pace.HELD: 0, Pace.TURN: 1, Pace.IDLE: 2}
"""A table that waits for people goes on at their first press. Any other has only its wave."""


class Resuming:
    def __init__(
        self,
        ledger: Ledger,
        live: LiveTables,
        clocks: Clocks,
        load_games: Callable[..., Awaitable[None]],
    ) -> None:
        self._ledger = ledger
        self._live = live
        self._clocks = clocks
        self._load_games = load_games
        self._waiting: dict[int, int] = {}  # Each table's guild, in the order of the waves.
        self._is_prepared = False

    async def prepare(self) -> int:
        """Best done before anyone can press, since many then press at once.

        Returns how many tables are waiting.
        """
        async with self._ledger.records() as records:
            rows = await records.stored_tables()
        await self._load_games(*{row.game for row in rows})
        patience = {}
        for row in rows:
            patience[row.id] = 0 if row.closed or row.id in self._clocks else self._take_up(row)
            await asyncio.sleep(0)
        rows.sort(key=lambda row: patience[row.id])
        self._waiting = {row.id: row.guild_id for row in rows if row.id not in self._clocks}
        self._is_prepared = True
        return len(self._waiting)

    async def every_table(self, has_room: Callable[[], bool] = lambda: True) -> None:
        """Whoever was on the clock starts afresh.

        They resume in waves, so that no move queues behind them all. A wave also waits a while for
        `has_room`, which says whether the tables that are already going can be drawn without delay.
        """
        if not self._is_prepared:
            await self.prepare()
        size = WAVE
        while self._waiting and not self._clocks.stopped:
            began_at = time.monotonic()
            await asyncio.gather(*map(self.now, islice(self._waiting, size)))
            owed = int(LEAST_A_SECOND * (time.monotonic() - began_at + WAVE_GAP_SECONDS))
            size = max(WAVE, min(owed, LARGEST_WAVE))
            for _ in range(MOST_GAPS if self._waiting else 0):
                await asyncio.sleep(WAVE_GAP_SECONDS)
                if has_room():
                    break

    async def now(self, table_id: int) -> bool:
        """Ahead of its wave, if it is still waiting. Returns whether its clock is going."""
        if guild_id := self._waiting.pop(table_id, None):
            await self._clocks.resume(guild_id, table_id)
        return table_id in self._clocks

    def skip(self, table_id: int) -> None:
        """It has been saved since the start, which has given it a fresh turn."""
        self._waiting.pop(table_id, None)

    def _take_up(self, row: TableRow) -> int:
        try:
            return _PATIENCE[self._live.take_up(row, self._ledger.entropy).wait().pace]
        except Exception:  # Its wave meets the same error, logs it and gives the stakes back.
            return 0
