"""Knows which shards can hear presses, and holds the clocks of those that cannot.

A connection can die without closing, and discord.py takes a minute to notice. So before anyone is
timed out on a shard that has gone quiet, Discord is asked a question through it.
"""

import asyncio
import logging
import math
import time

import discord

from bot.delivery.members import look_up
from data.shards import Shards
from engine.tables.clocks import Clocks

log = logging.getLogger(__name__)

QUIET_SECONDS = 3
SILENT_SECONDS = 90  # By then a dead connection has missed its heartbeats, and has been closed.
TRUST_SECONDS = 600  # For a connection that lives, but does not answer our question.


class Gateway:
    def __init__(self, bot: discord.AutoShardedClient, clocks: Clocks) -> None:
        self._bot = bot
        self._clocks = clocks
        self._heard_at: dict[int, float] = {}  # By shard, as is the rest.
        self._closed: set[int] = set()
        self._asking: dict[int, asyncio.Task[bool]] = {}
        self._silent: dict[int, asyncio.Task[None]] = {}
        clocks.check_gateway = self._check

    def heard(self, guild_id: int) -> None:
        shard_id = self._shard_of(guild_id)
        self._heard_at[shard_id] = max(time.monotonic(), self._heard_at.get(shard_id, 0))

    def closed(self, shard_id: int) -> None:
        self._closed.add(shard_id)
        self._clocks.hold(self._shard(shard_id))

    def opened(self, shard_id: int) -> None:
        self._closed.discard(shard_id)
        if waiting := self._silent.pop(shard_id, None):
            waiting.cancel()
        self._clocks.release(self._shard(shard_id))

    def stop(self) -> None:
        for waiting in self._silent.values():
            waiting.cancel()

    async def _check(self, guild_id: int) -> None:
        """All the tables of a shard share one question."""
        shard_id, guild = self._shard_of(guild_id), self._bot.get_guild(guild_id)
        quiet_for = time.monotonic() - self._heard_at.get(shard_id, -math.inf)
        if not guild or guild.unavailable or quiet_for < QUIET_SECONDS:
            return
        if shard_id not in self._asking:
            self._asking[shard_id] = asking = asyncio.create_task(self._answers(guild))
            asking.add_done_callback(lambda _: self._asking.pop(shard_id))
        if not await self._asking[shard_id] and shard_id not in self._silent:
            log.warning("Shard %d does not answer, so its tables' clocks hold", shard_id)
            self._clocks.hold(self._shard(shard_id))
            self._silent[shard_id] = asyncio.create_task(self._wait_for_a_sign(guild))

    async def _answers(self, guild: discord.Guild) -> bool:
        asked_at = time.monotonic()
        if await look_up(guild, [self._bot.application_id or 0]) is not None:
            self.heard(guild.id)
        return self._heard_at.get(guild.shard_id, -math.inf) >= asked_at

    async def _wait_for_a_sign(self, guild: discord.Guild) -> None:
        shard_id, since = guild.shard_id, time.monotonic()
        while shard_id not in self._closed:
            await asyncio.sleep(QUIET_SECONDS)
            if time.monotonic() - since > SILENT_SECONDS:
                self._heard_at[shard_id] = time.monotonic() + TRUST_SECONDS
            if self._heard_at.get(shard_id, -math.inf) >= since or await self._answers(guild):
                break
        del self._silent[shard_id]
        if shard_id not in self._closed:
            self._clocks.release(self._shard(shard_id))

    def _shard_of(self, guild_id: int) -> int:
        return (guild_id >> 22) % (self._bot.shard_count or 1)

    def _shard(self, shard_id: int) -> Shards:
        return Shards((shard_id,), self._bot.shard_count or 1)
