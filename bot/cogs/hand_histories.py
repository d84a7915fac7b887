"""`/hands`."""

from discord import Interaction, app_commands

from bot.cogs.base import CasinoCog
from bot.cogs.privacy import MAX_FILE_BYTES
from bot.delivery.replies import acknowledge, reply
from bot.inbound.context import request
from bot.inbound.controls import control
from bot.ui.hand_histories import exported
from engine.players.hand_histories import DEFAULT_DAYS, MAX_DAYS


class HandHistoryCommands(CasinoCog):
    @app_commands.command()
    @app_commands.describe(days="How many days back: 30 unless given")
    async def hands(
        self, interaction: Interaction, days: app_commands.Range[int, 1, MAX_DAYS] = DEFAULT_DAYS
    ) -> None:
        """Get your hold'em and Omaha hands as a file for a poker tracker."""
        await self._export(interaction, days)

    @control("hands")
    async def all_hands(self, interaction: Interaction) -> None:
        await self._export(interaction, MAX_DAYS)

    @control("older-hands")
    async def older_hands(self, interaction: Interaction, days: str, older_than: str) -> None:
        await self._export(interaction, int(days), int(older_than))

    async def _export(self, interaction: Interaction, days: int, older_than: int = 0) -> None:
        await acknowledge(interaction, thinking=True)
        file_bytes = min(interaction.filesize_limit, MAX_FILE_BYTES)
        export = self.casino.hand_histories.export
        async with export(request(interaction), days, file_bytes, older_than) as file:
            await reply(interaction, exported(file, days))
