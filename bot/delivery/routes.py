"""The two ways to post, edit and delete a message: an interaction's token, and the channel."""

import asyncio
import math
import time
from abc import ABC, abstractmethod
from collections import deque

import discord
from discord import Interaction

from bot.delivery.clock import DiscordClock
from bot.delivery.render import Fields

TOKEN_SECONDS = 14 * 60 + 30  # Of Discord's 15 minutes.
REQUESTS_PER_SECOND = 45  # Of Discord's 50.


class Route(ABC):
    @abstractmethod
    async def post(self, fields: Fields) -> int: ...

    @abstractmethod
    async def edit(self, message_id: int, fields: Fields) -> int: ...

    @abstractmethod
    async def delete(self, message_id: int) -> None: ...


class Token(Route):
    """Costs none of the bot's allowance, and needs no permission, but reaches only its own."""

    def __init__(self, interaction: Interaction, clock: DiscordClock) -> None:
        self.original_id = 0  # The first response, or the message that it updated.
        self.spent = False
        self.channel_id = interaction.channel_id
        self._interaction = interaction
        self._clock = clock
        self._follow_ups: set[int] = set()

    @property
    def seconds_left(self) -> float:
        return TOKEN_SECONDS - self._clock.age(self._interaction.id)

    @property
    def good(self) -> bool:
        return not self.spent and self.seconds_left > 0

    def reaches(self, message_id: int) -> bool:
        return message_id == self.original_id or message_id in self._follow_ups

    async def post(self, fields: Fields) -> int:
        posted = await self._interaction.followup.send(wait=True, **fields)
        self._follow_ups.add(posted.id)
        return int(posted.id)

    async def edit(self, message_id: int, fields: Fields) -> int:
        if message_id in self._follow_ups:
            await self._interaction.followup.edit_message(message_id, **fields)
            return message_id
        self.original_id = (await self._interaction.edit_original_response(**fields)).id
        return self.original_id

    async def delete(self, message_id: int) -> None:
        if message_id in self._follow_ups:
            self._follow_ups.discard(message_id)
            await self._interaction.followup.delete_message(message_id)
        else:
            await self._interaction.delete_original_response()


class Allowance:
    """Spaces out the bot's own requests. One over the limit would stop them all for a while."""

    def __init__(self, share: float) -> None:
        """The limit is the whole bot's, so each process keeps to its `share`."""
        at_once = max(1, int(REQUESTS_PER_SECOND * share))
        self._seconds = at_once / (REQUESTS_PER_SECOND * share)
        self._slots = deque([-math.inf] * at_once, maxlen=at_once)

    async def wait(self) -> None:
        now = time.monotonic()
        self._slots.append(slot := max(now, self._slots[0] + self._seconds))
        if slot > now:
            await asyncio.sleep(slot - now)


class ChannelRoute(Route):
    """Never cancel one of these: in a global rate limit, that would block all later requests."""

    def __init__(self, bot: discord.Client, channel_id: int, allowance: Allowance) -> None:
        self._channel = bot.get_partial_messageable(channel_id)
        self._allowance = allowance

    async def post(self, fields: Fields) -> int:
        await self._allowance.wait()
        return (await self._channel.send(**fields)).id

    async def edit(self, message_id: int, fields: Fields) -> int:
        await self._allowance.wait()
        await self._channel.get_partial_message(message_id).edit(**fields)
        return message_id

    async def delete(self, message_id: int) -> None:
        await self._allowance.wait()
        await self._channel.get_partial_message(message_id).delete()
