"""A player's statement: each round and other chip movement, and the bankroll after it."""

from bot.outbound.names import shown
from bot.views.message import Message, card, pager
from engine.games.catalogue import GAMES
from engine.phrases import from_row
from engine.services.bank import Line, Movement
from engine.text import count, moment, money, signed

REASONS = {
    "start": "Starting bankroll",
    "daily": "Daily chips",
    "rebuy": "Rebuy",
    "gift": "Gift",
    "adjust": "Admin adjustment",
    "reset": "Admin reset",
    "import": "Import",
    "cap": "Over the bankroll cap",
}


def _what(line: Line) -> str:
    entry = line.movement.entry
    if not entry.other_id:
        return REASONS[entry.reason]
    return f"Gift {'from' if entry.free > 0 else 'to'} {shown(line.other_name)}"


def _lines(line: Line, with_bankroll: bool) -> str:
    entry, round_, result = line.movement
    change, when = f"**{signed(entry.free + entry.held)}**", moment(entry.at)
    after = [f"Bankroll {money(line.bankroll)}"] if with_bankroll else []
    if not (round_ and result):
        return "\n".join([f"{change} {_what(line)}", *after, f"-# {when}"])
    game = GAMES[round_.game]
    played, footnote = f"{game.title} · {from_row(result.note)}", f"-# Round {round_.id} · {when}"
    if not game.for_chips:
        return f"**{count(result.points, 'point')}** {played}\n{footnote}"
    figures = " · ".join([f"Staked {money(result.stake)}", *after])
    return f"{change} {played}\n{figures}\n{footnote}"


def _page(lines: list[str], page: int, has_more: bool) -> Message:
    footer = f"Page {page + 1} · A bankroll here counts chips at tables"
    embed = card("Your history", lines or ["Nothing yet."], footer=footer)
    return Message([embed], pager(("history",), page, has_more), private=True)


def statement(lines: list[Line], page: int, has_more: bool) -> Message:
    return _page([_lines(line, with_bankroll=True) for line in lines], page, has_more)


def history(movements: list[Movement], page: int, has_more: bool) -> Message:
    """A statement without its bankrolls and names."""
    lines = [_lines(Line(movement, 0, ""), with_bankroll=False) for movement in movements]
    return _page(lines, page, has_more)
