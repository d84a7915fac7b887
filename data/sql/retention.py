"""Takes old rows away, a few at a time. Every step leaves the books balanced."""

from collections.abc import Callable
from itertools import takewhile
from operator import itemgetter
from typing import Any

import data.jobs
from data.jobs import Work
from data.rows import Result, Tally
from data.shards import EVERY, Shards
from data.sql import audit, jobs, personal
from data.sql.connection import LAST_ID, Connection, numbers_in, to_json

STEP, WINDOW = 500, 20_000
Places = dict[str, int]  # In each table, the id before which this process has nothing left.
_ONE_ROUND = 20_000
"""A round's ledger rows are this close in id, even with other processes' rows in between."""
_ACCOUNTS_PER_STEP = 10
_DAY = 86_400
_OF_A_GUILD = ("mail", "admin_log", "shop_items", "contest_stacks", "contest_days", "seasons")
_OF_ITS_NIGHTS = ("nights", "night_results", "played_nights", "night_seasons", "night_roles")
_STRIDES = to_json([0, *(2**power for power in range(62))])
_DUE = "(at < :before OR (at > :future AND id < :last_old))"
"""A row dated in the future, by a clock that was fast, is as old as any row written after it."""
_CARRY_TALLY = (
    f"INSERT INTO carried_tallies ({', '.join(Tally._fields)}, through_round)"
    f" VALUES ({'?, ' * len(Tally._fields)}?) ON CONFLICT (season_id, user_id, game) DO UPDATE SET "
    + ", ".join(f"{name} = excluded.{name}" for name in (*Tally._fields[3:], "through_round"))
)
_CARRY_STACKS = f"""
    UPDATE contest_stacks
    SET carried_rounds = carried_rounds + gone.played, carried_net = carried_net + gone.net FROM (
        SELECT guild_id, day, user_id, count(*) AS played, sum(payout - stake) AS net
        FROM contest_rounds WHERE round_id IN ({numbers_in("?")}) GROUP BY 1, 2, 3
    ) gone WHERE contest_stacks.guild_id = gone.guild_id AND contest_stacks.day = gone.day
        AND contest_stacks.user_id = gone.user_id
"""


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


async def _oldest(
    db: Connection, table: str, what: str, dates: dict[str, int], shards: Shards, places: Places
) -> tuple[list[Any], bool]:
    """This process's oldest rows, each led by its id, and whether to look further on.

    Other processes' rows may lie in the way, so it looks through a window, and keeps its place.
    """
    select = f"SELECT id, {what} FROM {table} t WHERE id <= :edge"
    if shards.share == 1:
        return list(await db.execute_fetchall(f"{select} ORDER BY id LIMIT {STEP}", dates)), False
    [(start, last)] = await db.execute_fetchall(
        f"SELECT min(id), max(id) FROM {table} WHERE id >= ? AND id <= ?",
        [places.get(table, 0), dates["edge"]],
    )
    if start is None:
        return [], False
    ours = shards.sql("coalesce((SELECT guild_id FROM seasons WHERE id = season_id), 0)")
    query = f"{select} AND id >= :start AND id < :start + {WINDOW} AND {ours} ORDER BY id"
    rows = list(await db.execute_fetchall(f"{query} LIMIT {STEP}", dates | {"start": start}))
    places[table] = rows[0][0] if rows else start + WINDOW
    return rows, not rows and start + WINDOW <= last


async def fold(
    db: Connection,
    before: int,
    add: Callable[[Tally, Result], Tally],
    now: int | None = None,
    places: Places | None = None,
    shards: Shards = EVERY,
) -> bool:
    """Turn the oldest history into carry-forward rows. Returns whether there may be more.

    Without `now`, no row is taken to be dated in the future. The steps of one run share `places`.
    """
    future, places = LAST_ID if now is None else now + _DAY, {} if places is None else places
    dates = await _dates(db, "ledger", before, future)
    oldest, more = await _oldest(db, "ledger", f"round_id, {_DUE}", dates, shards, places)
    entries = {id_: round_id for id_, round_id, _ in takewhile(itemgetter(2), oldest)}
    rounds = set(entries.values()) - {None}
    if entries:
        await _carry_tallies(db, ids := to_json(rounds), add)
        await _carry_chips(db, list(entries), ids)
        await db.execute(f"DELETE FROM results WHERE round_id IN ({numbers_in('?')})", [ids])
    dates = await _dates(db, "rounds", before, future)
    is_spent = f"{_DUE} AND NOT EXISTS (SELECT 1 FROM results WHERE round_id = t.id)"
    oldest, further = await _oldest(db, "rounds", is_spent, dates, shards, places)
    spent = to_json(rounds := rounds | {id_ for id_, is_spent in oldest if is_spent})
    await db.execute(_CARRY_STACKS, [spent])
    for table, column in (("hands", "round_id"), ("contest_rounds", "round_id"), ("rounds", "id")):
        await db.execute(f"DELETE FROM {table} WHERE {column} IN ({numbers_in('?')})", [spent])
    return bool(entries or rounds) or more or further


async def _carry_chips(db: Connection, entry_ids: list[int], rounds: str) -> None:
    """A round's rows go together, wherever the step happened to end."""
    rest = await db.execute_fetchall(
        f"SELECT id FROM ledger WHERE id > ? AND id < ? AND round_id IN ({numbers_in('?')})",
        [entry_ids[-1], entry_ids[-1] + _ONE_ROUND, rounds],
    )
    folded = f"ledger NOT INDEXED WHERE id IN ({numbers_in('?')})"
    for statement in (personal.CARRY_ENTRIES.format(folded), f"DELETE FROM {folded}"):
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
            for table in (*_OF_ITS_NIGHTS, *_OF_A_GUILD):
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
