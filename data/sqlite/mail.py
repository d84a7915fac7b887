"""The letters that are waiting for players."""

from aiosqlite import Connection

from data.rows import Letter, columns

STEP = 500
_SELECT = f"SELECT {columns(Letter, 'm')} FROM mail m"


async def addressees(db: Connection) -> set[tuple[int, int]]:
    rows = await db.execute_fetchall("SELECT DISTINCT guild_id, user_id FROM mail WHERE NOT errand")
    return {(guild_id, user_id) for guild_id, user_id in rows}


async def letters(db: Connection, guild_id: int, user_id: int) -> list[Letter]:
    """Oldest first."""
    query = f"{_SELECT} WHERE guild_id = ? AND user_id = ? AND NOT errand ORDER BY id"
    return [Letter._make(row) for row in await db.execute_fetchall(query, [guild_id, user_id])]


async def of_stored_tables(db: Connection) -> list[Letter]:
    query = f"{_SELECT} WHERE table_id IN (SELECT id FROM tables) AND NOT errand"
    return [Letter._make(row) for row in await db.execute_fetchall(query)]


async def errand_guilds(db: Connection) -> set[int]:
    rows = await db.execute_fetchall("SELECT DISTINCT guild_id FROM mail WHERE errand")
    return {guild_id for (guild_id,) in rows}


async def errands(db: Connection, guild_id: int) -> list[Letter]:
    """Oldest first."""
    query = f"{_SELECT} WHERE guild_id = ? AND errand ORDER BY id"
    return [Letter._make(row) for row in await db.execute_fetchall(query, [guild_id])]


async def drop_old(db: Connection, before: int) -> bool:
    """Returns whether there were any."""
    dropped = await db.execute_fetchall(
        "DELETE FROM mail WHERE id IN (SELECT id FROM mail WHERE at < ? AND NOT errand LIMIT ?)"
        " RETURNING id",
        [before, STEP],
    )
    return bool(dropped)
