"""Finds and reads the `.po` files. They are compiled in memory, so an install has no extra step."""

import hashlib
import io
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

FOLDER = Path(__file__).parent
SOURCE = "en"
CHOICE = "choice"
"""The context of a choice in a command's menu."""
PUNCTUATION, COLON = "punctuation", ": "


def typed_context(kind: str) -> str:
    return f"typed: {kind}"


@cache
def tags() -> tuple[str, ...]:
    """Of the catalogues there are, as in `de` and `pt_BR`."""
    return tuple(sorted(file.stem for file in FOLDER.glob("*.po")))


@cache
def tag_for(locale: str) -> str | None:
    """The nearest to a locale such as `es-419`, if there is one."""
    exact, language = locale.replace("-", "_").lower(), locale.replace("-", "_").split("_")[0]
    kin = [tag for tag in (SOURCE, *tags()) if tag.split("_")[0] == language.lower()]
    return next((tag for tag in kin if tag.lower() == exact), kin[0] if kin else None)


@cache
def translations(tag: str) -> NullTranslations:
    """An entry that is missing or marked fuzzy stays in English."""
    if tag == SOURCE:
        return NullTranslations()
    from babel.messages import mofile, pofile  # A bot that only speaks English never needs Babel.

    compiled = io.BytesIO()
    with (FOLDER / f"{tag}.po").open("rb") as file:
        mofile.write_mo(compiled, pofile.read_po(file))
    return GNUTranslations(io.BytesIO(compiled.getvalue()))


def fingerprint() -> str:
    """Changes with any translation, and takes no parsing."""
    digests = (hashlib.sha256((FOLDER / f"{tag}.po").read_bytes()).hexdigest() for tag in tags())
    return " ".join((*tags(), *digests))
