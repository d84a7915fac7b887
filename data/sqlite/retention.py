"""Takes old rows away, a few at a time. Every step leaves the books balanced."""

import json
from collections.abc import Callable

from aiosqlite import Connection

import data.jobs
from data.jobs import Work
from data.rows import Result, Tally
from data.sqlite import audit, jobs, personal

STEP = 500
_ONE_ROUND = 200  # More ledger rows than any one round writes.
_ACCOUNTS_PER_STEP = 10
_DAY = 86_400
_NEVER = 2**63 - 1
_STRIDES = json.dumps([2**power for power in range(62)])
_DUE = "(at < :before OR (at > :future AND id < :last_old))"
"""A row dated in the future, by a clock that was fast, is as old as any row written after it."""
_SPENT = (
    f"id IN (SELECT id FROM rounds ORDER BY id LIMIT :step) AND (id <= :round OR {_DUE})"
    " AND NOT EXISTS (SELECT 1 FROM results WHERE round_id = rounds.id)"
)


async def _dates(db: Connection, table: str, before: int, future: int) -> dict[str, int]:
    """What `_DUE` needs. Ever longer strides find an old row past any run, without a scan."""
    [(last_old,)] = await db.execute_fetchall(
        f"SELECT coalesce(max(id), 0) FROM {table} WHERE at < :before AND id IN ("
        f" SELECT (SELECT max(id) FROM {table} WHERE id <= (SELECT min(id) FROM {table}) + s.value)"
        " FROM json_each(:strides) s)",
        {"before": before, "strides": _STRIDES},
    )
    return {"before": before, "future": future, "last_old": last_old}


async def fold(
    db: Connection, before: int, add: Callable[[Tally, Result], Tally], now: int | None = None
) -> bool:
    """Turn the oldest history into carry-forward rows. Returns whether there was any.

    Without `now`, no row is taken to be dated in the future.
    """
    future = _NEVER if now is None else now + _DAY
    oldest = await db.execute_fetchall(
        f"SELECT id, {_DUE}, coalesce(round_id, 0) FROM ledger ORDER BY id LIMIT :most",
        await _dates(db, "ledger", before, future) | {"most": STEP + _ONE_ROUND},
    )
    entries = [(entry_id, due, round_id) for entry_id, due, round_id in oldest]
    last_entry = last_round = 0
    for entry_id, due, round_id in entries[:STEP]:
        if not due:
            break
        last_entry, last_round = entry_id, max(last_round, round_id)
    # A round's rows go together, wherever the step happened to end.
    last_entry = max(
        [last_entry, *(id_ for id_, _, round_id in entries if 0 < round_id <= last_round)]
    )

    await _carry_tallies(db, last_round, add)
    bound = {"entry": last_entry, "round": last_round, "step": STEP}
    bound |= await _dates(db, "rounds", before, future)
    changes = db.total_changes
    for statement in (
        "INSERT INTO carried_chips SELECT season_id, user_id, sum(free), sum(held)"
        " FROM ledger NOT INDEXED WHERE id <= :entry GROUP BY 1, 2"
        " ON CONFLICT DO UPDATE SET free = free + excluded.free, held = held + excluded.held",
        "DELETE FROM ledger WHERE id <= :entry",
        "DELETE FROM results WHERE round_id <= :round",
        f"DELETE FROM hands WHERE round_id IN (SELECT id FROM rounds WHERE {_SPENT})",
        f"DELETE FROM contest_rounds WHERE round_id IN (SELECT id FROM rounds WHERE {_SPENT})",
        f"DELETE FROM rounds WHERE {_SPENT}",
    ):
        await db.execute(statement, bound)
    return db.total_changes > changes


async def _carry_tallies(
    db: Connection, last_round: int, add: Callable[[Tally, Result], Tally]
) -> None:
    carried: dict[tuple[int, int, str], Tally] = {}
    async for season_id, game, result in audit.counted_results(db, last_round):
        key = (season_id, result.user_id, game)
        if key not in carried:
            rows = await db.execute_fetchall(
                f"{audit.CARRIED_TALLIES} AND c.season_id = ? AND c.user_id = ? AND c.game = ?", key
            )
            carried[key] = next(map(Tally._make, rows), Tally(*key))
        carried[key] = add(carried[key], result)
    names = (*Tally._fields, "through_round")
    marks = ", ".join("?" * len(names))
    async with db.cursor() as cursor:
        await cursor.executemany(
            f"INSERT OR REPLACE INTO carried_tallies ({', '.join(names)}) VALUES ({marks})",
            [(*tally, last_round) for tally in carried.values()],
        )


async def drop_receipts(db: Connection, before: int) -> bool:
    changes = db.total_changes
    await db.execute(
        "DELETE FROM receipts WHERE id IN (SELECT id FROM receipts ORDER BY id LIMIT :most)"
        f" AND {_DUE}",
        await _dates(db, "receipts", before, future=before + 7 * _DAY) | {"most": 10 * STEP},
    )
    return db.total_changes > changes


async def drop_closed_tables(db: Connection, before: int) -> bool:
    dropped = await db.execute_fetchall(
        "DELETE FROM tables WHERE id IN"
        " (SELECT id FROM tables WHERE closed AND deadline < ? LIMIT ?) RETURNING id",
        [before, STEP],
    )
    await db.execute(
        "DELETE FROM seats WHERE table_id IN (SELECT value FROM json_each(?))",
        [json.dumps([table_id for (table_id,) in dropped])],
    )
    return bool(dropped)


async def drop_guild(db: Connection, removed_before: int) -> bool:
    """Erase part of a guild that the bot left long enough ago: its players first, itself last."""
    for job in await jobs.unfinished(db):
        if job.kind is Work.DROP:  # Even if the bot is back: nobody is left half erased.
            await jobs.step(db, job.id)
            return True
    found = await db.execute_fetchall(
        "SELECT id FROM guilds WHERE removed_at BETWEEN 1 AND ?"
        " AND id NOT IN (SELECT guild_id FROM tables UNION SELECT guild_id FROM jobs) LIMIT 1",
        [removed_before],
    )
    for (guild_id,) in found:
        players = await db.execute_fetchall(
            "SELECT user_id FROM players WHERE guild_id = ? LIMIT ?", [guild_id, _ACCOUNTS_PER_STEP]
        )
        for (user_id,) in players:
            await _drop_player(db, guild_id, user_id)
        if not players:
            for table in ("mail", "admin_log", "shop_items", "seasons"):
                await db.execute(f"DELETE FROM {table} WHERE guild_id = ?", [guild_id])
            await db.execute("DELETE FROM guilds WHERE id = ?", [guild_id])
    return bool(found)


async def _drop_player(db: Connection, guild_id: int, user_id: int) -> None:
    if await personal.has_more_history(db, guild_id, user_id, data.jobs.STEP // _ACCOUNTS_PER_STEP):
        await jobs.begin(db, Work.DROP, guild_id, user_id, now=0)
    else:
        await personal.erase(db, guild_id, user_id)
        await personal.drop_player(db, guild_id, user_id)


async def note_guilds(db: Connection, guild_ids: str, removed_at: int) -> None:
    """`guild_ids` is a JSON list. A `removed_at` of 0 says that the bot is in them."""
    await db.execute(
        "UPDATE guilds SET removed_at = :at WHERE id IN (SELECT value FROM json_each(:ids))"
        " AND (removed_at = 0) != (:at = 0)",
        {"ids": guild_ids, "at": removed_at},
    )


async def present_guilds(db: Connection) -> set[int]:
    return {
        id_ for (id_,) in await db.execute_fetchall("SELECT id FROM guilds WHERE removed_at = 0")
    }
