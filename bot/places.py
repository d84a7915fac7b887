"""Settings that name a server's channels and roles, which only Discord can vouch for."""

import re
from collections.abc import Sequence

import discord

from bot.names import literal
from engine.amounts import tidy
from engine.errors import Refusal

Place = discord.abc.GuildChannel | discord.Thread | discord.Role


def candidates(guild: discord.Guild | None, setting: str) -> Sequence[Place] | None:
    """What a setting can name here, or None if it names no channel or role."""
    if setting not in ("channels", "log_channel", "manager_role") or not guild:
        return None
    if setting == "manager_role":
        return [role for role in guild.roles if not role.is_default()]
    channels = (c for c in guild.channels if not isinstance(c, discord.CategoryChannel))
    return [*channels, *guild.threads]


def can_see(user: discord.User | discord.Member, place: Place) -> bool:
    """No check runs before autocomplete, so a suggestion must not give a hidden channel away."""
    if isinstance(place, discord.Role):
        return True
    if isinstance(place, discord.Thread) or not isinstance(user, discord.Member):
        return False
    return place.permissions_for(user).view_channel


def as_ids(guild: discord.Guild | None, setting: str, text: str) -> str:
    """The value with its names and mentions turned into ids, all of them this server's."""
    places = candidates(guild, setting)
    if places is None or tidy(text) in ("all", "none"):
        return text
    whole = _matches(places, text)  # A role's name may have spaces in it.
    words = [text] if whole else re.findall(r"<[^>]*>|[^\s,<]+", text)
    found = [_only(_matches(places, word), word) for word in words]
    if setting == "log_channel" and guild:
        for channel in found:
            _require_postable(channel, guild.me)
    return " ".join(str(place.id) for place in found)


def _matches(places: Sequence[Place], word: str) -> list[Place]:
    word = tidy(word)
    return [
        p for p in places if word in (str(p.id), p.mention) or word.lstrip("#@") == tidy(p.name)
    ]


def _only(matches: list[Place], word: str) -> Place:
    if len(matches) != 1:
        how_many = "more than one" if matches else "no"
        raise Refusal(f"This server has {how_many} “{literal(word)}”. Pick from the suggestions.")
    return matches[0]


def _require_postable(channel: Place, me: discord.Member) -> None:
    if not isinstance(channel, discord.TextChannel | discord.Thread):
        raise Refusal("The log needs a text channel.")
    has = channel.permissions_for(me)
    if not (has.send_messages and has.embed_links):
        raise Refusal(f"I need View Channel, Send Messages and Embed Links in {channel.mention}.")
