"""People's names as a hand history has them: one word, which no parser can take for its own."""

import re
import unicodedata
from collections.abc import Mapping
from hashlib import sha256

NAME_LENGTH, TAG_LENGTH = 14, 5
_KEYWORDS = re.compile(
    r"computer|pokerstars|collected|uncalled|(?<![^\W\d_])(?:"
    r"seat|table|board|total|pot|rake|dealt|tournament|unknown|button|blinds?|ante|straddle"
    r"|posts|folds|folded|checks|calls|bets|raises|shows|showed|mucks|mucked|said|wins|won|lost"
    r"|(?-i:FLOP|TURN|RIVER|SUMMARY))(?![^\W\d_])",
    re.IGNORECASE,
)


def screen_name(user_id: int, name: str) -> str:
    """The name's letters and digits, and a tag that tells its owner from any namesake.

    It depends on nobody else, so it is the same at every table and in every file.
    """
    plain = unicodedata.normalize("NFKC", name)
    kept = "".join(c if unicodedata.category(c)[0] in "LN" or _is_vowel(c) else " " for c in plain)
    short = " ".join(kept.split())[:NAME_LENGTH]
    while _KEYWORDS.search(short):
        short = _KEYWORDS.sub(" ", short)
    tag = sha256(str(user_id).encode()).hexdigest()[:TAG_LENGTH]
    return "_".join((*(short.split() or ["Player"]), tag))


def told_apart(names: Mapping[int, str]) -> dict[int, str]:
    """By seat. One pair of namesakes in a million has the same tag too, and gets seat numbers."""
    alike = [name.casefold() for name in names.values()]
    return {
        seat: name if alike.count(name.casefold()) == 1 else f"{name}_{seat + 1}"
        for seat, name in names.items()
    }


def _is_vowel(character: str) -> bool:
    """The scripts of India and South-East Asia write theirs as marks."""
    return unicodedata.category(character)[0] == "M" and "\u0900" <= character <= "\u17ff"
