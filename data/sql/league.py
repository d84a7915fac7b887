"""Reads for the contest, the shop and the tools against cheats."""

from collections.abc import AsyncIterator, Collection
from itertools import groupby
from typing import TypeVar

from data.records import Share
from data.rows import FOREVER, TABLE_OF, Keyed, columns
from data.shards import Shards
from data.sql.connection import Connection, in_pages, to_json

R = TypeVar("R", bound=Keyed)
_DAY = 86_400
_PAGE = 1000
# 1 January 1970 was a Thursday, so day 4 began a week.
_DUE = f"""
    SELECT guild_id, (day + 1) * {_DAY} AS at FROM contest_stacks WHERE stage < 2 AND stage = 0
    UNION ALL SELECT guild_id, (day + 7 - (day + 3) % 7) * {_DAY}
        FROM contest_stacks WHERE stage < 2 AND stage = 1
    UNION ALL SELECT guild_id, ends_at FROM purchases WHERE ends_at < {FOREVER} AND NOT pending
"""
_NOT_TAKEN_BACK = """
    SELECT guild_id FROM role_holders h WHERE NOT champion AND NOT EXISTS (
        SELECT 1 FROM purchases
        WHERE guild_id = h.guild_id AND user_id = h.user_id AND role_id = h.role_id
    )
"""


async def find(db: Connection, kind: type[R], /, **wanted: int | range) -> list[R]:
    """The rows with these values in these columns, in the order of their key."""
    tests: list[str] = []
    bounds: list[int] = []
    for name, value in wanted.items():
        tests.append(f"{name} >= ? AND {name} < ?" if isinstance(value, range) else f"{name} = ?")
        bounds += (value.start, value.stop) if isinstance(value, range) else (value,)
    rows = await db.execute_fetchall(
        f"SELECT {columns(kind, 'r')} FROM {TABLE_OF[kind]} r WHERE {' AND '.join(tests)}", bounds
    )
    return sorted(kind(*row) for row in rows)


async def banned(db: Connection, guild_id: int, now: int) -> set[int]:
    rows = await db.execute_fetchall(
        "SELECT user_id FROM players WHERE guild_id = ? AND banned_until > 0 AND banned_until > ?",
        [guild_id, now],
    )
    return {user_id for (user_id,) in rows}


async def next_due(db: Connection, shards: Shards) -> int | None:
    """When a day, a week or a bought role next ends."""
    [(at,)] = await db.execute_fetchall(f"SELECT min(at) FROM ({_DUE}) due WHERE {shards.sql()}")
    return None if at is None else int(at)


async def guilds_due(db: Connection, now: int, shards: Shards) -> set[int]:
    rows = await db.execute_fetchall(
        f"SELECT guild_id FROM ({_DUE}) due WHERE at <= ? AND {shards.sql()}", [now]
    )
    return {guild_id for (guild_id,) in rows}


async def guilds_owed_roles(db: Connection, shards: Shards) -> set[int]:
    """Those in which someone still has a role that is to be taken back."""
    rows = await db.execute_fetchall(f"{_NOT_TAKEN_BACK} AND {shards.sql()}")
    return {guild_id for (guild_id,) in rows}


async def gifts_of(db: Connection, season_id: int, user_id: int) -> list[tuple[int, int]]:
    """What came from each person and, apart, what went to each. 0 is whoever has been erased."""
    rows = await db.execute_fetchall(
        "SELECT coalesce(other_id, 0), sum(free) FROM ledger"
        " WHERE season_id = ? AND user_id = ? AND reason = 'gift' GROUP BY 1, free > 0",
        [season_id, user_id],
    )
    return [(other_id, chips) for other_id, chips in rows]


async def rounds_with_others(
    db: Connection, season_id: int, user_id: int, games: Collection[str]
) -> AsyncIterator[list[Share]]:
    """Everyone's part in each of the player's rounds of these games."""
    query = (
        "SELECT r.id, r.game, x.user_id, x.payout - x.stake FROM ledger e"
        " CROSS JOIN rounds r ON r.id = e.round_id CROSS JOIN results x ON x.round_id = r.id"
        " WHERE e.season_id = ? AND e.user_id = ? AND e.reason = 'round'"
        " AND r.game IN (SELECT value FROM json_each(?)) ORDER BY e.id, x.user_id"
    )
    unfinished: list[Share] = []
    async for page in in_pages(db, query, [season_id, user_id, to_json(list(games))], _PAGE):
        shares = [*unfinished, *map(Share._make, page)]
        *whole, unfinished = (list(run) for _, run in groupby(shares, key=lambda s: s.round_id))
        for round_ in whole:
            yield round_
    if unfinished:
        yield unfinished


async def drop_old_stacks(db: Connection, before: int, shards: Shards) -> bool:
    """Of weeks that have closed. Returns whether there were any."""
    dropped = await db.execute_fetchall(
        "DELETE FROM contest_stacks WHERE (guild_id, day, user_id) IN ("
        " SELECT guild_id, day, user_id FROM contest_stacks WHERE stage = 2 AND day < ?"
        f" AND {shards.sql()} LIMIT ?) RETURNING day",
        [before // _DAY, _PAGE],
    )
    return bool(dropped)
