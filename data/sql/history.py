"""One player's past: their ledger rows, and the rounds behind them."""

from collections import Counter
from collections.abc import AsyncIterator, Collection, Sequence
from itertools import islice
from typing import Any

from data.records import Line, Movement
from data.rows import Entry, PlayedHand, Result, Round, Season, columns
from data.sql.connection import LAST_ID, Connection, in_pages, numbers_in, to_json

PAGE = 250  # A few milliseconds of work for whoever takes it.
_SEASONS = "SELECT id FROM seasons WHERE guild_id = :guild"
_SHOWN = "AND (e.round_id != 0 OR e.free + e.held != 0 OR e.reason = 'reset')"
_MOVEMENTS = (
    f"SELECT {columns(Entry, 'e')}, {columns(Round, 'r')}, {columns(Result, 'x')} FROM ledger e"
    " LEFT JOIN rounds r ON r.id = e.round_id AND e.reason = 'round'"
    " LEFT JOIN results x ON x.round_id = r.id AND x.user_id = e.user_id"
    " WHERE e.user_id = :user AND e.season_id IN ({seasons}) {also}"
    " ORDER BY e.season_id DESC, e.id DESC LIMIT :size OFFSET :skip"
)


def _movement(row: Sequence[Any]) -> Movement:
    values = iter(row)
    entry = Entry._make(islice(values, len(Entry._fields)))
    round_ = Round._make(islice(values, len(Round._fields)))
    return (
        Movement(entry, round_, Result._make(values)) if round_.id else Movement(entry, None, None)
    )


async def recent(
    db: Connection, guild_id: int, user_id: int, skip: int, size: int
) -> list[Movement]:
    """Newest first, without undone seasons or chips that only went to a seat or came back."""
    query = _MOVEMENTS.format(seasons=f"{_SEASONS} AND NOT undone", also=_SHOWN)
    bound = {"guild": guild_id, "user": user_id, "skip": skip, "size": size}
    return [_movement(row) for row in await db.execute_fetchall(query, bound)]


async def statement(
    db: Connection, guild_id: int, user_id: int, skip: int, size: int
) -> list[Line]:
    """`recent`, with each bankroll worked back from the account, since old rows get folded."""
    bound = {"guild": guild_id, "user": user_id, "skip": skip}
    seasons = f"user_id = :user AND season_id IN ({_SEASONS} AND NOT undone)"
    rows = await db.execute_fetchall(
        f"SELECT season_id, free + held FROM accounts WHERE {seasons}"
        " UNION ALL SELECT * FROM ("
        f" SELECT season_id, -(free + held) FROM ledger e WHERE {seasons} {_SHOWN}"
        " ORDER BY season_id DESC, id DESC LIMIT :skip) skipped",
        bound,
    )
    bankrolls: Counter[int] = Counter()
    for season_id, chips in rows:
        bankrolls[season_id] += chips
    # The line above the page tells whether the page starts on the last line of a season.
    above = min(skip, 1)
    movements, lines = await recent(db, guild_id, user_id, skip - above, size + above), []
    followed_by = await _later_seasons(db, guild_id)
    for movement in movements[:above]:
        followed_by.pop(movement.entry.season_id, None)
    movements = movements[above:]
    others = await names(db, guild_id, {m.entry.other_id for m in movements if m.entry.other_id})
    for movement in movements:
        entry = movement.entry
        other, reset = others.get(entry.other_id or 0, ""), followed_by.pop(entry.season_id, None)
        lines.append(Line(movement, bankrolls[entry.season_id], other, reset))
        bankrolls[entry.season_id] -= entry.free + entry.held
    return lines


async def _later_seasons(db: Connection, guild_id: int) -> dict[int, Season]:
    """By the id of the season that each one ended."""
    query = f"SELECT {columns(Season, 's')} FROM seasons s WHERE guild_id = ? AND NOT undone"
    seasons = map(Season._make, await db.execute_fetchall(query, [guild_id]))
    return {season.previous_id: season for season in seasons}


async def names(db: Connection, guild_id: int, user_ids: Collection[int]) -> dict[int, str]:
    rows = await db.execute_fetchall(
        f"SELECT user_id, name FROM players WHERE guild_id = ? AND user_id IN ({numbers_in('?')})",
        [guild_id, to_json(list(user_ids))],
    )
    return {user_id: str(name) for user_id, name in rows}


async def results_of(db: Connection, round_id: int) -> list[Result]:
    query = f"SELECT {columns(Result, 'x')} FROM results x WHERE round_id = ? ORDER BY user_id"
    return [Result._make(row) for row in await db.execute_fetchall(query, [round_id])]


async def pages(db: Connection, guild_id: int, user_id: int) -> AsyncIterator[list[Movement]]:
    """All of it, newest first, a page at a time."""
    bound = {"guild": guild_id, "user": user_id, "skip": 0, "size": LAST_ID}
    async for rows in in_pages(db, _MOVEMENTS.format(seasons=_SEASONS, also=""), bound, PAGE):
        yield [_movement(row) for row in rows]


async def changes(db: Connection, season_id: int, user_id: int, most: int) -> list[tuple[int, int]]:
    """When, and by how much, a bankroll last changed. Newest first."""
    rows = await db.execute_fetchall(
        "SELECT at, free + held FROM ledger WHERE season_id = ? AND user_id = ?"
        " AND free + held != 0 ORDER BY id DESC LIMIT ?",
        [season_id, user_id, most],
    )
    return [(at, change) for at, change in rows]


async def round_in(db: Connection, guild_id: int, round_id: int) -> Round | None:
    rows = await db.execute_fetchall(
        f"SELECT {columns(Round, 'r')} FROM rounds r WHERE id = :id AND season_id IN ({_SEASONS})",
        {"guild": guild_id, "id": round_id},
    )
    return next(map(Round._make, rows), None)


async def hands_of(db: Connection, round_id: int) -> list[PlayedHand]:
    query = f"SELECT {columns(PlayedHand, 'h')} FROM hands h WHERE round_id = ? ORDER BY user_id"
    return [PlayedHand._make(row) for row in await db.execute_fetchall(query, [round_id])]


async def last_hand(db: Connection, guild_id: int, user_id: int) -> int | None:
    [(round_id,)] = await db.execute_fetchall(
        "SELECT max(round_id) FROM hands WHERE guild_id = ? AND user_id = ?", [guild_id, user_id]
    )
    return int(round_id) if round_id else None


async def hands_around(
    db: Connection, guild_id: int, user_id: int, round_id: int
) -> tuple[int, int]:
    """The rounds of a player's hands before and after this one, or 0."""
    theirs = "FROM hands WHERE guild_id = :guild AND user_id = :user"
    [(before, after)] = await db.execute_fetchall(
        f"SELECT (SELECT max(round_id) {theirs} AND round_id < :round),"
        f" (SELECT min(round_id) {theirs} AND round_id > :round)",
        {"guild": guild_id, "user": user_id, "round": round_id},
    )
    return before or 0, after or 0


async def hand_pages(
    db: Connection, guild_id: int, user_id: int
) -> AsyncIterator[list[PlayedHand]]:
    query = (
        f"SELECT {columns(PlayedHand, 'h')} FROM hands h WHERE guild_id = ? AND user_id = ?"
        " ORDER BY round_id DESC"
    )
    async for rows in in_pages(db, query, [guild_id, user_id], PAGE):
        yield [PlayedHand._make(row) for row in rows]
