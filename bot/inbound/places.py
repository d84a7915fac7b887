"""Settings that name a server's channels and roles, which only Discord can vouch for."""

import re
from collections.abc import Sequence

import discord

from bot.locales.choosing import parse_language
from bot.locales.names import plain
from engine.settings import OFF, SETTINGS
from engine.words.amounts import tidy
from engine.words.errors import Refusal
from engine.words.text import Channel, Code, Role, Text, Typed, joined

ChannelOrRole = discord.abc.GuildChannel | discord.Thread | discord.Role
MAX_QUOTE = 100
_ROLES = ("manager_role", "champion_role", "night_ping_role")
_POSTED_IN = ("log_channel", "announce_channel")


def candidates(guild: discord.Guild | None, setting: str) -> Sequence[ChannelOrRole] | None:
    """What a setting can name here, or None if it names no channel or role."""
    if setting not in ("channels", *_POSTED_IN, *_ROLES) or not guild:
        return None
    if setting in _ROLES:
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


def sees_channel(interaction: discord.Interaction, channel_id: int) -> bool:
    place = interaction.guild.get_channel_or_thread(channel_id) if interaction.guild else None
    return channel_id == interaction.channel_id or bool(place and can_see(interaction.user, place))


def accepted(guild: discord.Guild | None, setting: str, text: str) -> str:
    """Like `as_ids`, but refuses whatever the setting would, and quotes what was typed."""
    try:
        value = parse_language(text) if setting == "language" else as_ids(guild, setting, text)
        SETTINGS[setting].parse(value)
    except Refusal as refusal:
        what = Text("{setting} cannot be “{typed}”.", setting=Code(setting), typed=_quoted(text))
        raise Refusal(joined(" ", (what, refusal.text))) from None
    return value


def _quoted(text: str) -> Typed:
    return Typed(plain(text, MAX_QUOTE))


def as_ids(guild: discord.Guild | None, setting: str, text: str) -> str:
    """The value with its names and mentions turned into ids, all of them this server's."""
    places = candidates(guild, setting)
    if places is None or tidy(text) in (*OFF, *SETTINGS[setting].examples):
        return text
    kind = "role" if setting in _ROLES else "channel"
    whole = kind == "role" or _matches(places, text)  # A name may have spaces in it.
    words = [text] if whole else re.findall(r"<[^>]*>|[^\s,<]+", text)
    found = [_only(_matches(places, word), kind, word) for word in words]
    if setting in _POSTED_IN and guild:
        for channel in found:
            _require_postable(channel, guild.me)
    if setting == "night_ping_role" and guild:
        _require_pingable(found[0], guild.me)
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
    if len(matches) == 1:
        return matches[0]
    name = _quoted(word)
    if kind == "role":
        none = Text("This server has no role “{name}”.", name=name)
        several = Text("This server has more than one role “{name}”.", name=name)
    else:
        none = Text("This server has no channel “{name}”.", name=name)
        several = Text("This server has more than one channel “{name}”.", name=name)
    raise Refusal(joined(" ", (several if matches else none, Text("Pick from the suggestions."))))


def _require_pingable(role: ChannelOrRole, me: discord.Member) -> None:
    assert isinstance(role, discord.Role)
    if not (role.mentionable or me.guild_permissions.mention_everyone):
        raise Refusal(
            "I may not ping {role}. In the role's settings, allow anyone to mention it.",
            role=Role(role.id),
        )


def _require_postable(channel: ChannelOrRole, me: discord.Member) -> None:
    if not isinstance(channel, discord.TextChannel | discord.Thread):
        raise Refusal("That needs a text channel or a thread.")
    here = Channel(channel.id)
    if isinstance(channel, discord.Thread) and (channel.locked or not channel.parent):
        raise Refusal(
            "{thread} is closed to new messages. Unlock it, or pick another.", thread=here
        )
    has = channel.permissions_for(me)
    if isinstance(channel, discord.Thread):
        can_send = has.send_messages_in_threads
        need = Text(
            "I need View Channel, Send Messages in Threads and Embed Links in {thread}.",
            thread=here,
        )
    else:
        can_send = has.send_messages
        need = Text(
            "I need View Channel, Send Messages and Embed Links in {channel}.", channel=here
        )
    if not (can_send and has.embed_links):
        raise Refusal(need)
