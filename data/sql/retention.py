"""Takes old rows away, a few at a time. Every step leaves the books balanced."""

from collections.abc import Callable
from itertools import takewhile
from operator import itemgetter

import data.jobs
from data.jobs import Work
from data.rows import Result, Tally
from data.shards import EVERY, Shards
from data.sql import audit, jobs, personal
from data.sql.connection import LAST_ID, Connection, numbers_in, to_json

STEP = 500
_ONE_ROUND = 20_000
"""A round's ledger rows are this close in id, even with other processes' rows in between."""
_ACCOUNTS_PER_STEP = 10
_DAY = 86_400
_STRIDES = to_json([0, *(2**power for power in range(62))])
_DUE = "(at < :before OR (at > :future AND id < :last_old))"
"""A row dated in the future, by a clock that was fast, is as old as any row written after it."""
_CARRY_TALLY = (
    f"INSERT INTO carried_tallies ({', '.join(Tally._fields)}, through_round)"
    f" VALUES ({'?, ' * len(Tally._fields)}?) ON CONFLICT (season_id, user_id, game) DO UPDATE SET "
    + ", ".join(f"{name} = excluded.{name}" for name in (*Tally._fields[3:], "through_round"))
)


async def _dates(db: Connection, table: str, before: int, future: int) -> dict[str, int]:
    """What `_DUE` needs, and an `edge` past which nothing is looked for yet.

    Ever longer strides find an old row past any run, without a scan.
    """
    found = await db.execute_fetchall(
        f"SELECT id, at FROM {table} WHERE id IN (SELECT (SELECT max(id) FROM {table}"
        f" WHERE id <= (SELECT min(id) FROM {table}) + number) FROM ({numbers_in('?')}) strides)",
        [_STRIDES],
    )
    dated = dict(found)
    last_old = max((id_ for id_, at in dated.items() if at < before), default=0)
    edge = min((id_ for id_ in dated if id_ > last_old), default=LAST_ID)
    return {"before": before, "future": future, "last_old": last_old, "edge": edge}


def _oldest(table: str, shards: Shards) -> str:
    ours = shards.sql("coalesce((SELECT guild_id FROM seasons WHERE id = season_id), 0)")
    return f"{table} WHERE id <= :edge AND {ours} ORDER BY id"


async def fold(
    db: Connection,
    before: int,
    add: Callable[[Tally, Result], Tally],
    now: int | None = None,
    shards: Shards = EVERY,
) -> bool:
    """Turn the oldest history into carry-forward rows. Returns whether there was any.

    Without `now`, no row is taken to be dated in the future.
    """
    future = LAST_ID if now is None else now + _DAY
    oldest = await db.execute_fetchall(
        f"SELECT id, round_id, {_DUE} FROM {_oldest('ledger', shards)} LIMIT {STEP}",
        await _dates(db, "ledger", before, future),
    )
    entries = {id_: round_id for id_, round_id, _ in takewhile(itemgetter(2), oldest)}
    rounds = to_json(set(entries.values()) - {None})
    if entries:
        await _carry_tallies(db, rounds, add)
        await _carry_chips(db, list(entries), rounds)
        await db.execute(f"DELETE FROM results WHERE round_id IN ({numbers_in('?')})", [rounds])
    spent = await db.execute_fetchall(
        f"SELECT id FROM rounds WHERE id IN ({numbers_in(':rounds')}) UNION SELECT id FROM"
        f" (SELECT id, at FROM {_oldest('rounds', shards)} LIMIT {STEP}) oldest"
        f" WHERE {_DUE} AND NOT EXISTS (SELECT 1 FROM results WHERE round_id = oldest.id)",
        {"rounds": rounds, **await _dates(db, "rounds", before, future)},
    )
    for table, column in (("hands", "round_id"), ("contest_rounds", "round_id"), ("rounds", "id")):
        await db.execute(
            f"DELETE FROM {table} WHERE {column} IN ({numbers_in('?')})",
            [to_json([round_id for (round_id,) in spent])],
        )
    return bool(entries or spent)


async def _carry_chips(db: Connection, entry_ids: list[int], rounds: str) -> None:
    """A round's rows go together, wherever the step happened to end."""
    rest = await db.execute_fetchall(
        f"SELECT id FROM ledger WHERE id > ? AND id < ? AND round_id IN ({numbers_in('?')})",
        [entry_ids[-1], entry_ids[-1] + _ONE_ROUND, rounds],
    )
    folded = f"ledger NOT INDEXED WHERE id IN ({numbers_in('?')})"
    for statement in (
        f"INSERT INTO carried_chips SELECT season_id, user_id, sum(free), sum(held) FROM {folded}"
        f" GROUP BY 1, 2 {personal.ADD_TO_CARRIED}",
        f"DELETE FROM {folded}",
    ):
        await db.execute(statement, [to_json([*entry_ids, *(id_ for (id_,) in rest)])])


async def _carry_tallies(
    db: Connection, rounds: str, add: Callable[[Tally, Result], Tally]
) -> None:
    carried: dict[tuple[int, int, str], tuple[Tally, int]] = {}
    for season_id, game, *fields in await db.execute_fetchall(
        f"{audit.COUNTED_RESULTS} AND x.round_id IN ({numbers_in('?')}) ORDER BY x.round_id",
        [rounds],
    ):
        result = Result._make(fields)
        if (key := (season_id, result.user_id, game)) not in carried:
            rows = await db.execute_fetchall(
                f"{audit.CARRIED_TALLIES} AND c.season_id = ? AND c.user_id = ? AND c.game = ?", key
            )
            carried[key] = next(map(Tally._make, rows), Tally(*key)), 0
        carried[key] = add(carried[key][0], result), result.round_id
    await db.executemany(_CARRY_TALLY, [(*tally, through) for tally, through in carried.values()])


async def drop_receipts(db: Connection, before: int) -> bool:
    dropped = await db.execute(
        "DELETE FROM receipts WHERE id IN (SELECT id FROM receipts ORDER BY id LIMIT :most)"
        f" AND {_DUE}",
        await _dates(db, "receipts", before, future=before + 7 * _DAY) | {"most": 10 * STEP},
    )
    return dropped.rowcount > 0


async def drop_closed_tables(db: Connection, before: int, shards: Shards) -> bool:
    dropped = await db.execute_fetchall(
        "DELETE FROM tables WHERE id IN"
        f" (SELECT id FROM tables WHERE closed AND deadline < ? AND {shards.sql()} LIMIT ?)"
        " RETURNING id",
        [before, STEP],
    )
    await db.execute(
        f"DELETE FROM seats WHERE table_id IN ({numbers_in('?')})",
        [to_json([table_id for (table_id,) in dropped])],
    )
    return bool(dropped)


async def drop_guild(db: Connection, removed_before: int, shards: Shards = EVERY) -> bool:
    """Erase part of a guild that the bot left long enough ago: its players first, itself last."""
    for job in await jobs.unfinished(db, shards):
        if job.kind is Work.DROP:  # Even if the bot is back: nobody is left half erased.
            await jobs.step(db, job.id)
            return True
    found = await db.execute_fetchall(
        f"SELECT id FROM guilds WHERE removed_at BETWEEN 1 AND ? AND {shards.sql('id')}"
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
        f"UPDATE guilds SET removed_at = :at WHERE id IN ({numbers_in(':ids')})"
        " AND (removed_at = 0) != (:at = 0)",
        {"ids": guild_ids, "at": removed_at},
    )


async def present_guilds(db: Connection, shards: Shards = EVERY) -> set[int]:
    query = f"SELECT id FROM guilds WHERE removed_at = 0 AND {shards.sql('id')}"
    return {id_ for (id_,) in await db.execute_fetchall(query)}
