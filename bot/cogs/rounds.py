"""What the commands of every game that is settled at once are built on."""

from typing import Any

from bot.cogs.base import CasinoCog
from bot.delivery.replies import reply
from bot.inbound.context import Interaction, request
from bot.inbound.controls import control
from bot.ui import solo
from engine.games.kinds.solo import SoloGame
from engine.words.amounts import Amount


class RoundPlay(CasinoCog):
    @control("again")
    async def again(
        self, interaction: Interaction, owner: str, stake: str, key: str, *choices: str
    ) -> None:
        """Your own result is replaced by the next; anyone else gets a message of their own."""
        game = solo.view_of(key).revive(*choices)
        await self.play(interaction, game, Amount(int(stake)), int(owner) == interaction.user.id)

    async def play(
        self,
        interaction: Interaction,
        game: SoloGame[Any],
        bet: Amount | None = None,
        in_place: bool = False,
    ) -> None:
        asked = request(interaction)
        played = await self.casino.play(asked, game, bet)
        await reply(interaction, solo.result(asked.user, game, played), in_place=in_place)
