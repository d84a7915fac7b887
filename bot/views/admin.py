"""What admins are asked, and told."""

import discord

from bot.cogs.games.poker import CLASSIC_WARNING
from bot.outbound.names import literal, shown
from bot.views.boards import standing_line
from bot.views.message import GOLD, LOSS, Message, card, note, pager
from bot.views.tables import title
from bot.views.transfers import ask_import as ask_import
from bot.views.transfers import imported as imported
from bot.views.transfers import still_importing as still_importing
from engine.services.admin import MAX_REASON, Change, LogLine, SeasonPreview
from engine.services.boards import Standing
from engine.settings import SETTINGS, Settings
from engine.tables.view import TableView
from engine.text import count, listed, moment, money

WINNERS_NAMED = 10
MOVEMENTS = {
    "daily": "daily claim",
    "rebuy": "rebuy",
    "gift": "gift",
    "adjust": "admin adjustment",
    "import": "imported balance",
    "reset": "player reset",
}


def _reason(line: LogLine) -> list[str]:
    return [f"Reason: {literal(line.entry.reason, MAX_REASON)}"] if line.entry.reason else []


def bankroll_changed(heading: str, change: Change) -> Message:
    line = change.line
    lines = [f"{shown(line.target)} had {line.entry.before}.", f"Bankroll: {line.entry.after}"]
    return Message([card(heading, [*lines, *_reason(line)])], private=True)


def ask_reset(preview: SeasonPreview) -> discord.Embed:
    lines = [
        f"This starts **{count(preview.size.players, 'player')}** over.",
        "Open tables close, and their stakes go back first.",
        f"The standings are kept as season {preview.season.number}.",
        "`/admin undo` takes it back.",
    ]
    return card("Reset the whole server?", lines, colour=LOSS)


def new_season(change: Change, winners: list[Standing]) -> Message:
    entry = change.line.entry
    lines = [f"Everyone starts over with {money(change.settings.starting_bankroll)}."]
    lines += _reason(change.line)
    if winners:
        lines += ["", f"**The winners of {entry.before}**"]
        lines += map(standing_line, winners[:WINNERS_NAMED])
        if unnamed := winners[WINNERS_NAMED:]:
            lines.append(f"…and {len(unnamed):,} more tied at #{unnamed[0].rank:,}.")
        if any(winner.rank > place for place, winner in enumerate(winners, start=1)):
            lines.append("Ranks are the leaderboard's. Those on it who never played are not named.")
    return Message([card(f"🎉 {entry.after.capitalize()} is open", lines, colour=GOLD)])


def ask_undo(preview: SeasonPreview) -> discord.Embed:
    size, season = preview.size, preview.season
    others = [count(preview.points, "point")] if preview.points else []
    for reason, noun in MOVEMENTS.items():
        if number := preview.movements.get(reason):
            others.append(count(number, noun))
    lines = [
        f"Season {season.number - 1} comes back as it stood {moment(season.started_at)}.",
        f"This drops **{count(size.hands, 'hand')}** by {count(size.players, 'player')} since.",
        *([f"With them go {listed((f'**{what}**' for what in others), 'and')}."] if others else []),
        "Every change to a bankroll since then goes, and open tables close.",
        "A daily or a rebuy that is dropped can be taken again. Settings and breaks stay.",
        "",
        "**This is for everyone in the server, and it is final.**",
    ]
    return card("Undo the last reset?", lines, colour=LOSS)


def undone(change: Change) -> Message:
    heading = f"{change.line.entry.after.capitalize()} is back"
    lines = [
        "The last reset was undone. Bankrolls are as they were.",
        "If you took `/daily` or `/rebuy` since the reset, you can take it again.",
    ]
    return Message([card(heading, lines)])


def closed(tables: list[TableView]) -> Message:
    state = {True: "closed, and its stakes returned", False: "closes after this round"}
    return note("\n".join(f"{title(view)}: {state[view.closed]}." for view in tables))


def settings(current: Settings) -> Message:
    lines = [
        f"`{name}` **{current.shown(name)}**\n-# {setting.about}"
        for name, setting in SETTINGS.items()
    ]
    if current.poker_payouts == "classic":
        lines += ["", f"⚠️ {CLASSIC_WARNING}"]
    return Message([card("Settings", lines, footer="Change one with /admin set")], private=True)


def setting_changed(name: str, change: Change) -> Message:
    entry = change.line.entry
    text = f"`{name}` is now **{entry.after}**. It was {entry.before}."
    if name == "channels" and change.settings.channels is None:
        text += "\nGames can be played in every channel. To stop all play, set `games` to `none`."
    if name == "manager_role" and change.settings.manager_role:
        text += (
            "\nDiscord still hides `/admin` from that role. To show it, open Server Settings →"
            " Integrations → this bot → `/admin`, and add the role."
        )
    return note(text)


def mirrored(line: LogLine) -> Message:
    return Message([card("Admin log", log_lines(line))])


def _clipped(value: str) -> str:
    return value if len(value) <= 100 else f"{value[:100].rpartition(',')[0]}, …"


def log_lines(line: LogLine) -> list[str]:
    entry = line.entry
    target = f" {shown(line.target)}" if entry.target_id else ""
    return [
        f"**{shown(line.admin)}** · `{entry.action}`{target} · {moment(entry.at)}",
        f"{_clipped(entry.before)} → {_clipped(entry.after)}",
        *_reason(line),
    ]


def log(lines: list[LogLine], page: int, has_more: bool) -> Message:
    text = "\n\n".join("\n".join(log_lines(line)) for line in lines) or "No changes yet."
    embed = card("Admin log", [text], footer=f"Page {page + 1}")
    return Message([embed], pager(("log",), page, has_more), private=True)
