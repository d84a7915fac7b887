"""A server's bankrolls as CSV, and as a workbook."""

import asyncio
import csv
import io
import re
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from data.needs import Needs
from data.records import ExportRow
from data.rows import Guild
from data.storage import Storage
from engine.errors import Refusal
from engine.services.jobs import require_no_import
from engine.text import Text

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
    from openpyxl.cell import Cell, WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Bankrolls")
    sheet.freeze_panes = "A2"
    for column, width in (("A", 22), ("B", 32), ("C", 16)):
        sheet.column_dimensions[column].width = width
    sheet.column_dimensions["A"].number_format = "@"  # For the ids that an admin adds.

    def text(value: str) -> Cell:
        cell = WriteOnlyCell(sheet, LIKE_AN_ESCAPE.sub(UNDERSCORE, NOT_IN_XML.sub(" ", value)))
        cell.data_type, cell.number_format = "s", "@"
        return cell

    sheet.append(ExportRow._fields)
    for user_id, name, *figures in rows:
        sheet.append([text(str(user_id)), text(name), *figures])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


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
