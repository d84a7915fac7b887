"""The two ways to post, edit and delete a message: an interaction's token, and the channel."""

import asyncio
import math
import secrets
import time
from abc import ABC, abstractmethod
from collections import deque

import discord
from discord import Interaction

from bot.delivery.clock import DiscordClock
from bot.delivery.render import Json, Payload
from bot.delivery.requests import TokenRequests, by_bot, session_of
from bot.delivery.wire import Wire

TOKEN_SECONDS = 14 * 60 + 30  # Of Discord's 15 minutes.
UNREAD = 1  # Stands for the id of a first response that was not asked back.
_MESSAGES = "/channels/{channel_id}/messages"
REQUESTS_PER_SECOND = 45  # Of Discord's 50.


class Route(ABC):
    @abstractmethod
    async def post(self, payload: Payload) -> int: ...

    @abstractmethod
    async def edit(self, message_id: int, payload: Payload) -> int: ...

    @abstractmethod
    async def delete(self, message_id: int) -> None: ...


class Token(Route):
    """Costs none of the bot's allowance, and needs no permission, but reaches only its own."""

    def __init__(self, interaction: Interaction, clock: DiscordClock, wire: Wire) -> None:
        self.original_id = 0  # The first response, or the message that it updated.
        self.spent = False
        # If so, others would see a follow-up as a reply to a deleted message.
        self.began_in_private = False
        self.channel_id = interaction.channel_id
        self._id = interaction.id
        self._requests = TokenRequests(
            interaction.id,
            interaction.application_id,
            interaction.token,
            wire if session_of(interaction) else None,
        )
        self._clock = clock
        self._follow_ups: set[int] = set()

    @property
    def seconds_left(self) -> float:
        return TOKEN_SECONDS - self._clock.age(self._id)

    @property
    def good(self) -> bool:
        return not self.spent and self.seconds_left > 0

    def reaches(self, message_id: int) -> bool:
        return message_id == self.original_id or message_id in self._follow_ups

    async def respond(
        self, kind: discord.InteractionResponseType, payload: Payload, *, read: bool
    ) -> int:
        """A first response. With `read`, Discord is asked for the id of its message."""
        body = {"type": kind.value} | ({"data": payload.body} if payload.body else {})
        answer = await self._requests.respond(Payload(body, payload.files), read=read)
        return int(answer["interaction"].get("response_message_id") or 0) if read else 0

    async def post(self, payload: Payload) -> int:
        posted = await self._requests.send("POST", "", payload, read=True)
        self._follow_ups.add(message_id := int(posted["id"]))
        return message_id

    async def edit(self, message_id: int, payload: Payload) -> int:
        is_known = bool(message_id) and self.reaches(message_id) and message_id != UNREAD
        path = self._path_of(message_id)
        edited = await self._requests.send("PATCH", path, payload, read=not is_known)
        if is_known:
            return message_id
        self.original_id = int(edited["id"])
        return self.original_id

    async def delete(self, message_id: int) -> None:
        path = self._path_of(message_id)
        self._follow_ups.discard(message_id)
        await self._requests.send("DELETE", path)

    async def read(self, message_id: int) -> Json:
        message: Json = await self._requests.send("GET", self._path_of(message_id), read=True)
        return message

    def _path_of(self, message_id: int) -> str:
        which = message_id if message_id in self._follow_ups else "@original"
        return f"/messages/{which}"


class Allowance:
    """Spaces out the bot's own requests. One over the limit would stop them all for a while."""

    def __init__(self, share: float) -> None:
        """The limit is the whole bot's, so each process keeps to its `share`."""
        at_once = max(1, int(REQUESTS_PER_SECOND * share))
        self._seconds = at_once / (REQUESTS_PER_SECOND * share)
        self._slots = deque([-math.inf] * at_once, maxlen=at_once)

    def has_room(self, share: float = 1) -> bool:
        """Whether less than this share of it is in use just now."""
        newest = max(1, int(share * len(self._slots)))
        return self._slots[-newest] + self._seconds <= time.monotonic()

    async def wait(self) -> None:
        now = time.monotonic()
        self._slots.append(slot := max(now, self._slots[0] + self._seconds))
        if slot > now:
            await asyncio.sleep(slot - now)


class ChannelRoute(Route):
    """Never cancel one of these: in a global rate limit, that would block all later requests."""

    def __init__(self, bot: discord.Client, channel_id: int, allowance: Allowance) -> None:
        self._bot = bot
        self._channel_id = channel_id
        self._allowance = allowance

    async def post(self, payload: Payload) -> int:
        """Discord takes a second post with the same nonce for the first, so a retry is safe."""
        await self._allowance.wait()
        route = discord.http.Route("POST", _MESSAGES, channel_id=self._channel_id)
        nonce = payload.body.get("nonce") or str(secrets.randbits(64))
        posted = await by_bot(self._bot, route, payload.adding(nonce=nonce, enforce_nonce=True))
        return int(posted["id"])

    async def edit(self, message_id: int, payload: Payload) -> int:
        await self._allowance.wait()
        await by_bot(self._bot, self._route("PATCH", message_id), payload)
        return message_id

    async def delete(self, message_id: int) -> None:
        await self._allowance.wait()
        await by_bot(self._bot, self._route("DELETE", message_id))

    def _route(self, method: str, message_id: int) -> discord.http.Route:
        path = _MESSAGES + "/{message_id}"
        return discord.http.Route(method, path, channel_id=self._channel_id, message_id=message_id)
