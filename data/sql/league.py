"""The queries of the contest, the shop and the tools against cheats."""

from collections.abc import AsyncIterator, Collection, Mapping
from itertools import groupby
from typing import TypeVar

from pydantic_core import from_json

from data.needs import Wanted
from data.records import Share
from data.rows import FOREVER, TABLE_OF, Keyed, Player, columns
from data.shards import Shards
from data.sql.connection import Connection, in_pages, numbers_in, to_json

R = TypeVar("R", bound=Keyed)
_DAY = 86_400
_PAGE = 1000
# 1 January 1970 was a Thursday, so day 4 began a week.
_DUE = f"""
    SELECT guild_id, (day + 1) * {_DAY} AS at FROM contest_days WHERE stage < 2 AND stage = 0
    UNION ALL SELECT guild_id, (day + 7 - (day + 3) % 7) * {_DAY}
        FROM contest_days WHERE stage < 2 AND stage = 1
    UNION ALL SELECT guild_id, 1 FROM champions WHERE season_id = 0
    UNION ALL SELECT guild_id, ends_at FROM purchases WHERE ends_at < {FOREVER} AND NOT pending
    UNION ALL SELECT guild_id, check_at FROM role_holders WHERE check_at > 0
    UNION ALL SELECT guild_id, due_at FROM nights
    UNION ALL SELECT guild_id, 1 FROM played_nights WHERE season = 0
    UNION ALL SELECT guild_id, ends_at FROM night_seasons WHERE NOT crowned
"""
_REIGNING = """
    champions WHERE guild_id = :guild AND :role != 0
        AND week = (SELECT max(day) FROM contest_days WHERE guild_id = :guild AND stage = 3)
"""
_MOVE_CHAMPION_ROLE = (
    "UPDATE role_holders SET champion = false, check_at = 1 WHERE guild_id = :guild AND champion"
    f" AND (role_id != :role OR user_id NOT IN (SELECT user_id FROM {_REIGNING}))",
    "INSERT INTO role_holders (guild_id, user_id, role_id, champion, ours, check_at)"
    f" SELECT guild_id, user_id, :role, true, false, 1 FROM {_REIGNING}"
    " ON CONFLICT (guild_id, user_id, role_id)"
    " DO UPDATE SET champion = true, check_at = 1 WHERE NOT role_holders.champion",
)


async def find(db: Connection, kind: type[R], most: int, wanted: Mapping[str, Wanted]) -> list[R]:
    """Up to `most` of the rows with these values in these columns, in the order of their key."""
    tests: list[str] = []
    bounds: list[int | str] = []
    for name, value in wanted.items():
        if isinstance(value, int):
            tests.append(f"{name} = ?")
            bounds.append(value)
        elif isinstance(value, range):
            tests.append(f"{name} >= ? AND {name} < ?")
            bounds += (value.start, value.stop)
        else:
            tests.append(f"{name} IN ({numbers_in('?')})")
            bounds.append(to_json(list(value)))
    rows = await db.execute_fetchall(
        f"SELECT {columns(kind, 'r')} FROM {TABLE_OF[kind]} r WHERE {' AND '.join(tests)} LIMIT ?",
        [*bounds, most],
    )
    return sorted(kind(*row) for row in rows)


async def stacks_of_day(db: Connection, guild_id: int, day: int) -> dict[int, int]:
    """Each player's chips. They come as one row, since each row would take the GIL again."""
    [(user_ids, chips)] = await db.execute_fetchall(
        "SELECT json_group_array(user_id), json_group_array(chips) FROM contest_stacks"
        " WHERE guild_id = ? AND day = ?",
        [guild_id, day],
    )
    return dict(zip(from_json(user_ids or "[]"), from_json(chips or "[]"), strict=True))


async def count_stacks(db: Connection, guild_id: int, day: int, but: Collection[int]) -> int:
    [(number,)] = await db.execute_fetchall(
        "SELECT count(*) FROM contest_stacks WHERE guild_id = ? AND day = ?"
        f" AND user_id NOT IN ({numbers_in('?')})",
        [guild_id, day, to_json(list(but))],
    )
    return int(number)


async def move_champion_role(db: Connection, guild_id: int, role_id: int) -> None:
    """Make it due to those who won the last week that was won, and to nobody else. 0 is no role."""
    for statement in _MOVE_CHAMPION_ROLE:
        await db.execute(statement, {"guild": guild_id, "role": role_id})


async def drop_prizes(db: Connection, season_id: int) -> None:
    await db.execute("UPDATE champions SET prize = 0 WHERE season_id = ?", [season_id])


async def champion_roles(db: Connection, shards: Shards) -> dict[tuple[int, int], set[int]]:
    """The roles that have been won, in the contest or at a poker night, by guild and user."""
    rows = await db.execute_fetchall(
        "SELECT guild_id, user_id, role_id FROM role_holders"
        f" WHERE (champion OR night_winner) AND {shards.sql()}"
    )
    won: dict[tuple[int, int], set[int]] = {}
    for guild_id, user_id, role_id in rows:
        won.setdefault((guild_id, user_id), set()).add(role_id)
    return won


async def away(db: Connection, guild_id: int) -> set[int]:
    rows = await db.execute_fetchall(
        "SELECT user_id FROM players INDEXED BY players_away WHERE guild_id = ? AND away",
        [guild_id],
    )
    return {user_id for (user_id,) in rows}


async def erased(db: Connection, guild_id: int) -> list[Player]:
    """All who have an erasure's marker. One who has played again since has a name."""
    rows = await db.execute_fetchall(
        f"SELECT {columns(Player, 'p')} FROM players p INDEXED BY players_erased"
        " WHERE erased_until > 0 AND guild_id = ?",
        [guild_id],
    )
    return [Player._make(row) for row in rows]


async def banned(db: Connection, guild_id: int, now: int) -> set[int]:
    rows = await db.execute_fetchall(
        "SELECT user_id FROM players WHERE guild_id = ? AND banned_until > 0 AND banned_until > ?",
        [guild_id, now],
    )
    return {user_id for (user_id,) in rows}


async def next_due(db: Connection, shards: Shards) -> int | None:
    """When a day, a week or a bought role next ends, or a prize, a role or a night is due."""
    [(at,)] = await db.execute_fetchall(f"SELECT min(at) FROM ({_DUE}) due WHERE {shards.sql()}")
    return None if at is None else int(at)


async def guilds_due(db: Connection, now: int, shards: Shards) -> set[int]:
    rows = await db.execute_fetchall(
        f"SELECT guild_id FROM ({_DUE}) due WHERE at <= ? AND {shards.sql()}", [now]
    )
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
        " SELECT guild_id, day, user_id FROM contest_days JOIN contest_stacks USING (guild_id, day)"
        f" WHERE stage >= 2 AND day < ? AND {shards.sql()} LIMIT ?) RETURNING day",
        [before // _DAY, _PAGE],
    )
    return bool(dropped)
