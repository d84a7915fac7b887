"""Keeps discord.py from building objects for a table's cards and buttons, at each move on them.

This uses its private parts, as docs/architecture.md lists.
"""

from typing import Any

import discord

_EVENT = "INTERACTION_CREATE"
_UNREAD: dict[str, Any] = {"embeds": (), "components": ()}


def parse_less_of_moves(bot: discord.Client) -> None:
    """A move says all that it needs to in its button's id."""
    parsers = bot._connection.parsers
    parse = parsers[_EVENT]

    def parse_less(event: dict[str, Any]) -> None:
        if "message" in event and event["data"]["custom_id"].startswith("move:"):
            event = event | {"message": event["message"] | _UNREAD}
        parse(event)

    parsers[_EVENT] = parse_less
