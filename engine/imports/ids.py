"""Discord user ids, and the ways a spreadsheet ruins them."""

import re
from collections.abc import Mapping

from engine.errors import Refusal
from engine.imports.wording import quoted

MAX_ID = 2**63 - 1
SPREADSHEET_DIGITS = 15
# Plain, as a mention, or behind one of the guards that make a spreadsheet keep it as text.
USER_ID = re.compile(r"""'?(\d{1,24})|="(\d{1,24})"|<@!?(\d{1,24})>""", re.ASCII)
FLOAT = re.compile(r"\d([.,]\d+)?e\+?\d+|\d{16,}[.,]0+", re.IGNORECASE)
KEEP_AS_TEXT = "Go back to the original file and load the id column as Text."


def parse_id(text: str, place: str) -> int:
    text = text.strip()
    if found := USER_ID.fullmatch(text):
        user_id = int(found[1] or found[2] or found[3])
        if 1 <= user_id <= MAX_ID:
            return user_id
    if FLOAT.fullmatch(text):
        raise Refusal(
            f"{place}: a spreadsheet has turned the id {quoted(text)} into a decimal, which loses"
            f" digits. {KEEP_AS_TEXT}"
        )
    raise Refusal(
        f"{place}: {quoted(text)} is not a Discord user id."
        " Put in the number that Copy User ID gives, or remove this player."
    )


def looks_rounded(user_id: int) -> bool:
    """Whether only zeros follow the digits a spreadsheet keeps. Some real ids end that way."""
    return user_id % 100 == 0 and _is_long(user_id) and not _tail(user_id).strip("0")


def check_rounding(places: Mapping[int, str]) -> list[str]:
    """Refuses when too many ids look rounded for it to be chance, and warns when in doubt."""
    suspects = [user_id for user_id in places if looks_rounded(user_id)]
    if not suspects:
        return []
    first, share = suspects[0], len(suspects) / sum(map(_is_long, places))
    if len(suspects) > 1 and share >= 0.5:
        raise Refusal(
            f"{places[first]}: the id `{first}` ends in zeros, as do others, so a spreadsheet has"
            f" rounded them to {SPREADSHEET_DIGITS} digits. {KEEP_AS_TEXT}"
        )
    if share >= 0.05:
        return [f"Check the id `{first}`: it ends in zeros, as if a spreadsheet had rounded it."]
    return []


def _is_long(user_id: int) -> bool:
    return user_id >= 10**16


def _tail(user_id: int) -> str:
    return str(user_id)[SPREADSHEET_DIGITS:]
