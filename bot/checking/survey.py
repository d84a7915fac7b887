"""What the check can tell by looking: permissions, role order, backups and the gateway."""

import time
from collections.abc import Iterable
from functools import partial

import discord

from bot.delivery.members import look_up
from bot.delivery.roles import objection, require_grantable
from bot.ui.check import Finding, Mark
from engine.ledger.notices import WhyNot
from engine.settings import Settings
from engine.upkeep.housekeeping import Retention, Upkeep
from engine.words.errors import Refusal
from engine.words.text import (
    NOTHING,
    Channel,
    Code,
    Command,
    Date,
    Number,
    Role,
    Strong,
    Text,
    Verbatim,
    all_of,
    shown,
)

SLOW_GATEWAY_SECONDS = 1  # Of the 3 that an answer has.
_PERMISSIONS = {
    "view_channel": Text("View Channel"),
    "send_messages": Text("Send Messages"),
    "send_messages_in_threads": Text("Send Messages in Threads"),
    "embed_links": Text("Embed Links"),
    "attach_files": Text("Attach Files"),
    "create_public_threads": Text("Create Public Threads"),
}
FOR_THREADS = ("create_public_threads", "send_messages_in_threads")


def lacking(has: discord.Permissions, needed: Iterable[str]) -> list[str]:
    return [name for name in needed if not getattr(has, name)]


def grant(permissions: Iterable[str]) -> Text:
    named = all_of(Strong(_PERMISSIONS[name]) for name in permissions)
    return Text("Give me {permissions}, under Edit Channel → Permissions.", permissions=named)


def for_posting(channel: object) -> tuple[str, ...]:
    in_threads = isinstance(channel, discord.Thread | discord.ForumChannel)
    return "view_channel", f"send_messages{'_in_threads' * in_threads}", "embed_links"


def channels(
    interaction: discord.Interaction, guild: discord.Guild | None, settings: Settings, invite: str
) -> list[Finding]:
    """Those that the settings name, and this one if games may be played anywhere."""
    if not guild:
        cure = Text(
            "This server has only my commands. Invite me: <{invite}>", invite=Verbatim(invite)
        )
        return [Finding(Mark.BROKEN, Text("My bot user"), cure, "bot user", "not in the server")]
    named = [("channels", id_) for id_ in settings.channels or [interaction.channel_id or 0]]
    for setting in ("announce_channel", "log_channel"):
        if id_ := getattr(settings, setting):
            named.append((setting, id_))
    findings: dict[int, Finding] = {}
    for setting, id_ in named:  # Games need the most, so a channel's first use covers its others.
        if id_ not in findings:
            findings[id_] = _channel(interaction, guild, settings, setting, id_)
    return list(findings.values())


def _channel(
    interaction: discord.Interaction,
    guild: discord.Guild,
    settings: Settings,
    setting: str,
    channel_id: int,
) -> Finding:
    found = partial(Finding, subject=shown(Channel(channel_id)), key=setting)
    place = guild.get_channel_or_thread(channel_id)
    if channel_id == interaction.channel_id:
        channel, has = place or interaction.channel, interaction.app_permissions
    elif place and not (isinstance(place, discord.Thread) and not place.parent):
        channel, has = place, place.permissions_for(guild.me)
    else:
        cure = Text(
            "A channel has been deleted or archived. Choose another with {set}.",
            set=Command("admin set"),
        )
        return Finding(Mark.BROKEN, shown(Code(setting)), cure, setting, "gone")
    if isinstance(channel, discord.Thread) and channel.locked:
        return found(Mark.BROKEN, remark=Text("It is locked. Unlock it."), detail="locked")
    extras = ["attach_files"] if settings.pictures else []
    extras += FOR_THREADS if isinstance(channel, discord.TextChannel) else ()
    vital = lacking(has, for_posting(channel))
    if missing := vital + lacking(has, extras if setting == "channels" else ()):
        mark = Mark.BROKEN if vital else Mark.WARNING
        return found(mark, remark=grant(missing), detail=f"lacks {', '.join(missing)}")
    return found(Mark.OK, remark=NOTHING)


_CHOSEN_WITH = {"shop": "admin shop add", "night list": "night list"}
"""The uses of a role that are commands, and not settings."""


def roles(
    guild: discord.Guild | None,
    settings: Settings,
    for_sale: Iterable[int],
    for_winners: Iterable[int],
    invite: str,
) -> list[Finding]:
    """`invite` is the link that grants Manage Roles."""
    given = [("champion_role", settings.champion_role), *(("shop", id_) for id_ in for_sale)]
    given += (("night list", id_) for id_ in for_winners)
    findings = [_role(guild, settings, use, id_, invite) for use, id_ in given if id_]
    if guild and settings.manager_role and not guild.get_role(settings.manager_role):
        findings.append(_gone_role("manager_role"))
    none = Finding(Mark.OK, Text("There are none for me to give"), NOTHING, "roles", "none")
    return list(dict.fromkeys(findings)) or [none]


def _role(
    guild: discord.Guild | None, settings: Settings, use: str, role_id: int, invite: str
) -> Finding:
    why = objection(guild, role_id, settings.manager_role) if guild else WhyNot.NO_PERMISSION
    if why is WhyNot.GONE:
        return _gone_role(use)
    try:
        require_grantable(guild, role_id, settings.manager_role, invite)
    except Refusal as refusal:
        return Finding(
            Mark.BROKEN, _subject(use), refusal.text, use, why.name.lower() if why else ""
        )
    return Finding(Mark.OK, shown(Role(role_id)), NOTHING, use)


def _subject(use: str) -> Text:
    return shown(Command(use) if use in _CHOSEN_WITH else Code(use))


def _gone_role(use: str) -> Finding:
    command = Command(_CHOSEN_WITH.get(use, "admin set"))
    cure = Text("A role has been deleted. Choose another with {command}.", command=command)
    return Finding(Mark.BROKEN, _subject(use), cure, use, "gone")


def backup(upkeep: Upkeep, keep: Retention | None) -> Finding:
    found = partial(Finding, subject=Text("Last backup"), key="backup")
    if not (keep and keep.backups_kept):
        cure = Text(
            "Backups are off. The host turns them on with {variable}.",
            variable=Code("BUBKISS_BACKUPS_KEPT"),
        )
        return found(Mark.WARNING, remark=cure, detail="off")
    if not (last := upkeep.last_backup):
        why = Text("Not known yet. It is made a minute after a start, or by another process.")
        return found(Mark.UNTRIED, remark=why, detail="not tried by this process")
    if not last.made_at:
        cure = Text("None could be made. The host's log says why.")
        return found(Mark.BROKEN, remark=cure, detail="none")
    if upkeep.backup_is_stale:
        cure = Text(
            "{when}, and the next is overdue. The host's log says why.", when=Date(last.made_at)
        )
        return found(Mark.BROKEN, remark=cure, detail="overdue")
    return found(Mark.OK, remark=shown(Date(last.made_at)))


async def gateway(guild: discord.Guild | None, arrival_seconds: float) -> Finding:
    """The slower of the command's way here, and of the question that a table's clock asks."""
    found = partial(Finding, subject=Text("Delay to Discord"), key="gateway")
    detail, asked_at = f"the command took {arrival_seconds * 1000:.0f} ms", time.monotonic()
    if guild and await look_up(guild, [guild.me.id]) is None:
        cure = Text("Discord does not answer me. The host should check the connection.")
        return found(Mark.BROKEN, remark=cure, detail=f"{detail}, a question got no answer")
    asking_seconds = time.monotonic() - asked_at
    detail += f", a question {asking_seconds * 1000:.0f} ms" if guild else ""
    ms = Number(round((seconds := max(arrival_seconds, asking_seconds)) * 1000))
    if seconds >= SLOW_GATEWAY_SECONDS:
        cure = Text("{ms} ms is slow. The host should check the connection and load.", ms=ms)
        return found(Mark.WARNING, remark=cure, detail=detail)
    return found(Mark.OK, remark=Text("{ms} ms", ms=ms), detail=detail)
