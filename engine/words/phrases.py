"""Wording that is stored: a phrase's name and its facts go in the row, and the words never do.

So a row can be shown in any language, and in tomorrow's wording. A phrase's name and arguments are
a stored format: add arguments with defaults, and never take a phrase away.
"""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Annotated, Any, ParamSpec

from pydantic import PlainSerializer, PlainValidator
from pydantic_core import from_json, to_json

from engine.words.text import NOTHING, Text, Verbatim, joined, shown

P = ParamSpec("P")
_SEQUENCES = (tuple, list)
_PHRASES: dict[str, Callable[..., Text]] = {}


def phrase(name: str) -> Callable[[Callable[P, Text]], Callable[P, Text]]:
    """Mark a function that words some facts: numbers, codes, tuples of them and other phrases."""

    def mark(word: Callable[P, Text]) -> Callable[P, Text]:
        def in_order(*facts: object, **by_name: object) -> tuple[object, ...]:
            bound = signature(word).bind(*facts, **by_name)
            bound.apply_defaults()
            return bound.args

        @wraps(word)
        def tell(*facts: P.args, **by_name: P.kwargs) -> Text:
            source = (name, *(in_order(*facts, **by_name) if by_name else facts))
            return word(*facts, **by_name).stored_as(source)

        if _PHRASES.setdefault(name, tell) is not tell:
            raise ValueError(f"two phrases are called {name}")
        return tell

    return mark


@phrase("parts")
def parts(separator: str, *texts: Text) -> Text:
    return joined(separator, texts)


def to_row(text: Text) -> str:
    """For a column. Anything but a phrase is stored as the words that it has."""
    packed = _pack(text)
    return packed if isinstance(packed, str) else to_json(packed).decode()


def start_of_row(text: Text, facts: int) -> str:
    """How every row begins that has this phrase with the same first few facts, and more after."""
    return to_json(_pack(text)[: 1 + facts]).decode().removesuffix("]") + ","


def from_row(stored: str) -> Text:
    """A row from before phrases is shown as it was stored."""
    return _unpack(from_json(stored) if stored.startswith('["') else stored)


def _pack(text: Text) -> str | list[object]:
    return list(map(_pack_fact, text.source)) if text.source else str(text)


def _pack_fact(fact: object) -> object:
    if isinstance(fact, Text):
        return {"text": _pack(fact)}
    return list(map(_pack_fact, fact)) if isinstance(fact, _SEQUENCES) else fact


def _unpack(packed: Any) -> Text:
    if isinstance(packed, Text):
        return packed
    if isinstance(packed, str):
        return shown(Verbatim(packed)) if packed else NOTHING
    name, *facts = packed
    if name not in _PHRASES:
        raise ValueError(f"unknown phrase {name}")
    return _PHRASES[name](*map(_unpack_fact, facts))


def _unpack_fact(packed: object) -> object:
    if isinstance(packed, dict):
        return _unpack(packed["text"])
    return tuple(map(_unpack_fact, packed)) if isinstance(packed, list) else packed


Phrase = Annotated[Text, PlainValidator(_unpack), PlainSerializer(_pack)]
"""For a field of something that is stored as JSON."""
