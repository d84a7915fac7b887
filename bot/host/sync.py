"""Tells Discord about the commands, but only when they have changed."""

import asyncio
import json
import logging
import math
from typing import Any

from discord import app_commands

from bot.locales import catalogues
from bot.locales.commands import Translator
from engine.casino import Casino
from engine.fairness.chance import fingerprint

log = logging.getLogger(__name__)
SYNC_SECONDS = 10


async def sync_commands(
    tree: app_commands.CommandTree[Any], casino: Casino, *, with_others: bool = False
) -> dict[str, int]:
    """Returns each top-level command's id."""
    ours = sorted(
        (command.to_dict(tree) for command in tree.get_commands()), key=lambda c: c["name"]
    )

    async def fetch() -> tuple[str, dict[str, int]]:
        # Something else may have replaced the commands. One that keeps its name keeps its id, and
        # only its version tells, which `tree.fetch_commands` leaves out.
        theirs = await tree.client.http.get_global_commands(tree.client.application_id)
        versions = sorted((command["id"], command.get("version")) for command in theirs)
        ids = {command["name"]: int(command["id"]) for command in theirs}
        return fingerprint(json.dumps([ours, versions, catalogues.fingerprint()])), ids

    state, ids = await fetch()
    if state == await casino.recall("commands"):
        return ids
    # Of processes that start together the first syncs, and the rest find that it has.
    wait = await casino.take_turn("sync", SYNC_SECONDS) if with_others else 0
    for _ in range(math.ceil(wait)):
        await asyncio.sleep(1)
        state, ids = await fetch()
        if state == await casino.recall("commands"):
            return ids
    await tree.set_translator(Translator())
    await tree.sync()
    await tree.set_translator(None)  # It would also be asked about every suggestion.
    state, ids = await fetch()
    await casino.remember("commands", state)
    log.info("Synced %d commands", len(ids))
    return ids
