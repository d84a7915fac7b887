"""Tells Discord about the commands, but only when they have changed."""

import asyncio
import json
import logging
import math
from collections.abc import Iterable
from functools import partial
from typing import Any

import discord
from discord import app_commands

from bot.locales import catalogues
from bot.locales.commands import localized
from engine.casino import Casino
from engine.games.chance import fingerprint

log = logging.getLogger(__name__)
SYNC_SECONDS = 10
INVALID_FORM = 50035
Command = app_commands.Command[Any, ..., Any] | app_commands.Group | app_commands.ContextMenu


async def fetch_state(
    tree: app_commands.CommandTree[Any], commands: Iterable[Command], application_id: int
) -> tuple[str, dict[str, int]]:
    """A fingerprint of our commands and Discord's together, and the id of each of Discord's."""
    ours = [command.to_dict(tree) for command in sorted(commands, key=lambda each: each.name)]
    # Something else may have replaced the commands. One that keeps its name keeps its id, and
    # only its version tells, which `tree.fetch_commands` leaves out.
    theirs = await tree.client.http.get_global_commands(application_id)
    versions = sorted((command["id"], command.get("version")) for command in theirs)
    ids = {command["name"]: int(command["id"]) for command in theirs}
    return fingerprint(json.dumps([ours, versions, catalogues.fingerprint()])), ids


async def sync_commands(
    tree: app_commands.CommandTree[Any], casino: Casino, *, with_others: bool = False
) -> dict[str, int]:
    """Returns each top-level command's id."""
    http, application_id = tree.client.http, tree.client.application_id
    commands = sorted(tree.get_commands(), key=lambda command: command.name)
    fetch = partial(fetch_state, tree, commands, application_id)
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
    ours = [localized(command.to_dict(tree)) for command in commands]
    try:
        await http.bulk_upsert_global_commands(application_id, ours)
    except discord.HTTPException as failure:
        if failure.code == INVALID_FORM:
            raise app_commands.CommandSyncFailure(failure, commands) from None
        raise
    state, ids = await fetch()
    await casino.remember("commands", state)
    log.info("Synced %d commands", len(ids))
    return ids
