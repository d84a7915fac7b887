"""`/help`."""

from discord import Interaction, app_commands

from bot.cogs.base import CasinoCog
from bot.delivery.replies import reply
from bot.games.catalogue import LOOKS
from bot.inbound.context import request
from bot.inbound.controls import control
from bot.inbound.converters import choices
from bot.ui import guide


class GuideCommands(CasinoCog):
    @app_commands.command(name="help")
    @app_commands.describe(game="Go straight to one page")
    @app_commands.choices(
        game=choices(
            guide.pages(
                LOOKS,
            )
        )
    )
    async def help_(self, interaction: Interaction, game: str = "start") -> None:
        """How to play, with the paytables and the odds."""
        await self.open_page(interaction, game)

    @control("help")
    async def open_page(self, interaction: Interaction, topic: str) -> None:
        settings = await self.casino.settings(request(interaction))
        message = guide.page(LOOKS, topic, settings, self.tools.mention)
        await reply(interaction, message, in_place=interaction.message is not None)
