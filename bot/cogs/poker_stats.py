"""The poker statistics behind `/stats`. Whoever presses gets their own, in private."""

from discord import Interaction

from bot.cogs.base import CasinoCog
from bot.delivery.replies import reply
from bot.inbound.context import request
from bot.inbound.controls import control
from bot.ui.poker_stats import statistics


class PokerStatsControls(CasinoCog):
    @control("poker_stats")
    async def show(self, interaction: Interaction) -> None:
        report = await self.casino.poker_stats.report(request(interaction))
        await reply(interaction, statistics(report))

    @control("poker_page")
    async def turn_page(self, interaction: Interaction, page: str, played: str) -> None:
        game, _, mode = played.partition("/")
        report = await self.casino.poker_stats.report(request(interaction), game, mode)
        is_private = bool(interaction.message and interaction.message.flags.ephemeral)
        await reply(interaction, statistics(report, page), in_place=is_private)
