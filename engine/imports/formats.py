"""Tells a file's format from its content and hands it to the right reader."""

from fractions import Fraction

from engine.errors import Refusal
from engine.imports import accounts, documents, red, sheet, unbelievaboat
from engine.imports.balances import Balances, Reading, to_balances
from engine.imports.decoding import decode
from engine.imports.wording import BALANCE_HEADING, ID_HEADING, XLSX
from engine.text import Code, Text

MAX_BYTES = 10 * 2**20
ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def read_balances(content: bytes, guild_id: int, scale: Fraction = Fraction(1)) -> Balances:
    """Every balance in the file, in chips, or a refusal that says what to fix."""
    if len(content) > MAX_BYTES:
        raise Refusal(
            Text(
                "That file is over {size} MB. Split it and import each part.",
                size=MAX_BYTES // 2**20,
            )
        )
    return to_balances(_read(content, guild_id), scale)


def _read(content: bytes, guild_id: int) -> Reading:
    if content.startswith(ZIP):
        from engine.imports import workbook

        return workbook.read(content)
    if content.startswith(COMPOUND_FILE):
        raise Refusal(
            Text(
                "That is an old Excel workbook ({xls}), or one with a password."
                " Save it as {xlsx} without a password and upload that.",
                xls=Code(".xls"),
                xlsx=XLSX,
            )
        )
    text = decode(content)
    if not documents.is_json(text):
        return sheet.read(text)
    document = documents.load(text)
    if red.recognises(document):
        return red.read(document, guild_id)
    if unbelievaboat.recognises(document):
        return unbelievaboat.read(document)
    if accounts.recognises(document):
        return accounts.read(document)
    raise Refusal(
        Text(
            "That JSON is neither Red's {path}, an UnbelievaBoat leaderboard nor a balance under"
            " each user id. Upload one of those, or a sheet with {id} and {balance} columns.",
            path=Code("cogs/Bank/settings.json"),
            id=ID_HEADING,
            balance=BALANCE_HEADING,
        )
    )
