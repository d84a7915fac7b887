"""A server's chips over the last days: how many there are, and where they came from and went."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from weakref import WeakValueDictionary

from data.records import Activity, HourlyFlow, Supply
from data.rows import Season
from data.storage import FOLDED_BEFORE, Records
from engine.games.catalogue import GAMES
from engine.ledger.admission import require_manager
from engine.ledger.draft import Draft
from engine.ledger.runner import Ledger
from engine.request import Request
from engine.settings import Settings
from engine.words.durations import DAY, HOUR
from engine.words.errors import Refusal

PERIODS = (7, 30)  # In days.
RICHEST = 10
MOST_POINTS = 200
KEPT_SECONDS = 60
QUICK_ENTRIES = 20_000
"""A season with no more ledger rows than this is counted afresh for every look."""
COUNTS_AT_ONCE = 2

ADMINS, ERASED = "admins", "erased"
# Gifts only move chips between players, so they come to nothing until one side has been erased.
_SOURCE_OF = {"adjust": ADMINS, "reset": ADMINS, "refund": "shop", "gift": ERASED}
_SETTINGS_OF = {
    "start": ("starting_bankroll",),
    "daily": ("daily",),
    "rebuy": ("rebuy_minutes", "starting_bankroll"),
    "prize": ("contest_prize",),
    "poker": ("poker_payouts", "max_bet"),
    "slots": ("slots_stakes", "max_bet"),
}


@dataclass(frozen=True)
class Count:
    """All that is read of a season, at one moment, for the longest period. It names nobody."""

    season: Season
    at: int
    supply: Supply
    whole_from: int  # No ledger row from this time on has been folded away.
    flows: list[HourlyFlow]
    activity: list[Activity]


@dataclass(frozen=True)
class Dominant:
    source: str
    share: float  # Of all that came in, or of all that went out.
    settings: tuple[str, ...]  # Those that govern it, if any do.


@dataclass(frozen=True)
class Report:
    days: int
    settings: Settings
    season: Season
    counted_at: int
    since: int  # The start of the period, or a later time if the season or its history is shorter.
    folded: bool  # Whether it is the history that is shorter.
    new_season: bool  # Whether the season began within the period.
    supply: Supply
    opening: int
    flows: dict[str, int]  # The net of each game or other source, the largest first.
    active: int
    active_by_game: dict[str, int]  # The busiest first.
    trend: list[tuple[int, int]]  # Times and the chips then in play, oldest first.
    dominant: Dominant | None

    @property
    def unexplained(self) -> int:
        """What the accounts have beyond the ledger. It is 0 unless the books have been damaged."""
        return self.supply.chips - self.supply.posted


class Economy:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._kept: dict[int, tuple[int, Count]] = {}  # By season, with when it was finished.
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()  # By guild.
        self._counting = asyncio.Semaphore(COUNTS_AT_ONCE)

    async def report(self, request: Request, days: int) -> Report:
        """Looks that come together in a large server share one count."""
        if days not in PERIODS:
            raise Refusal("That button is out of date.")
        async with self._turns.setdefault(request.guild_id, asyncio.Lock()):
            async with self._ledger.read_for(request) as (draft, _):
                require_manager(draft, request)
            self._kept = {
                season_id: (kept_at, count)
                for season_id, (kept_at, count) in self._kept.items()
                if 0 <= draft.now - kept_at < KEPT_SECONDS  # The clock can go back too.
            }
            kept = self._kept.get(draft.season.id)
            count = kept[1] if kept else await self._count(request)
        return _report(count, days, draft.settings)

    async def _count(self, request: Request) -> Count:
        async with (
            self._counting,
            self._ledger.read_for(request, at_length=True) as (draft, records),
        ):
            count = await _read(draft, records)
        if count.supply.entries > QUICK_ENTRIES:
            self._kept[count.season.id] = (int(self._ledger.clock()), count)
        return count


async def _read(draft: Draft, records: Records) -> Count:
    season, now = draft.season, draft.now
    supply = await records.supply(season.id, RICHEST)
    whole_from = await _whole_from(records, supply, now)
    since = max(whole_from, now - max(PERIODS) * DAY + 1)
    flows = await records.flows(season.id, since, now)
    activity = await records.activity(season.id, since, now)
    return Count(season, now, supply, whole_from, flows, activity)


async def _whole_from(records: Records, supply: Supply, now: int) -> int:
    """Housekeeping notes how far it has folded, and the oldest row that it left sets a bound too.

    That row is all there is to go by where an earlier version did the folding.
    """
    if not supply.folded:
        return 0
    noted = int(await records.meta(FOLDED_BEFORE) or now)
    return min(noted, now, (supply.oldest_at or now) + 1)


def _report(count: Count, days: int, settings: Settings) -> Report:
    start, hours = count.at - days * DAY, days * DAY // HOUR
    since = min(count.at, max(start, count.season.started_at, count.whole_from))
    by_source: Counter[str] = Counter()
    by_hour: Counter[int] = Counter()
    for flow in count.flows:
        if flow.hours_ago < hours:
            by_source[_source(flow)] += flow.chips
            by_hour[flow.hours_ago] += flow.chips
    active: Counter[str | None] = Counter()
    for hours_ago, game, players in count.activity:
        if hours_ago < hours:
            active[game] += players
    largest = sorted(by_source.items(), key=lambda flow: (-abs(flow[1]), flow[0]))
    flows = {source: chips for source, chips in largest if chips}
    busiest = sorted((-players, game) for game, players in active.items() if game)
    opening = count.supply.posted - sum(flows.values())
    return Report(
        days=days,
        settings=settings,
        season=count.season,
        counted_at=count.at,
        since=since,
        folded=count.whole_from > max(start + 1, count.season.started_at),
        new_season=count.season.started_at > start,
        supply=count.supply,
        opening=opening,
        flows=flows,
        active=active[None],
        active_by_game={game: active[game] for _, game in busiest},
        trend=[(since, opening), *_trend(count, since, by_hour)],
        dominant=_dominant(flows, max(opening, count.supply.chips)),
    )


def _source(flow: HourlyFlow) -> str:
    """A game's key, or a reason. A game between players has a net only as gifts do."""
    if flow.reason != "round":
        return _SOURCE_OF.get(flow.reason, flow.reason)
    return flow.game if GAMES[flow.game].against_house else ERASED


def _trend(count: Count, since: int, by_hour: Counter[int]) -> list[tuple[int, int]]:
    """The chips in play at even steps of whole hours, from after `since` to the count."""
    hours = max(1, -((since - count.at) // HOUR))
    step = -(-hours // (MOST_POINTS - 1))
    points, chips = [], count.supply.posted
    for hours_ago in range(hours):
        if hours_ago % step == 0:
            points.append((count.at - hours_ago * HOUR, chips))
        chips -= by_hour[hours_ago]
    return points[::-1]


def _dominant(flows: dict[str, int], in_play: int) -> Dominant | None:
    """The largest, if it is three times the rest that went its way, and a tenth of the chips."""
    source, chips = next(iter(flows.items()), ("", 0))
    same_way = sum(other for other in flows.values() if other * chips > 0)
    if not chips or 4 * abs(chips) < 3 * abs(same_way) or 10 * abs(chips) < in_play:
        return None
    settings = _SETTINGS_OF.get(source, ("max_bet",) if source in GAMES else ())
    return Dominant(source, chips / same_way, settings)
