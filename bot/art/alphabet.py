"""Which characters a picture can have. Known without loading Pillow."""

import re
import unicodedata

from bot.locales.language import Language

# The scripts that are drawn letter by letter, as far as the font has them, and currency signs.
DRAWABLE = re.compile(
    "[ -~\xa0-\xac\xae-\u024f\u0386\u0388-\u038a\u038c\u038e-\u03a1\u03a3-\u03ce\u0400-\u04ff"
    "\u1e00-\u1ef9\u2013\u2019\u202f\u20a0-\u20b5\u20b8-\u20ba\u20bd]*"
)


def drawable_name(name: str) -> str:
    """Without its emoji and ornaments. Empty if that would leave out a letter, or most of it."""
    whole = unicodedata.normalize("NFKC", name)
    lost = [char for char in whole if not DRAWABLE.fullmatch(char)]
    kept = " ".join("".join(filter(DRAWABLE.fullmatch, whole)).split())
    if any(char.isalnum() for char in lost) or len(kept) <= len(lost):
        return ""
    return kept


def for_pictures(language: Language) -> Language:
    """A currency that cannot be drawn is left off."""
    drawable = language.plain is language and DRAWABLE.fullmatch(language.currency)
    return language if drawable else language.with_currency("")
