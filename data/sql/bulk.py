"""An import's rows: staged, then applied some at a time, inside the database."""

from collections.abc import Mapping, Sequence

from pydantic_core import from_json

from data.records import ExportRow, Listed
from data.sql.connection import Connection, numbers_in, to_json

_IN_JSON = """
    SELECT CAST(json_extract(value, '$[0]') AS BIGINT) AS user_id,
        json_extract(value, '$[1]') AS name, CAST(json_extract(value, '$[2]') AS BIGINT) AS chips
    FROM json_each(:rows)
"""
_INCOMING = """
    WITH incoming AS MATERIALIZED (
        SELECT i.user_id, i.name, a.user_id IS NULL AS is_new,
            CASE WHEN i.chips > coalesce(a.held, 0) THEN i.chips - coalesce(a.held, 0) ELSE 0 END
                - coalesce(a.free, 0) AS change
        FROM ({rows}) i LEFT JOIN accounts a ON a.season_id = :season AND a.user_id = i.user_id
    )
"""
_APPLY = (
    "INSERT INTO players (guild_id, user_id, name)"
    " SELECT :guild, user_id, name FROM incoming WHERE true ON CONFLICT DO NOTHING",
    "INSERT INTO ledger (season_id, user_id, at, reason, free, held)"
    " SELECT :season, user_id, :now, 'import', change, 0 FROM incoming WHERE change != 0",
    "UPDATE accounts SET free = free + change FROM incoming i"
    " WHERE accounts.season_id = :season AND accounts.user_id = i.user_id AND change != 0",
    "INSERT INTO accounts (season_id, user_id, free)"
    " SELECT :season, user_id, change FROM incoming WHERE is_new",
)
_FIRST = """<= (SELECT max(user_id) FROM (
    SELECT user_id FROM import_rows WHERE guild_id = :guild ORDER BY user_id LIMIT :which
) step)"""
_NAMED = f"IN ({numbers_in(':which')})"


async def listed(
    db: Connection, guild_id: int, season_id: int, user_ids: Sequence[int]
) -> list[Listed]:
    """Without anyone who is being erased."""
    [(packed,)] = await db.execute_fetchall(
        f"""
        SELECT json_group_array(json_array(
            number, coalesce(p.name, ''), coalesce(a.free, 0), coalesce(a.held, 0),
            coalesce(a.points, 0), won + lost + pushed, won, lost, pushed, net,
            a.user_id IS NOT NULL, coalesce(p.erased_until, 0)
        )) FROM (
            SELECT number, coalesce(sum(t.won), 0) AS won, coalesce(sum(t.lost), 0) AS lost,
                coalesce(sum(t.pushed), 0) AS pushed, coalesce(sum(t.net), 0) AS net
            FROM ({numbers_in(":users")}) wanted
            LEFT JOIN tallies t ON t.season_id = :season AND t.user_id = number
            WHERE number NOT IN (SELECT user_id FROM jobs WHERE guild_id = :guild) GROUP BY number
        ) played
        LEFT JOIN players p ON p.guild_id = :guild AND p.user_id = number
        LEFT JOIN accounts a ON a.season_id = :season AND a.user_id = number
        """,
        {"guild": guild_id, "season": season_id, "users": to_json(user_ids)},
    )
    found = {
        row[0]: Listed(ExportRow._make(row), bool(has_account), erased_until)
        for *row, has_account, erased_until in from_json(packed or "[]")
    }
    return [found[user_id] for user_id in user_ids if user_id in found]


async def held_over(db: Connection, guild_id: int, season_id: int) -> int:
    """By how much the chips at tables exceed the staged figures, over all players."""
    [(chips,)] = await db.execute_fetchall(
        "SELECT coalesce(sum(a.held - i.chips), 0) FROM accounts a CROSS JOIN import_rows i"
        " ON i.guild_id = :guild AND i.user_id = a.user_id WHERE a.season_id = :season"
        " AND a.held > i.chips AND a.user_id IN (SELECT user_id FROM seats"
        " WHERE table_id IN (SELECT id FROM tables WHERE guild_id = :guild))",
        {"guild": guild_id, "season": season_id},
    )
    return int(chips)


async def stage(db: Connection, guild_id: int, rows: Sequence[tuple[int, str, int]]) -> None:
    """Each row is a user's id, name and chips. PostgreSQL could not store a NUL in a name.

    Whoever has had their data erased, and has not come back, is left out.
    """
    await db.execute(
        f"INSERT INTO import_rows SELECT :guild, i.* FROM ({_IN_JSON}) i WHERE NOT EXISTS ("
        " SELECT 1 FROM players p WHERE p.guild_id = :guild AND p.user_id = i.user_id"
        " AND p.erased_until > 0 AND p.name = '')",
        {
            "guild": guild_id,
            "rows": to_json([(id_, name.replace("\0", ""), chips) for id_, name, chips in rows]),
        },
    )


async def seated(db: Connection, guild_id: int) -> list[int]:
    rows = await db.execute_fetchall(
        "SELECT user_id FROM seats WHERE table_id IN (SELECT id FROM tables WHERE guild_id = ?)",
        [guild_id],
    )
    return [user_id for (user_id,) in rows]


async def apply_to(db: Connection, guild_id: int, now: int, user_ids: Sequence[int]) -> None:
    await _apply(db, guild_id, now, _NAMED, to_json(user_ids))


async def apply_some(db: Connection, guild_id: int, now: int, most: int) -> bool:
    """Returns whether there may be more."""
    return await _apply(db, guild_id, now, _FIRST, most) == most


async def discard_some(db: Connection, guild_id: int, most: int) -> bool:
    """Returns whether there may be more."""
    deleted = await db.execute(
        f"DELETE FROM import_rows WHERE guild_id = :guild AND user_id {_FIRST}",
        {"guild": guild_id, "which": most},
    )
    return deleted.rowcount == most


async def _apply(db: Connection, guild_id: int, now: int, users: str, which: int | str) -> int:
    picked = f"import_rows WHERE guild_id = :guild AND user_id {users}"
    bound = {"guild": guild_id, "which": which, "now": now}
    [(found, bound["season"])] = await db.execute_fetchall(
        f"SELECT count(*), (SELECT season_id FROM guilds WHERE id = :guild) FROM {picked}", bound
    )
    if found:
        await _set(db, f"SELECT user_id, name, chips FROM {picked}", bound)
        await db.execute(f"DELETE FROM {picked}", bound)
    return int(found)


async def _set(db: Connection, rows: str, bound: Mapping[str, object]) -> None:
    for statement in _APPLY:
        await db.execute(f"{_INCOMING.format(rows=rows)} {statement}", bound)
