"""Tells a file's format from its content and hands it to the right reader."""

from fractions import Fraction

from engine.errors import Refusal
from engine.imports import documents, red, sheet, unbelievaboat
from engine.imports.balances import Balances, Reading, to_balances
from engine.imports.decoding import decode

MAX_BYTES = 10 * 2**20


def read_balances(content: bytes, guild_id: int, scale: Fraction = Fraction(1)) -> Balances:
    """Every balance in the file, in chips, or a refusal that says what to fix."""
    if len(content) > MAX_BYTES:
        raise Refusal(f"That file is over {MAX_BYTES // 2**20} MB. Split it and import each part.")
    return to_balances(_read(decode(content), guild_id), scale)


def _read(text: str, guild_id: int) -> Reading:
    if not documents.is_json(text):
        return sheet.read(text)
    document = documents.load(text)
    if red.recognises(document):
        return red.read(document, guild_id)
    if unbelievaboat.recognises(document):
        return unbelievaboat.read(document)
    raise Refusal(
        "That JSON is neither Red's `cogs/Bank/settings.json` nor an UnbelievaBoat leaderboard."
        " Upload one of those, or a CSV with `user_id` and `balance` columns."
    )
