"""The one place where people's text is made safe to show."""

import re
import unicodedata
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

MAX_NAME, MAX_SHORT = 32, 9
_WIDE, _NARROW = "MWmw@%ЖМШЩЫЮжмшщыю", " .,'Iijlrtf"
STAND_IN = "someone"
_JOINER = "\N{ZERO WIDTH JOINER}"  # Invisible, but part of many emoji and scripts.
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0\U0001d159"  # Hangul fillers and the like.
_RIGHT_TO_LEFT = ("R", "AL", "AN")
_MARKUP = re.compile(r"[\\*_~`|<>\[\]:]|^[#+-]|(?<=\d)[.)](?= )")
_DOT_IN_ADDRESS = re.compile(r"\.(?=\w+/)")  # The apps link an invite even without `https://`.


@lru_cache(maxsize=32_768)
def plain(text: str, limit: int = MAX_NAME) -> str:
    """One line, without the control characters that could reorder or hide what follows it.

    It is empty if none of it could be seen.
    """
    line = " ".join(text.split())
    if not line.isprintable():
        hidden = ("Cc", "Cf", "Cs")
        line = "".join(c for c in line if c == _JOINER or unicodedata.category(c) not in hidden)
    line = line.strip()[:limit]
    return line if any(map(_is_visible, line)) else ""


def _is_visible(character: str) -> bool:
    category = unicodedata.category(character)
    return category not in ("Cf", "Mn", "Me", "Zs") and character not in _BLANK_LETTERS


def isolated(text: str) -> str:
    """Right-to-left text, fenced in so that it cannot turn round the figures beside it."""
    if text.isascii() or not any(unicodedata.bidirectional(c) in _RIGHT_TO_LEFT for c in text):
        return text
    return f"\N{FIRST STRONG ISOLATE}{text}\N{POP DIRECTIONAL ISOLATE}"


@lru_cache(maxsize=16_384)  # A table shows the same names at every move.
def literal(text: str, limit: int = MAX_NAME) -> str:
    """Text that Discord shows as it was typed: no markup, no link, no mention."""
    escaped = _MARKUP.sub(r"\\\g<0>", plain(text, limit))
    escaped = _DOT_IN_ADDRESS.sub(".\N{ZERO WIDTH SPACE}", escaped)
    return isolated(escaped.replace("@", "@\N{ZERO WIDTH SPACE}"))


@lru_cache(maxsize=16_384)
def clipped(name: str) -> str:
    """Plain, and no wider than `MAX_SHORT` ordinary letters."""
    line = plain(name)
    widths = list(accumulate(map(_width, line)))
    if not widths or widths[-1] <= MAX_SHORT:
        return line
    return f"{line[: bisect_right(widths, MAX_SHORT - 1.5)]}…"


def _width(character: str) -> float:
    if character in _WIDE or unicodedata.east_asian_width(character) in "WF":
        return 1.8
    return 0.6 if character in _NARROW else 1.2 if character.isupper() else 1


@lru_cache(maxsize=16_384)
def shortened(name: str) -> str:
    return literal(clipped(name))
