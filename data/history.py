"""One player's past: their ledger rows, and the rounds behind them."""

from collections.abc import AsyncIterator, Sequence
from typing import Any, NamedTuple

from aiosqlite import Connection

from data.rows import Entry, Result, Round, columns

PAGE = 250  # A few milliseconds of work for whoever takes it.
_SEASONS = "SELECT id FROM seasons WHERE guild_id = :guild"
_MOVEMENTS = (
    f"SELECT {columns(Entry, 'e')}, {columns(Round, 'r')}, {columns(Result, 'x')} FROM ledger e"
    " LEFT JOIN rounds r ON r.id = e.round_id AND e.reason = 'round'"
    " LEFT JOIN results x ON x.round_id = r.id AND x.user_id = e.user_id"
    " WHERE e.user_id = :user AND e.season_id IN ({seasons}) {also}"
    " ORDER BY e.season_id DESC, e.id DESC LIMIT :size OFFSET :skip"
)


class Movement(NamedTuple):
    entry: Entry
    round: Round | None
    result: Result | None


def _movement(row: Sequence[Any]) -> Movement:
    entry, rest = row[: len(Entry._fields)], row[len(Entry._fields) :]
    if rest[0] is None:
        return Movement(Entry._make(entry), None, None)
    round_, result = rest[: len(Round._fields)], rest[len(Round._fields) :]
    return Movement(Entry._make(entry), Round._make(round_), Result._make(result))


async def recent(
    db: Connection, guild_id: int, user_id: int, skip: int, size: int
) -> list[Movement]:
    """Newest first, without undone seasons or chips that only went to a seat or came back."""
    query = _MOVEMENTS.format(
        seasons=f"{_SEASONS} AND NOT undone", also="AND (e.round_id OR e.free + e.held != 0)"
    )
    bound = {"guild": guild_id, "user": user_id, "skip": skip, "size": size}
    return [_movement(row) for row in await db.execute_fetchall(query, bound)]


async def everything(db: Connection, guild_id: int, user_id: int) -> list[Movement]:
    return [movement async for page in pages(db, guild_id, user_id) for movement in page]


async def pages(db: Connection, guild_id: int, user_id: int) -> AsyncIterator[list[Movement]]:
    """All of it, newest first, a page at a time."""
    bound = {"guild": guild_id, "user": user_id, "skip": 0, "size": -1}
    cursor = await db.execute(_MOVEMENTS.format(seasons=_SEASONS, also=""), bound)
    while rows := await cursor.fetchmany(PAGE):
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
