"""Reads an interaction into the terms the casino uses."""

from typing import TYPE_CHECKING, TypeAlias

import discord

from bot.delivery.names import STAND_IN, plain
from engine.request import Person, Request
from engine.words.errors import Refusal
from engine.words.text import Text

if TYPE_CHECKING:
    from bot.client import Bubkiss

Interaction: TypeAlias = discord.Interaction["Bubkiss"]


def person(user: discord.User | discord.Member) -> Person:
    """Discord hands over a user who is in the server as a member."""
    name = plain(user.display_name) or plain(user.name) or STAND_IN
    return Person(user.id, name, user.bot, is_member=isinstance(user, discord.Member))


def typed_in(interaction: Interaction, text: str) -> str:
    """The text, for a parser that may then read it in its writer's language."""
    return interaction.client.languages.typed(interaction, text)


def request(interaction: Interaction) -> Request:
    user, channel = interaction.user, interaction.channel
    if not (interaction.guild_id and channel and isinstance(user, discord.Member)):
        raise Refusal(Text("The casino is open in servers only."))
    permissions = interaction.permissions
    return Request(
        id=interaction.id,
        guild_id=interaction.guild_id,
        channel_id=channel.id,
        user=person(user),
        parent_id=channel.parent_id if isinstance(channel, discord.Thread) else 0,
        manages_guild=permissions.manage_guild or permissions.administrator,
        role_ids=frozenset(role.id for role in user.roles),
        answerable=interaction.extras.get("answerable"),
    )
