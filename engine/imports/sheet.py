"""CSV and TSV: our own export, or any sheet of ids and balances."""

import csv
import io
import re
from collections.abc import Iterator
from decimal import Context, Decimal
from typing import NamedTuple

from engine.errors import Refusal
from engine.export import FORMULA_STARTS
from engine.imports.balances import Entry, Reading, check_size, mention_ids
from engine.imports.figures import parse_cell, uses_decimal_comma
from engine.imports.headings import Header, find_header
from engine.imports.ids import parse_id
from engine.imports.wording import quoted

EXACT = Context(prec=400)
"""More digits than the sum of any two accepted figures has."""
TOTALS = {"total", "totals", "grand total", "sum"}
LEADING_GROUP = re.compile(r"\D{0,3}[1-9]\d{0,2}")
LATER_GROUP = re.compile(r"\d{3}(\.\d+)?")


class _Row(NamedTuple):
    """Only the cells that are used, so that a row costs the same however wide the header is."""

    place: str
    user_id: str
    balance: str
    name: str
    at_tables: str
    first_filled: str


def read(text: str) -> Reading:
    header = find_header(text)
    rows: list[_Row] = []
    notes = [f"Balances come from the {quoted(header.cells[header.balance])} column."]
    for row in _rows(text, header):
        rows.append(row)
        check_size(len(rows) - 1)  # The last row may turn out to be a total.
    if rows and _is_total(rows[-1]):
        notes.append(f"{rows.pop().place} is a total, and was left out.")
    check_size(len(rows))

    comma = uses_decimal_comma(row.balance for row in rows)
    if comma:
        notes.append("Commas were read as decimal marks, and points as thousands separators.")
    entries: list[Entry] = []
    seated: list[int] = []
    for row in rows:
        user_id = parse_id(row.user_id, row.place)
        amount = parse_cell(row.balance, row.place, decimal_comma=comma)
        if row.at_tables and (held := _held(row.at_tables, row.place, comma)):
            amount = EXACT.add(amount, held)
            seated.append(user_id)
        entries.append(Entry(row.place, user_id, _unguarded(row.name), amount))
    notes += mention_ids("with `at_tables` added in", seated)
    return Reading("TSV" if header.separator == "\t" else "CSV", entries, notes)


def _rows(text: str, header: Header) -> Iterator[_Row]:
    """Each filled row under the header."""
    reader = csv.reader(
        io.StringIO(text[header.offset :]),
        delimiter=header.separator,
        skipinitialspace=True,
        strict=True,
    )
    line = first_line = text.count("\n", 0, header.offset) + 1
    headings = [cell.strip() for cell in header.cells]
    width = max(column for column, heading in enumerate(headings, 1) if heading)
    try:
        for row in reader:
            start, line = line, first_line + reader.line_num
            if not row:
                continue
            cells = [cell.strip() for cell in row]
            if not any(cells) or cells == headings:
                continue
            place = f"Line {start}"
            if line - start > 1:
                _check_quotes(cells, width, header.separator, place)
            _check_alignment(cells, width, header, place)
            yield _Row(
                place,
                user_id=_cell(cells, header.user_id),
                balance=_cell(cells, header.balance),
                name=_cell(cells, header.name),
                at_tables=_cell(cells, header.at_tables),
                first_filled=next(filter(None, cells)),
            )
    except csv.Error:
        raise _stray_quote(f"Line {line}") from None


def _cell(cells: list[str], column: int | None) -> str:
    """A row may leave off its last cells, and a sheet may lack a column."""
    return cells[column] if column is not None and column < len(cells) else ""


def _check_quotes(cells: list[str], width: int, separator: str, place: str) -> None:
    """Two stray quotes make one valid cell of all the players between them."""
    if any("\n" in cell and cell.count(separator) >= width - 1 for cell in cells):
        raise _stray_quote(place)


def _stray_quote(place: str) -> Refusal:
    return Refusal(
        f"{place}: a quotation mark is out of place, or a cell is far too long."
        " Remove it, or save the file again from a spreadsheet."
    )


def _check_alignment(cells: list[str], width: int, header: Header, place: str) -> None:
    """An unquoted separator moves every later cell one column along."""
    if any(cells[width:]):
        raise Refusal(
            f"{place} has more cells than there are headings. Put quotes around a value that"
            " holds the separator, write `1000` for `1,000`, or give every column a heading."
        )
    figure, after = _cell(cells, header.balance), _cell(cells, header.balance + 1)
    if header.separator != "," or not LATER_GROUP.fullmatch(after):
        return
    # The shift can hide in a last column that is blank or left off.
    shifted = len(cells) > len(header.cells) or after.startswith("0")
    if shifted and LEADING_GROUP.fullmatch(figure):
        raise Refusal(
            f"{place}: {quoted(f'{figure},{after}')} looks like one number split across"
            " two columns. Write it without the comma, or put quotes around it."
        )


def _is_total(row: _Row) -> bool:
    label = row.user_id or row.first_filled
    return label.casefold().rstrip(":") in TOTALS


def _held(cell: str, place: str, decimal_comma: bool) -> Decimal:
    held = parse_cell(cell, place, decimal_comma=decimal_comma)
    if held < 0 or held.is_infinite():
        raise Refusal(f"{place}: `at_tables` cannot be {quoted(cell)}. Use a number from 0 up.")
    return held


def _unguarded(name: str) -> str:
    """Drops the apostrophe that our export puts before a name that looks like a formula."""
    guarded = name.startswith("'") and name[1:].lstrip().startswith(FORMULA_STARTS)
    return name[1:] if guarded else name
