"""A server's bankrolls as CSV."""

import csv
import io
from collections.abc import Iterable

from data.queries import ExportRow

FORMULA_STARTS = ("=", "+", "-", "@", "'")


def _as_text(name: str) -> str:
    """A leading apostrophe stops a spreadsheet from running a name as a formula."""
    return f"'{name}" if name.lstrip().startswith(FORMULA_STARTS) else name


def to_csv(rows: Iterable[ExportRow]) -> str:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(ExportRow._fields)
    writer.writerows(row._replace(name=_as_text(row.name)) for row in rows)
    return out.getvalue()
