"""The menus of `/admin setup`."""

import discord
from discord import Interaction

from bot.cogs.base import CasinoCog
from bot.delivery.replies import reply
from bot.delivery.roles import require_grantable
from bot.inbound.context import request
from bot.inbound.controls import control
from bot.inbound.places import accepted
from bot.ui import setup as views
from bot.ui.setup import KEEP, Choices
from engine.admin.configuring import preset_of
from engine.settings import Settings
from engine.words.errors import Refusal, Stale
from engine.words.text import NOTHING, Text


def _read(message: discord.Message) -> Choices:
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    preset, *others = (m for row in rows for m in row.children if isinstance(m, discord.SelectMenu))
    picked = (tuple(value.id for value in menu.default_values) for menu in others)
    return Choices(next(option.value for option in preset.options if option.default), *picked)


class SetupScreen(CasinoCog):
    @control("setup")
    async def on_screen(self, interaction: Interaction, what: str, *picked: str) -> None:
        settings = await self.casino.admin.settings(asked := request(interaction))
        if what == "open" or not interaction.message:
            await self.casino.configuring.note_pointed(asked.guild_id)
            await self._show(interaction, _as_it_is(settings, interaction.guild))
            return
        choices = shown = _read(interaction.message)
        if what == "preset":
            choices = shown._replace(preset=picked[0])
        elif what != "save":
            choices = shown._replace(**{what: tuple(map(int, picked))})  # type: ignore[arg-type]
        try:
            # The menu that was just used goes first, since only one problem is shown.
            for name in sorted(Choices._fields[1:], key=lambda name: name != what):
                self._vet(interaction, settings, name, choices)
            if what != "save":
                await self._show(interaction, choices)
                return
            if picked != (views.stamp(settings),):
                raise Stale("A setting has changed meanwhile. Check this, and press Save.")
            done = await self.casino.configuring.set_up(asked, choices.values)
            await reply(interaction, views.saved(done), in_place=True)
        except Refusal as refusal:
            # An app may go on showing a pick that was cleared, so even a refused one is kept.
            await self._show(interaction, choices, refusal.text)

    def vet(self, interaction: Interaction, settings: Settings, name: str, typed: str) -> str:
        """A setting's value as the casino takes it, once Discord has no objection."""
        value = accepted(interaction.guild, name, typed)
        if name == "champion_role" and value.isdigit():
            invite, by = self.tools.invite_for_roles, interaction.user
            require_grantable(interaction.guild, int(value), settings.manager_role, invite, by)
        return value

    def _vet(
        self, interaction: Interaction, settings: Settings, name: str, choices: Choices
    ) -> None:
        as_it_is = _as_it_is(settings, interaction.guild)
        if getattr(choices, name) != getattr(as_it_is, name):
            self.vet(interaction, settings, name, choices.values[name])

    async def _show(
        self, interaction: Interaction, choices: Choices, problem: Text = NOTHING
    ) -> None:
        preview = await self.casino.configuring.preview(request(interaction), choices.values)
        screen = views.screen(choices, preview, problem)
        await reply(interaction, screen, in_place=interaction.message is not None)


def _as_it_is(settings: Settings, guild: discord.Guild | None) -> Choices:
    """Without whatever has been deleted, which a menu could not show."""

    def still_there(*ids: int | None) -> tuple[int, ...]:
        found = (id_ for id_ in ids if id_ and guild)
        return tuple(
            i for i in found if guild and (guild.get_channel_or_thread(i) or guild.get_role(i))
        )

    return Choices(
        preset_of(settings) or KEEP,
        still_there(*settings.channels or ()),
        still_there(settings.announce_channel),
        still_there(settings.champion_role),
    )
