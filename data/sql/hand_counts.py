"""The rows behind poker statistics: adds them up, fills in the pending ones, and gathers the old.

A series is one player's rows of one season, game and mode. Its latest hands have a row each, and
the rest a row for each hundred, so that a look reads few however much has been played.
"""

from collections.abc import AsyncIterator, Iterable, Sequence
from itertools import groupby, takewhile

from data.records import PendingHand, Series
from data.rows import HandCounts, PlayedHand, Round, columns
from data.shards import EVERY, Shards
from data.sql.connection import Connection, in_pages, numbers_in, to_json

SINGLES, BLOCK, STEP, PAGE = 1000, 100, 500, 250
_FIRST_SUM = HandCounts._fields.index("uncounted")
_SUMMED = HandCounts._fields[_FIRST_SUM:]
_SERIES = "season_id = ? AND user_id = ? AND game = ? AND mode = ?"
_SELECT = f"SELECT {columns(HandCounts, 'c')} FROM hand_counts c"
_LAST_RESET = "coalesce((SELECT since_round FROM accounts WHERE season_id = ? AND user_id = ?), 0)"


async def totals(db: Connection, season_id: int, user_id: int) -> list[HandCounts]:
    """A row for each series, since the player's last reset. It is pending if any hand of it is."""
    rows = await db.execute_fetchall(
        "SELECT season_id, user_id, game, mode, max(round_id), 0,"
        " count(*) FILTER (WHERE pending) > 0, true,"
        f" {', '.join(f'CAST(sum({name}) AS BIGINT)' for name in _SUMMED)} FROM hand_counts"
        f" WHERE season_id = ? AND user_id = ? AND round_id > {_LAST_RESET} GROUP BY 1, 2, 3, 4",
        [season_id, user_id] * 2,
    )
    return [HandCounts._make(row) for row in rows]


async def winnings(db: Connection, series: Series, most: int) -> list[tuple[int, int, int]]:
    """The `hands`, `net` and `worth` of its latest rows, newest first."""
    rows = await db.execute_fetchall(
        f"SELECT hands, net, worth FROM hand_counts WHERE {_SERIES} AND round_id > {_LAST_RESET}"
        " ORDER BY round_id DESC LIMIT ?",
        [*series, series.season_id, series.user_id, most],
    )
    return [(hands, net, worth) for hands, net, worth in rows if hands]


async def pages(db: Connection, guild_id: int, user_id: int) -> AsyncIterator[list[HandCounts]]:
    """Of every season. Yes and no are 1 and 0, whichever database has them."""
    query = (
        f"{_SELECT} WHERE user_id = ? AND season_id IN (SELECT id FROM seasons WHERE guild_id = ?)"
        " ORDER BY 1, 2, 3, 4, 5"
    )
    async for rows in in_pages(db, query, [user_id, guild_id], PAGE):
        yield [HandCounts._make(int(v) if isinstance(v, bool) else v for v in row) for row in rows]


async def pending(
    db: Connection, season_id: int, user_id: int, through: int, most: int
) -> list[PendingHand]:
    """The latest, up to that round."""
    rows = await db.execute_fetchall(
        f"{_SELECT} INDEXED BY hand_counts_pending WHERE season_id = ? AND user_id = ? AND pending"
        f" AND round_id > {_LAST_RESET} AND round_id <= ? ORDER BY round_id DESC LIMIT ?",
        [season_id, user_id, season_id, user_id, through, most],
    )
    if not (waiting := [HandCounts._make(row) for row in rows]):
        return []
    wanted, ids = numbers_in("?"), [to_json([row.round_id for row in waiting])]
    query = f"SELECT {columns(Round, 'r')} FROM rounds r WHERE id IN ({wanted})"
    rounds = {row[0]: Round._make(row) for row in await db.execute_fetchall(query, ids)}
    query = f"SELECT {columns(PlayedHand, 'h')} FROM hands h WHERE round_id IN ({wanted})"
    seated = map(PlayedHand._make, await db.execute_fetchall(f"{query} ORDER BY 1, 2", ids))
    hands = {id_: list(rows) for id_, rows in groupby(seated, lambda hand: hand.round_id)}
    return [PendingHand(r, rounds.get(r.round_id), hands.get(r.round_id, [])) for r in waiting]


async def fill_in(db: Connection, rows: Sequence[HandCounts]) -> None:
    """Only a row that is still pending changes, so one that was erased meanwhile stays away."""
    await db.executemany(
        f"UPDATE hand_counts SET pending = false, {', '.join(f'{name} = ?' for name in _SUMMED)}"
        f" WHERE {_SERIES} AND round_id = ? AND pending",
        [(*row[_FIRST_SUM:], *Series.of(row), row.round_id) for row in rows],
    )


async def to_gather(
    db: Connection, before: int, future: int, shards: Shards = EVERY
) -> dict[Series, int]:
    """Each series that has single hands too old or too many, and the last round to gather."""
    last_old = "max(CASE WHEN at < :before OR at > :future THEN round_id ELSE 0 END)"
    found = {}
    for *key, through, singles in await db.execute_fetchall(
        f"SELECT season_id, user_id, game, mode, {last_old}, count(*) FROM hand_counts"
        f" WHERE NOT gathered AND season_id IN (SELECT id FROM seasons WHERE {shards.sql()})"
        f" GROUP BY 1, 2, 3, 4 HAVING {last_old} > 0 OR count(*) >= {SINGLES + BLOCK}",
        {"before": before, "future": future},
    ):
        found[series := Series._make(key)] = through
        if singles > SINGLES:
            [(surplus,)] = await db.execute_fetchall(
                f"SELECT round_id FROM hand_counts WHERE {_SERIES}"
                f" ORDER BY round_id DESC LIMIT 1 OFFSET {SINGLES}",
                series,
            )
            found[series] = max(through, surplus)
    return found


async def gather(db: Connection, series: Series, through: int) -> bool:
    """Returns whether there may be more. What came before the player's last reset is dropped."""
    [(reset,)] = await db.execute_fetchall(f"SELECT {_LAST_RESET}", series[:2])
    found = await db.execute_fetchall(
        f"{_SELECT} WHERE {_SERIES} AND round_id <= ?"
        f" AND (round_id <= ? OR hands + uncounted < {BLOCK}) ORDER BY round_id LIMIT {STEP}",
        [*series, through, reset],
    )
    rows = list(
        takewhile(lambda r: r.round_id <= reset or not r.pending, map(HandCounts._make, found))
    )
    await db.execute(
        f"DELETE FROM hand_counts WHERE {_SERIES} AND round_id IN ({numbers_in('?')})",
        [*series, to_json([row.round_id for row in rows])],
    )
    if blocks := _blocks(row for row in rows if row.round_id > reset):
        values = ", ".join("?" * len(HandCounts._fields))
        await db.executemany(f"INSERT INTO hand_counts VALUES ({values})", blocks)
    return len(rows) == STEP


def _blocks(rows: Iterable[HandCounts]) -> list[HandCounts]:
    runs: list[list[HandCounts]] = []
    size = BLOCK
    for row in rows:
        if size >= BLOCK:
            runs.append([])
            size = 0
        runs[-1].append(row)
        size += row.hands + row.uncounted
    return list(map(_added, runs))


def _added(rows: Sequence[HandCounts]) -> HandCounts:
    sums = map(sum, zip(*(row[_FIRST_SUM:] for row in rows), strict=True))
    last = rows[-1]._replace(at=0, pending=False, gathered=True)
    return HandCounts._make((*last[:_FIRST_SUM], *sums))
