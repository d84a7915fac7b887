"""A second server, played in long ago, which gives housekeeping something to do."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path

from bench.standin import CHANNEL, GUILD
from data.sql.retention import STEP
from engine.casino import Casino
from engine.games.roulette.rules import Roulette
from engine.request import Person, Request
from engine.words.amounts import Amount
from engine.words.durations import DAY

OLD_GUILD, OLD_CHANNEL = GUILD + 1000, CHANNEL + 1000
PRIZE = 1000
MAX_WEEKS = 100  # Each is a week earlier than the last, and all are later than the history.
_HISTORY_DAYS_AGO = 1000
_PLAYERS = [Person(800_000_000_000_002_000 + n, f"old{n}") for n in range(200)]
_REGULARS, _CONTESTANTS = _PLAYERS[:50], _PLAYERS[:2]
_BATCHES_A_DAY = 9


class Backlog:
    def __init__(self, db: Path) -> None:
        self.weeks = 0
        self.history_ends_at = 0
        self._db = db
        self._ids = count(1)
        self._now = 0

    async def write_history(self, steps: int) -> None:
        """Before any other play, since folding goes in the order of the ledger.

        Each day has solo rounds just before midnight, and then contest rounds in among more of
        them, so that a step ends in the middle of a contest stack.
        """
        first_day = int(time.time()) // DAY - _HISTORY_DAYS_AGO
        async with self._opened(first_day * DAY, to_play=True) as casino:
            for name, value in (("starting_bankroll", 1_000_000), ("contest_prize", PRIZE)):
                await casino.configuring.set(self._ask(_PLAYERS[0]), name, str(value))
            for batch in range(steps * STEP // len(_REGULARS)):
                day, nth = divmod(batch, _BATCHES_A_DAY)
                self._now = (first_day + day + 1) * DAY + 60 * nth - 30
                bets = [casino.play(self._ask(p), Roulette("red"), Amount(5)) for p in _REGULARS]
                await asyncio.gather(*bets)
                if nth:
                    await self._contest(casino, _CONTESTANTS)
            # It closes in the present, or the bot's first start would take it for a snapshot.
            self.history_ends_at, self._now = self._now, int(time.time())

    async def write_week(self) -> None:
        """One that has ended. About half of its players tie as its champions."""
        self.weeks += 1
        played_at = int(time.time()) - (1 + self.weeks) * 7 * DAY
        async with self._opened(played_at, to_play=False) as casino:
            await self._contest(casino, _PLAYERS)

    async def _contest(self, casino: Casino, players: list[Person]) -> None:
        bets = [casino.contest.play(self._ask(p), Roulette("red"), Amount(1)) for p in players]
        await asyncio.gather(*bets)

    def _ask(self, person: Person) -> Request:
        return Request(next(self._ids), OLD_GUILD, OLD_CHANNEL, person, manages_guild=True)

    @asynccontextmanager
    async def _opened(self, at: int, *, to_play: bool) -> AsyncIterator[Casino]:
        """Without `to_play`, what the last process noted of its run is left for the next."""
        self._now = at
        casino = await Casino.open(self._db, clock=lambda: self._now, to_play=to_play)
        try:
            yield casino
        finally:
            await casino.close()
