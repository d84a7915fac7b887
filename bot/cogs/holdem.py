"""`/practice`."""

from discord import Interaction, app_commands

from bot.cogs.base import CasinoCog
from bot.inbound.controls import control
from bot.inbound.converters import choices
from engine.games.cardroom.computer import LEVELS
from engine.games.cardroom.practice import MAX_OPPONENTS, PracticeTable


class HoldemCommands(CasinoCog):
    @app_commands.command()
    @app_commands.describe(
        opponents="How many computers: 3 unless given", level="easy unless given"
    )
    @app_commands.choices(level=choices(LEVELS))
    async def practice(
        self,
        interaction: Interaction,
        opponents: app_commands.Range[int, 1, MAX_OPPONENTS] = 3,
        level: str = "easy",
    ) -> None:
        """Play hold'em against computers right now, for practice chips."""
        await self._practise(interaction, opponents, level)

    @control("practice")
    async def practice_again(self, interaction: Interaction, opponents: str, level: str) -> None:
        await self._practise(interaction, int(opponents), level)

    async def _practise(self, interaction: Interaction, opponents: int, level: str) -> None:
        await self.tools.tables.open(
            interaction, "practice", lambda mover: PracticeTable.against(mover.id, opponents, level)
        )
