"""The record of where the casino last ran, and what a start does about it."""

from collections.abc import Collection, Sequence

from data.rows import Result, Round, Run, columns
from data.shards import Shards
from data.sql.connection import LAST_ID, Connection, numbers_in, to_json

Member = tuple[int, int]  # A guild's id and a user's.
PLAYERS_PER_STEP = 20_000
_COPY = "a copy"  # No database has this as its place.


async def every(db: Connection) -> list[Run]:
    rows = await db.execute_fetchall(f"SELECT {columns(Run, 'r')} FROM runs r ORDER BY 1, 2")
    return [Run._make(row) for row in rows]


async def put(db: Connection, runs: Sequence[Run], place: str) -> None:
    changes = ", ".join(f"{name} = excluded.{name}" for name in Run._fields[2:])
    await db.executemany(
        "INSERT INTO runs VALUES (?, ?, ?, ?, ?, ?)"
        f" ON CONFLICT (shard_count, shard) DO UPDATE SET {changes}",
        [run._replace(place=place) for run in runs],
    )


async def drop_superseded(db: Connection, shards: Shards) -> None:
    """Rows of another shard count are needed until every shard of this count has run."""
    await db.execute(
        "DELETE FROM runs WHERE shard_count != :total"
        " AND (SELECT count(*) FROM runs WHERE shard_count = :total) = :total",
        {"total": shards.total},
    )


async def disown(db: Connection, shards: Shards) -> None:
    """Have the next start of these shards treat the database as a copy."""
    await db.execute(
        f"UPDATE runs SET place = ? WHERE shard_count != ? OR shard IN ({numbers_in('?')})",
        [_COPY, shards.total, to_json(shards.ids)],
    )


async def retire_secrets(db: Connection, after: Member, shards: Shards) -> Member | None:
    """Of the next few players. Returns the last of them, if there may be more.

    New secrets are made when each player next needs them.
    """
    later = "(guild_id, user_id) > (?, ?)"
    edge = await db.execute_fetchall(
        f"SELECT guild_id, user_id FROM players WHERE {later} ORDER BY 1, 2 LIMIT 1 OFFSET ?",
        [*after, PLAYERS_PER_STEP],
    )
    last = next(((guild_id, user_id) for guild_id, user_id in edge), None)
    await db.execute(
        "UPDATE players SET last_secret = CASE secret WHEN '' THEN last_secret ELSE secret END,"
        " secret = '', next_secret = '', hand_secret = '', counter = 0"
        f" WHERE {later} AND (guild_id, user_id) <= (?, ?) AND {shards.sql()}"
        " AND (secret != '' OR hand_secret != '')",
        [*after, *(last or (LAST_ID, LAST_ID))],
    )
    return last


async def solo_rounds(
    db: Connection, of: Shards, after: int, also: Collection[int], shards: Shards
) -> list[tuple[int, Round, Result]]:
    """Those past one id, and those listed, each with its guild. Only of seasons that are open."""
    select = (
        f"SELECT s.guild_id, {columns(Round, 'r')}, {columns(Result, 'x')} FROM rounds r"
        " CROSS JOIN results x ON x.round_id = r.id AND x.user_id = r.owner_id"
        " CROSS JOIN seasons s ON s.id = r.season_id"
        " CROSS JOIN guilds g ON g.id = s.guild_id AND g.season_id = s.id"
        f" WHERE {of.sql('g.id')} AND {shards.sql('g.id')}"
    )
    rows = await db.execute_fetchall(
        f"{select} AND r.id > ? UNION {select} AND r.id IN ({numbers_in('?')}) ORDER BY 2",
        [after, to_json(list(also))],
    )
    width = len(Round._fields)
    return [(guild, Round._make(row[:width]), Result._make(row[width:])) for guild, *row in rows]
