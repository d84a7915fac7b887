"""The letters that are waiting for players."""

from pydantic_core import from_json

from data.rows import Letter, columns
from data.shards import Shards
from data.sql.connection import Connection

STEP = 500
_SELECT = f"SELECT {columns(Letter, 'm')} FROM mail m"


async def addressees(db: Connection, shards: Shards) -> set[tuple[int, int]]:
    rows = await db.execute_fetchall(
        f"SELECT DISTINCT guild_id, user_id FROM mail WHERE NOT errand AND {shards.sql()}"
    )
    return {(guild_id, user_id) for guild_id, user_id in rows}


async def letters(db: Connection, guild_id: int, user_id: int) -> list[Letter]:
    """Oldest first."""
    query = f"{_SELECT} WHERE guild_id = ? AND user_id = ? AND NOT errand ORDER BY id"
    return [Letter._make(row) for row in await db.execute_fetchall(query, [guild_id, user_id])]


async def of_stored_tables(db: Connection, shards: Shards) -> list[Letter]:
    query = (
        f"{_SELECT} WHERE table_id IN (SELECT id FROM tables WHERE {shards.sql()})"
        " AND NOT errand ORDER BY id"
    )
    return [Letter._make(row) for row in await db.execute_fetchall(query)]


async def errand_guilds(db: Connection, shards: Shards) -> set[int]:
    rows = await db.execute_fetchall(
        f"SELECT DISTINCT guild_id FROM mail WHERE errand AND {shards.sql()}"
    )
    return {guild_id for (guild_id,) in rows}


async def errands(db: Connection, guild_id: int) -> list[Letter]:
    """Oldest first."""
    query = f"{_SELECT} WHERE guild_id = ? AND errand ORDER BY id"
    return [Letter._make(row) for row in await db.execute_fetchall(query, [guild_id])]


async def errand_ids(db: Connection, guild_id: int) -> set[int]:
    """They come as one row, since each row would take the GIL again."""
    [(ids,)] = await db.execute_fetchall(
        "SELECT json_group_array(id) FROM mail WHERE guild_id = ? AND errand", [guild_id]
    )
    return set(from_json(ids or "[]"))


async def drop_old(db: Connection, before: int, shards: Shards) -> bool:
    """Returns whether there were any."""
    dropped = await db.execute_fetchall(
        "DELETE FROM mail WHERE id IN (SELECT id FROM mail WHERE at < ? AND NOT errand"
        f" AND {shards.sql()} LIMIT ?) RETURNING id",
        [before, STEP],
    )
    return bool(dropped)
