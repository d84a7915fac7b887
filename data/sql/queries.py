"""Reads that reach beyond the rows of one action."""

from collections.abc import AsyncIterator

from data.records import ExportRow, LogLine, SeasonSize
from data.rows import LogEntry, Season, TableRow, columns
from data.shards import EVERY, Shards
from data.sql.connection import Connection, in_pages

_EXPORT_PAGE = 1000


async def meta(db: Connection, key: str) -> str | None:
    rows = await db.execute_fetchall("SELECT value FROM meta WHERE key = ?", [key])
    return next((value for (value,) in rows), None)


async def set_meta(db: Connection, key: str, value: str) -> None:
    await db.execute(
        "INSERT INTO meta VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET value = excluded.value",
        [key, value],
    )


async def drop_meta(db: Connection, key: str) -> None:
    await db.execute("DELETE FROM meta WHERE key = ?", [key])


async def has_guilds(db: Connection) -> bool:
    return bool(await db.execute_fetchall("SELECT 1 FROM guilds LIMIT 1"))


async def guild_settings(db: Connection, shards: Shards) -> dict[int, str]:
    query = f"SELECT id, settings FROM guilds WHERE {shards.sql('id')}"
    return dict(await db.execute_fetchall(query))


async def seasons(db: Connection, guild_id: int) -> list[Season]:
    """A guild's seasons, oldest first, without those that were undone."""
    rows = await db.execute_fetchall(
        f"SELECT {columns(Season, 's')} FROM seasons s"
        " WHERE guild_id = ? AND NOT undone ORDER BY id",
        [guild_id],
    )
    return [Season._make(row) for row in rows]


async def season_size(db: Connection, season_id: int) -> SeasonSize:
    [row] = await db.execute_fetchall(
        "SELECT (SELECT count(*) FROM accounts WHERE season_id = :id),"
        " (SELECT coalesce(sum(won + lost + pushed), 0) FROM tallies WHERE season_id = :id)",
        {"id": season_id},
    )
    return SeasonSize._make(row)


async def season_movements(db: Connection, season_id: int) -> dict[str, int]:
    """How many ledger rows a season still has for each reason. A gift counts once."""
    rows = await db.execute_fetchall(
        "SELECT reason, count(*) FROM ledger WHERE season_id = ?"
        " AND NOT (reason = 'gift' AND free < 0) GROUP BY reason",
        [season_id],
    )
    return {reason: int(number) for reason, number in rows}


async def season_points(db: Connection, season_id: int) -> int:
    [(points,)] = await db.execute_fetchall(
        "SELECT sum(CAST(points AS DOUBLE PRECISION)) FROM accounts WHERE season_id = ?",
        [season_id],
    )
    return int(points or 0)


async def export_pages(
    db: Connection, guild_id: int, season_id: int
) -> AsyncIterator[list[ExportRow]]:
    """Richest first, without anyone who is being erased."""
    query = """
        SELECT a.user_id, p.name, a.free, a.held, a.points,
            coalesce(sum(t.won + t.lost + t.pushed), 0), coalesce(sum(t.won), 0),
            coalesce(sum(t.lost), 0), coalesce(sum(t.pushed), 0), coalesce(sum(t.net), 0)
        FROM accounts a
        JOIN players p ON p.guild_id = :guild AND p.user_id = a.user_id
        LEFT JOIN tallies t ON t.season_id = a.season_id AND t.user_id = a.user_id
        WHERE a.season_id = :season
            AND a.user_id NOT IN (SELECT user_id FROM jobs WHERE guild_id = :guild)
        GROUP BY a.season_id, a.user_id, p.guild_id, p.user_id
        ORDER BY a.free + a.held DESC, a.user_id
    """
    async for rows in in_pages(db, query, {"guild": guild_id, "season": season_id}, _EXPORT_PAGE):
        yield [ExportRow._make(row) for row in rows]


async def admin_log(db: Connection, guild_id: int, skip: int, size: int) -> list[LogLine]:
    """Newest first, with the names the admin and the player go by now."""
    name = "coalesce((SELECT name FROM players WHERE guild_id = l.guild_id AND user_id = l.{}), '')"
    rows = await db.execute_fetchall(
        f"SELECT {columns(LogEntry, 'l')}, {name.format('admin_id')}, {name.format('target_id')}"
        " FROM admin_log l WHERE guild_id = ? ORDER BY id DESC LIMIT ? OFFSET ?",
        [guild_id, size, skip],
    )
    return [LogLine(LogEntry._make(entry), admin, target) for *entry, admin, target in rows]


async def whole_log(db: Connection, guild_id: int) -> list[LogEntry]:
    """Oldest first."""
    query = f"SELECT {columns(LogEntry, 'l')} FROM admin_log l WHERE guild_id = ? ORDER BY id"
    return [LogEntry._make(row) for row in await db.execute_fetchall(query, [guild_id])]


async def last_logged(db: Connection, guild_id: int, action: str, after: str) -> LogEntry | None:
    """The newest entry of this action whose `after` begins so."""
    rows = await db.execute_fetchall(
        f"SELECT {columns(LogEntry, 'l')} FROM admin_log l WHERE guild_id = ? AND action = ?"
        " AND substr(l.after, 1, CAST(? AS INTEGER)) = ? ORDER BY id DESC LIMIT 1",
        [guild_id, action, len(after), after],
    )
    return next(map(LogEntry._make, rows), None)


async def stored_tables(db: Connection, shards: Shards = EVERY) -> list[TableRow]:
    rows = await db.execute_fetchall(
        f"SELECT {columns(TableRow, 'r')} FROM tables r WHERE {shards.sql()} ORDER BY id"
    )
    return list(map(TableRow._make, rows))


async def players_away(db: Connection, shards: Shards = EVERY) -> set[tuple[int, int]]:
    rows = await db.execute_fetchall(
        f"SELECT guild_id, user_id FROM players WHERE away AND {shards.sql()}"
    )
    return {(guild_id, user_id) for guild_id, user_id in rows}
