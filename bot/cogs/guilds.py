"""Notes which servers the bot is in, so that the data of those it has left can go."""

from contextlib import suppress

import discord
from discord.ext import commands

from bot.cogs.base import CasinoCog
from bot.delivery.failures import FAILURES
from engine.words.errors import Unavailable

NOT_IN_IT = (10004, 50001)


class GuildWatch(CasinoCog):
    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.casino.upkeep.note_guilds([guild.id], present=True)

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
