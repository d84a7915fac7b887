"""Bytes to text, whichever program saved them."""

import re

from charset_normalizer import from_bytes

from engine.errors import Refusal
from engine.imports.wording import XLSX
from engine.text import Text, joined

UNICODE = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be")
ENCODINGS = (*UNICODE, "cp1252")
# At the default of 0.2, a sheet of ornate names is taken for binary. At 1, UTF-8 can be misread.
MAX_MESS = 0.5
FENCED = re.compile(r"\A\s*+```\w*+(\n.*)```\s*+\Z", re.DOTALL)
DOS_END_OF_FILE = "\x1a"
UPLOAD_BALANCES = Text("Upload balances as {xlsx}, JSON or UTF-8 CSV.", xlsx=XLSX)


def decode(
    content: bytes, advice: Text = UPLOAD_BALANCES, encodings: tuple[str, ...] = ENCODINGS
) -> str:
    """The file's text, with every line ending as a bare newline. A refusal ends with `advice`."""
    match = from_bytes(
        content, cp_isolation=list(encodings), threshold=MAX_MESS, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise Refusal(joined(" ", (Text("That file is binary, or its text is damaged."), advice)))
    text = str(match).lstrip("\ufeff").rstrip(DOS_END_OF_FILE)
    if not text.strip():
        raise Refusal(joined(" ", (Text("That file is empty."), advice)))
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Text pasted from a chat keeps its code fence.
    return fenced[1] if (fenced := FENCED.match(text)) else text
