"""The leaderboards."""

from discord import app_commands

from bot.cogs.base import CasinoCog
from bot.context import Interaction, request
from bot.controls import control
from bot.converters import choices
from bot.replies import reply
from bot.views import boards
from engine.boards import BOARDS, BoardChoice
from engine.games import GAMES


class BoardCommands(CasinoCog):
    @app_commands.command()
    @app_commands.describe(
        board="What to rank by", game="One game only", season="An earlier season"
    )
    @app_commands.choices(board=choices(BOARDS), game=choices(GAMES))
    async def leaderboard(
        self,
        interaction: Interaction,
        board: str | None = None,
        game: str | None = None,
        season: int | None = None,
    ) -> None:
        """Who is on top, and where you stand."""
        await self._show(interaction, BoardChoice(board, game, season))

    @control("board")
    async def turn_page(
        self, interaction: Interaction, owner: str, board: str, game: str, season: str, page: str
    ) -> None:
        mine = int(owner) == interaction.user.id
        choice = BoardChoice(board, game or None, int(season), int(page))
        await self._show(interaction, choice, in_place=mine, private=not mine)

    async def _show(
        self,
        interaction: Interaction,
        choice: BoardChoice,
        in_place: bool = False,
        private: bool = False,
    ) -> None:
        page = await self.casino.boards.page(request(interaction), choice)
        await reply(
            interaction, boards.board(page, interaction.user.id, private), in_place=in_place
        )
