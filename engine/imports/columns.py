"""The rows under a header, from a text sheet or a workbook, read as players."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import NamedTuple

from engine.errors import Refusal
from engine.imports.balances import Listing, Reading, check_size
from engine.imports.figures import EXACT, add_up, parse_cell, parse_plain, uses_decimal_comma
from engine.imports.headings import Header, names_user_ids
from engine.imports.ids import listed, looks_like_id, parse_id, refuse_row_numbers
from engine.imports.places import (
    Place,
    label,
)
from engine.imports.wording import quoted
from engine.text import Code, Text, counted

TOTALS = {"total", "totals", "grand total", "sum"}
AT_TABLES = Code("at_tables")


class Number(str):
    """A cell stored as a number, whose point is a decimal point in any language."""


class Row(NamedTuple):
    """Only the cells that are used, so that a row costs the same however wide the header is."""

    place: Place
    ids: tuple[str, ...]
    """One for each of the header's `id_columns`."""
    balance: str
    bank: str
    at_tables: str
    name: str
    first_filled: str


def pick(place: Place, filled: Mapping[int, str], header: Header) -> Row:
    """A row may leave off its last cells, and a sheet may lack a column."""

    def cell(column: int | None) -> str:
        return "" if column is None else filled.get(column, "")

    return Row(
        place,
        ids=tuple(map(cell, header.id_columns)),
        balance=cell(header.balance),
        bank=cell(header.bank),
        at_tables=cell(header.at_tables),
        name=cell(header.name),
        first_filled=next(iter(filled.values())),
    )


def read(source: str, header: Header, found: Iterable[Row]) -> Reading:
    rows: list[Row] = []
    notes = [_balance_note(header)]
    for row in found:
        rows.append(row)
        check_size(len(rows) - 1)  # The last row may turn out to be a total.
    if rows and is_total(rows[-1]):
        notes.append(Text("{place} is a total, and was left out.", place=label(rows.pop().place)))
    check_size(len(rows))

    choice = _id_choice(rows, len(header.id_columns))
    if choice:
        heading = quoted(header.cells[header.id_columns[choice]])
        notes.append(Text("Ids come from the {heading} column.", heading=heading))
    has_names = header.name != header.id_columns[choice]
    figures = (cell for row in rows for cell in (row.balance, row.bank, row.at_tables))
    comma = uses_decimal_comma(cell for cell in figures if not isinstance(cell, Number))
    if comma:
        notes.append(Text("Commas were read as decimal marks, and points as thousands separators."))

    entries: list[Listing] = []
    seated: list[int] = []
    for row in rows:
        user_id = parse_id(row.ids[choice], row.place)
        amount = _cash_and_bank(row, comma)
        if row.at_tables and (held := _held(row.at_tables, row.place, comma)):
            amount = EXACT.add(amount, held)
            seated.append(user_id)
        entries.append(Listing(row.place, user_id, row.name if has_names else "", amount))
    if not names_user_ids(header.cells[header.id_columns[choice]]):
        refuse_row_numbers([(entry.user_id, entry.place) for entry in entries])
    if seated:
        notes.append(
            counted(
                "{n} balance with {column} added in: {ids}.",
                "{n} balances with {column} added in: {ids}.",
                len(seated),
                column=AT_TABLES,
                ids=listed(seated),
            )
        )
    return Reading(source, entries, notes)


def _balance_note(header: Header) -> Text:
    balance = quoted(header.cells[header.balance])
    if header.bank is None:
        return Text("Balances come from the {heading} column.", heading=balance)
    bank = quoted(header.cells[header.bank])
    return Text("Each balance is {cash} plus {bank}.", cash=balance, bank=bank)


def _id_choice(rows: list[Row], choices: int) -> int:
    """The first id column to hold Discord's ids, rather than row numbers or names."""
    return next((n for n in range(choices) if any(looks_like_id(row.ids[n]) for row in rows)), 0)


def is_total(row: Row) -> bool:
    first = next(filter(None, row.ids), row.first_filled)
    return first.casefold().rstrip(":") in TOTALS


def _figure(cell: str, place: Place, decimal_comma: bool) -> Decimal:
    if isinstance(cell, Number):
        return parse_plain(cell, place)
    return parse_cell(cell, place, decimal_comma=decimal_comma)


def _cash_and_bank(row: Row, decimal_comma: bool) -> Decimal:
    """Either may be blank, but not both."""
    cells = [cell for cell in (row.balance, row.bank) if cell] or [""]
    return add_up([_figure(cell, row.place, decimal_comma) for cell in cells], row.place)


def _held(cell: str, place: Place, decimal_comma: bool) -> Decimal:
    held = _figure(cell, place, decimal_comma)
    if held < 0 or held.is_infinite():
        raise Refusal(
            Text(
                "{place}: {column} cannot be {cell}. Use a number from 0 up.",
                place=label(place),
                column=AT_TABLES,
                cell=quoted(cell),
            )
        )
    return held
