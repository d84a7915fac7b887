"""The poker nights' standings, past nights and champions, and the choice of a winner's role."""

from collections.abc import Sequence

from bot.ui.message import GOLD, Button, Menu, Message, Picks, card, pager
from bot.ui.results import points
from data.records import Standing
from data.rows import PlayedNight
from engine.league.night_scoring import BEST_NIGHTS, MIN_PEOPLE
from engine.league.night_standings import NightTable, PastNight, SeasonTable, Title
from engine.words.text import (
    NOTHING,
    Code,
    Date,
    Moment,
    Name,
    Number,
    Role,
    ShortName,
    Signed,
    Strong,
    Text,
    Typed,
    Verbatim,
    all_of,
    counted,
    joined,
    shown,
)

ROWS = 15  # In private, where the reader's own row and the rules follow.
ROWS_POSTED = 20
LEADERS = 3  # They are posted whether or not they played that night.
WINNERS_NAMED = 3

_STANDINGS = Button(Text("Standings"), ("night standings", "", 0))
_PAST_NIGHTS = Button(Text("Past nights"), ("played night",))
_CHAMPIONS = Button(Text("Champions"), ("night champions", 0))
_TOO_FEW = Text("It takes {people} people for a night to score.", people=MIN_PEOPLE)


def _row(row: Standing, *after: object) -> Text:
    """The name is cut short, so that a row is one line on a phone."""
    score = joined(" ", ("·", Strong(Number(row.score)))) if row.score else NOTHING
    return joined(" ", (Code(f"#{row.rank}"), ShortName(row.name), score, *after))


def _with_own(rows: Sequence[Standing], some: Sequence[Standing], own_id: int) -> list[Text]:
    """Their own row is in its place among these, or else before or after them."""
    return [
        _row(row, Text("← you") if row.user_id == own_id else NOTHING)
        for row in rows
        if row.user_id == own_id or row in some
    ]


def _more(players: int) -> list[Text]:
    more = counted("…and {n} more player.", "…and {n} more players.", players)
    return [more] if players > 0 else []


def _title(night: PlayedNight) -> Text:
    return joined(" ", ("🏆", shown(Typed(night.name)) if night.name else Text("Poker night")))


def _season_title(table: SeasonTable) -> Text:
    return Text("🏆 Poker nights · {season}", season=Verbatim(table.season))


def _played(label: Text, night: PlayedNight) -> Button:
    return Button(label, ("played night", night.at, night.night_id))


def standings(table: SeasonTable, own_id: int, page: int = 0) -> Message:
    rows, when = table.rows, Moment(table.ends_at)
    lines = _with_own(rows, rows[page * ROWS : (page + 1) * ROWS], own_id)
    if not rows:
        lines.append(Text("No night has been scored in this season."))
    elif all(row.user_id != own_id for row in rows):
        lines.append(Text("You have no points in this season."))
    if table.is_over:
        lines.append(Text("The season ended {when}.", when=when))
    else:
        lines.append(Text("The season ends {when}.", when=when))
    footer = Text(
        "A night of {people} or more scores 10 × √(players / place). Your best {nights} count.",
        people=MIN_PEOPLE,
        nights=BEST_NIGHTS,
    )
    pages = pager(("night standings", table.season), page, len(rows) > (page + 1) * ROWS)
    others = [button._replace(row=1) for button in (_PAST_NIGHTS, _CHAMPIONS)]
    embed = card(_season_title(table), lines, colour=GOLD, footer=footer)
    return Message([embed], pages + others, private=True)


def past_night(past: PastNight, own_id: int) -> Message:
    night, people, rows = past.table
    listed = _with_own(rows, rows[:ROWS], own_id)
    lines = [
        joined(" · ", (Date(night.at), counted("{n} player", "{n} players", people))),
        *listed,
        *_more(len(rows) - len(listed)),
        *([_TOO_FEW] if people < MIN_PEOPLE else []),
    ]
    buttons = [
        *([_played(Text("Earlier"), past.earlier)] if past.earlier else []),
        *([_played(Text("Later"), past.later)] if past.later else []),
        _STANDINGS,
    ]
    return Message([card(_title(night), lines, colour=GOLD)], buttons, private=True)


def champions(titles: list[Title], page: int, has_more: bool) -> Message:
    def line(title: Title) -> Text:
        names: list[object] = [*map(Name, title.names[:WINNERS_NAMED])]
        if more := len(title.names) - len(names):
            names.append(counted("{n} other", "{n} others", more))
        won = joined(" · ", (Strong(all_of(names)), points(title.points)))
        return joined(" ", (Code(title.season), won))

    lines = [*map(line, titles)] or [Text("There is no champion to show yet.")]
    embed = card(Text("🏆 Poker night champions"), lines, colour=GOLD)
    buttons = [*pager(("night champions",), page, has_more), _STANDINGS]
    return Message([embed], buttons, private=True)


def night_ended(tonight: NightTable, table: SeasonTable) -> Message:
    """If not everyone fits, those who played go ahead of those who did not."""
    scored = {row.user_id: row.score for row in tonight.rows if row.score}
    leaders = table.rows[:LEADERS]
    wanted = sorted(table.rows, key=lambda row: row not in leaders and row.user_id not in scored)
    fit = wanted if len(wanted) <= ROWS_POSTED else wanted[: ROWS_POSTED - 1]
    lines = [
        _row(row, Code(f"{Signed(scored[row.user_id])}") if row.user_id in scored else NOTHING)
        for row in table.rows
        if row in fit
    ]
    footer = Text("Tonight's points have a +")
    lines += _more(len(wanted) - len(fit))
    if tonight.people < MIN_PEOPLE:
        lines, footer = [_TOO_FEW, *lines[:ROWS]], NOTHING
    buttons = [
        _STANDINGS._replace(control=("night standings", table.season, 0)),
        _played(Text("This night"), tonight.night),
    ]
    return Message([card(_season_title(table), lines, colour=GOLD, footer=footer)], buttons)


def winners_role(night_id: int, role_id: int, problem: Text = NOTHING) -> Message:
    lines = [
        Text("This night's latest winner holds {role}.", role=Role(role_id))
        if role_id
        else Text("Choose a role for this night's latest winner."),
        Text("It moves to the next winner after each night. Empty the menu to take it back."),
        *([Text("⚠️ {warning}", warning=problem)] if problem else []),
    ]
    menu = Menu(
        ("night role pick", night_id),
        (),
        prompt=Text("No winner's role"),
        picks=Picks.ROLE,
        chosen=(role_id,) if role_id else (),
    )
    return Message([card(Text("Winner's role"), lines, colour=GOLD)], private=True, menus=[menu])
