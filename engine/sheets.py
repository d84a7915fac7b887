"""A server's bankrolls as CSV, and as a workbook."""

import csv
import io
import re
from collections.abc import Iterable
from html import escape
from zipfile import ZIP_DEFLATED, ZipFile

from data.records import ExportRow

FORMULA_STARTS = ("=", "+", "-", "@", "'")
NOT_IN_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
# A workbook spells a character as `_x0041_`, so a name like that needs its underscore spelled.
LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
UNDERSCORE = "_x005F_"


def _as_text(name: str) -> str:
    """A leading apostrophe stops a spreadsheet from running a name as a formula."""
    return f"'{name}" if name.lstrip().startswith(FORMULA_STARTS) else name


def to_csv(rows: Iterable[ExportRow]) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(ExportRow._fields)
    writer.writerows(row._replace(name=_as_text(row.name)) for row in rows)
    return out.getvalue()


def to_xlsx(rows: Iterable[ExportRow]) -> bytes:
    """The CSV's columns, with ids as text: a spreadsheet keeps only 15 digits of a number."""
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Bankrolls")
    sheet.freeze_panes = "A2"
    for column, width in (("A", 22), ("B", 32), ("C", 16)):
        sheet.column_dimensions[column].width = width
    sheet.column_dimensions["A"].number_format = "@"  # For the ids that an admin adds.
    style = sheet.column_dimensions["A"].style_id
    sheet.append(ExportRow._fields)
    book.save(headings := io.BytesIO())

    # openpyxl takes several times as long to write the rows, so it writes only the rest.
    with ZipFile(headings) as parts, ZipFile(out := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name in parts.namelist():
            before, end, after = parts.read(name).partition(b"</sheetData>")
            with archive.open(name, "w") as part:
                part.write(before)
                for number, row in enumerate(rows if end else (), 2):
                    part.write(_xml(number, row, style).encode())
                part.write(end + after)
    return out.getvalue()


def _xml(number: int, row: ExportRow, text_style: int) -> str:
    user_id, name, *figures = row
    name = escape(LIKE_AN_ESCAPE.sub(UNDERSCORE, NOT_IN_XML.sub(" ", name)), quote=False)
    texts = (
        f'<c r="{column}{number}" s="{text_style}" t="inlineStr">'
        f'<is><t xml:space="preserve">{text}</t></is></c>'
        for column, text in (("A", user_id), ("B", name))
    )
    numbers = (
        f'<c r="{column}{number}"><v>{figure}</v></c>'
        for column, figure in zip("CDEFGHIJ", figures, strict=True)
    )
    return f'<row r="{number}">{"".join(texts)}{"".join(numbers)}</row>'
