"""Asks Discord who is in a server. A lookup by id needs no privileged intent."""

import asyncio
from collections.abc import Collection, Iterable

import discord

from bot.delivery.failures import FAILURES
from bot.locales.names import STAND_IN, plain
from data.records import Standing
from engine.ledger.membership import Membership

MAX_IDS = 100  # Discord's limit for one lookup.
MAX_LOOKUPS = 50  # For one message. The gateway takes about 110 requests a minute.
PATIENCE_SECONDS = 2


def name_of(user: discord.User | discord.Member) -> str:
    return name_from(user.display_name, user.name)


def name_from(display_name: str, username: str) -> str:
    return plain(display_name) or plain(username) or STAND_IN


async def look_up(guild: discord.Guild | None, user_ids: Collection[int]) -> dict[int, str] | None:
    """The names of those who are members, or None if Discord does not say in good time."""
    if not guild or guild.unavailable:
        return None
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            members = await guild.query_members(user_ids=list(user_ids), limit=MAX_IDS, cache=False)
    except (*FAILURES, discord.ClientException, RuntimeError):
        return None
    return {member.id: name_of(member) for member in members}


async def look_up_in_turn(
    bot: discord.AutoShardedClient, guild_id: int, user_ids: Collection[int]
) -> dict[int, str] | None:
    """For work that can wait for the gateway's ration.

    A server without the bot user cannot be asked, so there everyone counts, by no new name.
    """
    if not (guild := bot.get_guild(guild_id)):
        return dict.fromkeys(user_ids, "")
    while (shard := bot.get_shard(guild.shard_id)) and shard.is_ws_ratelimited():
        await asyncio.sleep(1)
    return await look_up(guild, user_ids)


async def refresh(
    membership: Membership, guild: discord.Guild | None, lines: Iterable[Standing]
) -> bool:
    """Note who of these has left or has a new name. Returns whether anyone has."""
    shown = dict([(line.user_id, line.name) for line in lines][:MAX_IDS])
    if not guild or not shown or (names := await look_up(guild, shown)) is None:
        return False
    changes = {id_: names.get(id_) for id_, name in shown.items() if names.get(id_) != name}
    if changes:
        await membership.note(guild.id, changes)
    return bool(changes)
