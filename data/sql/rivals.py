"""What lies between two players who duel."""

from data.records import Rivalry
from data.sql.connection import Connection


async def rivalry(
    db: Connection, guild_id: int, season_id: int, user_id: int, other_id: int
) -> Rivalry:
    """The record goes back as far as the season's ledger does."""
    [row] = await db.execute_fetchall(
        """
        SELECT count(*) FILTER (WHERE free + held > 0), count(*) FILTER (WHERE free + held < 0), (
            SELECT coalesce(max(until), 0) FROM challenge_waits
            WHERE guild_id = :guild AND user_id = :user AND other_id = :other
        )
        FROM ledger INDEXED BY ledger_by_other
        WHERE other_id = :other AND season_id = :season AND user_id = :user AND round_id > (
            SELECT max(since_round) FROM accounts
            WHERE season_id = :season AND user_id IN (:user, :other)
        )
        """,
        {"guild": guild_id, "season": season_id, "user": user_id, "other": other_id},
    )
    return Rivalry._make(row)
