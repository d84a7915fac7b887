"""Text from a file, made safe to keep or to show."""

import re

from engine.words.text import Code, Text, shown

NAME_LENGTH = 32
QUOTE_LENGTH = 30
XLSX = Code(".xlsx")
ID_HEADING, BALANCE_HEADING = Code("user_id"), Code("balance")
# Controls, line separators, direction overrides and lone surrogates.
UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def clean_name(text: str) -> str:
    return UNSAFE.sub(" ", text).strip()[:NAME_LENGTH].rstrip()


def quoted(text: str) -> Text:
    """A short code span, inside which Discord shows no mention, link or markup."""
    piece = UNSAFE.sub(" ", text).replace("`", "").strip()
    if len(piece) > QUOTE_LENGTH:
        piece = f"{piece[:QUOTE_LENGTH]}…"
    return shown(Code(piece)) if piece else Text("a blank")
