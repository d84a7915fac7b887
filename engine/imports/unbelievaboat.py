"""A saved reply from UnbelievaBoat's leaderboard API."""

from typing import Any

from engine.imports.balances import Entry, Reading, check_size
from engine.imports.documents import as_object, field, name_in
from engine.imports.figures import parse_plain
from engine.imports.ids import parse_id
from engine.imports.wording import quoted


def recognises(document: object) -> bool:
    return isinstance(document.get("users") if isinstance(document, dict) else document, list)


def read(document: list[Any] | dict[str, Any]) -> Reading:
    reply: dict[str, Any] = document if isinstance(document, dict) else {"users": document}
    check_size(len(reply["users"]))
    entries = [_entry(f"Entry {number}", user) for number, user in enumerate(reply["users"], 1)]
    notes = ["Each balance is the player's `total`: cash plus bank."]
    pages = reply.get("total_pages")
    if isinstance(pages, str) and pages not in ("0", "1"):
        notes.append(f"This file is one page of {quoted(pages)}. Import the other pages too.")
    return Reading("UnbelievaBoat", entries, notes)


def _entry(place: str, value: object) -> Entry:
    user = as_object(value, place)
    user_id = parse_id(field(user, "user_id", place), place)
    return Entry(place, user_id, name_in(user), parse_plain(field(user, "total", place), place))
