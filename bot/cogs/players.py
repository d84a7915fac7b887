"""A player's own bankroll."""

import discord
from discord import app_commands

from bot.cogs.base import CasinoCog
from bot.context import Interaction, person, request
from bot.controls import control
from bot.replies import reply
from bot.views import players

WHOSE = "Someone other than you"


class PlayerCommands(CasinoCog):
    @app_commands.command()
    @app_commands.describe(player=WHOSE)
    async def balance(self, interaction: Interaction, player: discord.User | None = None) -> None:
        """Chips and points."""
        who = person(player or interaction.user)
        status = await self.casino.bank.status(request(interaction), who)
        await reply(interaction, players.balance(who, status))

    @app_commands.command()
    @app_commands.describe(player=WHOSE)
    async def stats(self, interaction: Interaction, player: discord.User | None = None) -> None:
        """This visit and this season, game by game."""
        who = person(player or interaction.user)
        status = await self.casino.bank.status(request(interaction), who)
        await reply(interaction, players.stats(who, status))

    @app_commands.command()
    async def quit(self, interaction: Interaction) -> None:
        """End your visit and see how it went. Your bankroll stays."""
        asked = request(interaction)
        await reply(interaction, players.farewell(asked.user, await self.casino.bank.quit(asked)))

    @app_commands.command()
    async def rebuy(self, interaction: Interaction) -> None:
        """Out of chips? Get the starting bankroll again."""
        await self.rebuy_now(interaction)

    @control("rebuy")
    async def rebuy_now(self, interaction: Interaction) -> None:
        account = await self.casino.bank.rebuy(request(interaction))
        await reply(interaction, players.rebought(account))
