"""`/night`."""

from discord import Interaction, app_commands

from bot.cogs.base import CasinoCog
from bot.delivery.replies import reply
from bot.delivery.roles import require_grantable
from bot.inbound.context import intake, request
from bot.inbound.controls import control
from bot.inbound.converters import suggest
from bot.inbound.suggestions import Suggestions
from bot.ui import night_standings
from bot.ui.message import Message
from engine.words.errors import Refusal
from engine.words.text import NOTHING


class NightCommands(CasinoCog):
    night = app_commands.Group(name="night", description="The server's regular poker nights.")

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
        role_id = await self.casino.night_roles.of(request(interaction), int(night))
        await reply(
            interaction,
            night_standings.winners_role(int(night), _unless_deleted(interaction, role_id)),
        )

    @control("night role pick")
    async def pick_role(self, interaction: Interaction, night: str, picked: str = "0") -> None:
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
