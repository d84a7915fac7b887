"""`/fair`."""

from discord import Interaction, app_commands

from bot.cogs.base import CasinoCog
from bot.delivery.answers import Answer
from bot.delivery.replies import reply
from bot.games.catalogue import LOOKS
from bot.inbound.context import request
from bot.inbound.controls import control
from bot.ui import fair as views
from bot.ui import tables
from bot.ui.message import Message
from engine.words.errors import Refusal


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
        await reply(interaction, await self._verified(interaction, round_id))

    @control("verify")
    async def verify_table(
        self, interaction: Interaction, last_round: str, seal: str, table: str = ""
    ) -> None:
        """With a `table`, the proof comes after all that its message has no room for."""
        Answer.of(interaction).at_table, last = bool(seal), None
        if int(last_round):
            try:
                last = await self._verified(interaction, int(last_round))
            except Refusal:  # Its record has been erased.
                if not seal:
                    raise
        message = views.sealed(seal, last)
        if table and (view := await self.casino.tables.find(request(interaction), int(table))):
            message = tables.details(LOOKS, view, 0, message)
        await reply(interaction, message)

    @control("details")
    async def page_of_details(self, interaction: Interaction, table: str, page: str) -> None:
        if not (view := await self.casino.tables.find(request(interaction), int(table))):
            raise Refusal("That table has closed.")
        message = tables.details(LOOKS, view, int(page), Message(private=True))
        await reply(interaction, message, in_place=True)

    async def _verified(self, interaction: Interaction, round_id: int) -> Message:
        proof = await self.casino.fair.proof(request(interaction), round_id)
        return views.verified(
            LOOKS, proof, await self.casino.fair.record(request(interaction), round_id)
        )
