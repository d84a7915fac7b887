"""The leaderboards."""

import asyncio
from contextlib import suppress
from weakref import WeakValueDictionary

import discord
from discord import Interaction, app_commands

from bot.cogs.base import CasinoCog, Tools
from bot.delivery import members
from bot.delivery.replies import reply
from bot.inbound.context import request
from bot.inbound.controls import control
from bot.inbound.converters import choices
from bot.ui import boards
from data.records import BOARDS
from engine.casino import Casino
from engine.games.catalogue import GAMES
from engine.players.boards import BoardChoice, BoardPage
from engine.request import Request
from engine.words.errors import Refusal


class BoardCommands(CasinoCog):
    def __init__(self, casino: Casino, tools: Tools) -> None:
        super().__init__(casino, tools)
        # By guild, since the gateway rations lookups.
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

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
        """Answer at once. Then, if anyone shown turns out to have left, edit them out.

        An id that came from an import without a name is looked up first: it may be nobody here.
        """
        asked, guild = request(interaction), interaction.guild
        page = await self.casino.boards.page(asked, choice)
        if looked := not all(standing.name for standing in page.standings):
            page = await self._members_only(asked, guild, choice)
        message = boards.board(page, asked.user.id, private=not mine)
        answered = await reply(interaction, message, in_place=mine and bool(interaction.message))
        if answered and not looked and asked.guild_id not in self._turns:
            with suppress(Refusal):
                if (checked := await self._members_only(asked, guild, choice, page)) != page:
                    await reply(interaction, boards.board(checked, asked.user.id), in_place=True)

    async def _members_only(
        self,
        asked: Request,
        guild: discord.Guild | None,
        choice: BoardChoice,
        page: BoardPage | None = None,
    ) -> BoardPage:
        """Once one of its players has gone, those who would move up are asked about as well."""
        service = self.casino.boards
        async with self._turns.setdefault(asked.guild_id, asyncio.Lock()):
            ahead = page = page or await service.page(asked, choice)
            for _ in range(members.MAX_LOOKUPS):
                others = (s for s in ahead.standings if s.user_id != asked.user.id or not s.name)
                if not await members.refresh(self.casino.membership, guild, others):
                    return page
                checked = {standing.user_id for standing in ahead.standings}
                page = await service.page(asked, choice)
                if checked.issuperset(standing.user_id for standing in page.standings):
                    return page
                ahead = await service.page(asked, choice, members.MAX_IDS)
        raise Refusal("I am still checking who on that board is a member. Ask again in a minute.")
