"""Replays the hands whose statistics are pending: all-ins, and hands from before any were kept.

Nothing is replayed until its player looks or its row is about to be gathered, and none twice.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Sequence

from data.records import PendingHand, Series
from data.rows import FOREVER, Guild, HandCounts
from data.storage import StorageError
from engine.fairness.entropy import Entropy
from engine.games.catalogue import GAMES
from engine.ledger.runner import Ledger, Member
from engine.tables.replays import kept_hand
from engine.timing.giving_way import Pauses
from engine.words.durations import DAY

log = logging.getLogger(__name__)

HANDS_A_STEP = 50
STEP_SECONDS = 0.1  # A step ends with the first hand that takes it past this.


def _replayed(hand: PendingHand, entropy: Entropy, pause: Pauses) -> list[HandCounts]:
    """The row of everyone in it. One that cannot be replayed stays as it is, and is given up."""
    row, round_, seated = hand
    if not (round_ and any(each.user_id == row.user_id for each in seated)):
        return [row]
    try:
        recount = GAMES[round_.game].recount
        assert recount
        counts = recount(kept_hand(round_, seated, entropy), pause)
        return [
            row._replace(user_id=each.user_id, uncounted=0, **counts[each.seat]._asdict())
            for each in seated
        ]
    except Exception as error:  # Its own text may quote hidden cards.
        log.error("Round %d cannot be counted: %s", round_.id, type(error).__name__)
        return [row]


def _replay_some(hands: Sequence[PendingHand], entropy: Entropy) -> list[HandCounts]:
    rows, pause, ends = list[HandCounts](), Pauses(), time.perf_counter() + STEP_SECONDS
    for hand in hands:
        pause()
        rows += _replayed(hand, entropy, pause)
        if time.perf_counter() >= ends:
            break
    return rows


class HandCounter:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._one_at_a_time = asyncio.Lock()  # It is fair, so players' steps take turns.
        self._under_way: dict[Member, asyncio.Task[None]] = {}
        self._stopped = False

    def catch_up(self, guild_id: int, user_id: int) -> asyncio.Task[None]:
        """Works through a player's pending hands of this season, in the background."""
        if (member := (guild_id, user_id)) not in self._under_way:
            self._under_way[member] = asyncio.create_task(self._catch_up(member))
        return self._under_way[member]

    async def gather(self, before: int, stopped: Callable[[], bool]) -> None:
        """Adds up single hands that are too many or older than this. It precedes their folding."""
        store = self._ledger.store
        async with store.read(at_length=True) as records:
            due = await records.counts_to_gather(before, int(self._ledger.clock()) + DAY)
        for series, through in due.items():
            while not stopped() and await self._step(series.season_id, series.user_id, through):
                pass
            while not stopped() and await self._gather_some(series, through):
                pass

    async def stop(self) -> None:
        self._stopped = True
        if self._under_way:
            await asyncio.wait(self._under_way.values())

    async def _gather_some(self, series: Series, through: int) -> bool:
        return await self._ledger.store.edit(lambda records: records.gather_counts(series, through))

    async def _catch_up(self, member: Member) -> None:
        guild_id, user_id = member
        try:
            async with self._ledger.store.read() as records:
                guilds = await records.find(Guild, id=guild_id)
            for guild in guilds:
                while await self._step(guild.season_id, user_id, FOREVER):
                    pass
        except StorageError as error:
            log.warning("Poker statistics will be counted on at the next look: %s", error)
        finally:
            del self._under_way[member]

    async def _step(self, season_id: int, user_id: int, through: int) -> bool:
        """Returns whether there may be more."""
        store = self._ledger.store
        async with self._one_at_a_time:
            if self._stopped:
                return False
            async with store.read() as records:
                hands = await records.pending_hands(season_id, user_id, through, HANDS_A_STEP)
            if hands:
                rows = await asyncio.to_thread(_replay_some, hands, self._ledger.entropy)
                await store.edit(lambda records: records.fill_in_counts(rows))
        return bool(hands)
