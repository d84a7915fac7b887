"""A player's hands, each with its round and everyone else who was dealt in."""

from collections import defaultdict

from data.records import SeatedRound
from data.rows import PlayedHand, Round, columns
from data.sql.connection import LAST_ID, Connection, numbers_in, to_json


async def seated_rounds(
    db: Connection, guild_id: int, user_id: int, since: int, older_than: int, size: int
) -> list[SeatedRound]:
    """Newest first: from the round before `older_than`, or with 0 from their last."""
    rows = await db.execute_fetchall(
        f"SELECT {columns(Round, 'r')} FROM hands h CROSS JOIN rounds r ON r.id = h.round_id"
        " WHERE h.guild_id = ? AND h.user_id = ? AND h.round_id < ? AND r.at >= ?"
        " ORDER BY h.round_id DESC LIMIT ?",
        [guild_id, user_id, older_than or LAST_ID, since, size],
    )
    rounds, hands = list(map(Round._make, rows)), defaultdict(list)
    rows = await db.execute_fetchall(
        f"SELECT {columns(PlayedHand, 'h')} FROM hands h WHERE round_id IN ({numbers_in('?')})",
        [to_json([round_.id for round_ in rounds])],
    )
    for hand in map(PlayedHand._make, rows):
        hands[hand.round_id].append(hand)
    return [SeatedRound(round_, hands[round_.id]) for round_ in rounds]
