"""What a saved reply from UnbelievaBoat has beside its accounts: names and a count of pages."""

from typing import Any

from engine.imports.balances import Reading
from engine.imports.wording import quoted
from engine.words.text import Text


def read_extras(document: Any, reading: Reading) -> Reading:
    """Any other bot's reading is returned as it is."""
    reply = document if isinstance(document, dict) else {"users": document}
    rows = reply.get("balances", reply.get("users"))
    first = rows[0] if rows and isinstance(rows, list) else None
    if not (isinstance(first, dict) and {"user_id", "total"} <= first.keys()):
        return reading
    # The leaderboard page lists `balances`, and keeps only names under `users`.
    users = reply["users"] if isinstance(reply.get("users"), list) else []
    names = {str(user.get("id")): user.get("username") for user in users if isinstance(user, dict)}
    for number, entry in enumerate(reading.entries):
        if isinstance(name := names.get(str(entry.user_id)), str):
            reading.entries[number] = entry._replace(name=entry.name or name)
    if isinstance(pages := reply.get("total_pages"), str) and pages not in ("0", "1"):
        note = Text(
            "This file is one page of {pages}. Import the other pages too.", pages=quoted(pages)
        )
        reading.notes.append(note)
    return reading._replace(source="UnbelievaBoat")
