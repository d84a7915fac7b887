"""Which roles the bot may hand out, which only Discord can vouch for."""

import discord

from engine.ledger.notices import WhyNot
from engine.ledger.why_not import why_not
from engine.words.errors import Refusal
from engine.words.text import Code, Role, Text, Verbatim, all_of, joined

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
_NAMES_IN_APPS = {"manage_guild": "Manage Server", "moderate_members": "Timeout Members"}


def _powers(role: discord.Role) -> list[str]:
    """What a holder could do, in the server or in a channel, that @everyone cannot."""
    everyone = role.guild.default_role
    gained = role.permissions.value & ~everyone.permissions.value
    for channel in role.guild.channels:
        if granted := channel.overwrites_for(role).pair()[0].value & POWERS.value:
            gained |= granted & ~channel.permissions_for(everyone).value
    names = (name for name, has in discord.Permissions(gained & POWERS.value) if has)
    return [_NAMES_IN_APPS.get(name, name.replace("_", " ").title()) for name in names]


def objection(guild: discord.Guild, role_id: int, manager_role: int | None) -> WhyNot | None:
    if not (role := guild.get_role(role_id)):
        return WhyNot.GONE
    if role.managed or role.is_default():
        return WhyNot.MANAGED
    if _powers(role):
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
    if why is WhyNot.POWERFUL and guild and (role := guild.get_role(role_id)):
        which = Text("It has {permissions}.", permissions=all_of(map(Code, _powers(role))))
        raise Refusal(joined(" ", (why_not(why, role_id), which)))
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
