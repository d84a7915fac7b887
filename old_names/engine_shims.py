"""What the engine once offered and no longer uses itself."""

import codecs
from collections.abc import Iterable

from engine.games.cards import faces

MARKS = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)
WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Iterable[str], last: str = "or") -> str:
    *most, final = items
    return f"{', '.join(most)} {last} {final}" if most else final


def moment(unix_seconds: int) -> str:
    return f"<t:{unix_seconds}:R>"


def spelled(names: Iterable[str]) -> str:
    return format(faces(names))
