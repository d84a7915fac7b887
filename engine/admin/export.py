"""A server's bankrolls as CSV, and as a workbook."""

import asyncio
import csv
import io
import re
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from html import escape
from zipfile import ZIP_DEFLATED, ZipFile

from data.needs import Needs
from data.records import ExportRow
from data.rows import Guild
from data.storage import Storage
from engine.words.errors import Refusal
from engine.ledger.jobs import require_no_import
from engine.words.text import Text

FORMULA_STARTS = ("=", "+", "-", "@", "'")
NOT_IN_XML = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
# A workbook spells a character as `_x0041_`, so a name like that needs its underscore spelled.
LIKE_AN_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")
UNDERSCORE = "_x005F_"


def _as_text(name: str) -> str:
    """A leading apostrophe stops a spreadsheet from running a name as a formula."""
    return f"'{name}" if name.lstrip().startswith(FORMULA_STARTS) else name


def to_csv(rows: Iterable[ExportRow]) -> str:
    return _lines([ExportRow._fields]) + _players(rows)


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


async def bankrolls(store: Storage, guild_id: int) -> str:
    """Written a page at a time, so that a large server holds nobody up."""
    async with _pages(store, guild_id) as pages:
        return "".join([to_csv([]), *[_players(page) async for page in pages]])


async def workbook(store: Storage, guild_id: int) -> bytes:
    """Writing takes far longer than reading, so the database is let go first."""
    async with _pages(store, guild_id) as pages:
        rows = [row async for page in pages for row in page]
    return await asyncio.to_thread(to_xlsx, rows)


@asynccontextmanager
async def _pages(store: Storage, guild_id: int) -> AsyncIterator[AsyncIterator[list[ExportRow]]]:
    async with store.read(at_length=True) as records:
        guild = (await records.load([Needs(guild_id)])).get(Guild, guild_id)
        if not guild:
            raise Refusal(Text("Nobody has played in server {id}.", id=guild_id))
        require_no_import(await records.unfinished_jobs(), guild_id)
        yield records.export_pages(guild_id, guild.season_id)


def _players(rows: Iterable[ExportRow]) -> str:
    return _lines(row._replace(name=_as_text(row.name)) for row in rows)


def _lines(rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()
