"""`/practice` and `/hand`."""

from discord import Interaction, app_commands

from bot.cogs.base import CasinoCog
from bot.delivery.answers import Answer
from bot.delivery.replies import reply
from bot.inbound.context import request
from bot.inbound.controls import control
from bot.inbound.converters import choices
from bot.ui.message import GOLD, Message, card
from engine.games.cardroom.computer import LEVELS
from engine.games.cardroom.practice import MAX_OPPONENTS, PracticeTable
from engine.words.text import Date, Text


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

    @app_commands.command()
    @app_commands.rename(round_id="round")
    @app_commands.describe(round_id="The number under a result. Your last hand unless given")
    async def hand(self, interaction: Interaction, round_id: int | None = None) -> None:
        """Replay a hand of hold'em or Omaha, for your eyes only."""
        await self._replay(interaction, round_id)

    @control("replay")
    async def replay(self, interaction: Interaction, round_id: str) -> None:
        await self._replay(interaction, int(round_id))

    async def _practise(self, interaction: Interaction, opponents: int, level: str) -> None:
        await self.tools.tables.open(
            interaction, "practice", lambda mover: PracticeTable.against(mover.id, opponents, level)
        )

    async def _replay(self, interaction: Interaction, round_id: int | None) -> None:
        Answer.of(interaction).at_table = True
        round_id, at, told = await self.casino.tables.replay(request(interaction), round_id)
        title = Text("Round {round}, replayed", round=round_id)
        action = card(title, [Date(at), *told.action])
        result = card(Text("Result"), told.result, colour=GOLD)
        await reply(interaction, Message([action, result], private=True))
