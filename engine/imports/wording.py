"""Text from a file, made safe to keep or to show."""

import re

NAME_LENGTH = 32
QUOTE_LENGTH = 30
# Controls, line separators, direction overrides and lone surrogates.
UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def clean_name(text: str) -> str:
    return UNSAFE.sub(" ", text).strip()[:NAME_LENGTH].rstrip()


def quoted(text: str) -> str:
    """A short code span, inside which Discord shows no mention, link or markup."""
    shown = UNSAFE.sub(" ", text).replace("`", "").strip()
    if len(shown) > QUOTE_LENGTH:
        shown = f"{shown[:QUOTE_LENGTH]}…"
    return f"`{shown}`" if shown else "a blank"
