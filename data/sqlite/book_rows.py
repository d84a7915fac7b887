"""Reads the rows that actions need into a `Book`, and writes the book's changes back."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Sequence
from typing import Any

from aiosqlite import Connection
from pydantic_core import from_json, to_json

from data.book import Book, Key
from data.needs import Needs
from data.rows import (
    KEY_LENGTH,
    TABLE_OF,
    Account,
    Guild,
    Keyed,
    Kind,
    Player,
    Receipt,
    Season,
    Seat,
    TableRow,
    Tally,
    columns,
)

Run = Callable[[Connection, str, Any], Awaitable[Any]]


def _field(index: int) -> str:
    return f"json_extract(wanted.value, '$[{index}]')"


def _rows(kind: type[Keyed], joins: str) -> str:
    """A subquery that packs the matching rows, aliased `r`, into one JSON array."""
    return f"(SELECT json_group_array(json_array({columns(kind, 'r')})) FROM {joins})"


# This SQL is put together from the row types, so that a commit of any size takes one load and one
# save. The bets a second that `bench.load` measures depend on it.
# Every awaited call is a hop to the connection's thread, and every row fetched takes the GIL
# again. So each of these returns a single row, of JSON arrays. CROSS JOIN fixes the join order.
_GUILDS = "json_each(:guilds) wanted CROSS JOIN guilds"
_OF_PERSON = f"r.season_id = g.season_id AND r.user_id = {_field(1)}"


def _of_people(people: str) -> dict[type[Keyed], str]:
    """`people` has a guild's id and a user's in each `value`."""
    each = f"{people} wanted CROSS JOIN"
    their = f"{each} guilds g ON g.id = {_field(0)} CROSS JOIN"
    return {
        Guild: f"{_GUILDS} r ON r.id = wanted.value",
        Season: f"{_GUILDS} g ON g.id = wanted.value CROSS JOIN seasons r ON r.id = g.season_id",
        Receipt: "json_each(:receipts) wanted CROSS JOIN receipts r ON r.id = wanted.value",
        Player: f"{each} players r ON r.guild_id = {_field(0)} AND r.user_id = {_field(1)}",
        Account: f"{their} accounts r ON {_OF_PERSON}",
        Tally: f"{their} tallies r ON {_OF_PERSON}",
    }


def _select(joins: dict[type[Keyed], str]) -> str:
    last_ids = "(SELECT json_group_object(name, seq) FROM sqlite_sequence)"
    return f"SELECT {', '.join(_rows(*each) for each in joins.items())}, {last_ids}"


_PEOPLE = _of_people("json_each(:people)")
_WITH_TABLES = _of_people("people") | {
    TableRow: "picked CROSS JOIN tables r ON r.id = picked.id",
    Seat: "picked CROSS JOIN seats r ON r.table_id = picked.id",
}
_LOAD_PEOPLE = _select(_PEOPLE)
_LOAD_WITH_TABLES = f"""
    WITH named AS (
        SELECT t.id, t.host_id, t.guild_id FROM json_each(:picks) wanted CROSS JOIN tables t
        ON t.guild_id = {_field(0)} AND {_field(1)} IN (0, t.id)
            AND {_field(2)} IN (0, t.channel_id) AND {_field(3)} IN (0, t.owner_id)
    ), picked AS (
        SELECT id, guild_id FROM named UNION SELECT id, guild_id FROM tables
        WHERE host_id > 0 AND host_id IN (SELECT host_id FROM named WHERE host_id > 0)
    ), people AS (
        SELECT value FROM json_each(:people) UNION SELECT json_array(picked.guild_id, s.user_id)
        FROM picked CROSS JOIN seats s ON s.table_id = picked.id
    )
    {_select(_WITH_TABLES)}
"""


def _json(values: Collection[object]) -> str:
    return to_json(values).decode()


async def load(
    db: Connection, batch: Sequence[Needs], run: Run = Connection.execute_fetchall
) -> Book:
    wanted = {
        "guilds": _json({needs.guild_id for needs in batch}),
        "receipts": _json({needs.receipt_id for needs in batch}),
        "people": _json({(needs.guild_id, user) for needs in batch for user in needs.user_ids}),
    }
    query, kinds = _LOAD_PEOPLE, _PEOPLE
    if picks := {(needs.guild_id, *needs.tables) for needs in batch if needs.tables is not None}:
        query, kinds, wanted["picks"] = _LOAD_WITH_TABLES, _WITH_TABLES, _json(picks)
    [(*packed, last_ids)] = await run(db, query, wanted)
    loaded: dict[Key, Keyed | None] = {}
    for kind, found in zip(kinds, packed, strict=True):
        width = KEY_LENGTH[kind]
        for fields in from_json(found):  # As `_make` and `key_of` would, in half the time.
            row = tuple.__new__(kind, fields)
            loaded[kind, row[:width]] = row
    return Book(loaded, from_json(last_ids))


def _from(change: str, width: int) -> str:
    """Selects the rows that `save` has packed under this name."""
    # The OFFSET keeps the subquery apart. Merged, it would spell the row out again for each field.
    rows = f"SELECT value FROM json_each(NEW.{change}) LIMIT -1 OFFSET 0"
    return f"SELECT {', '.join(map(_field, range(width)))} FROM ({rows}) wanted"


def _put(kind: Kind) -> str:
    table, names = TABLE_OF[kind], kind._fields
    insert = f"INSERT INTO {table} ({', '.join(names)}) {_from(f'put_{table}', len(names))}"
    if kind not in KEY_LENGTH:
        return insert
    changes = ", ".join(f"{name} = excluded.{name}" for name in names[KEY_LENGTH[kind] :])
    return f"{insert} WHERE true ON CONFLICT DO UPDATE SET {changes}"


def _drop(kind: Kind) -> str:
    table, key = TABLE_OF[kind], kind._fields[: KEY_LENGTH[kind]]
    return f"DELETE FROM {table} WHERE ({', '.join(key)}) IN ({_from(f'drop_{table}', len(key))})"


_CHANGES = {f"put_{TABLE_OF[kind]}": _put(kind) for kind in TABLE_OF}
_CHANGES |= {f"drop_{TABLE_OF[kind]}": _drop(kind) for kind in KEY_LENGTH}
_TRIGGERS = (
    f"CREATE TEMP TRIGGER {name} INSTEAD OF INSERT ON changes WHEN NEW.{name} IS NOT NULL"
    f" BEGIN {statement}; END;"
    for name, statement in _CHANGES.items()
)
PREPARE_TO_SAVE = f"""
    PRAGMA temp_store = MEMORY;
    CREATE TEMP VIEW changes AS SELECT {", ".join(f"NULL {name}" for name in _CHANGES)};
    {" ".join(_TRIGGERS)}
"""
"""For the writer's connection: one insert into this view spreads over every table."""
_SAVE = f"INSERT INTO changes VALUES ({', '.join('?' * len(_CHANGES))})"


async def save(db: Connection, book: Book, run: Run = Connection.execute_fetchall) -> None:
    """Write all of a book's changes in one statement, and so in one hop."""
    changes: defaultdict[str, list[Sequence[object]]] = defaultdict(list)
    # A slice is a plain tuple, which is turned into JSON several times as fast as a named one.
    for (kind, key), row in book.changed.items():
        changes[f"{'put' if row else 'drop'}_{TABLE_OF[kind]}"].append(row[:] if row else key)
    for appended in book.appended:
        changes[f"put_{TABLE_OF[type(appended)]}"].append(appended[:])
    if changes:
        packed = [_json(changes[name]) if name in changes else None for name in _CHANGES]
        await run(db, _SAVE, packed)
