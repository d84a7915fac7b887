"""The settings.json of Red's bank, which says itself which of its two lists is in use."""

from typing import Any

from engine.imports import accounts
from engine.imports.balances import Reading
from engine.imports.documents import as_object
from engine.imports.finding import find_accounts
from engine.words.errors import Refusal
from engine.words.text import Code, Text

BANK = "384734293238749"
"""The identifier Red files its bank under. Other cogs' settings have the same shape."""


def read(document: dict[str, Any], guild: str) -> Reading:
    bank = as_object(document[BANK], Text("Red's bank"))
    is_global = _section(bank, "GLOBAL").get("is_global", False)
    if not isinstance(is_global, bool):
        raise Refusal(
            "The bank's {key} is neither {yes} nor {no}. Set it to one.",
            key=Code("is_global"),
            yes=Code("true"),
            no=Code("false"),
        )
    found = find_accounts(_section(bank, "USER" if is_global else "MEMBER"), guild)
    reading = accounts.read("Red", found, guild)
    note = Text("This is a global bank, so it may list people from other servers.")
    return reading._replace(notes=[*reading.notes, note]) if is_global else reading


def _section(bank: dict[str, Any], name: str) -> dict[str, Any]:
    return as_object(bank.get(name, {}), Text("The bank's {name} section", name=Code(name)))
