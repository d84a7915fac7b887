"""`/hand` and its buttons. Each press finds the hand afresh, as whoever pressed may see it."""

import discord
from discord import Interaction, app_commands

from bot.cogs.base import CasinoCog
from bot.delivery.answers import Answer
from bot.delivery.replies import acknowledge, reply
from bot.inbound.context import request
from bot.inbound.controls import control
from bot.ui import replays as views
from engine.words.errors import Refusal
from engine.words.text import NOTHING, Text


class ReplayCommands(CasinoCog):
    @app_commands.command()
    @app_commands.rename(round_id="round")
    @app_commands.describe(round_id="The number under a result. Your last hand unless given")
    async def hand(self, interaction: Interaction, round_id: int | None = None) -> None:
        """Replay a hand of hold'em or Omaha, for your eyes only."""
        await self._show(interaction, round_id, views.RESULT, in_place=False)

    @control("replay")
    async def replay(self, interaction: Interaction, round_id: str) -> None:
        await self._show(interaction, int(round_id), views.RESULT, in_place=False)

    @control("step")
    async def step(self, interaction: Interaction, round_id: str, number: str, _name: str) -> None:
        await self._show(interaction, int(round_id), int(number))

    @control("share hand")
    async def share(self, interaction: Interaction, round_id: str, number: str) -> None:
        Answer.of(interaction).at_table = True
        _require_may_write(interaction)
        asked = request(interaction)
        hand = await self.casino.replays.to_share(asked, int(round_id), own_cards=True)
        await reply(interaction, views.ask_to_share(hand, int(number), asked.id), in_place=True)

    @control("post hand")
    async def post(
        self, interaction: Interaction, round_id: str, number: str, asked_id: str, cards: str
    ) -> None:
        Answer.of(interaction).at_table = True
        _require_may_write(interaction)
        asked, replays = request(interaction), self.casino.replays
        hand = await replays.to_share(asked, int(round_id), own_cards=cards == "own")
        await replays.note_shared(asked, int(asked_id))
        await acknowledge(interaction)
        known = await replays.chances(hand.game, views.matchups_of_post(hand.told))
        post, said = views.post(hand, asked.user.name, known), Text("Shared.")
        try:
            await self.tools.posts.put_up(asked.guild_id, asked.channel_id, post)
        except Refusal as refusal:  # The question is spent, so `Share` has to come back.
            said = refusal.text
        await self._show(interaction, hand.round_id, int(number), said=said)

    async def _show(
        self,
        interaction: Interaction,
        round_id: int | None,
        number: int,
        *,
        in_place: bool = True,
        said: Text = NOTHING,
    ) -> None:
        Answer.of(interaction).at_table = True
        asked, replays = request(interaction), self.casino.replays
        hand = await replays.look(asked, round_id)
        page = views.page_of(hand.told, number)
        if page.matchup and not replays.is_ready(hand.game, page.matchup):
            await acknowledge(interaction)  # A slow first answer is taken for a busy bot.
        known = await replays.chances(hand.game, filter(None, [page.matchup]))
        pictures = self.casino.last_settings(asked.guild_id).pictures
        message = views.replay(hand, page, known, pictures=pictures, said=said)
        await reply(interaction, message, in_place=in_place)


def _require_may_write(interaction: Interaction) -> None:
    may, in_thread = interaction.permissions, isinstance(interaction.channel, discord.Thread)
    if not (may.send_messages_in_threads if in_thread else may.send_messages):
        raise Refusal("You cannot post in this channel. Share the hand where you can.")
