"""Which roles the bot may hand out, which only Discord can vouch for."""

import discord

from engine.ledger.notices import WhyNot
from engine.ledger.why_not import why_not
from engine.words.errors import Refusal
from engine.words.text import Role, Text, Verbatim, joined

_MODERATING = (
    *("administrator", "kick_members", "ban_members", "moderate_members", "view_audit_log"),
    *("mute_members", "deafen_members", "move_members", "mention_everyone", "pin_messages"),
)
POWERS = discord.Permissions(
    **{
        name: True
        for name, _ in discord.Permissions()
        if name.startswith("manage_") or name in _MODERATING
    }
)


def objection(guild: discord.Guild, role_id: int, manager_role: int | None) -> WhyNot | None:
    if not (role := guild.get_role(role_id)):
        return WhyNot.GONE
    if role.managed or role.is_default():
        return WhyNot.MANAGED
    in_channels = (channel.overwrites_for(role).pair()[0] for channel in guild.channels)
    if any(granted.value & POWERS.value for granted in (role.permissions, *in_channels)):
        return WhyNot.POWERFUL
    if role_id == manager_role:
        return WhyNot.MANAGER
    if not guild.me.guild_permissions.manage_roles:
        return WhyNot.NO_PERMISSION
    return None if role < guild.me.top_role else WhyNot.TOO_HIGH


def require_grantable(
    guild: discord.Guild | None,
    role_id: int,
    manager_role: int | None,
    invite: str,
    offered_by: discord.User | discord.Member | None = None,
) -> None:
    """`invite` is the link that grants Manage Roles."""
    why = objection(guild, role_id, manager_role) if guild and guild.me else WhyNot.NO_PERMISSION
    if why is WhyNot.NO_PERMISSION:
        way = Text("An admin can grant it with this link: <{invite}>", invite=Verbatim(invite))
        raise Refusal(joined(" ", (why_not(why, role_id), way)))
    if why:
        raise Refusal(why_not(why, role_id))
    if isinstance(offered_by, discord.Member) and not outranks(offered_by, role_id):
        raise Refusal(
            "{role} is not below your own highest role, so you cannot offer it.", role=Role(role_id)
        )


def outranks(member: discord.Member, role_id: int) -> bool:
    """As Discord has it, a server's owner is above every role."""
    role = member.guild.get_role(role_id)
    return bool(role and (member.id == member.guild.owner_id or role < member.top_role))
