"""Reads an interaction into the terms the casino uses."""

from typing import Any, NamedTuple

import discord
from discord import Interaction

from bot.delivery.members import name_from, name_of
from bot.inbound.suggestions import Reads
from bot.locales.choosing import Languages
from engine.league.contest import Contest
from engine.players.quotes import Quotes
from engine.request import Person, Request
from engine.words.errors import Refusal


class Intake(NamedTuple):
    """What reading an option or suggesting one needs. The door hands it to each interaction."""

    languages: Languages
    quotes: Quotes
    contest: Contest
    reads: Reads


def intake(interaction: Interaction) -> Intake:
    found: Intake = interaction.extras["intake"]
    return found


def person(user: discord.User | discord.Member) -> Person:
    """Discord hands over a user who is in the server as a member."""
    return Person(user.id, name_of(user), user.bot, is_member=isinstance(user, discord.Member))


def typed_in(interaction: Interaction, text: str) -> str:
    """The text, for a parser that may then read it in its writer's language."""
    return intake(interaction).languages.typed(interaction, text)


def typed_in_form(interaction: Interaction) -> dict[str, str]:
    """What was typed or picked in each field of a submitted form, in order."""
    data: dict[str, Any] = dict(interaction.data or {})
    boxes = (row.get("component") or row["components"][0] for row in data["components"])
    said = {box["custom_id"]: "".join(box.get("values") or box.get("value") or "") for box in boxes}
    return {name: typed_in(interaction, text) for name, text in said.items()}


def picked_people(interaction: Interaction) -> list[Person]:
    """From a menu of members."""
    data: dict[str, Any] = dict(interaction.data or {})
    users, members = data["resolved"]["users"], data["resolved"].get("members", {})

    def person_with(id_: str) -> Person:
        user, nick = users[id_], members.get(id_, {}).get("nick")
        name = name_from(nick or user.get("global_name") or "", user["username"])
        return Person(int(id_), name, bool(user.get("bot")), is_member=id_ in members)

    return list(map(person_with, data["values"]))


def request(interaction: Interaction) -> Request:
    user, channel = interaction.user, interaction.channel
    if not (interaction.guild_id and channel and isinstance(user, discord.Member)):
        raise Refusal("The casino is open in servers only.")
    permissions, answer = interaction.permissions, interaction.extras.get("answer")
    return Request(
        id=interaction.id,
        guild_id=interaction.guild_id,
        channel_id=channel.id,
        user=person(user),
        parent_id=channel.parent_id if isinstance(channel, discord.Thread) else 0,
        manages_guild=permissions.manage_guild or permissions.administrator,
        role_ids=frozenset(role.id for role in user.roles),
        answerable=answer.is_possible if answer else None,
    )
