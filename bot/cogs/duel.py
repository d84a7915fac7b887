"""`/duel`."""

import discord
from discord import Interaction, app_commands

from bot.cogs.base import CasinoCog
from bot.delivery import members
from bot.delivery.answers import Answer
from bot.inbound.context import person, request
from bot.inbound.controls import control
from bot.inbound.converters import AMOUNT_HELP, Bet, choices
from engine.games.duel.table import GAMES, Duel
from engine.games.kinds.terms import Mover
from engine.ledger.admission import NOT_A_MEMBER
from engine.request import Person
from engine.words.amounts import Amount
from engine.words.errors import Refusal
from engine.words.text import Text, User


class DuelCommands(CasinoCog):
    @app_commands.command()
    @app_commands.describe(
        player="Whom to challenge", amount=AMOUNT_HELP, game="What decides it: coin unless given"
    )
    @app_commands.choices(game=choices(GAMES))
    async def duel(
        self, interaction: Interaction, player: discord.User, amount: Bet, game: str = "coin"
    ) -> None:
        """Challenge a friend. The winner takes both stakes."""
        await self._challenge(interaction, person(player), amount, game)

    @control("rematch")
    async def rematch(
        self, interaction: Interaction, one: str, other: str, stake: str, game: str
    ) -> None:
        rivals = {int(one): int(other), int(other): int(one)}
        if interaction.user.id not in rivals:
            raise Refusal("A rematch is for the two who played.")
        rival_id = rivals[interaction.user.id]
        if await members.look_up(interaction.guild, [rival_id]) == {}:
            raise Refusal(NOT_A_MEMBER)
        await self._challenge(interaction, rival_id, Amount(int(stake)), game)

    async def _challenge(
        self, interaction: Interaction, rival: Person | int, amount: Amount, game: str
    ) -> None:
        def build(mover: Mover, rival_id: int, record: tuple[int, int]) -> Duel:
            return Duel.issue(mover, rival_id, record, amount, game)

        self.tools.tables.require_channel(interaction)
        view = await self.casino.hosts.challenge(request(interaction), rival, build)
        Answer.of(interaction).at_table = True
        challenged = view.felt.places[1].player
        greeting = Text("{player}, you are challenged.", player=User(challenged))
        await self.tools.table_answers.as_table(
            interaction, view, False, greeting, mentions=(challenged,)
        )
