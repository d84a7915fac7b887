"""JSON, loaded with every number kept as the text it was written in."""

import json
import re
from collections import Counter
from typing import Any

from engine.imports.columns import Number
from engine.imports.places import Place, label
from engine.imports.wording import quoted
from engine.words.errors import Refusal
from engine.words.text import Text, Verbatim

# A title row may open with a bracket too, so look further. JSON under a comment counts, so
# that its refusal speaks of JSON.
OPENING = re.compile(r"""\s*+(\{|//[^\n]*+\s*+[\[{]|\[\s*+([\[\]{"]|\d+\s*[,\]]\s*(\d|$)|$))""")
MAX_DEPTH, MAX_CONTAINERS = 32, 500_000
TOO_DEEP = Text(
    "That JSON is nested too deeply, or has too many lists and objects, to be a list of"
    " balances. Upload the file as the other bot wrote it."
)


def is_json(text: str) -> bool:
    return bool(OPENING.match(text))


def load(text: str) -> Any:
    if text.count("[") + text.count("{") > MAX_CONTAINERS:
        raise Refusal(TOO_DEEP)
    try:
        return json.loads(
            text, parse_int=str, parse_float=Number, parse_constant=str, object_pairs_hook=_object
        )
    except json.JSONDecodeError as error:
        raise Refusal(
            "Line {line}, column {column}: the JSON is broken or cut short ({detail})."
            " Upload the file as the other bot wrote it.",
            line=error.lineno,
            column=error.colno,
            detail=Verbatim(error.msg.removesuffix(" at")),
        ) from None
    except RecursionError:
        raise Refusal(TOO_DEEP) from None


def as_object(value: object, place: Place) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise Refusal(
            "{place} should be a JSON object. Upload the file as the other bot wrote it.",
            place=label(place),
        )
    return value


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise Refusal(
            "One JSON object has the key {key} twice. Keep one of the two.", key=quoted(key)
        )
    return record
