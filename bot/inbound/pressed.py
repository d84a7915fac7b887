"""Keeps discord.py from building a whole message, cards and buttons and all, at each move on it.

This uses its private parts, as docs/architecture.md lists.
"""

from typing import Any

import discord

_EVENT = "INTERACTION_CREATE"


def parse_less_of_moves(bot: discord.Client) -> None:
    """A move says all else in its button's id, so its message has only an id, flags and channel."""
    state = bot._connection
    parse = state.parsers[_EVENT]

    def parse_less(event: Any) -> None:
        if "message" not in event or not event["data"]["custom_id"].startswith("move:"):
            parse(event)
            return
        rest, pressed = event.copy(), discord.Message.__new__(discord.Message)
        del rest["message"]
        interaction: Any = discord.Interaction(data=rest, state=state)
        pressed.id, pressed.channel = int(event["message"]["id"]), interaction.channel
        pressed.flags = discord.MessageFlags._from_value(event["message"].get("flags", 0))
        interaction.message = pressed
        state.dispatch("interaction", interaction)

    state.parsers[_EVENT] = parse_less
