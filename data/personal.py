"""Everything stored about one player in one guild, to copy or to erase."""

from aiosqlite import Connection

from data.rows import TABLE_OF, Account, Kind, LogEntry, Tally, columns

_THEIRS = "user_id = :user AND season_id IN (SELECT id FROM seasons WHERE guild_id = :guild)"
_THEIR_ROUNDS = f"SELECT round_id FROM ledger WHERE {_THEIRS}"
_BY_ACCOUNT = ("ledger", "tallies", "accounts", "carried_chips", "carried_tallies")
_ERASE = (
    f"DELETE FROM results WHERE user_id = :user AND round_id IN ({_THEIR_ROUNDS})",
    # A round that others played in stays for them. It does not name anyone.
    f"DELETE FROM rounds WHERE id IN ({_THEIR_ROUNDS})"
    " AND NOT EXISTS (SELECT 1 FROM results WHERE round_id = rounds.id)",
    *(f"DELETE FROM {table} WHERE {_THEIRS}" for table in _BY_ACCOUNT),
    "UPDATE admin_log SET target_id = 0, before = 'erased', after = 'erased', reason = ''"
    " WHERE guild_id = :guild AND target_id = :user",
    "UPDATE admin_log SET admin_id = 0 WHERE guild_id = :guild AND admin_id = :user",
)


async def rows(db: Connection, guild_id: int, user_id: int) -> dict[str, list[dict[str, object]]]:
    """Their accounts, tallies and admin log entries, in every season, undone ones too."""
    wheres: dict[Kind, str] = {
        Account: _THEIRS,
        Tally: _THEIRS,
        LogEntry: "guild_id = :guild AND :user IN (admin_id, target_id)",
    }
    return {
        TABLE_OF[kind]: [
            dict(zip(kind._fields, row, strict=True))
            for row in await db.execute_fetchall(
                f"SELECT {columns(kind, 'r')} FROM {TABLE_OF[kind]} r WHERE {where}",
                {"guild": guild_id, "user": user_id},
            )
        ]
        for kind, where in wheres.items()
    }


async def erase(db: Connection, guild_id: int, user_id: int) -> None:
    """An account goes whole, with its ledger and results, so the books still balance."""
    for statement in _ERASE:
        await db.execute(statement, {"guild": guild_id, "user": user_id})


async def expire_markers(db: Connection, now: int) -> None:
    lapsed = "erased_until > 0 AND erased_until <= :now AND break_until <= :now"
    await db.execute(
        f"DELETE FROM players WHERE {lapsed} AND name = '' AND NOT EXISTS ("
        " SELECT 1 FROM seasons s JOIN accounts a ON a.season_id = s.id"  # From an import.
        " WHERE s.guild_id = players.guild_id AND a.user_id = players.user_id)",
        {"now": now},
    )
    await db.execute(f"UPDATE players SET erased_until = 0 WHERE {lapsed}", {"now": now})
