"""`/fair`."""

from discord import app_commands

from bot.cogs.base import CasinoCog
from bot.inbound.context import Interaction, request
from bot.outbound.replies import reply
from bot.views import fair as views


class FairCommands(CasinoCog):
    fair = app_commands.Group(name="fair", description="Check that no outcome was changed.")

    @fair.command()
    async def show(self, interaction: Interaction) -> None:
        """The hashes of the secrets that fix your next rounds."""
        await reply(interaction, views.batch(await self.casino.fair.show(request(interaction))))

    @fair.command()
    @app_commands.describe(value="Any text. It is mixed into every one of your rounds")
    async def seed(self, interaction: Interaction, value: str) -> None:
        """Choose your own seed. This discloses your secret and starts the next."""
        batch = await self.casino.fair.reseed(request(interaction), value)
        await reply(interaction, views.batch(batch))

    @fair.command()
    async def reveal(self, interaction: Interaction) -> None:
        """Disclose your secret and start the next."""
        await reply(interaction, views.batch(await self.casino.fair.reveal(request(interaction))))

    @fair.command()
    @app_commands.rename(round_id="round")
    @app_commands.describe(round_id="The number under a result, or from /history")
    async def verify(self, interaction: Interaction, round_id: int) -> None:
        """Draw a round again from its secret, and get the proof as a file."""
        proof = await self.casino.fair.proof(request(interaction), round_id)
        record = await self.casino.fair.record(request(interaction), round_id)
        await reply(interaction, views.verified(proof, record))
