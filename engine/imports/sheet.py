"""CSV and TSV: our own export, or any sheet of ids and balances."""

import csv
import io
import re
from collections.abc import Iterator

from engine.imports import columns
from engine.imports.balances import Reading
from engine.imports.headings import Header, find_header, holds_words
from engine.imports.places import LineNumber, Place, label
from engine.imports.wording import quoted
from engine.sheets import FORMULA_STARTS
from engine.words.errors import Refusal
from engine.words.text import Code, Text, counted, joined

LEADING_GROUP = re.compile(r"\D{0,3}[1-9]\d{0,2}")
LATER_GROUP = re.compile(r"\d{3}(\.\d+)?\D{0,8}")
UNSPLIT = Text("Write it without the comma, or put quotes around it.")


def read(text: str, guild: str) -> Reading:
    header = find_header(text)
    splits = [
        _SplitFigures(header, column)
        for column in (header.balance, header.bank)
        if column is not None and header.separator == ","
    ]
    source = "TSV" if header.separator == "\t" else "CSV"
    reading = columns.read(source, header, _rows(text, header, splits), guild)
    doubts = [note for split in splits for note in split.notes()]
    return reading._replace(notes=[*reading.notes, *doubts])


class _SplitFigures:
    """Looks for an unquoted `1,500`, which can hide in a last column that is blank or left off."""

    def __init__(self, header: Header, column: int) -> None:
        self._column, self._width = column, len(header.cells)
        self._next_is_figures = not holds_words(_cell(header.cells, column + 1))
        self._narrowest = self._width
        self._suspects: list[tuple[Place, str, int]] = []

    def see(self, cells: list[str], place: Place) -> None:
        figure, after = _cell(cells, self._column), _cell(cells, self._column + 1)
        self._narrowest = min(self._narrowest, len(cells))
        self._next_is_figures &= any(map(str.isdigit, after))
        if not (LATER_GROUP.fullmatch(after) and LEADING_GROUP.fullmatch(figure)):
            return
        whole = f"{figure},{after}"
        if len(cells) > self._width or after.startswith("0"):
            fault = Text(
                "{place}: {figure} looks like one number split across two columns.",
                place=label(place),
                figure=quoted(whole),
            )
            raise Refusal(joined(" ", (fault, UNSPLIT)))
        self._suspects.append((place, whole, len(cells)))

    def notes(self) -> list[Text]:
        """Two figures side by side are no surprise when every row has them."""
        doubts = [
            (place, whole)
            for place, whole, width in self._suspects
            if width > self._narrowest or not self._next_is_figures
        ]
        if not doubts:
            return []
        (place, whole), *others = doubts
        first = Text(
            "{place}: {figure} was read as two cells.", place=label(place), figure=quoted(whole)
        )
        more = counted(
            "So was the like on {n} other line.", "So was the like on {n} other lines.", len(others)
        )
        return [joined(" ", (first, more if others else "", Text("Is it one number?"), UNSPLIT))]


def _rows(text: str, header: Header, splits: list[_SplitFigures]) -> Iterator[columns.Row]:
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
            place = LineNumber(start)
            if line - start > 1:
                _check_quotes(cells, width, header.separator, place)
            _check_alignment(cells, width, place)
            picked = columns.pick(place, {n: cell for n, cell in enumerate(cells) if cell}, header)
            if not columns.is_total(picked):
                for split in splits:
                    split.see(cells, place)
            yield picked._replace(name=_unguarded(picked.name))
    except csv.Error:
        raise _stray_quote(LineNumber(line)) from None


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _check_quotes(cells: list[str], width: int, separator: str, place: Place) -> None:
    """Two stray quotes make one valid cell of all the players between them."""
    if any("\n" in cell and cell.count(separator) >= width - 1 for cell in cells):
        raise _stray_quote(place)


def _stray_quote(place: Place) -> Refusal:
    return Refusal(
        "{place}: a quotation mark is out of place, or a cell is far too long."
        " Remove it, or save the file again from a spreadsheet.",
        place=label(place),
    )


def _check_alignment(cells: list[str], width: int, place: Place) -> None:
    """An unquoted separator moves every later cell one column along."""
    if any(cells[width:]):
        raise Refusal(
            "{place} has more cells than there are headings. Put quotes around a value that"
            " holds the separator, write {plain} for {grouped},"
            " or give every column a heading.",
            place=label(place),
            plain=Code("1000"),
            grouped=Code("1,000"),
        )


def _unguarded(name: str) -> str:
    """Drops the apostrophe that our export puts before a name that looks like a formula."""
    guarded = name.startswith("'") and name[1:].lstrip().startswith(FORMULA_STARTS)
    return name[1:] if guarded else name
