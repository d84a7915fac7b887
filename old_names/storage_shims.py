"""What the engine once did with a connection."""

from aiosqlite import Connection

from data.sqlite.records import SqliteRecords
from engine.books import audit


async def differences(db: Connection) -> list[str]:
    return await audit.differences(SqliteRecords(db))
