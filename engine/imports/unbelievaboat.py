"""A saved reply from UnbelievaBoat's leaderboard API, or from its leaderboard page."""

from typing import Any

from engine.imports.balances import Listing, Reading, check_size
from engine.imports.documents import as_object, field, name_in
from engine.imports.figures import parse_plain
from engine.imports.ids import parse_id
from engine.imports.places import (
    EntryNumber,
    Place,
)
from engine.imports.wording import quoted
from engine.text import Code, Text


def recognises(document: object) -> bool:
    if isinstance(document, dict):
        return isinstance(document.get("balances", document.get("users")), list)
    return isinstance(document, list)


def read(document: list[Any] | dict[str, Any]) -> Reading:
    reply: dict[str, Any] = document if isinstance(document, dict) else {"users": document}
    # The page lists `balances`, and keeps only names under `users`.
    players = reply["balances" if "balances" in reply else "users"]
    check_size(len(players))
    names = _names(reply.get("users")) if "balances" in reply else {}
    entries = [_entry(EntryNumber(number), user, names) for number, user in enumerate(players, 1)]
    notes = [Text("Each balance is the player's {key}: cash plus bank.", key=Code("total"))]
    pages = reply.get("total_pages")
    if isinstance(pages, str) and pages not in ("0", "1"):
        notes.append(
            Text(
                "This file is one page of {pages}. Import the other pages too.", pages=quoted(pages)
            )
        )
    return Reading("UnbelievaBoat", entries, notes)


def _names(users: object) -> dict[str, str]:
    listed = users if isinstance(users, list) else []
    return {str(user.get("id")): name_in(user) for user in listed if isinstance(user, dict)}


def _entry(place: Place, value: object, names: dict[str, str]) -> Listing:
    user = as_object(value, place)
    user_id = parse_id(field(user, "user_id", place), place)
    name = name_in(user) or names.get(str(user_id), "")
    return Listing(place, user_id, name, parse_plain(field(user, "total", place), place))
