"""A player's own bankroll."""

import discord
from discord import Interaction, app_commands

from bot.cogs.base import CasinoCog
from bot.delivery.replies import reply
from bot.inbound.context import person, request
from bot.inbound.controls import control
from bot.inbound.converters import AMOUNT_HELP, Gift
from bot.ui import players
from bot.ui.history import statement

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
        charted = status.settings.pictures
        trend = await self.casino.bank.trend(request(interaction), who) if charted else []
        if own := who.id == interaction.user.id:
            self.casino.poker_stats.prepare(request(interaction))
        await reply(interaction, players.stats(who, status, trend, own=own))

    @app_commands.command()
    async def quit(self, interaction: Interaction) -> None:
        """End your visit and see how it went. Your bankroll stays."""
        asked = request(interaction)
        await reply(interaction, players.farewell(asked.user, await self.casino.bank.quit(asked)))

    @app_commands.command()
    async def rebuy(self, interaction: Interaction) -> None:
        """Out of chips? Get the starting bankroll again."""
        await self.rebuy_now(interaction)

    @app_commands.command()
    async def daily(self, interaction: Interaction) -> None:
        """Collect today's free chips."""
        await reply(interaction, players.daily(await self.casino.bank.daily(request(interaction))))

    @app_commands.command()
    @app_commands.describe(player="Who gets them", amount=AMOUNT_HELP)
    async def give(self, interaction: Interaction, player: discord.User, amount: Gift) -> None:
        """Give some of your chips to a friend."""
        asked, to = request(interaction), person(player)
        receipt = await self.casino.bank.give(asked, to, amount)
        await reply(interaction, players.gift(asked.user, to, receipt))

    @app_commands.command()
    async def history(self, interaction: Interaction) -> None:
        """Your rounds and other chip movements."""
        await self.history_page(interaction, "0")

    @control("history")
    async def history_page(self, interaction: Interaction, page: str) -> None:
        lines, has_more = await self.casino.bank.statement(request(interaction), int(page))
        message = statement(lines, int(page), has_more)
        await reply(interaction, message, in_place=interaction.message is not None)

    @control("rebuy")
    async def rebuy_now(self, interaction: Interaction) -> None:
        account = await self.casino.bank.rebuy(request(interaction))
        await reply(interaction, players.rebought(account))
