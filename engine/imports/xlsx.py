"""The cells of an .xlsx file, as text. Importing this module imports openpyxl.

openpyxl's read-only sheets pad every row to a declared width and cannot tell a hidden row or an
uncalculated formula, so this uses the parser beneath them.
"""

import io
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import IO, Any, NamedTuple, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from engine.imports.columns import Number
from engine.imports.wording import XLSX
from engine.sheets import UNDERSCORE
from engine.words.errors import Refusal
from engine.words.text import Code, Text, joined

MAX_UNPACKED = 80 * 2**20
MAX_RATIO = 100
ANY_RATIO_UP_TO = 2 * 2**20
MAX_ELEMENTS = 3_000_000
"""Our export of 100,000 players has about 2,500,000."""
MAX_ELEMENTS_AT_ONCE = 100_000
"""In one row, or in a part that is loaded whole, such as the styles."""
MAX_CELL = 1_000


class Uncalculated(str):
    """A formula that was saved without its result."""


class ZeroResult(Number):
    """A formula saved with 0, which is also what a program that cannot calculate writes."""


class Line(NamedTuple):
    number: int
    filled: dict[int, str]
    hidden: bool


class Sheet(NamedTuple):
    title: str
    lines: Iterator[Line]


def copy_out(fault: Text) -> Refusal:
    fix = Text("Copy the ids and balances into a new workbook, or split it.")
    return Refusal(joined(" ", (fault, fix)))


def visible_sheets(content: bytes) -> Iterator[Sheet]:
    archive = _Archive(content)
    if "content.xml" in archive.namelist():
        raise Refusal(
            "That is an OpenDocument file ({ods}). Save it as {xlsx} and upload that.",
            ods=Code(".ods"),
            xlsx=XLSX,
        )
    if "xl/workbook.xml" not in archive.namelist():
        raise Refusal(
            "That is a zip archive, or a document that is not an {xlsx} workbook."
            " Upload the file of balances itself.",
            xlsx=XLSX,
        )
    reader: Any = ExcelReader(io.BytesIO(content), read_only=True, keep_links=False)
    reader.archive = archive
    reader.read_manifest()
    reader.read_strings()
    reader.read_workbook()
    apply_stylesheet(archive, reader.wb)
    for sheet, part in reader.parser.find_sheets():
        if sheet.state in (None, "visible") and part.Type.endswith("/worksheet"):
            yield Sheet(sheet.name, _lines(reader, part.target))


def _lines(reader: Any, part: str) -> Iterator[Line]:
    with reader.archive.open(part) as source:
        parser: Any = _Parser(
            source, reader.shared_strings, data_only=True, date_formats=reader.wb._date_formats
        )
        for number, cells in parser.parse():
            hidden = parser.row_dimensions.pop(str(number), {}).get("hidden") in ("1", "true")
            if filled := {cell["column"] - 1: cell["text"] for cell in cells if cell["text"]}:
                yield Line(number, filled, hidden)


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        value, formula = cell["value"], element.find(FORMULA_TAG)
        if formula is not None and value is None and element.get("t") != "str":
            cell["text"] = Uncalculated(f"={formula.text or ''}"[:MAX_CELL])
        elif formula is not None and value == 0 and cell["data_type"] == "n":
            cell["text"] = ZeroResult("0")
        else:
            cell["text"] = _text(value)
        return cell


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int():
            return Number(value)
        case float():
            return Number(f"{value:.15g}")  # As it is shown: 1499.9999999999998 is 1500.
        case date() | time() | timedelta():
            return f"the date {value}".removesuffix(" 00:00:00")
    return str(value)[:MAX_CELL].replace(UNDERSCORE, "_").strip()


class _Archive(ZipFile):
    """Holds what is unpacked to the limits. A part is never read past the size it declares."""

    def __init__(self, content: bytes) -> None:
        super().__init__(io.BytesIO(content))
        self.elements = self.unpacked = 0
        self.limit = min(MAX_UNPACKED, max(ANY_RATIO_UP_TO, MAX_RATIO * len(content)))
        self.check(sum(part.file_size for part in self.infolist()))
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in self.infolist()):
            raise copy_out(Text("That archive is not packed as a workbook is."))

    def check(self, unpacked: int) -> None:
        if unpacked > self.limit:
            raise copy_out(
                Text(
                    "That workbook unpacks to over {size} MB, or over {ratio} times its size.",
                    size=MAX_UNPACKED // 2**20,
                    ratio=MAX_RATIO,
                )
            )

    def open(self, name: str | ZipInfo, *args: Any, **options: Any) -> IO[bytes]:
        return cast(IO[bytes], _Part(self, super().open(name, *args, **options)))


class _Part(io.BufferedIOBase):
    CHUNK = 2**16

    def __init__(self, archive: _Archive, source: IO[bytes]) -> None:
        self._archive, self._source, self._held = archive, source, 0

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            return b"".join(iter(lambda: self._take(self.CHUNK), b""))
        chunk = self._take(size)
        if b"row>" in chunk or b"si>" in chunk or b"<row " in chunk:
            self._held = 0  # The parser lets go of each row and each shared string as it ends.
        return chunk

    def _take(self, size: int) -> bytes:
        chunk = self._source.read(size)
        elements = chunk.count(b"<") - chunk.count(b"</")
        self._held += elements
        self._archive.elements += elements
        self._archive.unpacked += len(chunk)
        self._archive.check(self._archive.unpacked)
        if self._held > MAX_ELEMENTS_AT_ONCE or self._archive.elements > MAX_ELEMENTS:
            raise copy_out(Text("That workbook has too many cells or styles."))
        return chunk
