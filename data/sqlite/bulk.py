"""An import's rows: staged, then applied some at a time, inside SQLite."""

from collections.abc import Sequence

from aiosqlite import Connection
from pydantic_core import from_json, to_json

from data.records import ExportRow, Listed

_STAGE = """
    CREATE TEMP TABLE incoming AS
    SELECT i.user_id, i.name,
        max(0, i.chips - coalesce(a.held, 0)) - coalesce(a.free, 0) AS change
    FROM (
        SELECT json_extract(value, '$[0]') user_id, json_extract(value, '$[1]') name,
            json_extract(value, '$[2]') chips
        FROM json_each(:rows)
    ) i LEFT JOIN accounts a ON a.season_id = :season AND a.user_id = i.user_id
"""
_APPLY = (
    "INSERT OR IGNORE INTO players (guild_id, user_id, name)"
    " SELECT :guild, user_id, name FROM incoming",
    "INSERT INTO ledger (season_id, user_id, at, reason, free, held)"
    " SELECT :season, user_id, :now, 'import', change, 0 FROM incoming WHERE change != 0",
    "UPDATE accounts SET free = free + change FROM incoming i"
    " WHERE accounts.season_id = :season AND accounts.user_id = i.user_id AND change != 0",
    "INSERT OR IGNORE INTO accounts (season_id, user_id, free)"
    " SELECT :season, user_id, change FROM incoming",
    "DROP TABLE incoming",
)
_FIRST = "SELECT user_id FROM import_rows WHERE guild_id = :guild ORDER BY user_id LIMIT :which"
_NAMED = "SELECT value FROM json_each(:which)"


async def listed(
    db: Connection, guild_id: int, season_id: int, user_ids: Sequence[int]
) -> list[Listed]:
    """Without anyone who is being erased."""
    [(packed,)] = await db.execute_fetchall(
        """
        SELECT json_group_array(json(line)) FROM (
            SELECT json_array(
                wanted.value, coalesce(p.name, ''), coalesce(a.free, 0), coalesce(a.held, 0),
                coalesce(a.points, 0), coalesce(sum(t.won + t.lost + t.pushed), 0),
                coalesce(sum(t.won), 0), coalesce(sum(t.lost), 0), coalesce(sum(t.pushed), 0),
                coalesce(sum(t.net), 0), a.user_id IS NOT NULL, coalesce(p.erased_until, 0)
            ) line
            FROM json_each(:users) wanted
            LEFT JOIN players p ON p.guild_id = :guild AND p.user_id = wanted.value
            LEFT JOIN accounts a ON a.season_id = :season AND a.user_id = wanted.value
            LEFT JOIN tallies t ON t.season_id = :season AND t.user_id = wanted.value
            WHERE wanted.value NOT IN (SELECT user_id FROM jobs WHERE guild_id = :guild)
            GROUP BY wanted.key
        )
        """,
        {"guild": guild_id, "season": season_id, "users": to_json(user_ids).decode()},
    )
    return [
        Listed(ExportRow._make(row), bool(has_account), erased_until)
        for *row, has_account, erased_until in from_json(packed)
    ]


async def held_over(db: Connection, guild_id: int, season_id: int) -> int:
    """By how much the chips at tables exceed the staged figures, over all players."""
    [(chips,)] = await db.execute_fetchall(
        "SELECT coalesce(sum(max(0, a.held - i.chips)), 0) FROM accounts a CROSS JOIN import_rows i"
        " ON i.guild_id = :guild AND i.user_id = a.user_id WHERE a.season_id = :season"
        " AND a.user_id IN (SELECT user_id FROM seats"
        " WHERE table_id IN (SELECT id FROM tables WHERE guild_id = :guild))",
        {"guild": guild_id, "season": season_id},
    )
    return int(chips)


async def set_bankrolls(db: Connection, guild_id: int, season_id: int, now: int, rows: str) -> None:
    """`rows` is JSON: `[[user_id, name, chips], ...]`. Chips at a table stay there, and count."""
    bound = {"guild": guild_id, "season": season_id, "now": now, "rows": rows}
    for statement in (_STAGE, *_APPLY):
        await db.execute(statement, bound)


async def stage(db: Connection, guild_id: int, rows: Sequence[tuple[int, str, int]]) -> None:
    """Each row is a user's id, name and chips."""
    await db.execute(
        "INSERT INTO import_rows SELECT ?, json_extract(value, '$[0]'),"
        " json_extract(value, '$[1]'), json_extract(value, '$[2]') FROM json_each(?)",
        [guild_id, to_json(rows).decode()],
    )


async def seated(db: Connection, guild_id: int) -> list[int]:
    rows = await db.execute_fetchall(
        "SELECT user_id FROM seats WHERE table_id IN (SELECT id FROM tables WHERE guild_id = ?)",
        [guild_id],
    )
    return [user_id for (user_id,) in rows]


async def apply_to(db: Connection, guild_id: int, now: int, user_ids: Sequence[int]) -> None:
    await _apply(db, guild_id, now, _NAMED, to_json(user_ids).decode())


async def apply_some(db: Connection, guild_id: int, now: int, most: int) -> bool:
    """Returns whether there may be more."""
    return await _apply(db, guild_id, now, _FIRST, most) == most


async def discard_some(db: Connection, guild_id: int, most: int) -> bool:
    """Returns whether there may be more."""
    deleted = await db.execute(
        f"DELETE FROM import_rows WHERE guild_id = :guild AND user_id IN ({_FIRST})",
        {"guild": guild_id, "which": most},
    )
    return deleted.rowcount == most


async def _apply(db: Connection, guild_id: int, now: int, users: str, which: int | str) -> int:
    picked = f"import_rows WHERE guild_id = :guild AND user_id IN ({users})"
    bound = {"guild": guild_id, "which": which}
    [(found, rows, season_id)] = await db.execute_fetchall(
        "SELECT count(*), json_group_array(json_array(user_id, name, chips)),"
        f" (SELECT season_id FROM guilds WHERE id = :guild) FROM {picked}",
        bound,
    )
    if found:
        await set_bankrolls(db, guild_id, season_id, now, rows)
        await db.execute(f"DELETE FROM {picked}", bound)
    return int(found)
