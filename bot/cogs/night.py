"""`/night`."""

from discord import Interaction, app_commands

from bot.cogs.base import CasinoCog
from bot.cogs.tournament import GAME_AND_ANTE, BuyIn, playing
from bot.delivery import forms
from bot.delivery.answers import Answer
from bot.delivery.replies import offer, reply
from bot.delivery.roles import require_grantable
from bot.games.tournament import NIGHT, OPTIONS
from bot.inbound.context import intake, request, typed_in_form
from bot.inbound.controls import control
from bot.inbound.converters import choices, suggest
from bot.inbound.places import sees_channel
from bot.inbound.suggestions import Suggestions
from bot.inbound.times import Schedule, as_they_would_type
from bot.ui import night_standings
from bot.ui import nights as views
from bot.ui.message import Message
from engine.games.tournament import options
from engine.games.tournament.lobby import MAX_BUY_IN
from engine.games.tournament.structure import NORMAL
from engine.games.tournament.table import TABLE_FOR
from engine.league.nights import Coming
from engine.request import Request
from engine.words.amounts import parse_number
from engine.words.errors import Refusal
from engine.words.text import NOTHING, Text


class NightCommands(CasinoCog):
    night = app_commands.Group(name="night", description="The server's regular poker nights.")

    @night.command()
    @app_commands.describe(
        name="What the night is called",
        when="friday 20:00, fri 8pm, daily 21:00, or a date and a time",
        buy_in="What each player puts into the prizes. 0 is a free game",
        **GAME_AND_ANTE,
    )
    @app_commands.choices(game=choices(TABLE_FOR))
    async def add(
        self,
        interaction: Interaction,
        name: str,
        when: Schedule,
        buy_in: BuyIn,
        game: str = "holdem",
        ante: bool = False,
    ) -> None:
        """Plan a poker night in this channel, if you manage the casino."""
        self.tools.tables.require_channel(interaction)
        asked, structure = request(interaction), playing(NORMAL, game, ante=ante)
        night_id = await self.casino.nights.add(asked, name, when, buy_in, structure)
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

    @night.command()
    @app_commands.describe(season="A past season; this one unless given")
    async def standings(self, interaction: Interaction, season: str = "") -> None:
        """Who is best over this season's poker nights."""
        await self.standings_page(interaction, season, "0")

    @standings.autocomplete("season")
    async def seasons(self, interaction: Interaction, typed: str) -> Suggestions:
        names = await intake(interaction).reads.run(
            interaction.user.id,
            lambda: self.casino.night_standings.season_names(request(interaction)),
        )
        found = suggest(map(str.lower, names or ()), "-".join(typed.split()))
        return [app_commands.Choice(name=c.name.upper(), value=c.name.upper()) for c in found]

    @control("night standings")
    async def standings_page(self, interaction: Interaction, season: str, page: str) -> None:
        table = await self.casino.night_standings.season(request(interaction), season)
        await _turn_to(
            interaction, night_standings.standings(table, interaction.user.id, int(page))
        )

    @control("played night")
    async def played_night(self, interaction: Interaction, *key: str) -> None:
        past = await self.casino.night_standings.night(request(interaction), tuple(map(int, key)))
        await _turn_to(interaction, night_standings.past_night(past, interaction.user.id))

    @control("night champions")
    async def champions_page(self, interaction: Interaction, page: str) -> None:
        titles, more = await self.casino.night_standings.champions(request(interaction), int(page))
        await _turn_to(interaction, night_standings.champions(titles, int(page), more))

    @control("night role")
    async def winners_role(self, interaction: Interaction, night: str) -> None:
        await self._to_manage(interaction, night)
        role_id = await self.casino.night_roles.of(request(interaction), int(night))
        await reply(
            interaction,
            night_standings.winners_role(int(night), _unless_deleted(interaction, role_id)),
        )

    @control("night role pick")
    async def pick_role(self, interaction: Interaction, night: str, picked: str = "0") -> None:
        await self._to_manage(interaction, night)
        roles, asked, problem = self.casino.night_roles, request(interaction), NOTHING
        role_id = _unless_deleted(interaction, await roles.of(asked, int(night)))
        try:
            if int(picked):
                manager_role = self.casino.last_settings(asked.guild_id).manager_role
                invite, by = self.tools.invite_for_roles, interaction.user
                require_grantable(interaction.guild, int(picked), manager_role, invite, by)
        except Refusal as refusal:
            problem = refusal.text
        else:
            await roles.choose(asked, int(night), role_id := int(picked))
        await _turn_to(interaction, night_standings.winners_role(int(night), role_id, problem))


async def _turn_to(interaction: Interaction, page: Message) -> None:
    """It takes the place of a private message, and never of one that the channel sees."""
    pressed = interaction.message
    await reply(interaction, page, in_place=bool(pressed and pressed.flags.ephemeral))


def _unless_deleted(interaction: Interaction, role_id: int) -> int:
    """0 for a role that has been deleted, which a menu could not show."""
    return role_id if interaction.guild and interaction.guild.get_role(role_id) else 0
