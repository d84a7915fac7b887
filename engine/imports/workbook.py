"""An .xlsx workbook: our own export, or any with one sheet of ids and balances."""

from collections.abc import Iterator
from itertools import islice
from typing import TypeVar

from engine.errors import Refusal
from engine.imports import columns, xlsx
from engine.imports.balances import Reading
from engine.imports.headings import LINES_SEARCHED, Header, check_length, header_in
from engine.imports.wording import quoted
from engine.text import count

MAX_SHEETS = 50
T = TypeVar("T")


def read(content: bytes) -> Reading:
    found = [(sheet, header) for sheet in _sheets(content) if (header := _header(sheet))]
    if not found:
        raise Refusal(
            "No visible sheet has a row that names both a user id column and a balance column."
            " Head those two columns `user_id` and `balance`."
        )
    (sheet, header), *others = found
    if others:
        raise Refusal(
            f"The sheets {quoted(sheet.title)} and {quoted(others[0][0].title)} both list"
            " balances. Hide or delete all but the one to import."
        )
    notes: list[str] = []
    reading = columns.read("XLSX", header, _rows(sheet, header, notes))
    return reading._replace(notes=[*reading.notes, *notes])


def _sheets(content: bytes) -> list[xlsx.Sheet]:
    first = list(islice(_checked(xlsx.visible_sheets(content)), MAX_SHEETS + 1))
    if len(first) > MAX_SHEETS:
        raise Refusal(f"That workbook has over {MAX_SHEETS} visible sheets. {xlsx.COPY_OUT}")
    return [sheet._replace(lines=_checked(sheet.lines)) for sheet in first]


def _checked(items: Iterator[T]) -> Iterator[T]:
    """A damaged workbook fails inside zipfile or openpyxl, with errors of every kind."""
    try:
        yield from items
    except (Refusal, ImportError, MemoryError):
        raise
    except Exception:
        raise Refusal(
            "That workbook is damaged or cut short. Open it in a spreadsheet and save it again"
            " as `.xlsx`."
        ) from None


def _header(sheet: xlsx.Sheet) -> Header | None:
    for line in islice(sheet.lines, LINES_SEARCHED):
        place = f"Row {line.number}"
        if not header_in(list(line.filled.values()), place):  # Without its gaps, which may be vast.
            continue
        cells = [line.filled.get(column, "") for column in range(max(line.filled) + 1)]
        check_length(sum(map(len, cells)) + len(cells) - 1, place)
        return header_in(cells, place)
    return None


def _rows(sheet: xlsx.Sheet, header: Header, notes: list[str]) -> Iterator[columns.Row]:
    """Each filled row under the header. What the preview should add goes into `notes`."""
    headings = {column: heading for column, heading in enumerate(header.cells) if heading}
    hidden = zeros = 0
    for line in sheet.lines:
        if line.filled == headings:
            continue
        row = columns.pick(f"Row {line.number}", line.filled, header)
        figures = (row.balance, row.bank, row.at_tables)
        if not columns.is_total(row):
            _check_calculated(row.place, *figures)
        hidden += line.hidden
        zeros += any(isinstance(cell, xlsx.ZeroResult) for cell in figures)
        yield row._replace(name="") if isinstance(row.name, xlsx.Uncalculated) else row
    if hidden:
        notes.append(f"This includes {count(hidden, 'row')} that the sheet hides or filters out.")
    if zeros:
        notes.append(
            f"A formula was saved with the result 0 in {count(zeros, 'row')}. If that is wrong,"
            " recalculate the workbook in a spreadsheet and save it."
        )


def _check_calculated(place: str, *cells: str) -> None:
    for cell in cells:
        if isinstance(cell, xlsx.Uncalculated):
            raise Refusal(
                f"{place}: the formula {quoted(cell)} was saved without its result."
                " Open the workbook in a spreadsheet and save it again."
            )
