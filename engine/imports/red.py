"""The settings.json of Red's bank."""

from typing import Any

from engine.errors import Refusal
from engine.imports.balances import Listing, Reading, check_size
from engine.imports.documents import as_object, field, name_in
from engine.imports.figures import parse_plain
from engine.imports.ids import parse_id
from engine.imports.places import (
    EntryKey,
)
from engine.imports.wording import quoted
from engine.text import Code, Text, joined

BANK = "384734293238749"
"""The identifier Red files its bank under. Other cogs' settings have the same shape."""


def recognises(document: object) -> bool:
    return isinstance(document, dict) and BANK in document


def read(document: dict[str, Any], guild_id: int) -> Reading:
    bank = as_object(document[BANK], Text("Red's bank"))
    is_global = _section(bank, "GLOBAL").get("is_global", False)
    if not isinstance(is_global, bool):
        raise Refusal(
            Text(
                "The bank's {key} is neither {yes} nor {no}. Set it to one.",
                key=Code("is_global"),
                yes=Code("true"),
                no=Code("false"),
            )
        )
    accounts = _section(bank, "USER") if is_global else _members(bank, guild_id)
    check_size(len(accounts))
    notes = [Text("This is a global bank, so it may list people from other servers.")]
    entries = [_entry(key, account) for key, account in accounts.items()]
    return Reading("Red", entries, notes if is_global else [])


def _section(bank: dict[str, Any], name: str) -> dict[str, Any]:
    return as_object(bank.get(name, {}), Text("The bank's {name} section", name=Code(name)))


def _members(bank: dict[str, Any], guild_id: int) -> dict[str, Any]:
    guilds = _section(bank, "MEMBER")
    if str(guild_id) not in guilds:
        raise _wrong_server(guild_id, next(iter(guilds), None))
    return as_object(guilds[str(guild_id)], Text("This server's section"))


def _wrong_server(guild_id: int, other: str | None) -> Refusal:
    if other is None:
        fault = Text("That Red bank has no accounts for this server ({id}).", id=Code(guild_id))
    else:
        fault = Text(
            "That Red bank has no accounts for this server ({id}),"
            " only for others such as {other}.",
            id=Code(guild_id),
            other=quoted(other),
        )
    fix = Text(
        "Import it in the server it came from, or change the server id under {section}.",
        section=Code("MEMBER"),
    )
    return Refusal(joined(" ", (fault, fix)))


def _entry(key: str, value: object) -> Listing:
    place = EntryKey(key)
    account = as_object(value, place)
    amount = parse_plain(field(account, "balance", place), place)
    return Listing(place, parse_id(key, place), name_in(account), amount)
