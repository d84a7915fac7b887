"""Looks at a database on PostgreSQL, and at who is running it."""

from data.postgres import backups, locks, schema
from data.postgres.address import Address
from data.shards import Shards
from data.sql.survey import with_contents
from data.survey import Survey


async def survey(address: Address) -> Survey:
    """Refuses whatever a bot's start would."""
    async with backups.connected(address) as db:
        await db.begin(read_only=True)
        version = await schema.version_of(db, address)
        [(release, size)] = await db.fetch(
            "SELECT split_part(current_setting('server_version'), ' ', 1),"
            " pg_database_size(current_database())"
        )
        held, total = await locks.held_shards(db), await locks.shard_count(db)
        running = Shards(tuple(sorted(held)), total) if total else None
        found = Survey(f"PostgreSQL {release}", version, len(schema.MIGRATIONS), size, running)
        found = await with_contents(found, db)
        await db.rollback()
        return found
