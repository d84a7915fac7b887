"""Sums over a whole season's ledger. No index serves them, since one would slow every bet.

Whoever is being erased is left out of them all, just as they will be once their rows have gone.
"""

from pydantic_core import from_json

from data.records import Activity, HourlyFlow, Supply
from data.sql.connection import Connection

_COUNTED = (
    "e.season_id = :season AND e.user_id NOT IN"
    " (SELECT user_id FROM jobs WHERE guild_id = (SELECT guild_id FROM seasons WHERE id = :season))"
)
# A row that a fast clock dated in the future belongs to the last hour.
_HOURS_AGO = "CASE WHEN {0} < :now THEN (:now - {0}) / 3600 ELSE 0 END"


async def supply(db: Connection, season_id: int, richest: int) -> Supply:
    [row] = await db.execute_fetchall(
        f"""
        SELECT players, chips, at_tables, with_richest, carried + posted, folded, entries, oldest_at
        FROM (
            SELECT count(*) AS players, coalesce(sum(free + held), 0) AS chips,
                coalesce(sum(held), 0) AS at_tables
            FROM accounts e WHERE {_COUNTED}
        ) owned, (
            SELECT coalesce(sum(bankroll), 0) AS with_richest FROM (
                SELECT free + held AS bankroll FROM accounts WHERE season_id = :season
                ORDER BY free + held DESC LIMIT :richest
            ) best
        ) richest, (
            SELECT coalesce(sum(free + held), 0) AS carried, count(*) > 0 AS folded
            FROM carried_chips e WHERE {_COUNTED}
        ) older, (
            SELECT coalesce(sum(free + held), 0) AS posted, count(*) AS entries,
                min(at) AS oldest_at
            FROM ledger e WHERE {_COUNTED}
        ) kept
        """,
        {"season": season_id, "richest": richest},
    )
    return Supply._make(row)


async def flows(db: Connection, season_id: int, since: int, now: int) -> list[HourlyFlow]:
    """They come back as one row, since each row would take the GIL again."""
    [(packed,)] = await db.execute_fetchall(
        f"""
        SELECT json_group_array(json_array(hours_ago, reason, game, chips)) FROM (
            SELECT {_HOURS_AGO.format("e.at")} AS hours_ago, e.reason, coalesce(r.game, '') AS game,
                sum(e.free + e.held) AS chips
            FROM ledger e LEFT JOIN rounds r ON r.id = e.round_id
            WHERE {_COUNTED} AND e.at >= :since AND e.free + e.held != 0 GROUP BY 1, 2, 3
        ) hours
        """,
        {"season": season_id, "since": since, "now": now},
    )
    return [HourlyFlow._make(row) for row in from_json(packed or "[]")]


async def activity(db: Connection, season_id: int, since: int, now: int) -> list[Activity]:
    """Each player is counted once for each game that they played, and once for any game."""
    [(packed,)] = await db.execute_fetchall(
        f"""
        WITH played AS MATERIALIZED (
            SELECT e.user_id, r.game, {_HOURS_AGO.format("max(e.at)")} AS hours_ago
            FROM ledger e CROSS JOIN rounds r ON r.id = e.round_id
            WHERE {_COUNTED} AND e.at >= :since GROUP BY 1, 2
        )
        SELECT json_group_array(json_array(hours_ago, game, players)) FROM (
            SELECT hours_ago, game, count(*) AS players FROM played GROUP BY 1, 2
            UNION ALL SELECT hours_ago, NULL, count(*) FROM (
                SELECT min(hours_ago) AS hours_ago FROM played GROUP BY user_id
            ) latest GROUP BY 1
        ) hours
        """,
        {"season": season_id, "since": since, "now": now},
    )
    return [Activity._make(row) for row in from_json(packed or "[]")]
