"""Guilds that have the commands without the bot user. Its absence there is no removal."""

from data.sql.connection import Connection, numbers_in


async def note(db: Connection, guild_id: int) -> None:
    await db.execute("INSERT INTO botless_guilds VALUES (?) ON CONFLICT DO NOTHING", [guild_id])
    await db.execute("UPDATE guilds SET removed_at = 0 WHERE id = ?", [guild_id])


async def forget(db: Connection, guild_ids: str) -> None:
    """`guild_ids` is a JSON list."""
    await db.execute(f"DELETE FROM botless_guilds WHERE id IN ({numbers_in('?')})", [guild_ids])


async def guilds(db: Connection) -> set[int]:
    return {id_ for (id_,) in await db.execute_fetchall("SELECT id FROM botless_guilds")}
