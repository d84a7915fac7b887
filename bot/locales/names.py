"""The one place where people's text is made safe to show."""

import re
import unicodedata
from functools import lru_cache

MAX_NAME, MAX_SHORT = 32, 10
STAND_IN = "someone"
_JOINER = "\N{ZERO WIDTH JOINER}"  # Invisible, but part of many emoji and scripts.
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0\U0001d159"  # Hangul fillers and the like.
_RIGHT_TO_LEFT = ("R", "AL", "AN")
_MARKUP = re.compile(r"[\\*_~`|<>\[\]:]|^[#+-]|(?<=\d)[.)](?= )")
_DOT_IN_ADDRESS = re.compile(r"\.(?=\w+/)")  # The apps link an invite even without `https://`.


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


@lru_cache(maxsize=8192)  # A table shows the same names at every move.
def literal(text: str, limit: int = MAX_NAME) -> str:
    """Text that Discord shows as it was typed: no markup, no link, no mention."""
    escaped = _MARKUP.sub(r"\\\g<0>", plain(text, limit))
    escaped = _DOT_IN_ADDRESS.sub(".\N{ZERO WIDTH SPACE}", escaped)
    return isolated(escaped.replace("@", "@\N{ZERO WIDTH SPACE}"))


@lru_cache(maxsize=8192)
def shortened(name: str) -> str:
    return literal(name) if len(plain(name)) <= MAX_SHORT else f"{literal(name, MAX_SHORT - 1)}…"
