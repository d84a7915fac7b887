"""`/contest`."""

from typing import Any

from discord import Interaction, app_commands
from discord.app_commands import Transform, Transformer

from bot.cogs.base import CasinoCog
from bot.delivery.replies import reply
from bot.games.catalogue import LOOKS
from bot.inbound.context import intake, request, typed_in
from bot.inbound.controls import control
from bot.inbound.converters import SPOT_KINDS, Amounts, choices, in_their_words, suggest
from bot.inbound.suggestions import Suggestions
from bot.ui import contest as views
from engine.games.catalogue import IN_CONTEST
from engine.words.amounts import Amount, Quote
from engine.words.text import Number


class ContestBets(Amounts):
    unit = Number

    async def quote(self, interaction: Interaction) -> Quote:
        return await intake(interaction).contest.quote(request(interaction))


class ContestSpots(Transformer[Any]):
    """Left as text, because the game decides how it is read."""

    async def transform(self, interaction: Interaction, value: str, /) -> str:
        return typed_in(interaction, value)

    async def autocomplete(self, interaction: Interaction, value: str | float, /) -> Suggestions:
        game = IN_CONTEST.get(interaction.namespace.game)
        return suggest(
            game.spots if game else (), str(value), in_their_words(interaction, *SPOT_KINDS)
        )


class ContestCommands(CasinoCog):
    contest = app_commands.Group(name="contest", description="A weekly contest, on equal chips.")

    @contest.command()
    @app_commands.describe(
        game="What to play",
        bet="Contest chips: 50, half, 25% or all",
        on="At roulette: what to bet on",
    )
    @app_commands.choices(game=choices(IN_CONTEST))
    async def play(
        self,
        interaction: Interaction,
        game: str,
        bet: Transform[Amount, ContestBets],
        on: Transform[str, ContestSpots] = "",
    ) -> None:
        """Play one of today's ten rounds, in private."""
        await self._play(interaction, game, bet, on)

    @control("contest")
    async def again(
        self, interaction: Interaction, played: str, stake: str, game: str, on: str = ""
    ) -> None:
        await self._play(interaction, game, Amount(int(stake)), on, int(played))

    @contest.command()
    async def standings(self, interaction: Interaction) -> None:
        """The week so far, and your own day."""
        await self.show_standings(interaction)

    @control("standings")
    async def show_standings(self, interaction: Interaction) -> None:
        found = await self.casino.contest.standings(request(interaction))
        await reply(interaction, views.standings(found, self.tools.mention))

    @contest.command()
    async def champions(self, interaction: Interaction) -> None:
        """Who won past weeks."""
        await self.champions_page(interaction, "0")

    @control("champions")
    async def champions_page(self, interaction: Interaction, page: str) -> None:
        weeks, has_more = await self.casino.contest.champions(request(interaction), int(page))
        message = views.champions(weeks, int(page), has_more)
        await reply(interaction, message, in_place=interaction.message is not None)

    async def _play(
        self, interaction: Interaction, key: str, bet: Amount, on: str, after: int | None = None
    ) -> None:
        game = IN_CONTEST[key].game(on)
        played = await self.casino.contest.play(request(interaction), game, bet, after)
        await reply(interaction, views.result(LOOKS, game, played), in_place=after is not None)
