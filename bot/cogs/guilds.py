"""Greets a new server, and notes which the bot is in, so that the data of others can go."""

from contextlib import suppress

import discord
from discord.ext import commands

from bot.cogs.base import CasinoCog
from bot.delivery.failures import FAILURES
from bot.ui import front_door
from engine.settings import NEW_SERVER, load_settings
from engine.words.errors import Refusal, Unavailable

NOT_IN_IT = (10004, 50001)


def _where_to_greet(guild: discord.Guild) -> discord.TextChannel | None:
    """The system channel, or else the first that everyone can see, or else any."""

    def may_post(channel: discord.TextChannel) -> bool:
        has = channel.permissions_for(guild.me)
        return has.view_channel and has.send_messages

    def order(channel: discord.TextChannel) -> tuple[bool, bool]:
        is_public = channel.permissions_for(guild.default_role).view_channel
        return channel != guild.system_channel, not is_public

    return min(filter(may_post, guild.text_channels), key=order, default=None) if guild.me else None


class GuildWatch(CasinoCog):
    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.casino.upkeep.note_guilds([guild.id], present=True)
        if channel := _where_to_greet(guild):
            is_set_up = self.casino.last_settings(guild.id) != load_settings(NEW_SERVER)
            greeting = front_door.greeting(is_set_up=is_set_up)
            with suppress(Refusal):
                await self.tools.posts.put_up(guild.id, channel.id, greeting)

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.casino.upkeep.note_guilds([guild.id], present=False)

    @commands.Cog.listener()
    async def on_roll_call(self, bot: discord.Client) -> None:
        """Joins and kicks while the bot was off fire no event.

        Being absent from the cache proves nothing, so Discord is asked about each such server.
        """
        upkeep, cached = self.casino.upkeep, {guild.id for guild in bot.guilds}
        with suppress(Unavailable):
            await upkeep.note_guilds(cached, present=True)
            for guild_id in await upkeep.present_guilds() - cached - await upkeep.botless_guilds():
                try:
                    await bot.fetch_guild(guild_id, with_counts=False)
                except FAILURES as failure:
                    if isinstance(failure, discord.HTTPException) and failure.code in NOT_IN_IT:
                        await upkeep.note_guilds([guild_id], present=False)
