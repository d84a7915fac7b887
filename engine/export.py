"""A server's bankrolls as CSV."""

import csv
import io
from collections.abc import Iterable

from data import batch, jobs, queries
from data.queries import ExportRow
from data.rows import Guild
from data.store import Store
from engine.errors import Refusal
from engine.jobs import require_no_import

FORMULA_STARTS = ("=", "+", "-", "@", "'")


def _as_text(name: str) -> str:
    """A leading apostrophe stops a spreadsheet from running a name as a formula."""
    return f"'{name}" if name.lstrip().startswith(FORMULA_STARTS) else name


def to_csv(rows: Iterable[ExportRow]) -> str:
    return _lines([ExportRow._fields]) + _players(rows)


async def bankrolls(store: Store, guild_id: int) -> str:
    """Written a page at a time, so that a large server holds nobody up."""
    async with store.reading_at_length() as db:
        guild = (await batch.load(db, [batch.Needs(guild_id)])).get(Guild, guild_id)
        if not guild:
            raise Refusal(f"Nobody has played in server {guild_id}.")
        require_no_import(await jobs.unfinished(db), guild_id)
        pages = queries.export_pages(db, guild_id, guild.season_id)
        return "".join([to_csv([]), *[_players(page) async for page in pages]])


def _players(rows: Iterable[ExportRow]) -> str:
    return _lines(row._replace(name=_as_text(row.name)) for row in rows)


def _lines(rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(rows)
    return out.getvalue()
