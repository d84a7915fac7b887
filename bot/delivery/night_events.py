"""The errand that makes the bot's Discord events agree with a server's poker nights.

No event's id is stored. Discord's own list says what there is, so neither a lost answer, a crash
nor a restore leaves an event made twice.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import discord

from bot.delivery.routes import Allowance
from bot.locales.language import Language
from bot.locales.names import plain
from bot.locales.wording import render
from bot.ui import nights as views
from engine.casino import Casino
from engine.errands import Errand
from engine.league.nights import Coming
from engine.ledger.notices import SyncEvents

MAX_NAME = 100  # Discord's.


class _Terms(NamedTuple):
    name: str
    description: str
    location: str
    starts_at: int
    ends_at: int

    def as_options(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "description": self.description,
            "location": self.location,
            "start_time": datetime.fromtimestamp(self.starts_at, UTC),
            "end_time": datetime.fromtimestamp(self.ends_at, UTC),
            "entity_type": discord.EntityType.external,
            "privacy_level": discord.PrivacyLevel.guild_only,
        }


_LIKENESSES: tuple[Callable[[_Terms], object], ...] = (
    lambda terms: terms,
    lambda terms: terms.name,
    lambda terms: (terms.location, terms.starts_at),
)
"""How an event is known again, in order. One that is edited keeps those who are interested."""


def _terms_of(event: discord.ScheduledEvent) -> _Terms:
    start, end = event.start_time, event.end_time or event.start_time
    words = (event.name, event.description or "", event.location or "")
    return _Terms(*words, int(start.timestamp()), int(end.timestamp()))


def _link(guild_id: int, channel_id: int) -> str:
    return f"https://discord.com/channels/{guild_id}/{channel_id}"


class NightEvents:
    def __init__(
        self,
        bot: discord.Client,
        casino: Casino,
        allowance: Allowance,
        language: Callable[[int], Language],
    ) -> None:
        self._bot = bot
        self._casino = casino
        self._allowance = allowance
        self._language = language
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def run(self, errand: Errand) -> None:
        task, guild_id = errand.task, errand.letters[0].guild_id
        assert isinstance(task, SyncEvents)
        guild = self._bot.get_guild(guild_id)
        if guild and guild.unavailable:
            raise ConnectionError("the server is unavailable")
        if guild and guild.me and guild.me.guild_permissions.create_events:
            async with self._turns.setdefault(guild_id, asyncio.Lock()):
                await self._sync(guild, task.called_off)

    async def _sync(self, guild: discord.Guild, called_off: tuple[int, int] | None) -> None:
        """An event that has begun is left to end by itself, unless its evening is off."""
        await self._allowance.wait()
        listed = await guild.fetch_scheduled_events(with_counts=False)
        nights, now = await self._casino.nights.coming(guild.id), self._casino.now()
        wanted = [self._terms(n) for n in nights if not n.barred and n.row.starts_at > now]
        ours = {event: _terms_of(event) for event in listed if event.creator_id == guild.me.id}
        spare = {event: terms for event, terms in ours.items() if terms.starts_at > now}
        if called_off:
            off = (_link(guild.id, called_off[0]), called_off[1])
            for event, terms in ours.items():
                if (terms.location, terms.starts_at) == off and terms not in wanted:
                    spare.pop(event, None)
                    await self._delete(event)
        for likeness in _LIKENESSES:
            for event, has in list(spare.items()):
                if match := next((w for w in wanted if likeness(w) == likeness(has)), None):
                    wanted.remove(match)
                    if match != spare.pop(event):
                        await self._allowance.wait()
                        await event.edit(**match.as_options())
        for event in spare:
            await self._delete(event)
        for terms in wanted:
            await self._allowance.wait()
            await guild.create_scheduled_event(**terms.as_options())

    async def _delete(self, event: discord.ScheduledEvent) -> None:
        await self._allowance.wait()
        with suppress(discord.NotFound):
            await event.delete()

    def _terms(self, night: Coming) -> _Terms:
        row, language = night.row, self._language(night.row.guild_id).plain
        return _Terms(
            plain(night.structure.name, MAX_NAME) or render(views.TITLE, language),
            render(views.event_description(night), language),
            _link(row.guild_id, row.channel_id),
            row.starts_at,
            night.ends_at,
        )
