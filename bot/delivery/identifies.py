"""Spaces out the sessions that shards open, over all of the bot's processes."""

import asyncio

import discord

from bot.delivery.failures import FAILURES
from engine.casino import Casino
from engine.database import StorageError

GAP_SECONDS = 5.25  # Discord asks for 5, between their arrivals.


class Identifies:
    def __init__(self, bot: discord.AutoShardedClient) -> None:
        self._bot = bot
        self._at_once = 0  # How many Discord takes in each gap, from shards in different buckets.

    async def wait(self, casino: Casino, shard_id: int) -> None:
        try:
            if shard_id and not self._at_once:
                self._at_once = (await self._bot.fetch_session_start_limits()).max_concurrency
            bucket = shard_id % (self._at_once or 1)
            seconds = await casino.take_turn(f"identify {bucket}", GAP_SECONDS)
        except (StorageError, *FAILURES):
            seconds = GAP_SECONDS
        await asyncio.sleep(seconds)
