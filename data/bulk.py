"""Sets many bankrolls at once, inside SQLite, so that the writer is not held for long."""

from aiosqlite import Connection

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


async def set_bankrolls(db: Connection, guild_id: int, season_id: int, now: int, rows: str) -> None:
    """`rows` is JSON: `[[user_id, name, chips], ...]`. Chips at a table stay there, and count."""
    bound = {"guild": guild_id, "season": season_id, "now": now, "rows": rows}
    for statement in (_STAGE, *_APPLY):
        await db.execute(statement, bound)
