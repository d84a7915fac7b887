"""Discord user ids, and the ways a spreadsheet ruins them."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from engine.imports.places import Place, label
from engine.imports.wording import ID_HEADING, quoted
from engine.words.errors import Refusal
from engine.words.text import Code, Text, counted, joined

MAX_ID = 2**63 - 1
SMALLEST_ID = 10**15
"""An id starts with its time of creation, and this one is from 3 January 2015."""
SPREADSHEET_DIGITS = 15
IDS_SHOWN = 3
# Plain, as a mention, or behind one of the guards that make a spreadsheet keep it as text.
USER_ID = re.compile(r"""'?(\d{1,24})|="(\d{1,24})"|<@!?(\d{1,24})>""", re.ASCII)
FLOAT = re.compile(r"\d([.,]\d+)?e\+?\d+|\d{16,}[.,]0+", re.IGNORECASE)
KEEP_AS_TEXT = Text("Go back to the original file and load the id column as Text.")


def parse_id(text: str, place: Place) -> int:
    text = text.strip()
    if found := USER_ID.fullmatch(text):
        user_id = int(found[1] or found[2] or found[3])
        if 1 <= user_id <= MAX_ID:
            return user_id
    if FLOAT.fullmatch(text):
        fault = Text(
            "{place}: a spreadsheet has turned the id {id} into a decimal, which loses digits.",
            place=label(place),
            id=quoted(text),
        )
        raise Refusal(joined(" ", (fault, KEEP_AS_TEXT)))
    raise Refusal(
        "{place}: {cell} is not a Discord user id."
        " Put in the number that Copy User ID gives, or remove this player.",
        place=label(place),
        cell=quoted(text),
    )


def looks_like_id(text: str) -> bool:
    """Whether this is as long as Discord's ids are, or was until a spreadsheet rounded it."""
    if found := USER_ID.fullmatch(text.strip()):
        return int(found[1] or found[2] or found[3]) >= SMALLEST_ID
    return bool(FLOAT.fullmatch(text))


def listed(user_ids: list[int]) -> Text:
    first, more = joined(", ", map(Code, user_ids[:IDS_SHOWN])), len(user_ids) - IDS_SHOWN
    if more <= 0:
        return first
    return counted("{ids} and {n} more", "{ids} and {n} more", more, ids=first)


def check_length(places: Mapping[int, Place]) -> list[Text]:
    short = [user_id for user_id in places if user_id < SMALLEST_ID]
    return [Text("Too short for a Discord user id: {ids}.", ids=listed(short))] if short else []


def refuse_row_numbers(found: Sequence[tuple[int, Place]]) -> None:
    if found and all(user_id < SMALLEST_ID for user_id, _ in found):
        raise Refusal(
            "{place}: {id} is too short for a Discord user id, and so are the rest."
            " Give the numbers that Copy User ID gives, under {heading}.",
            place=label(found[0][1]),
            id=Code(found[0][0]),
            heading=ID_HEADING,
        )


def _float_warning(places: Mapping[int, Place]) -> list[Text]:
    """Warns of ids that all fit a float, as after pandas or JavaScript has read them as numbers.

    It cannot refuse: an id ends in a 12-bit counter, and fits a float whenever that is 0.
    """
    long = [user_id for user_id in places if _is_long(user_id)]
    fitting = [user_id for user_id in long if _fits_a_float(user_id)]
    is_telling = len(fitting) >= 5 or any(user_id % 2**12 for user_id in fitting)
    if not is_telling or len(fitting) < 0.9 * len(long):
        return []
    doubt = Text(
        "Check {ids}: a program seems to have read the ids as floating-point numbers,"
        " which changes their last digits.",
        ids=listed(fitting),
    )
    return [joined(" ", (doubt, KEEP_AS_TEXT))]


def looks_rounded(user_id: int) -> bool:
    """Whether only zeros follow the digits a spreadsheet keeps. Some real ids end that way."""
    is_round = user_id % 100 == 0 and _is_long(user_id)
    return is_round and not str(user_id)[SPREADSHEET_DIGITS:].strip("0")


def check_rounding(places: Mapping[int, Place]) -> list[Text]:
    """Refuses when too many ids look rounded for it to be chance, and warns when in doubt."""
    suspects = [user_id for user_id in places if looks_rounded(user_id)]
    if not suspects:
        return _float_warning(places)
    first, share = suspects[0], len(suspects) / sum(map(_is_long, places))
    if len(suspects) > 1 and share >= 0.5:
        fault = counted(
            "{place}: the id {id} ends in zeros, as do others, so a spreadsheet has rounded them"
            " to {n} digit.",
            "{place}: the id {id} ends in zeros, as do others, so a spreadsheet has rounded them"
            " to {n} digits.",
            SPREADSHEET_DIGITS,
            place=label(places[first]),
            id=Code(first),
        )
        raise Refusal(joined(" ", (fault, KEEP_AS_TEXT)))
    return [
        Text(
            "Check {ids}: an id that ends in zeros may have been rounded by a spreadsheet,"
            " though about one real id in a thousand does too.",
            ids=listed(suspects),
        ),
        *(_float_warning(places) if len(suspects) < len(places) else []),
    ]


def _fits_a_float(user_id: int) -> bool:
    """Written out in full, or as JavaScript does: the fewest digits that tell it, then zeros."""
    return user_id in (int(float(user_id)), int(Decimal(repr(float(user_id)))))


def _is_long(user_id: int) -> bool:
    return user_id >= 10**16
