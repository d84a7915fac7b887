"""What admins are asked, and told."""

from collections.abc import Callable

from bot.locales.language import ENGLISH
from bot.locales.wording import render
from bot.ui.boards import standing_line
from bot.ui.looks import Looks
from bot.ui.message import GOLD, LOSS, Card, Message, card, note, pager
from bot.ui.results import points
from bot.ui.tables import title
from data.records import LogLine, Standing
from data.rows import THE_BOT
from engine.admin.seasons import SeasonPreview
from engine.ledger import changes
from engine.ledger.changes import Change
from engine.settings import SETTINGS, Settings
from engine.tables.view import TableView
from engine.words.phrases import from_row
from engine.words.text import (
    NOTHING,
    Chips,
    Code,
    Command,
    Joined,
    Moment,
    Name,
    Number,
    Strong,
    Text,
    Typed,
    Verbatim,
    all_of,
    counted,
    joined,
)

WINNERS_NAMED = 10
MAX_LOGGED = 100  # Characters of one value, so that a page of the log fits an embed.
MOVEMENTS: dict[str, Callable[[int], Text]] = {
    "daily": lambda n: counted("{n} daily claim", "{n} daily claims", n),
    "rebuy": lambda n: counted("{n} rebuy", "{n} rebuys", n),
    "gift": lambda n: counted("{n} gift", "{n} gifts", n),
    "adjust": lambda n: counted("{n} admin adjustment", "{n} admin adjustments", n),
    "import": lambda n: counted("{n} imported balance", "{n} imported balances", n),
    "prize": lambda n: counted("{n} contest prize", "{n} contest prizes", n),
    "shop": lambda n: counted("{n} purchase of a role", "{n} purchases of roles", n),
    "reset": lambda n: counted("{n} player reset", "{n} player resets", n),
}


def _reason(line: LogLine) -> list[Text]:
    reason = Typed(line.entry.reason)
    return [Text("Reason: {reason}", reason=reason)] if reason else []


def bankroll_changed(heading: Text, change: Change) -> Message:
    line = change.line
    lines = [
        Text("{name} had {holdings}.", name=Name(line.target), holdings=change.before),
        Text("Bankroll: {chips}", chips=change.after),
    ]
    return Message([card(heading, [*lines, *_reason(line)])], private=True)


def ask_reset(preview: SeasonPreview) -> Card:
    players = preview.size.players
    lines = [
        counted("This starts **{n} player** over.", "This starts **{n} players** over.", players),
        Text("Open tables close, and their stakes go back first."),
        Text("Bans, bought roles and the week's contest stay."),
        Text("The standings are kept as season {number}.", number=preview.season.number),
        Text("{undo} takes it back.", undo=Command("admin undo")),
    ]
    return card(Text("Reset the whole server?"), lines, colour=LOSS)


def _winners(season: int, winners: list[Standing]) -> list[Text]:
    lines = [Text("**The winners of season {number}**", number=season)]
    lines += map(standing_line, winners[:WINNERS_NAMED])
    if unnamed := winners[WINNERS_NAMED:]:
        more, rank = Number(len(unnamed)), Number(unnamed[0].rank)
        lines.append(Text("…and {more} more tied at #{rank}.", more=more, rank=rank))
    if any(winner.rank > place for place, winner in enumerate(winners, start=1)):
        lines.append(
            Text("Ranks are the leaderboard's. Those on it who never played are not named.")
        )
    return lines


def new_season(change: Change, winners: list[Standing]) -> Message:
    chips = Chips(change.settings.starting_bankroll)
    lines = [Text("Everyone starts over with {chips}.", chips=chips), *_reason(change.line)]
    if winners:
        lines += [NOTHING, *_winners(change.former_season, winners)]
    heading = Text("🎉 Season {number} is open", number=change.season)
    return Message([card(heading, lines, colour=GOLD)])


def _also_dropped(preview: SeasonPreview) -> list[Text]:
    others = [points(preview.points)] if preview.points else []
    others += (word(n) for kind, word in MOVEMENTS.items() if (n := preview.movements.get(kind)))
    return [Text("With them go {others}.", others=all_of(map(Strong, others)))] if others else []


def ask_undo(preview: SeasonPreview) -> Card:
    size, season = preview.size, preview.season
    lines = [
        Text(
            "Season {number} comes back as it stood {when}.",
            number=season.number - 1,
            when=Moment(season.started_at),
        ),
        counted(
            "This drops **{n} hand** by {players} since.",
            "This drops **{n} hands** by {players} since.",
            size.hands,
            players=counted("{n} player", "{n} players", size.players),
        ),
        *_also_dropped(preview),
        Text("Every change to a bankroll since then goes, and open tables close."),
        Text("A daily or a rebuy that is dropped can be taken again. Roles bought since go back."),
        Text("Settings, breaks, bans and the week's contest stay."),
        NOTHING,
        Text("**This is for everyone in the server, and it is final.**"),
    ]
    return card(Text("Undo the last reset?"), lines, colour=LOSS)


def undone(change: Change) -> Message:
    lines = [
        Text("The last reset was undone. Bankrolls are as they were."),
        Text(
            "If you took {daily} or {rebuy} since the reset, you can take it again.",
            daily=Command("daily"),
            rebuy=Command("rebuy"),
        ),
    ]
    return Message([card(Text("Season {number} is back", number=change.season), lines)])


def _closing(looks: Looks, view: TableView) -> Text:
    if view.closed:
        return Text("{table}: closed, and its stakes returned.", table=title(looks, view))
    if view.host_id:
        return Text(
            "{table}: plays on to its end. Only a tournament can be stopped, with {cancel}.",
            table=title(looks, view),
            cancel=Command("tournament cancel"),
        )
    return Text("{table}: closes after this round.", table=title(looks, view))


def closed(looks: Looks, tables: list[TableView]) -> Message:
    hosts = {view.id for view in tables}
    listed = (view for view in tables if not (view.hosted and view.host_id in hosts))
    return note(joined("\n", (_closing(looks, view) for view in listed)))


def settings(looks: Looks, current: Settings) -> Message:
    lines = [
        Text(
            "{name} **{value}**\n-# {about}",
            name=Code(name),
            value=current.shown(name),
            about=setting.about,
        )
        for name, setting in SETTINGS.items()
    ]
    for look in looks.values():
        for warning in look.warnings(current):
            lines += [NOTHING, Text("⚠️ {warning}", warning=warning)]
    footer = Text("Change one with /admin set, or the main ones with /admin setup")
    return Message([card(Text("Settings"), lines, footer=footer)], private=True)


def setting_changed(name: str, change: Change) -> Message:
    setting = Code(name)
    lines = [
        Text(
            "{setting} is now **{after}**. It was {before}.",
            setting=setting,
            after=change.after,
            before=change.before,
        )
    ]
    if name == "channels" and change.settings.channels is None:
        lines.append(
            Text(
                "Games can be played in every channel. To stop all play, set {games} to {none}.",
                games=Code("games"),
                none=Code("none"),
            )
        )
    if name == "manager_role" and change.settings.manager_role:
        lines.append(
            Text(
                "Discord still hides {admin} from that role. To show it, open Server Settings →"
                " Integrations → this bot → {admin}, and add the role.",
                admin=Command("admin"),
            )
        )
    return note(joined("\n", lines))


def mirrored(line: LogLine) -> Message:
    return Message([card(Text("Admin log"), log_lines(line))])


def _shortened(stored: str) -> Text:
    """A long list, such as of channels, loses its last items."""
    value = from_row(stored)
    if len(render(value, ENGLISH)) <= MAX_LOGGED:
        return value
    match value:
        case Text(source=(_, str(name), tuple(items))):
            starts = (changes.setting(name, items[:n]) for n in range(len(items), 0, -1))
            return joined(
                ", ", (next(s for s in starts if len(render(s, ENGLISH)) < MAX_LOGGED), "…")
            )
        case Joined(parts=[Verbatim(words)]):  # An old row has only its finished words.
            return joined(", ", (Verbatim(words[:MAX_LOGGED].rpartition(",")[0]), "…"))
    return value


def log_lines(line: LogLine) -> list[Text]:
    entry = line.entry
    if entry.admin_id == THE_BOT:
        return [joined(" · ", ("⚠️", Moment(entry.at))), from_row(entry.after)]
    action: object = Code(entry.action)
    if entry.target_id:
        action = Text("{action} {name}", action=action, name=Name(line.target))
    return [
        joined(" · ", (Strong(Name(line.admin)), action, Moment(entry.at))),
        Text("{before} → {after}", before=_shortened(entry.before), after=_shortened(entry.after)),
        *_reason(line),
    ]


def log(lines: list[LogLine], page: int, has_more: bool) -> Message:
    text = joined("\n\n", (joined("\n", log_lines(line)) for line in lines))
    footer = Text("Page {number}", number=page + 1)
    embed = card(Text("Admin log"), [text or Text("No changes yet.")], footer=footer)
    return Message([embed], pager(("log",), page, has_more), private=True)
