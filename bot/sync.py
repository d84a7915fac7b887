"""Tells Discord about the commands, but only when they have changed."""

import json
import logging
from typing import Any

from discord import app_commands

from engine.casino import Casino
from engine.chance import fingerprint

log = logging.getLogger(__name__)


async def sync_commands(tree: app_commands.CommandTree[Any], casino: Casino) -> dict[str, int]:
    """Returns each top-level command's id."""
    ours = sorted(
        (command.to_dict(tree) for command in tree.get_commands()), key=lambda c: c["name"]
    )

    def state(registered: list[app_commands.AppCommand]) -> str:
        # Discord's ids are part of it, in case something else has replaced the commands.
        return fingerprint(json.dumps([ours, sorted(command.id for command in registered)]))

    registered = await tree.fetch_commands()
    if state(registered) != await casino.recall("commands"):
        registered = await tree.sync()
        await casino.remember("commands", state(registered))
        log.info("Synced %d commands", len(registered))
    return {command.name: command.id for command in registered}
