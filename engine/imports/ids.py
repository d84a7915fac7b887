"""Discord user ids, and the ways a spreadsheet ruins them."""

import re
from collections.abc import Mapping
from decimal import Decimal

from engine.errors import Refusal
from engine.imports.wording import quoted

MAX_ID = 2**63 - 1
SMALLEST_ID = 10**15
"""An id starts with its time of creation, and this one is from 3 January 2015."""
SPREADSHEET_DIGITS = 15
IDS_SHOWN = 3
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


def looks_like_id(text: str) -> bool:
    """Whether this is as long as Discord's ids are, or was until a spreadsheet rounded it."""
    if found := USER_ID.fullmatch(text.strip()):
        return int(found[1] or found[2] or found[3]) >= SMALLEST_ID
    return bool(FLOAT.fullmatch(text))


def listed(user_ids: list[int]) -> str:
    shown = ", ".join(f"`{user_id}`" for user_id in user_ids[:IDS_SHOWN])
    return shown + (f" and {len(user_ids) - IDS_SHOWN:,} more" if user_ids[IDS_SHOWN:] else "")


def check_length(places: Mapping[int, str]) -> list[str]:
    """Refuses a file of row numbers, and warns of a few short ids among real ones."""
    short = [user_id for user_id in places if user_id < SMALLEST_ID]
    if short and len(short) == len(places):
        raise Refusal(
            f"{places[short[0]]}: `{short[0]}` is too short for a Discord user id, and so are the"
            " rest. Give the numbers that Copy User ID gives, under `user_id`."
        )
    return [f"Too short for a Discord user id: {listed(short)}."] if short else []


def _float_warning(places: Mapping[int, str]) -> list[str]:
    """Warns of ids that all fit a float, as after pandas or JavaScript has read them as numbers.

    It cannot refuse: an id ends in a 12-bit counter, and fits a float whenever that is 0.
    """
    long = [user_id for user_id in places if _is_long(user_id)]
    fitting = [user_id for user_id in long if _fits_a_float(user_id)]
    is_telling = len(fitting) >= 5 or any(user_id % 2**12 for user_id in fitting)
    if not is_telling or len(fitting) < 0.9 * len(long):
        return []
    return [
        f"Check {listed(fitting)}: a program seems to have read the ids as floating-point numbers,"
        f" which changes their last digits. {KEEP_AS_TEXT}"
    ]


def looks_rounded(user_id: int) -> bool:
    """Whether only zeros follow the digits a spreadsheet keeps. Some real ids end that way."""
    return user_id % 100 == 0 and _is_long(user_id) and not _tail(user_id).strip("0")


def check_rounding(places: Mapping[int, str]) -> list[str]:
    """Refuses when too many ids look rounded for it to be chance, and warns when in doubt."""
    suspects = [user_id for user_id in places if looks_rounded(user_id)]
    if not suspects:
        return _float_warning(places)
    first, share = suspects[0], len(suspects) / sum(map(_is_long, places))
    if len(suspects) > 1 and share >= 0.5:
        raise Refusal(
            f"{places[first]}: the id `{first}` ends in zeros, as do others, so a spreadsheet has"
            f" rounded them to {SPREADSHEET_DIGITS} digits. {KEEP_AS_TEXT}"
        )
    return [
        f"Check {listed(suspects)}: an id that ends in zeros may have been rounded by a"
        " spreadsheet, though about one real id in a thousand does too.",
        *(_float_warning(places) if len(suspects) < len(places) else []),
    ]


def _fits_a_float(user_id: int) -> bool:
    """Written out in full, or as JavaScript does: the fewest digits that tell it, then zeros."""
    return user_id in (int(float(user_id)), int(Decimal(repr(float(user_id)))))


def _is_long(user_id: int) -> bool:
    return user_id >= 10**16


def _tail(user_id: int) -> str:
    return str(user_id)[SPREADSHEET_DIGITS:]
