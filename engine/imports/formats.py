"""Tells a file's format from its content and hands it to the right reader."""

from fractions import Fraction

from engine.imports import accounts, documents, red, sheet, unbelievaboat
from engine.imports.balances import Balances, Reading, to_balances
from engine.imports.decoding import decode
from engine.imports.finding import find_accounts
from engine.imports.wording import XLSX
from engine.words.errors import Refusal
from engine.words.text import Code, Text

MAX_BYTES = 10 * 2**20
ZIP = b"PK\x03\x04"
# Files that are known by their first bytes, and cannot be read as they are.
UNREADABLE = {
    b"\xd0\xcf\x11\xe0": Text(
        "That is an old Excel workbook ({xls}), or one with a password."
        " Save it as {xlsx} without a password and upload that.",
        xls=Code(".xls"),
        xlsx=XLSX,
    ),
    b"SQLite format 3\0": Text(
        "That is an SQLite database. Find its table of balances with {tables},"
        " save that table with {dump}, and upload the CSV.",
        tables=Code("sqlite3 FILE .tables"),
        dump=Code('sqlite3 -header -csv FILE "SELECT * FROM TABLE" > balances.csv'),
    ),
}


def read_balances(content: bytes, guild_id: int, scale: Fraction = Fraction(1)) -> Balances:
    """Every balance in the file, in chips, or a refusal that says what to fix."""
    if len(content) > MAX_BYTES:
        raise Refusal(
            "That file is over {size} MB. Split it and import each part.", size=MAX_BYTES // 2**20
        )
    return to_balances(_read(content, str(guild_id)), scale)


def _read(content: bytes, guild: str) -> Reading:
    if content.startswith(ZIP):
        from engine.imports import workbook

        return workbook.read(content, guild)
    for start, why in UNREADABLE.items():
        if content.startswith(start):
            raise Refusal(why)
    text = decode(content)
    if not documents.is_json(text):
        return sheet.read(text, guild)
    document = documents.load(text)
    if isinstance(document, dict) and red.BANK in document:
        return red.read(document, guild)
    reading = accounts.read("JSON", find_accounts(document, guild), guild)
    return unbelievaboat.read_extras(document, reading)
