"""Gives back the dailies, rebuys and gift allowances that were used in a season now dropped."""

from data.rows import Player, Season
from data.sql.connection import Connection

_DAY = 86_400
_DROPPED = "ledger WHERE season_id = :season AND user_id = players.user_id"
_KEPT_GIFTS = """
    ledger WHERE user_id = players.user_id AND reason = 'gift' AND free < 0 AND season_id IN (
        SELECT id FROM seasons WHERE guild_id = :guild AND id != :season AND NOT undone
    )
"""
_LATEST = "ORDER BY id DESC LIMIT 1"  # From the newest row back, so that the search is short.
_RELEASES = (
    "UPDATE players SET daily_at = 0 WHERE guild_id = :guild AND daily_at >= :today"
    f" AND daily_at = (SELECT at FROM {_DROPPED} AND reason = 'daily' {_LATEST})",
    "UPDATE players SET rebuy_at = 0 WHERE guild_id = :guild AND rebuy_at > :rebuys_since"
    f" AND rebuy_at = (SELECT at FROM {_DROPPED} AND reason = 'rebuy' {_LATEST})",
    f"UPDATE players SET gift_at = (SELECT coalesce(max(at), 0) FROM {_KEPT_GIFTS}),"
    f" gifted = (SELECT coalesce(-sum(free), 0) FROM {_KEPT_GIFTS} AND at >= :today)"
    " WHERE guild_id = :guild AND gift_at > :gifts_since"
    f" AND gift_at = (SELECT at FROM {_DROPPED} AND reason = 'gift' AND free < 0 {_LATEST})",
)


async def release(db: Connection, dropped: Season, now: int, rebuy_seconds: int) -> list[Player]:
    """Only waits that are still running. Returns each row after each change to it."""
    bound = {
        "guild": dropped.guild_id,
        "season": dropped.id,
        "today": now // _DAY * _DAY,
        "rebuys_since": now - rebuy_seconds,
        "gifts_since": now - _DAY,
    }
    returning = f"RETURNING {', '.join(Player._fields)}"
    return [
        Player._make(row)
        for statement in _RELEASES
        for row in await db.execute_fetchall(f"{statement} {returning}", bound)
    ]
