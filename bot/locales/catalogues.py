"""Finds and reads the `.po` files. They are compiled on first use, so no install has to."""

import hashlib
import io
import logging
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

log = logging.getLogger(__name__)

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
    source = (FOLDER / f"{tag}.po").read_bytes()
    kept = FOLDER / "__pycache__" / f"{tag}.{hashlib.sha256(source).hexdigest()[:16]}.mo"
    with suppress(OSError):
        return GNUTranslations(io.BytesIO(kept.read_bytes()))
    compiled = _compile(source)
    with suppress(OSError):  # As with Python's own, a folder that is read-only only costs time.
        (partial := kept.with_suffix(f".{os.getpid()}")).write_bytes(compiled)
        partial.replace(kept)
    return GNUTranslations(io.BytesIO(compiled))


def _compile(source: bytes) -> bytes:
    from babel.messages import mofile, pofile

    catalog = pofile.read_po(io.BytesIO(source))
    for message in filter(lambda message: message.id, catalog):
        if not _can_be_filled(_forms(message.string), _forms(message.id)):
            log.warning("Left in English for its {placeholders}: %r", message.string)
            message.flags.add("fuzzy")
    mofile.write_mo(compiled := io.BytesIO(), catalog)
    return compiled.getvalue()


def _forms(wording: str | Sequence[str] | None) -> Sequence[str]:
    return [wording] if isinstance(wording, str) else wording or ()


def _can_be_filled(translated: Sequence[str], english: Sequence[str]) -> bool:
    """Otherwise a slip in a catalogue would lose the reply to a bet that has been played."""
    facts = dict.fromkeys(("n",) * (len(english) > 1), "")
    facts |= dict.fromkeys(re.findall(r"\{(\w+)\}", "".join(english)), "")
    try:
        for form in translated:
            form.format_map(facts)
    except (LookupError, ValueError, AttributeError):
        return False
    return True


def fingerprint() -> str:
    """Changes with any translation, and takes no parsing."""
    digests = (hashlib.sha256((FOLDER / f"{tag}.po").read_bytes()).hexdigest() for tag in tags())
    return " ".join((*tags(), *digests))
