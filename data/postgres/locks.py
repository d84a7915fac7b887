"""The advisory locks by which processes share a database. They end with their connection.

| Lock | Held |
|---|---|
| The shard count | Shared, by every process, standbys too |
| The format | Shared, by each that writes. Alone, to migrate, restore or move |
| Each shard | By the one process that may write its guilds |
| Each lease | By its connection, to tell it from a later one that a pooler gave the same session |
"""

from collections.abc import Awaitable, Callable
from datetime import datetime

from data.postgres import schema
from data.postgres.address import Address
from data.postgres.connection import Connection
from data.shards import Shards
from data.storage import UnusableDatabase

_COUNT, _FORMAT, _SHARD, _LEASE = (int.from_bytes(b"BUK" + bytes([n])) for n in range(4))
_HELD = """
    pg_locks WHERE locktype = 'advisory' AND objsubid = 2 AND pid != pg_backend_pid()
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""


async def join(db: Connection, address: Address, total: int) -> None:
    """Taken before the look, so that two counts that start together cannot both pass."""
    await db.run("SELECT pg_advisory_lock_shared($1, $2)", _COUNT, total)
    for (other,) in await db.fetch(
        f"SELECT objid FROM {_HELD} AND classid = $1 AND objid != $2", _COUNT, total
    ):
        running = "all shards in one process" if other == 1 else f"a shard count of {other}"
        raise UnusableDatabase(
            f"{address} is being run with {running}. Use the same, or stop every process and"
            " standby before changing the count."
        )


async def are_held(db: Connection, shards: Shards) -> bool:
    query = f"SELECT FROM {_HELD} AND classid = $1 AND objid = ANY($2)"
    return bool(await db.fetch(query, _SHARD, shards.ids))


async def held_shards(db: Connection) -> set[int]:
    """By any other connection."""
    rows = await db.fetch(f"SELECT objid FROM {_HELD} AND classid = $1", _SHARD)
    return {shard for (shard,) in rows}


async def shard_count(db: Connection) -> int:
    """The one that other processes run with, or 0 if there are none."""
    [(total,)] = await db.fetch(f"SELECT max(objid) FROM {_HELD} AND classid = $1", _COUNT)
    return total or 0


async def take(
    db: Connection, address: Address, shards: Shards, keep_a_copy: Callable[[int], Awaitable[None]]
) -> str | None:
    """All of them, on the current format, or else none. Returns why not."""
    if await schema.version_of(db, address) < len(schema.MIGRATIONS):
        if not await take_everything(db):
            return "it has to be migrated, and another Bubkiss is using it"
        if 0 < (version := await schema.version_of(db, address)) < len(schema.MIGRATIONS):
            await keep_a_copy(version)
        await schema.migrate(db, version)
        await db.run("SELECT pg_advisory_unlock($1, 0)", _FORMAT)
    if not await _try(db, "pg_try_advisory_lock_shared", _FORMAT, 0):
        return "it is being migrated, restored or moved"
    await schema.version_of(db, address)  # A newer Bubkiss may have got in between.
    for taken, shard in enumerate(shards.ids):
        if not await _try(db, "pg_try_advisory_lock", _SHARD, shard):
            await db.run(
                "SELECT pg_advisory_unlock($1, id) FROM unnest($2::int[]) id",
                _SHARD,
                shards.ids[:taken],
            )
            await db.run("SELECT pg_advisory_unlock_shared($1, 0)", _FORMAT)
            return "another Bubkiss has " + (f"shard {shard}" if shards.total > 1 else "it")
    return None


async def take_everything(db: Connection) -> bool:
    return await _try(db, "pg_try_advisory_lock", _FORMAT, 0)


async def anyone_runs(db: Connection) -> bool:
    """Standbys count, since one would start as soon as it could."""
    return bool(await db.fetch(f"SELECT FROM {_HELD} AND classid = $1", _COUNT))


async def sign(db: Connection, lease_id: int) -> None:
    await db.run("SELECT pg_advisory_lock_shared($1, $2)", _LEASE, lease_id)


async def end_signed(db: Connection, lease_id: int, pid: int, started: datetime) -> bool:
    """End a lease's earlier session, unless it has passed to another client. Says if it did."""
    query = f"""
        SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = $1 AND backend_start = $2
            AND pid IN (SELECT pid FROM {_HELD} AND classid = $3 AND objid = $4)
    """
    return bool(await db.fetch(query, pid, started, _LEASE, lease_id))


async def end_silent(db: Connection, name: str, seconds: int) -> None:
    """The server's idle timeouts miss a process that froze halfway through sending a statement."""
    await db.run(
        f"""
        SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE application_name = $1 AND usename = current_user AND wait_event_type = 'Client'
            AND state_change < clock_timestamp() - make_interval(secs => $2)
            AND pid IN (SELECT pid FROM {_HELD} AND classid = $3)
        """,
        name,
        seconds,
        _COUNT,
    )


async def _try(db: Connection, function: str, lock: int, number: int) -> bool:
    [(taken,)] = await db.fetch(f"SELECT {function}($1, $2)", lock, number)
    return bool(taken)
