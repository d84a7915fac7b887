"""The settings.json of Red's bank."""

from typing import Any

from engine.errors import Refusal
from engine.imports.balances import Listing, Reading, check_size
from engine.imports.documents import as_object, field, name_in
from engine.imports.figures import parse_plain
from engine.imports.ids import parse_id
from engine.imports.wording import quoted

BANK = "384734293238749"
"""The identifier Red files its bank under. Other cogs' settings have the same shape."""


def recognises(document: object) -> bool:
    return isinstance(document, dict) and BANK in document


def read(document: dict[str, Any], guild_id: int) -> Reading:
    bank = as_object(document[BANK], "Red's bank")
    is_global = _section(bank, "GLOBAL").get("is_global", False)
    if not isinstance(is_global, bool):
        raise Refusal("The bank's `is_global` is neither `true` nor `false`. Set it to one.")
    accounts = _section(bank, "USER") if is_global else _members(bank, guild_id)
    check_size(len(accounts))
    notes = ["This is a global bank, so it may list people from other servers."]
    entries = [_entry(key, account) for key, account in accounts.items()]
    return Reading("Red", entries, notes if is_global else [])


def _section(bank: dict[str, Any], name: str) -> dict[str, Any]:
    return as_object(bank.get(name, {}), f"The bank's `{name}` section")


def _members(bank: dict[str, Any], guild_id: int) -> dict[str, Any]:
    guilds = _section(bank, "MEMBER")
    if str(guild_id) not in guilds:
        others = f", only for others such as {quoted(next(iter(guilds)))}" if guilds else ""
        raise Refusal(
            f"That Red bank has no accounts for this server (`{guild_id}`){others}."
            " Import it in the server it came from, or change the server id under `MEMBER`."
        )
    return as_object(guilds[str(guild_id)], "This server's section")


def _entry(key: str, value: object) -> Listing:
    place = f"Entry {quoted(key)}"
    account = as_object(value, place)
    amount = parse_plain(field(account, "balance", place), place)
    return Listing(place, parse_id(key, place), name_in(account), amount)
