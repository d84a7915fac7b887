"""`/privacy` and `/break`: a player's ways to step back."""

from discord import app_commands

from bot.cogs.base import CasinoCog
from bot.context import Interaction, request
from bot.converters import Duration
from bot.replies import acknowledge, reply, reply_with_file
from bot.views import privacy as views
from bot.views.message import Message, Upload
from engine.request import Request


class PrivacyCommands(CasinoCog):
    privacy = app_commands.Group(name="privacy", description="What the casino stores about you.")

    @privacy.command()
    async def policy(self, interaction: Interaction) -> None:
        """What is stored, why, and for how long."""
        kept = interaction.client.retention
        await reply(interaction, views.policy(kept.history_days if kept else 0))

    @privacy.command()
    async def export(self, interaction: Interaction) -> None:
        """Get a copy of your data in this server, as JSON."""
        await acknowledge(interaction, thinking=True)
        copy = Upload("bubkiss-data.json", await self.casino.privacy.export(request(interaction)))
        await reply_with_file(interaction, "Here is all that this casino stores about you.", copy)

    @privacy.command()
    async def delete(self, interaction: Interaction) -> None:
        """Erase your data in this server."""
        await self.casino.privacy.check_erasable(request(interaction))

        async def erase(confirmed: Request) -> Message:
            return views.erased(await self.casino.privacy.erase(confirmed))

        await interaction.client.confirmations.ask(interaction, views.ask_erase(), erase)

    @app_commands.command(name="break")
    @app_commands.describe(duration="1 hour to 1 year: 12h, 1 day, 2 weeks")
    async def take_break(self, interaction: Interaction, duration: Duration) -> None:
        """Lock yourself out of play for a while. Nothing lifts it."""

        async def begin(confirmed: Request) -> Message:
            return views.on_break(await self.casino.bank.take_break(confirmed, duration))

        question = views.ask_break(int(interaction.client.clock()) + duration)
        await interaction.client.confirmations.ask(interaction, question, begin)
