"""Bytes to text, whichever program saved them."""

import codecs
import re

from engine.errors import Refusal

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
FENCED = re.compile(r"\A\s*+```\w*+(\n.*)```\s*+\Z", re.DOTALL)
DOS_END_OF_FILE = "\x1a"


def decode(content: bytes) -> str:
    """The file's text, with every line ending as a bare newline."""
    if content.startswith(WORKBOOKS):
        raise Refusal(
            "That is a workbook or a zip archive, not text. Save the sheet as CSV and upload that."
        )
    text = _text(content).lstrip("\ufeff").rstrip(DOS_END_OF_FILE)
    if not text.strip():
        raise Refusal("That file is empty. Upload a CSV or JSON file of balances.")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Refusal(
            f"Line {line} holds binary data, not text. Upload a CSV or JSON file of balances."
        )
    # Text pasted from a chat keeps its code fence.
    return fenced[1] if (fenced := FENCED.match(text)) else text


def _text(content: bytes) -> str:
    if wide := _wide_encoding(content):
        try:
            return content.decode(wide)
        except UnicodeDecodeError:
            raise Refusal(
                "That file is binary, or its text is damaged. Save it again as UTF-8 CSV."
            ) from None
    try:
        return content.decode("utf-8")
    except UnicodeDecodeError:
        return content.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


def _wide_encoding(content: bytes) -> str | None:
    for marks, encoding in MARKS:
        if content.startswith(marks):
            return encoding
    # Unmarked UTF-16 shows as a zero byte beside each digit and separator.
    start = content[:4096]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) // 8:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None
