"""Everything stored about one player in one guild, to copy or to erase."""

from data.rows import ERASED, TABLE_OF, ContestRound
from data.shards import EVERY, Shards
from data.sql.connection import LAST_ID, Connection

_DAY = 86_400
_LONGEST_MARKER_SECONDS = 30 * _DAY
_ONE_RESULT = 10  # More ledger rows than one player's part in a round writes.

_MEMBER = "guild_id = :guild AND user_id = :user"
_THEIRS = "user_id = :user AND season_id IN (SELECT id FROM seasons WHERE guild_id = :guild)"
_OWN_STACKS = f"{_MEMBER} AND day IN (SELECT day FROM contest_days WHERE guild_id = :guild)"
_IN_THE_LOG = "guild_id = :guild AND :user IN (admin_id, target_id)"
_OLDEST = "season_id = :season AND user_id = :user AND id <= :last"
_BY_ACCOUNT = ("tallies", "accounts", "carried_chips", "carried_tallies", "hand_counts")
_COUNTS = f"hand_counts WHERE {_THEIRS}"
_COUNTS_KEY = "season_id, user_id, game, mode, round_id"
_WAITING = ("mail", "import_rows")
"""Tables of what is on its way to a member."""
_LEAGUE = (
    "contest_rounds",
    "champions",
    "purchases",
    "night_guests",
    "night_results",
    "night_champions",
)
_COPIED = {TABLE_OF[kind]: kind._fields for kind in TABLE_OF} | {
    "import_rows": ("guild_id", "user_id", "name", "chips"),
    "contest_rounds": (*ContestRound._fields, "game", "at", "recipe", "drawn", "seed", "counter"),
}
"""The columns that a player's copy has of each table, or of the rounds behind it."""
_MARKER = ("challenge_waits", "role_holders")
"""These outlast an erasure: a cooldown until it ends, and a role until it has been taken back."""
_ADD_TO_CARRIED = (
    "ON CONFLICT (season_id, user_id) DO UPDATE"
    " SET free = carried_chips.free + excluded.free, held = carried_chips.held + excluded.held,"
    " prizes = carried_chips.prizes + excluded.prizes"
)
CARRY_ENTRIES = (
    "INSERT INTO carried_chips SELECT season_id, user_id, sum(free), sum(held),"
    " sum(CASE reason WHEN 'prize' THEN free ELSE 0 END) FROM {} GROUP BY 1, 2 " + _ADD_TO_CARRIED
)
"""Adds up the ledger rows that fill its blank, ahead of their deletion."""
# The stacks stay under an id that is nobody's, so that no other player's score changes. Those of
# someone who is banned count for nothing, and must not come to.
_DISOWN_STACKS = f"""
    UPDATE contest_stacks SET carried_rounds = rounds, carried_net = chips - 1000, user_id = (
        SELECT CASE WHEN min(user_id) < 0 THEN min(user_id) - 1 ELSE -1 END
        FROM contest_stacks o WHERE o.guild_id = :guild AND o.day = contest_stacks.day
    ) WHERE {_OWN_STACKS}
        AND NOT EXISTS (SELECT 1 FROM players WHERE {_MEMBER} AND banned_until > :now)
"""
# So do their places at poker nights, all under one such id, so that nobody's rank changes either.
_DISOWN_NIGHTS = f"""
    UPDATE night_results SET user_id = (
        SELECT CASE WHEN min(user_id) < 0 THEN min(user_id) - 1 ELSE -1 END
        FROM night_results o WHERE o.guild_id = :guild
    ) WHERE {_MEMBER} AND NOT EXISTS (SELECT 1 FROM players WHERE {_MEMBER} AND banned_until > :now)
"""
_NOBODY_ELSES = (
    "NOT EXISTS (SELECT 1 FROM results WHERE round_id = rounds.id)"
    " AND NOT EXISTS (SELECT 1 FROM hands WHERE round_id = rounds.id AND user_id != :user)"
)


def _erase_hands(most: str) -> tuple[str, ...]:
    """These go first. A practice hand's round has no result, and no ledger row to find it by."""
    oldest = f"SELECT round_id FROM hands WHERE {_MEMBER} ORDER BY round_id LIMIT {most}"
    return (
        f"DELETE FROM rounds WHERE id IN ({oldest}) AND {_NOBODY_ELSES}",
        f"DELETE FROM hands WHERE user_id = :user AND round_id IN ({oldest})",
    )


def _erase_entries(where: str) -> tuple[str, ...]:
    rounds = f"SELECT round_id FROM ledger WHERE {where}"
    return (
        f"DELETE FROM results WHERE user_id = :user AND round_id IN ({rounds})",
        # A round that others played in stays for them. It does not name anyone.
        f"DELETE FROM rounds WHERE id IN ({rounds}) AND {_NOBODY_ELSES}",
        f"DELETE FROM ledger WHERE {where}",
    )


_ERASE_MENTIONS = (
    f"DELETE FROM rounds WHERE id IN (SELECT round_id FROM contest_rounds WHERE {_MEMBER})",
    *(f"DELETE FROM {table} WHERE {_MEMBER}" for table in (*_WAITING, *_LEAGUE)),
    f"DELETE FROM contest_stacks WHERE {_OWN_STACKS}",
    f"DELETE FROM role_holders WHERE {_MEMBER} AND NOT ours",
    f"UPDATE role_holders SET champion = false, night_winner = false WHERE {_MEMBER}",
    "DELETE FROM challenge_waits WHERE guild_id = :guild AND other_id = :user",
    f"UPDATE admin_log SET target_id = 0, before = '{ERASED}', after = '{ERASED}', reason = ''"
    " WHERE guild_id = :guild AND target_id = :user",
    "UPDATE admin_log SET admin_id = 0 WHERE guild_id = :guild AND admin_id = :user",
)
_ERASE = (
    *_erase_hands(str(LAST_ID)),
    *_erase_entries(_THEIRS),
    "UPDATE ledger INDEXED BY ledger_by_other SET other_id = NULL WHERE other_id = :user"
    " AND season_id IN (SELECT id FROM seasons WHERE guild_id = :guild)",
    *(f"DELETE FROM {table} WHERE {_THEIRS}" for table in _BY_ACCOUNT),
    *_ERASE_MENTIONS,
)
_BLANK = (
    _DISOWN_STACKS,
    _DISOWN_NIGHTS,
    "INSERT INTO carried_chips SELECT season_id, user_id, -free, 0, 0 FROM accounts"
    f" WHERE {_THEIRS} {_ADD_TO_CARRIED}",
    f"DELETE FROM tallies WHERE {_THEIRS}",
    f"DELETE FROM carried_tallies WHERE {_THEIRS}",
    "UPDATE accounts SET free = 0, points = 0, wins = 0, winnings = 0, best_win = 0,"
    f" visit_start = NULL, since_round = {LAST_ID} WHERE {_THEIRS}",
    f"UPDATE players SET name = '', away = true WHERE {_MEMBER}",
    *_ERASE_MENTIONS,
)
_ERASE_OLDEST = (
    CARRY_ENTRIES.format(f"ledger WHERE {_OLDEST}"),
    *_erase_entries(_OLDEST),
)


async def rows(db: Connection, guild_id: int, user_id: int) -> dict[str, list[dict[str, object]]]:
    """Their accounts, tallies and admin log entries, in every season, undone ones too.

    Any other table is listed only if it has a row of theirs.
    """
    bound = {"guild": guild_id, "user": user_id}
    found = {
        "accounts": await _named(db, "accounts", _THEIRS, bound),
        "tallies": await _named(db, "tallies", _THEIRS, bound),
        "admin_log": await _named(db, "admin_log", _IN_THE_LOG, bound),
    }
    for table in (*_WAITING, "contest_stacks", *_LEAGUE, *_MARKER):
        if waiting := await _named(db, table, _MEMBER, bound):
            found[table] = waiting
    return found


async def _named(
    db: Connection, table: str, where: str, bound: dict[str, int]
) -> list[dict[str, object]]:
    """Yes and no are 1 and 0, whichever database has them."""
    names = _COPIED[table]
    source = f"{table} JOIN rounds ON id = round_id" if table == "contest_rounds" else table
    order = "id" if table == "admin_log" else "1, 2, 3"
    query = f"SELECT {', '.join(names)} FROM {source} WHERE {where} ORDER BY {order}"
    return [
        {name: int(v) if isinstance(v, bool) else v for name, v in zip(names, row, strict=True)}
        for row in await db.execute_fetchall(query, bound)
    ]


async def erase(db: Connection, guild_id: int, user_id: int) -> None:
    """An account goes whole, with its ledger and results, so the books still balance."""
    await _run(db, _ERASE, guild=guild_id, user=user_id)


async def blank(db: Connection, guild_id: int, user_id: int, now: int) -> None:
    """Take a player off the boards and empty their accounts, so that none of their results counts.

    Their history can then go in any number of steps.
    """
    await _run(db, _BLANK, guild=guild_id, user=user_id, now=now)


async def _has_more(db: Connection, rows: str, guild_id: int, user_id: int, than: int) -> bool:
    bound = {"guild": guild_id, "user": user_id, "than": than}
    return bool(await db.execute_fetchall(f"SELECT 1 FROM {rows} LIMIT 1 OFFSET :than", bound))


async def has_more_history(db: Connection, guild_id: int, user_id: int, than: int) -> bool:
    for rows in (f"ledger WHERE {_THEIRS}", f"hands WHERE {_MEMBER}", _COUNTS):
        if await _has_more(db, rows, guild_id, user_id, than):
            return True
    return False


async def erase_history(db: Connection, guild_id: int, user_id: int, most: int) -> None:
    """Erase about this many of a blanked player's counts, hands or ledger rows, and the rounds."""
    if await _has_more(db, _COUNTS, guild_id, user_id, than=0):
        some = f"SELECT {_COUNTS_KEY} FROM {_COUNTS} LIMIT :most"
        statement = f"DELETE FROM hand_counts WHERE ({_COUNTS_KEY}) IN ({some})"
        await _run(db, (statement,), guild=guild_id, user=user_id, most=most)
        return
    if await _has_more(db, f"hands WHERE {_MEMBER}", guild_id, user_id, than=0):
        await _run(db, _erase_hands(":most"), guild=guild_id, user=user_id, most=most)
        return
    [(season_id,)] = await db.execute_fetchall(
        f"SELECT season_id FROM ledger WHERE {_THEIRS} LIMIT 1",
        {"guild": guild_id, "user": user_id},
    )
    edge = await db.execute_fetchall(
        "SELECT id, round_id FROM ledger WHERE season_id = ? AND user_id = ?"
        " ORDER BY id LIMIT ? OFFSET ?",
        [season_id, user_id, _ONE_RESULT, most - 1],
    )
    # A round's rows go together, wherever the step happened to end.
    (last, last_round), *after = [tuple(row) for row in edge] or [(LAST_ID, None)]
    last = max([last, *(id_ for id_, round_id in after if round_id and round_id == last_round)])
    await _run(db, _ERASE_OLDEST, season=season_id, user=user_id, last=last)


async def unhide(db: Connection, guild_id: int, user_id: int) -> None:
    await _run(
        db, (f"UPDATE players SET away = false WHERE {_MEMBER}",), guild=guild_id, user=user_id
    )


async def drop_player(db: Connection, guild_id: int, user_id: int) -> None:
    statements = tuple(f"DELETE FROM {table} WHERE {_MEMBER}" for table in (*_MARKER, "players"))
    await _run(db, statements, guild=guild_id, user=user_id)


async def expire_markers(db: Connection, now: int, shards: Shards = EVERY) -> None:
    marked = f"erased_until > 0 AND {shards.sql()}"
    lapsed = (
        f"{marked} AND erased_until <= :now AND break_until <= :now AND banned_until <= :now"
        " AND (guild_id, user_id) NOT IN (SELECT guild_id, user_id FROM jobs)"
        " AND NOT (name = '' AND EXISTS (SELECT 1 FROM role_holders"
        " WHERE guild_id = players.guild_id AND user_id = players.user_id AND ours))"
    )
    statements = (
        # One that was made while the clock was fast starts its time now.
        "UPDATE players SET erased_until = :latest"
        f" WHERE {marked} AND erased_until > :latest + {_DAY}",
        f"DELETE FROM players WHERE {lapsed} AND name = '' AND NOT EXISTS ("
        " SELECT 1 FROM seasons s JOIN accounts a ON a.season_id = s.id"  # From an import.
        " WHERE s.guild_id = players.guild_id AND a.user_id = players.user_id)",
        f"UPDATE players SET erased_until = 0 WHERE {lapsed}",
        f"DELETE FROM challenge_waits WHERE until NOT BETWEEN :now AND :latest AND {shards.sql()}",
    )
    await _run(db, statements, now=now, latest=now + _LONGEST_MARKER_SECONDS)


async def _run(db: Connection, statements: tuple[str, ...], **bound: int) -> None:
    for statement in statements:
        await db.execute(statement, bound)
