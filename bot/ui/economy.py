"""What an admin is shown of the server's chips."""

from bot.art.pictures import Chart
from bot.locales.language import NO_BREAK
from bot.ui.message import GOLD, Button, Illustration, Message, card
from engine.admin.economy import ADMINS, ERASED, PERIODS, Report
from engine.games.catalogue import GAMES
from engine.words.text import (
    NOTHING,
    Chips,
    Code,
    Command,
    Date,
    Moment,
    Number,
    Percent,
    Signed,
    Strong,
    Text,
    counted,
    joined,
)

SOURCES = {key: game.title for key, game in GAMES.items()} | {
    "start": Text("Starting bankrolls"),
    "daily": Text("Daily chips"),
    "rebuy": Text("Rebuys"),
    "prize": Text("Contest prizes"),
    "shop": Text("The shop"),
    "import": Text("Imports"),
    "cap": Text("Over the bankroll cap"),
    ADMINS: Text("Admins"),
    ERASED: Text("Erased players"),
}
_LOGGED = Text("{log} shows who did it.", log=Command("admin log"))
_WITHOUT_A_SETTING = {
    ADMINS: _LOGGED,
    "import": _LOGGED,
    "shop": Text("{add} changes a price.", add=Command("admin shop add")),
}


def _days(days: int) -> Text:
    return counted("{n} day", "{n} days", days)


def _now(report: Report) -> list[object]:
    supply = report.supply
    lines = [Text("In play: **{chips}**", chips=Chips(supply.chips))]
    if supply.at_tables:
        lines.append(Text("Of that, at tables: {chips}", chips=Chips(supply.at_tables)))
    if supply.chips:
        share = Percent(supply.with_richest / supply.chips)
        lines.append(Text("The top ten hold {share}", share=share))
    return [*lines, counted("{n} bankroll", "{n} bankrolls", supply.players)]


def _opening(report: Report) -> list[object]:
    """It says so if the figures cover less than the period."""
    then = Text("In play {when}: {chips}", when=Moment(report.since), chips=Chips(report.opening))
    if report.folded:
        shorter = Text(
            "Covers only since {date}: older history is not kept.", date=Date(report.since)
        )
    elif report.new_season:
        shorter = Text(
            "Covers only season {number}, which began {when}.",
            number=report.season.number,
            when=Moment(report.season.started_at),
        )
    else:
        return [then]
    return [shorter, then] if report.opening or report.folded else [shorter]


def _flows(heading: Text, report: Report, sign: int) -> list[object]:
    flows = {source: chips for source, chips in report.flows.items() if chips * sign > 0}
    if not flows:
        return []
    total = Strong(joined(" ", (heading, Signed(sum(flows.values())))))
    lines = (joined(" ", (SOURCES[source], Signed(chips))) for source, chips in flows.items())
    return [NOTHING, total, *lines]


def _dominant(report: Report) -> list[object]:
    if not (dominant := report.dominant):
        return []
    source, share = SOURCES[dominant.source], Percent(dominant.share)
    if report.flows[dominant.source] > 0:
        head = Text("💡 {source}: {share} of all that came in.", source=source, share=share)
    else:
        head = Text("💡 {source}: {share} of all that went out.", source=source, share=share)
    if not dominant.settings:
        return [NOTHING, joined(" ", (head, _WITHOUT_A_SETTING.get(dominant.source, NOTHING)))]
    change = Text("Change that with {set}:", set=Command("admin set"))
    values = (
        joined(" · ", (Code(name), report.settings.shown(name))) for name in dominant.settings
    )
    return [NOTHING, head, change, *values]


def _active(report: Report) -> list[object]:
    heading = counted("{n} active player", "{n} active players", report.active)
    games = (
        joined(NO_BREAK, (GAMES[game].short or GAMES[game].title, Number(players)))
        for game, players in report.active_by_game.items()
    )
    return [NOTHING, Strong(heading), *filter(None, [joined(" · ", games)])]


def _chart(report: Report) -> Illustration:
    chips = [Chips(total) for _, total in report.trend]
    alt = Text(
        "Chips in play: from {first} to {last}, with a low of {low} and a high of {high}.",
        first=chips[0],
        last=chips[-1],
        low=min(chips),
        high=max(chips),
    )
    return Illustration(Chart(tuple(report.trend), Text("IN PLAY")), alt)


def economy(report: Report) -> Message:
    lines = [*_now(report), NOTHING, *_opening(report)]
    lines += _flows(Text("Came in"), report, 1) + _flows(Text("Went out"), report, -1)
    if report.unexplained:
        warning = Text(
            "⚠️ The bankrolls differ from the ledger by {chips}. Ask the bot's host to run {check}.",
            chips=Signed(report.unexplained),
            check=Code("bubkiss check"),
        )
        lines += [NOTHING, warning]
    lines += _dominant(report) + _active(report)
    lines.append(Text("-# Counted {when}", when=Moment(report.counted_at)))
    title = joined(" · ", (Text("📈 Economy"), _days(report.days)))
    buttons = [Button(_days(days), ("economy", days)) for days in PERIODS if days != report.days]
    chart = _chart(report) if report.settings.pictures else None
    return Message([card(title, lines, colour=GOLD)], buttons, private=True, illustration=chart)
