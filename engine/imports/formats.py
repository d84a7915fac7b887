"""Tells a file's format from its content and hands it to the right reader."""

from fractions import Fraction

from engine.errors import Refusal
from engine.imports import accounts, documents, red, sheet, unbelievaboat
from engine.imports.balances import Balances, Reading, to_balances
from engine.imports.decoding import decode

MAX_BYTES = 10 * 2**20
ZIP = b"PK\x03\x04"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def read_balances(content: bytes, guild_id: int, scale: Fraction = Fraction(1)) -> Balances:
    """Every balance in the file, in chips, or a refusal that says what to fix."""
    if len(content) > MAX_BYTES:
        raise Refusal(f"That file is over {MAX_BYTES // 2**20} MB. Split it and import each part.")
    return to_balances(_read(content, guild_id), scale)


def _read(content: bytes, guild_id: int) -> Reading:
    if content.startswith(ZIP):
        from engine.imports import workbook

        return workbook.read(content)
    if content.startswith(COMPOUND_FILE):
        raise Refusal(
            "That is an old Excel workbook (`.xls`), or one with a password."
            " Save it as `.xlsx` without a password and upload that."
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
        "That JSON is neither Red's `cogs/Bank/settings.json`, an UnbelievaBoat leaderboard nor a"
        " balance under each user id. Upload one of those, or a sheet with `user_id` and `balance`"
        " columns."
    )
