"""The JSON that Discord sends, with the fields that discord.py reads."""

from collections.abc import Mapping
from typing import Any, Protocol

import discord

Json = dict[str, Any]


class Someone(Protocol):
    @property
    def id(self) -> int: ...


Value = str | int | Someone
_OPTION_TYPES: dict[type, int] = {str: 3, int: 4, bool: 5}

BOT_ID = 700_000_000_000_000_001
PRIZE_ROLE, BOT_ROLE = BOT_ID + 1, BOT_ID + 2
JOINED = "2026-01-01T00:00:00+00:00"
PERMISSIONS = str(discord.Permissions.text().value | discord.Permissions(view_channel=True).value)
MANAGE_SERVER = str(int(PERMISSIONS) | discord.Permissions(manage_guild=True).value)


def user(user_id: int) -> Json:
    name = "Bubkiss" if user_id == BOT_ID else f"p{user_id % 10**7}"
    return {"id": str(user_id), "username": name, "discriminator": "0", "avatar": None}


def member(user_id: int) -> Json:
    return {"user": user(user_id), "roles": [], "flags": 0, "joined_at": JOINED}


def channel(channel_id: int) -> Json:
    return {"id": str(channel_id), "type": 0, "name": "casino", "position": 0}


def thread(thread_id: int, parent_id: int, guild_id: int, name: str) -> Json:
    metadata = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": JOINED}
    ids = {"id": thread_id, "parent_id": parent_id, "guild_id": guild_id, "owner_id": BOT_ID}
    counts = {"message_count": 0, "member_count": 0}
    return (
        {key: str(id_) for key, id_ in ids.items()}
        | counts
        | {"type": 11, "name": name, "thread_metadata": metadata}
    )


def guild(guild_id: int, channel_ids: list[int]) -> Json:
    everyone = {"id": str(guild_id), "name": "@everyone", "permissions": PERMISSIONS, "colors": {}}
    prize = everyone | {"id": str(PRIZE_ROLE), "permissions": "0", "position": 1}
    may_give = str(discord.Permissions(manage_roles=True).value)
    bots = everyone | {"id": str(BOT_ROLE), "permissions": may_give, "position": 2}
    return {
        "id": str(guild_id),
        "name": "Server",
        "unavailable": False,
        "member_count": 1,
        "roles": [everyone, prize, bots],
        "channels": [channel(channel_id) for channel_id in channel_ids],
        "members": [member(BOT_ID) | {"roles": [str(BOT_ROLE)]}],
    }


def application() -> Json:
    texts = dict.fromkeys(("name", "description", "verify_key"), "")
    flags = dict.fromkeys(("bot_public", "bot_require_code_grant"), False)
    return {"id": str(BOT_ID), "icon": None, "owner": user(BOT_ID), **texts, **flags}


_BLANK_MESSAGE: Json = {
    "author": user(BOT_ID),
    "type": 0,
    "content": "",
    "flags": 0,
    "timestamp": JOINED,
    "edited_timestamp": None,
    **dict.fromkeys(("tts", "pinned", "mention_everyone"), False),
    **{key: [] for key in ("embeds", "components", "attachments", "mentions", "mention_roles")},
}


def message(message_id: int, channel_id: int) -> Json:
    """Messages share their blank fields, to spare the collector: replace one, never change it."""
    return _BLANK_MESSAGE | {"id": str(message_id), "channel_id": str(channel_id)}


def command(name: str, options: Mapping[str, Value], focused: str = "") -> Json:
    """`name` may have a subcommand in it, as in `table bet`."""
    top, *sub = name.split()
    typed: list[Json] = [_option(key, value) for key, value in options.items()]
    users = {str(v.id): user(v.id) for v in options.values() if not isinstance(v, str | int)}
    if focused:
        typed[list(options).index(focused)]["focused"] = True
    nested = [{"name": sub[0], "type": 1, "options": typed}] if sub else typed
    resolved = {"resolved": {"users": users}} if users else {}
    return {"id": "1", "name": top, "type": 1, "options": nested, **resolved}


def _option(name: str, value: Value) -> Json:
    if isinstance(value, str | int):
        return {"name": name, "type": _OPTION_TYPES[type(value)], "value": value}
    return {"name": name, "type": 6, "value": str(value.id)}


def text_of(sent: Json) -> str:
    parts = [sent.get("content")]
    for embed in sent.get("embeds") or ():
        parts += [embed.get("author", {}).get("name"), embed.get("title")]
        parts += [embed.get("description"), embed.get("footer", {}).get("text")]
    return "\n".join(filter(None, parts))


def buttons_of(sent: Json) -> dict[str, str]:
    """The label and id of each move on offer. An option in a table's menu is a button's id."""
    found: dict[str, str] = {}
    for item in (item for row in sent.get("components") or () for item in row["components"]):
        if "options" in item:
            found |= {option["label"]: option["value"] for option in item["options"]}
        elif "label" not in item or "url" in item:  # A menu of members, or a link.
            continue
        elif not (item.get("disabled") or item["custom_id"].startswith("verify:")):
            found[item["label"]] = item["custom_id"]
    return found


def decision_of(sent: Json) -> tuple[int, int] | None:
    """The table and the turn that a message's buttons belong to."""
    for custom_id in buttons_of(sent).values():
        match custom_id.split(":"):
            case ["move" | "ask", table_id, turn, *_]:
                return int(table_id), int(turn)
    return None
