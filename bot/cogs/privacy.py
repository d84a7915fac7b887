"""`/privacy` and `/break`: a player's ways to step back."""

from discord import Interaction, app_commands

from bot.cogs.base import CasinoCog
from bot.delivery.replies import acknowledge, reply, reply_with_file
from bot.inbound.context import request
from bot.inbound.converters import Duration
from bot.ui import privacy as views
from bot.ui.message import Message, Upload
from engine.ledger.jobs import Unfinished
from engine.request import Request

MAX_FILE_BYTES = 10 * 2**20  # A file is in memory while it is sent, whatever Discord would take.


class PrivacyCommands(CasinoCog):
    privacy = app_commands.Group(name="privacy", description="What the casino stores about you.")

    @privacy.command()
    async def policy(self, interaction: Interaction) -> None:
        """What is stored, why, and for how long."""
        kept = self.tools.retention
        await reply(interaction, views.policy(kept.history_days if kept else 0))

    @privacy.command()
    async def export(self, interaction: Interaction) -> None:
        """Get a copy of your data in this server, as JSON."""
        await acknowledge(interaction, thinking=True)
        file_bytes = min(interaction.filesize_limit, MAX_FILE_BYTES)
        async with self.casino.privacy.copy(request(interaction), file_bytes) as copy:
            for index in range(len(copy)):
                upload = Upload(*await copy.file(index))
                text = views.copy_part(index, len(copy))
                if not await reply_with_file(interaction, text, upload):
                    break

    @privacy.command()
    async def delete(self, interaction: Interaction) -> None:
        """Erase your data in this server."""
        await self.casino.privacy.check_erasable(request(interaction))

        async def erase(confirmed: Request) -> Message:
            try:
                return views.erased(await self.casino.privacy.erase(confirmed))
            except Unfinished:
                return views.still_erasing()

        await self.tools.confirmations.ask(interaction, views.ask_erase(), erase)

    @app_commands.command(name="break")
    @app_commands.describe(duration="1 hour to 1 year: 12h, 1 day, 2 weeks")
    async def take_break(self, interaction: Interaction, duration: Duration) -> None:
        """Lock yourself out of play for a while. Nothing lifts it."""

        async def begin(confirmed: Request) -> Message:
            return views.on_break(await self.casino.bank.take_break(confirmed, duration))

        until = int(self.casino.now()) + duration
        current = await self.casino.bank.break_end(request(interaction))
        question = views.ask_break(max(until, current), unchanged=current >= until)
        await self.tools.confirmations.ask(interaction, question, begin)
