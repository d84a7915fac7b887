"""The order of a day's stacks and of a week's scores, worked out once and kept.

A day that has ended is a fact: an erased player's stack stays in it, under an id below 0. Only a
ban takes a stack out, so that the points which a spare account fed to its owner go too.
"""

import asyncio
from array import array
from bisect import bisect_left
from collections.abc import Collection, Mapping, Sequence
from operator import neg
from typing import NamedTuple
from weakref import WeakValueDictionary

from data.records import Standing
from data.rows import ContestDay
from data.storage import Records
from engine.league.scoring import CROWNED, SCORED, WeekScores
from engine.ledger.runner import Ledger, storage_errors
from engine.timing.giving_way import giving_way

SHOWN = 10
MAX_ORDERS, MAX_LINES = 1000, 1_000_000  # Kept over all guilds. A line takes 16 bytes.


class Places(NamedTuple):
    top: list[Standing]
    players: int
    own: Standing | None = None


class Ranked:
    """The highest score first, and the lowest id first in a tie."""

    def __init__(self, scores: Mapping[int, int], but: Collection[int] = ()) -> None:
        user_ids = sorted(id_ for id_ in giving_way(scores) if id_ > 0 and id_ not in but)
        user_ids.sort(key=scores.__getitem__, reverse=True)
        self.user_ids = array("q", user_ids)
        self.scores = array("q", map(scores.__getitem__, giving_way(user_ids)))

    def __len__(self) -> int:
        return len(self.scores)

    async def places(self, records: Records, guild_id: int, own_id: int = 0) -> Places:
        top = range(min(SHOWN, len(self)))
        own = [self.user_ids.index(own_id)] if own_id and own_id in self.user_ids else []
        names = await records.names(guild_id, [self.user_ids[at] for at in (*top, *own)])

        def line(at: int) -> Standing:
            user_id, score = self.user_ids[at], self.scores[at]
            rank = 1 + bisect_left(self.scores, -score, key=neg)
            return Standing(rank, user_id, names.get(user_id, ""), score)

        return Places([*map(line, top)], len(self), next(map(line, own), None))


class LeftOut(NamedTuple):
    """All that can change the order of days that have ended."""

    banned: frozenset[int]
    away: frozenset[int]  # They are not shown, but their stacks count for others.
    erasures: frozenset[tuple[int, int]]

    @classmethod
    async def of(cls, records: Records, guild_id: int, now: int) -> "LeftOut":
        return cls(
            frozenset(await records.banned(guild_id, now)),
            frozenset(await records.away(guild_id)),
            frozenset((p.user_id, p.erased_until) for p in await records.erased(guild_id)),
        )


async def week_scores(
    records: Records, guild_id: int, days: Sequence[int], banned: Collection[int]
) -> dict[int, int]:
    """The sums are done on a thread, so that bets go on beside a large week."""
    scores = WeekScores()
    for day in days:
        await asyncio.to_thread(scores.add_day, await _stacks(records, guild_id, day, banned))
    return await asyncio.to_thread(scores.totals)


async def ended_days(records: Records, guild_id: int, among: range) -> tuple[int, ...]:
    ended = range(SCORED, CROWNED + 1)
    days = await records.find(ContestDay, guild_id=guild_id, day=among, stage=ended)
    return tuple(day.day for day in days)


async def _stacks(
    records: Records, guild_id: int, day: int, banned: Collection[int]
) -> dict[int, int]:
    chips = await records.stacks_of_day(guild_id, day)
    for user_id in banned:
        chips.pop(user_id, None)
    return chips


class Standings:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        # By guild and days, oldest first. Each has the hash of what it was made from.
        self._kept: dict[tuple[int, range], tuple[int, Ranked]] = {}
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def of(self, guild_id: int, among: range, own_id: int = 0) -> Places:
        """One day by its stacks, or a week by its scores. Only days that have ended count."""
        async with self._turns.setdefault(guild_id, asyncio.Lock()):
            with storage_errors():
                places = await self._read(guild_id, among, own_id, at_length=False)
                places = places or await self._read(guild_id, among, own_id, at_length=True)
        assert places, "a read at length always has an answer"
        return places

    async def _read(
        self, guild_id: int, among: range, own_id: int, *, at_length: bool
    ) -> Places | None:
        """Only a read `at_length` works an order out, so that no short read waits for that."""
        async with self._ledger.store.read(at_length=at_length) as records:
            if not (days := await ended_days(records, guild_id, among)):
                return Places([], 0)
            left_out = await LeftOut.of(records, guild_id, int(self._ledger.clock()))
            made_from, ranked = self._kept.get((guild_id, among), (None, None))
            if ranked is None or made_from != hash((days, left_out)):
                if not at_length:
                    return None
                if len(among) == 1:
                    scores = await _stacks(records, guild_id, among.start, left_out.banned)
                else:
                    scores = await week_scores(records, guild_id, days, left_out.banned)
                ranked = await asyncio.to_thread(Ranked, scores, left_out.away)
                self._keep((guild_id, among), hash((days, left_out)), ranked)
            return await ranked.places(records, guild_id, own_id)

    def _keep(self, key: tuple[int, range], made_from: int, ranked: Ranked) -> None:
        self._kept.pop(key, None)
        lines = len(ranked) + sum(len(kept) for _, kept in self._kept.values())
        while self._kept and (lines > MAX_LINES or len(self._kept) >= MAX_ORDERS):
            lines -= len(self._kept.pop(next(iter(self._kept)))[1])
        self._kept[key] = (made_from, ranked)
