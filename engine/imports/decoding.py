"""Bytes to text, whichever program saved them."""

import re

from bs4 import UnicodeDammit

from engine.imports.wording import XLSX
from engine.words.errors import Refusal
from engine.words.text import Text, joined

# Latin-1 takes any bytes, so the library never guesses with whatever detector is installed.
ENCODINGS = ("utf-8", "windows-1252", "latin-1")
FENCED = re.compile(r"\A\s*+```\w*+(\n.*)```\s*+\Z", re.DOTALL)
DOS_END_OF_FILE = "\x1a"
UPLOAD_BALANCES = Text("Upload balances as {xlsx}, JSON or UTF-8 CSV.", xlsx=XLSX)
NOT_TEXT = Text("That file is binary or damaged, or is UTF-16 without a byte-order mark.")


def decode(content: bytes, advice: Text = UPLOAD_BALANCES, *, only_unicode: bool = False) -> str:
    """The file's text, with every line ending as a bare newline. A refusal ends with `advice`."""
    found = UnicodeDammit(content, user_encodings=ENCODINGS)
    text = (found.unicode_markup or "").lstrip("\ufeff").rstrip(DOS_END_OF_FILE)
    if "\0" in text or (only_unicode and text and "utf" not in str(found.original_encoding)):
        raise Refusal(joined(" ", (NOT_TEXT, advice)))
    if not text.strip():
        raise Refusal(joined(" ", (Text("That file is empty."), advice)))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Text pasted from a chat keeps its code fence.
    return fenced[1] if (fenced := FENCED.match(text)) else text
