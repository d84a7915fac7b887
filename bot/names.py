"""The one place where people's text is made safe to show."""

import re
import unicodedata

MAX_NAME = 32
_JOINER = "\N{ZERO WIDTH JOINER}"  # Invisible, but part of many emoji and scripts.
_MARKUP = re.compile(r"[\\*_~`|<>\[\]:]|^[#+-]|(?<=\d)[.)](?= )")


def plain(text: str, limit: int = MAX_NAME) -> str:
    """One line, without the control characters that could reorder or hide what follows it."""
    line = " ".join(text.split())
    if not line.isprintable():
        hidden = ("Cc", "Cf", "Cs")
        line = "".join(c for c in line if c == _JOINER or unicodedata.category(c) not in hidden)
    return line.strip()[:limit]


def literal(text: str, limit: int = MAX_NAME) -> str:
    """Text that Discord shows as it was typed: no markup, no link, no mention."""
    escaped = _MARKUP.sub(r"\\\g<0>", plain(text, limit))
    return escaped.replace("@", "@\N{ZERO WIDTH SPACE}")


def shown(name: str) -> str:
    return literal(name) or "someone"
