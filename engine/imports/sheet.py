"""CSV and TSV: our own export, or any sheet of ids and balances."""

import csv
import io
import re
from collections.abc import Iterator
from decimal import Context, Decimal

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


def read(text: str) -> Reading:
    header = find_header(text)
    rows: list[tuple[str, list[str]]] = []
    notes = [f"Balances come from the {quoted(header.cells[header.balance])} column."]
    for place, cells in _rows(text, header):
        rows.append((place, cells))
        check_size(len(rows) - 1)  # The last row may turn out to be a total.
    if rows and _is_total(rows[-1][1], header):
        notes.append(f"{rows.pop()[0]} is a total, and was left out.")
    check_size(len(rows))

    comma = uses_decimal_comma(cells[header.balance] for _, cells in rows)
    if comma:
        notes.append("Commas were read as decimal marks, and points as thousands separators.")
    entries: list[Entry] = []
    seated: list[int] = []
    for place, cells in rows:
        user_id = parse_id(cells[header.user_id], place)
        amount = parse_cell(cells[header.balance], place, decimal_comma=comma)
        if header.at_tables is not None and (held := _held(cells[header.at_tables], place, comma)):
            amount = EXACT.add(amount, held)
            seated.append(user_id)
        name = "" if header.name is None else _unguarded(cells[header.name])
        entries.append(Entry(place, user_id, name, amount))
    notes += mention_ids("with `at_tables` added in", seated)
    return Reading("TSV" if header.separator == "\t" else "CSV", entries, notes)


def _rows(text: str, header: Header) -> Iterator[tuple[str, list[str]]]:
    """Each filled row under the header, at least as wide as the header, with its line."""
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
            cells += [""] * (len(headings) - len(cells))
            _check_alignment(cells, width, header, place)
            yield place, cells
    except csv.Error:
        raise _stray_quote(f"Line {line}") from None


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
    figure, after = cells[header.balance], header.balance + 1
    if header.separator != "," or after == len(cells) or not LATER_GROUP.fullmatch(cells[after]):
        return
    # The shift can hide in a last column that is blank or left off.
    shifted = len(cells) > len(header.cells) or cells[after].startswith("0")
    if shifted and LEADING_GROUP.fullmatch(figure):
        raise Refusal(
            f"{place}: {quoted(f'{figure},{cells[after]}')} looks like one number split across"
            " two columns. Write it without the comma, or put quotes around it."
        )


def _is_total(cells: list[str], header: Header) -> bool:
    label = cells[header.user_id] or next(cell for cell in cells if cell)
    return label.casefold().rstrip(":") in TOTALS


def _held(cell: str, place: str, decimal_comma: bool) -> Decimal:
    held = parse_cell(cell or "0", place, decimal_comma=decimal_comma)
    if held < 0 or held.is_infinite():
        raise Refusal(f"{place}: `at_tables` cannot be {quoted(cell)}. Use a number from 0 up.")
    return held


def _unguarded(name: str) -> str:
    """Drops the apostrophe that our export puts before a name that looks like a formula."""
    guarded = name.startswith("'") and name[1:].lstrip().startswith(FORMULA_STARTS)
    return name[1:] if guarded else name
