"""A player's own poker statistics, for this season and since their last reset."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from data.records import Series
from data.rows import Guild, HandCounts, Tally
from data.storage import Records
from engine.games.catalogue import GAMES
from engine.games.kinds.counts import Mode
from engine.ledger.runner import Ledger
from engine.request import Request
from engine.tables.hand_counter import HandCounter

WAIT_SECONDS = 0.2  # For pending hands. An answer that took much longer would lose its picture.
CHART_ROWS, CHART_POINTS = 4000, 200

Point = tuple[int, int, int]  # So many hands in, the `net` and the `worth` so far.


@dataclass(frozen=True)
class PokerReport:
    season: int
    played: list[HandCounts]  # The totals of each game and mode.
    shown: HandCounts  # One of those.
    missing: int  # Its hands that are in no figure.
    curve: list[Point]  # It starts at 0, and may cover only the latest hands.
    pictures: bool


def _curve(rows: Sequence[Point]) -> list[Point]:
    """From rows that are newest first."""
    whole = sum(hands for hands, _, _ in rows)
    points, hands, net, worth = [(0, 0, 0)], 0, 0, 0
    for more_hands, more_net, more_worth in reversed(rows):
        hands, net, worth = hands + more_hands, net + more_net, worth + more_worth
        if hands * CHART_POINTS >= len(points) * whole:
            points.append((hands, net, worth))
    return points


async def _totals(records: Records, request: Request) -> list[HandCounts]:
    guilds = await records.find(Guild, id=request.guild_id)
    found = await records.count_totals(guilds[0].season_id, request.user.id) if guilds else []
    return sorted(found, key=lambda row: (row.game, list(Mode).index(Mode(row.mode))))


def _never_counted(tallies: Iterable[Tally], counted: Sequence[HandCounts]) -> list[HandCounts]:
    """An empty total for each cash game whose hands were all folded before any count."""
    games = {row.game for row in counted if row.mode == Mode.CASH}
    return [
        HandCounts(t.season_id, t.user_id, t.game, Mode.CASH.value, 0, 0, False)
        for t in tallies
        if t.hands and GAMES[t.game].recount and t.game not in games
    ]


class PokerStats:
    """Every call is about whoever asks, so that nobody can see another's."""

    def __init__(self, ledger: Ledger, counter: HandCounter) -> None:
        self._ledger = ledger
        self._counter = counter

    def prepare(self, request: Request) -> None:
        """Starts on their pending hands, ahead of a look."""
        self._counter.catch_up(request.guild_id, request.user.id)

    async def counts(self, request: Request) -> dict[tuple[str, str], HandCounts]:
        """The raw totals by game and mode. It waits until no hand is pending, however long."""
        await asyncio.shield(self._counter.catch_up(request.guild_id, request.user.id))
        async with self._ledger.records() as records:
            return {(row.game, row.mode): row for row in await _totals(records, request)}

    async def report(self, request: Request, game: str = "", mode: str = "") -> PokerReport | None:
        """Of that game and mode, or else of the one last played. None if they have played none."""
        self._ledger.require_not_erasing(request)
        counting = self._counter.catch_up(request.guild_id, request.user.id)
        await asyncio.wait([counting], timeout=WAIT_SECONDS)
        async with self._ledger.read_for(request) as (draft, records):
            played, tallies = await _totals(records, request), draft.tallies(request.user.id)
            played += _never_counted(tallies, played)
            if not played:
                return None
            shown = max(
                played, key=lambda row: ((row.game, row.mode) == (game, mode), row.round_id)
            )
            rows = await records.winnings(Series.of(shown), CHART_ROWS)
        missing = shown.uncounted
        if shown.mode == Mode.CASH:  # The tally also has hands that were folded before any count.
            tallied = sum(t.hands for t in tallies if t.game == shown.game)
            missing = max(missing, tallied - shown.hands)
        season, pictures = draft.season.number, draft.settings.pictures
        return PokerReport(season, played, shown, missing, _curve(rows), pictures)
