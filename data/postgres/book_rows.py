"""Reads the rows that actions need into a `Book`, and writes the book's changes back.

As on SQLite, a commit of any size takes one load and one save. Rows travel as arrays of their
table's own type, which asyncpg packs without a step of Python for each.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from data.book import Book, key_of
from data.needs import Needs
from data.postgres.connection import Connection
from data.rows import (
    KEY_LENGTH,
    TABLE_OF,
    Account,
    Entry,
    Guild,
    Keyed,
    Kind,
    LogEntry,
    Player,
    Receipt,
    Season,
    Seat,
    TableRow,
    Tally,
)

_PEOPLE = "unnest($3::bigint[], $4::bigint[]) wanted(guild_id, user_id)"
_THEIR = f"{_PEOPLE} JOIN guilds g ON g.id = wanted.guild_id JOIN"
_OF_PERSON = "r.season_id = g.season_id AND r.user_id = wanted.user_id"
_PEOPLE_QUERIES: dict[type[Keyed], str] = {
    Guild: "guilds r WHERE id = ANY($1::bigint[])",
    Season: "guilds g JOIN seasons r ON r.id = g.season_id WHERE g.id = ANY($1)",
    Receipt: "receipts r WHERE id = ANY($2::bigint[])",
    Player: f"{_PEOPLE} JOIN players r USING (guild_id, user_id)",
    Account: f"{_THEIR} accounts r ON {_OF_PERSON}",
    Tally: f"{_THEIR} tallies r ON {_OF_PERSON}",
}
_LOAD_PEOPLE = "SELECT " + ", ".join(f"array(SELECT r FROM {q})" for q in _PEOPLE_QUERIES.values())
_LOAD_TABLES = """
    WITH named AS (
        SELECT t.id, t.host_id
        FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[])
            wanted(guild_id, id, channel_id, owner_id)
        JOIN tables t ON t.guild_id = wanted.guild_id AND wanted.id IN (0, t.id)
            AND wanted.channel_id IN (0, t.channel_id) AND wanted.owner_id IN (0, t.owner_id)
    ), picked AS (
        SELECT id FROM named UNION SELECT t.id FROM named JOIN tables t USING (host_id)
        WHERE t.host_id > 0
    )
    SELECT array(SELECT r FROM picked JOIN tables r USING (id) ORDER BY r.id),
        array(SELECT r FROM picked JOIN seats r ON table_id = id ORDER BY table_id, user_id)
"""
_NUMBERED_BY_THE_DATABASE = (Entry, LogEntry)
_RECEIPT = "UPDATE writers SET commits = $2 WHERE id = $1"


async def load(db: Connection, batch: Sequence[Needs], last_ids: dict[str, int]) -> Book:
    rows: list[Keyed] = []
    people = {(needs.guild_id, user_id) for needs in batch for user_id in needs.user_ids}
    if picks := {(needs.guild_id, *needs.tables) for needs in batch if needs.tables is not None}:
        [(table_rows, seat_rows)] = await db.fetch(_LOAD_TABLES, *zip(*picks, strict=True))
        tables = {row.id: row for row in map(TableRow._make, table_rows)}
        seats = [Seat._make(row) for row in seat_rows]
        people.update((tables[seat.table_id].guild_id, seat.user_id) for seat in seats)
        rows += [*tables.values(), *seats]
    [packed] = await db.fetch(
        _LOAD_PEOPLE,
        list({needs.guild_id for needs in batch}),
        [needs.receipt_id for needs in batch],
        [guild_id for guild_id, _ in people],
        [user_id for _, user_id in people],
    )
    for kind, found in zip(_PEOPLE_QUERIES, packed, strict=True):
        rows += map(kind._make, found)
    return Book({key_of(row): row for row in rows}, last_ids.copy())


async def save(db: Connection, book: Book, writer_id: int, commit: int) -> None:
    """All of a book's changes and the commit's receipt, in one statement."""
    changes: defaultdict[tuple[str, bool], list[Sequence[object]]] = defaultdict(list)
    for (kind, key), row in book.changed.items():
        blanks = () if row else (None,) * (len(kind._fields) - len(key))
        changes[TABLE_OF[kind], bool(row)].append(row or key + blanks)
    for appended in book.appended:
        kind = type(appended)
        numbered = kind in _NUMBERED_BY_THE_DATABASE
        changes[TABLE_OF[kind], True].append((None, *appended) if numbered else appended)
    shape = tuple(sorted(changes))
    await db.run(_statement(shape), writer_id, commit, *(changes[part] for part in shape))


@lru_cache(maxsize=1024)
def _statement(shape: tuple[tuple[str, bool], ...]) -> str:
    kinds = {table: kind for kind, table in TABLE_OF.items()}
    parts = [
        f"change{n} AS ({(_put if put else _drop)(kinds[table], f'unnest(${n}::{table}[])')})"
        for n, (table, put) in enumerate(shape, start=3)
    ]
    return f"WITH {', '.join(parts)} {_RECEIPT}" if parts else _RECEIPT


def _put(kind: Kind, rows: str) -> str:
    names = ", ".join(kind._fields)
    insert = f"INSERT INTO {TABLE_OF[kind]} ({names}) SELECT {names} FROM {rows}"
    if kind not in KEY_LENGTH:
        return insert
    key, rest = kind._fields[: KEY_LENGTH[kind]], kind._fields[KEY_LENGTH[kind] :]
    changes = ", ".join(f"{name} = excluded.{name}" for name in rest)
    return f"{insert} ON CONFLICT ({', '.join(key)}) DO UPDATE SET {changes}"


def _drop(kind: Kind, rows: str) -> str:
    key = ", ".join(kind._fields[: KEY_LENGTH[kind]])
    return f"DELETE FROM {TABLE_OF[kind]} WHERE ({key}) IN (SELECT {key} FROM {rows})"
