"""The leaderboards."""

from contextlib import suppress

from discord import app_commands

from bot.cogs.base import CasinoCog
from bot.converters import choices
from bot.inbound.context import Interaction, request
from bot.inbound.controls import control
from bot.outbound import members
from bot.outbound.replies import reply
from bot.views import boards
from engine.casino import Casino
from engine.errors import Unavailable
from engine.games.catalogue import GAMES
from engine.services.boards import BOARDS, BoardChoice

MAX_LOOKUPS = members.MAX_LOOKUPS


class BoardCommands(CasinoCog):
    def __init__(self, casino: Casino) -> None:
        super().__init__(casino)
        self._looking_up: set[int] = set()  # Guilds. The gateway rations these requests.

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
        await self._show(interaction, BoardChoice(board, game, season), mine=True)

    @control("board")
    async def turn_page(
        self, interaction: Interaction, owner: str, board: str, game: str, season: str, page: str
    ) -> None:
        choice = BoardChoice(board, game or None, int(season), int(page))
        await self._show(interaction, choice, mine=int(owner) == interaction.user.id)

    async def _show(self, interaction: Interaction, choice: BoardChoice, mine: bool) -> None:
        """Answer at once. Then, if anyone shown turns out to have left, edit them out."""
        asked, guild = request(interaction), interaction.guild
        first = page = await self.casino.boards.page(asked, choice)
        message = boards.board(page, asked.user.id, private=not mine)
        answered = await reply(interaction, message, in_place=mine and bool(interaction.message))
        if not answered or not guild or guild.unavailable or guild.id in self._looking_up:
            return
        self._looking_up.add(guild.id)
        try:
            with suppress(Unavailable):
                for _ in range(MAX_LOOKUPS):
                    others = (s for s in page.standings if s.user_id != asked.user.id)
                    if not await members.refresh(self.casino.boards, guild, others):
                        break
                    page = await self.casino.boards.page(asked, choice)
        finally:
            self._looking_up.discard(guild.id)
        if page != first:
            await reply(interaction, boards.board(page, asked.user.id), in_place=True)
