"""`/night`."""

from discord import Interaction, app_commands

from bot.cogs.base import CasinoCog
from bot.cogs.tournament import BuyIn
from bot.delivery import forms
from bot.delivery.answers import Answer
from bot.delivery.replies import offer, reply
from bot.games.tournament import NIGHT, OPTIONS
from bot.inbound.context import request, typed_in_form
from bot.inbound.controls import control
from bot.inbound.places import sees_channel
from bot.inbound.times import Schedule, as_they_would_type
from bot.ui import nights as views
from bot.ui.message import Message
from engine.games.tournament import options
from engine.games.tournament.lobby import MAX_BUY_IN
from engine.league.nights import Coming
from engine.request import Request
from engine.words.amounts import parse_number
from engine.words.text import NOTHING, Text


class NightCommands(CasinoCog):
    night = app_commands.Group(name="night", description="The server's regular poker nights.")

    @night.command()
    @app_commands.describe(
        name="What the night is called",
        when="friday 20:00, fri 8pm, daily 21:00, or a date and a time",
        buy_in="What each player puts into the prizes. 0 is a free game",
    )
    async def add(self, interaction: Interaction, name: str, when: Schedule, buy_in: BuyIn) -> None:
        """Plan a poker night in this channel, if you manage the casino."""
        self.tools.tables.require_channel(interaction)
        night_id = await self.casino.nights.add(asked := request(interaction), name, when, buy_in)
        found, guild = await self.casino.nights.programme(asked), interaction.guild
        makes_events = bool(guild and guild.me.guild_permissions.create_events)
        said = views.added(has_zone=found.has_zone, makes_events=makes_events)
        night = found.night(night_id)
        await reply(interaction, views.screen(found, night, asked.user.id, asked.channel_id, said))

    @night.command(name="list")
    async def list_(self, interaction: Interaction) -> None:
        """The coming poker nights."""
        await self.show_all(interaction)

    @control("nights")
    async def show_all(self, interaction: Interaction) -> None:
        found = await self.casino.nights.programme(asked := request(interaction))
        seen = [
            n for n in found.nights if found.manages or sees_channel(interaction, n.row.channel_id)
        ]
        screen = views.programme(found := found._replace(nights=seen))
        if len(seen) == 1:
            screen = views.screen(found, seen[0], asked.user.id, asked.channel_id)
        await reply(interaction, screen, in_place=interaction.message is not None)

    @control("night")
    async def show(self, interaction: Interaction, night: str) -> None:
        await reply(interaction, await self._screen(request(interaction), night), in_place=True)

    @control("count me")
    async def count_me(self, interaction: Interaction, night: str, way: str) -> None:
        await self.casino.nights.count(asked := request(interaction), int(night), is_in=way == "in")
        found = await self.casino.nights.programme(asked)
        said = views.counted_in(coming := found.night(int(night)), is_in=way == "in")
        screen = views.screen(found, coming, asked.user.id, asked.channel_id, said)
        await reply(interaction, screen, in_place=True)

    @control("night edit", opens_form=True)
    async def press_edit(self, interaction: Interaction, night: str) -> None:
        found = await self._to_manage(interaction, night)
        when = as_they_would_type(interaction, found.when.to_row())
        filled = (found.structure.name, when, str(found.row.buy_in))
        then, language = ("night edited", night, interaction.id), Answer.of(interaction).language()
        await offer(interaction, forms.form(Text("Edit"), then, (*NIGHT,), language, filled))

    @control("night edited")
    async def edited(self, interaction: Interaction, night: str, _opening: str) -> None:
        name, when, buy_in = typed_in_form(interaction).values()
        chips = parse_number(buy_in, 0, MAX_BUY_IN)
        await self.casino.nights.edit(request(interaction), int(night), name, when, chips)
        await self.show(interaction, night)

    @control("night options", opens_form=True)
    async def press_options(self, interaction: Interaction, night: str) -> None:
        filled = options.as_typed((await self._to_manage(interaction, night)).structure)
        then, language = ("night opted", night, interaction.id), Answer.of(interaction).language()
        await offer(interaction, forms.form(Text("Options"), then, (*OPTIONS,), language, filled))

    @control("night opted")
    async def opted(self, interaction: Interaction, night: str, _opening: str) -> None:
        boxes = tuple(typed_in_form(interaction).values())
        await self.casino.nights.set_options(request(interaction), int(night), boxes)
        await self.show(interaction, night)

    @control("night here")
    async def move_here(self, interaction: Interaction, night: str) -> None:
        self.tools.tables.require_channel(interaction)
        await self.casino.nights.move_here(request(interaction), int(night))
        await self.show(interaction, night)

    @control("night skip")
    async def skip(self, interaction: Interaction, night: str) -> None:
        found = await self._to_manage(interaction, night)

        async def skip(confirmed: Request) -> Message:
            await self.casino.nights.skip(confirmed, found.row.id, found.row.starts_at)
            return await self._screen(confirmed, night, Text("Skipped."))

        await self.tools.confirmations.ask(interaction, views.ask_skip(found), skip)

    @control("night unskip")
    async def unskip(self, interaction: Interaction, night: str) -> None:
        await self.casino.nights.unskip(request(interaction), int(night))
        await self.show(interaction, night)

    @control("night remove")
    async def remove(self, interaction: Interaction, night: str) -> None:
        found = await self._to_manage(interaction, night)

        async def remove(confirmed: Request) -> Message:
            await self.casino.nights.remove(confirmed, found.row.id)
            return views.removed()

        await self.tools.confirmations.ask(interaction, views.ask_remove(found), remove)

    async def _to_manage(self, interaction: Interaction, night: str) -> Coming:
        found = await self.casino.nights.programme(request(interaction), to_manage=True)
        return found.night(int(night))

    async def _screen(self, asked: Request, night: str, said: Text = NOTHING) -> Message:
        found = await self.casino.nights.programme(asked)
        return views.screen(found, found.night(int(night)), asked.user.id, asked.channel_id, said)
