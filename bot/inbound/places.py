"""Settings that name a server's channels and roles, which only Discord can vouch for."""

import re
from collections.abc import Sequence

import discord

from bot.outbound.names import literal
from engine.amounts import tidy
from engine.errors import Refusal
from engine.settings import OFF, SETTINGS

ChannelOrRole = discord.abc.GuildChannel | discord.Thread | discord.Role
MAX_QUOTE = 100


def candidates(guild: discord.Guild | None, setting: str) -> Sequence[ChannelOrRole] | None:
    """What a setting can name here, or None if it names no channel or role."""
    if setting not in ("channels", "log_channel", "manager_role") or not guild:
        return None
    if setting == "manager_role":
        return [role for role in guild.roles if not role.is_default()]
    channels = (c for c in guild.channels if not isinstance(c, discord.CategoryChannel))
    return [*channels, *guild.threads]


def can_see(user: discord.User | discord.Member, place: ChannelOrRole) -> bool:
    """No check runs before autocomplete, so a suggestion must not give a hidden channel away."""
    if isinstance(place, discord.Role):
        return True
    if not isinstance(user, discord.Member):
        return False
    if isinstance(place, discord.Thread) and (place.is_private() or not place.parent):
        return False
    return place.permissions_for(user).view_channel


def accepted(guild: discord.Guild | None, setting: str, text: str) -> str:
    """Like `as_ids`, but refuses whatever the setting would, and quotes what was typed."""
    try:
        value = as_ids(guild, setting, text)
        SETTINGS[setting].parse(value)
    except Refusal as refusal:
        raise Refusal(f"`{setting}` cannot be “{literal(text, MAX_QUOTE)}”. {refusal}") from None
    return value


def as_ids(guild: discord.Guild | None, setting: str, text: str) -> str:
    """The value with its names and mentions turned into ids, all of them this server's."""
    places = candidates(guild, setting)
    if places is None or tidy(text) in (*OFF, *SETTINGS[setting].examples):
        return text
    kind = "role" if setting == "manager_role" else "channel"
    whole = kind == "role" or _matches(places, text)  # A name may have spaces in it.
    words = [text] if whole else re.findall(r"<[^>]*>|[^\s,<]+", text)
    found = [_only(_matches(places, word), kind, word) for word in words]
    if setting == "log_channel" and guild:
        for channel in found:
            _require_postable(channel, guild.me)
    return " ".join(str(place.id) for place in found)


def _matches(places: Sequence[ChannelOrRole], word: str) -> list[ChannelOrRole]:
    word = tidy(word)
    return [
        p
        for p in places
        if word in (str(p.id), p.mention)
        or tidy(p.name) in (word, word.lstrip("#@"), re.sub("^[#@]", "", word))
    ]


def _only(matches: list[ChannelOrRole], kind: str, word: str) -> ChannelOrRole:
    if len(matches) != 1:
        how_many = "more than one" if matches else "no"
        named = f"{kind} “{literal(word, MAX_QUOTE)}”"
        raise Refusal(f"This server has {how_many} {named}. Pick from the suggestions.")
    return matches[0]


def _require_postable(channel: ChannelOrRole, me: discord.Member) -> None:
    if not isinstance(channel, discord.TextChannel | discord.Thread):
        raise Refusal("The log needs a text channel or a thread.")
    in_thread = isinstance(channel, discord.Thread)
    if isinstance(channel, discord.Thread) and (channel.locked or not channel.parent):
        raise Refusal(f"{channel.mention} is closed to new messages. Unlock it, or pick another.")
    has = channel.permissions_for(me)
    if not (has.embed_links and (has.send_messages_in_threads if in_thread else has.send_messages)):
        send = "Send Messages in Threads" if in_thread else "Send Messages"
        raise Refusal(f"I need View Channel, {send} and Embed Links in {channel.mention}.")
