"""A player's statement: each round and other chip movement, and the bankroll after it."""

from bot.ui.message import Message, card, pager
from bot.ui.results import points
from data.records import Line
from data.rows import Season
from engine.games.catalogue import GAMES
from engine.words.phrases import from_row
from engine.words.text import NOTHING, Chips, Moment, Name, Signed, Text, User, joined, shown

REASONS = {
    "start": Text("Starting bankroll"),
    "daily": Text("Daily chips"),
    "rebuy": Text("Rebuy"),
    "gift": Text("Gift"),
    "adjust": Text("Admin adjustment"),
    "reset": Text("Admin reset"),
    "import": Text("Import"),
    "prize": Text("Contest prize"),
    "shop": Text("Role bought"),
    "refund": Text("Role refunded"),
    "cap": Text("Over the bankroll cap"),
}


def _what(line: Line) -> Text:
    entry, other = line.movement.entry, Name(line.other_name)
    if not entry.other_id:
        return REASONS[entry.reason]
    if entry.free > 0:
        return Text("Gift from {name}", name=other)
    return Text("Gift to {name}", name=other)


def _lines(line: Line) -> Text:
    entry, round_, result = line.movement
    change, when = Signed(entry.free + entry.held), Moment(entry.at)
    after = Text("Bankroll {chips}", chips=Chips(line.bankroll))
    if not (round_ and result):
        head = Text("**{change}** {what}", change=change, what=_what(line))
        return joined("\n", (head, after, Text("-# {when}", when=when)))
    game = GAMES[round_.game]
    head = Text(
        "**{change}** {game} · {note}",
        change=change if game.for_chips else points(result.points),
        game=game.title,
        note=from_row(result.note),
    )
    figures = joined(" · ", (Text("Staked {chips}", chips=Chips(result.stake)), after))
    footnote = Text("-# Round {round} · {when}", round=round_.id, when=when)
    return joined("\n", (head, figures if game.for_chips else NOTHING, footnote))


def _reset(season: Season | None) -> Text:
    if not season:
        return NOTHING
    head = Text("**Season {number}** began, and everyone started over", number=season.number)
    return joined("\n", (head, Text("-# {when}", when=Moment(season.started_at))))


def _page(lines: list[Text], page: int, has_more: bool, of: int, name: str) -> Message:
    footer = Text("Page {number} · A bankroll here counts chips at tables", number=page + 1)
    title, control = Text("Your history"), ("player", of) if of else ("history",)
    if of:
        title, lines = Text("History"), [shown(User(of)), *lines] if lines else []
    embed = card(title, lines or [Text("Nothing yet.")], author=name, footer=footer)
    return Message([embed], pager(control, page, has_more), private=True)


def statement(lines: list[Line], page: int, has_more: bool, of: int = 0, name: str = "") -> Message:
    """An admin is shown that `of` another player, who has this `name`."""
    told = [text for line in lines for text in (_reset(line.then_reset), _lines(line)) if text]
    return _page(told, page, has_more, of, name)
