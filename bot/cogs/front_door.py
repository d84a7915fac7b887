"""`/play`, and the buttons of its screen."""

from dataclasses import replace
from functools import partial

from discord import Interaction, app_commands

from bot.cogs.base import CasinoCog
from bot.delivery.answers import Answer
from bot.delivery.replies import acknowledge, reply
from bot.games.catalogue import LOOKS
from bot.inbound.context import request
from bot.inbound.controls import control
from bot.inbound.places import sees_channel
from bot.ui import front_door, players
from bot.ui.message import Message
from engine.games.stored import Thread
from engine.tables.view import TableView
from engine.words.errors import Stale
from engine.words.text import NOTHING, Text


class FrontDoor(CasinoCog):
    @app_commands.command()
    async def play(self, interaction: Interaction) -> None:
        """Start here: your chips, the games and the open tables."""
        await self.open_screen(interaction)

    @control("play")
    async def open_screen(self, interaction: Interaction) -> None:
        screen = await self._screen(interaction)
        await reply(interaction, screen, in_place=interaction.message is not None)

    @control("daily")
    async def daily(self, interaction: Interaction) -> None:
        paid = await self.casino.bank.daily(request(interaction))
        screen = await self._screen(interaction, players.on_the_house(paid))
        await reply(interaction, replace(screen, is_result=True), in_place=True)

    @control("fetch table")
    async def fetch_table(self, interaction: Interaction, table: str) -> None:
        """Move a table of this channel to the bottom, as asking for it by command does."""
        self.tools.tables.require_channel(interaction)
        asked = request(interaction)
        view = await self.casino.tables.find(asked, int(table))
        if not view or view.closed or view.channel_id != asked.channel_id:
            raise Stale("That table has closed.")
        Answer.of(interaction).at_table = True
        await self.tools.table_answers.as_table(interaction, view, False, NOTHING)

    @control("post door")
    async def post(self, interaction: Interaction) -> None:
        await self.casino.admin.settings(asked := request(interaction))  # Only a manager may.
        await acknowledge(interaction)  # A post may have to wait for its turn.
        await self.tools.posts.put_up(asked.guild_id, asked.channel_id, front_door.poster())
        await reply(interaction, front_door.posted())

    async def _screen(self, interaction: Interaction, title: Text = front_door.TITLE) -> Message:
        asked, guild = request(interaction), interaction.guild
        is_seen = partial(sees_channel, interaction)
        found = await self.casino.entrance.prospects(asked)
        tables = [v for v in await self.casino.tables.listing(asked) if is_seen(_door_to(v))]
        play_in = [id_ for id_ in found.play_in if not guild or guild.get_channel_or_thread(id_)]
        coming = await self.casino.nights.coming(asked.guild_id)
        nights = [night for night in coming if is_seen(night.row.channel_id)]
        return front_door.screen(LOOKS, found, tables, asked.channel_id, play_in, title, nights)


def _door_to(view: TableView) -> int:
    """The channel that one must see to reach it. A private table is listed only to its guests."""
    return view.parent_id if view.is_private and view.thread is Thread.OWN else view.channel_id
