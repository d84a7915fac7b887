"""An .xlsx workbook: our own export, or any with one sheet of ids and balances."""

from collections.abc import Iterator
from itertools import islice
from typing import TypeVar

from engine.imports import columns, xlsx
from engine.imports.balances import Reading
from engine.imports.headings import LINES_SEARCHED, Header, check_length, header_in
from engine.imports.places import Place, RowNumber, label
from engine.imports.wording import BALANCE_HEADING, ID_HEADING, XLSX, quoted
from engine.words.errors import Refusal
from engine.words.text import Text, counted, joined

MAX_SHEETS = 50
T = TypeVar("T")


def read(content: bytes, guild: str) -> Reading:
    found = [(sheet, header) for sheet in _sheets(content) if (header := _header(sheet))]
    if not found:
        raise Refusal(
            "No visible sheet has a row that names both a user id column and a balance column."
            " Head those two columns {id} and {balance}.",
            id=ID_HEADING,
            balance=BALANCE_HEADING,
        )
    (sheet, header), *others = found
    if others:
        raise Refusal(
            "The sheets {a} and {b} both list balances. Hide or delete all but the one to import.",
            a=quoted(sheet.title),
            b=quoted(others[0][0].title),
        )
    notes: list[Text] = []
    reading = columns.read("XLSX", header, _rows(sheet, header, notes), guild)
    return reading._replace(notes=[*reading.notes, *notes])


def _sheets(content: bytes) -> list[xlsx.Sheet]:
    first = list(islice(_checked(xlsx.visible_sheets(content)), MAX_SHEETS + 1))
    if len(first) > MAX_SHEETS:
        raise xlsx.copy_out(
            counted(
                "That workbook has over {n} visible sheet.",
                "That workbook has over {n} visible sheets.",
                MAX_SHEETS,
            )
        )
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
            " as {xlsx}.",
            xlsx=XLSX,
        ) from None


def _header(sheet: xlsx.Sheet) -> Header | None:
    for line in islice(sheet.lines, LINES_SEARCHED):
        place = RowNumber(line.number)
        if not header_in(list(line.filled.values()), place):  # Without its gaps, which may be vast.
            continue
        cells = [line.filled.get(column, "") for column in range(max(line.filled) + 1)]
        check_length(sum(map(len, cells)) + len(cells) - 1, place)
        return header_in(cells, place)
    return None


def _rows(sheet: xlsx.Sheet, header: Header, notes: list[Text]) -> Iterator[columns.Row]:
    """Each filled row under the header. What the preview should add goes into `notes`."""
    headings = {column: heading for column, heading in enumerate(header.cells) if heading}
    hidden = zeros = 0
    for line in sheet.lines:
        if line.filled == headings:
            continue
        row = columns.pick(RowNumber(line.number), line.filled, header)
        figures = (row.balance, row.bank, row.at_tables)
        if not columns.is_total(row):
            _check_calculated(row.place, *figures)
        hidden += line.hidden
        zeros += any(isinstance(cell, xlsx.ZeroResult) for cell in figures)
        yield row._replace(name="") if isinstance(row.name, xlsx.Uncalculated) else row
    if hidden:
        notes.append(
            counted(
                "This includes {n} row that the sheet hides or filters out.",
                "This includes {n} rows that the sheet hides or filters out.",
                hidden,
            )
        )
    if zeros:
        doubt = counted(
            "A formula was saved with the result 0 in {n} row.",
            "A formula was saved with the result 0 in {n} rows.",
            zeros,
        )
        fix = Text("If that is wrong, recalculate the workbook in a spreadsheet and save it.")
        notes.append(joined(" ", (doubt, fix)))


def _check_calculated(place: Place, *cells: str) -> None:
    for cell in cells:
        if isinstance(cell, xlsx.Uncalculated):
            raise Refusal(
                "{place}: the formula {formula} was saved without its result."
                " Open the workbook in a spreadsheet and save it again.",
                place=label(place),
                formula=quoted(cell),
            )
