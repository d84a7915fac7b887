"""A player's rounds and other chip movements."""

from bot.views.message import Message, card, pager
from engine.bank import Movement
from engine.games import GAMES
from engine.text import count, moment, signed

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


def _lines(movement: Movement) -> str:
    entry, round_, result = movement
    change, when = f"**{signed(entry.free + entry.held)}**", moment(entry.at)
    if not (round_ and result):
        return f"{change} {REASONS[entry.reason]}\n-# {when}"
    game = GAMES[round_.game]
    change = change if game.for_chips else f"**{count(result.points, 'point')}**"
    return f"{change} {game.title} · {result.note}\n-# Round {round_.id} · {when}"


def history(movements: list[Movement], page: int, has_more: bool) -> Message:
    lines = list(map(_lines, movements)) or ["Nothing yet."]
    embed = card("Your history", lines, footer=f"Page {page + 1}")
    return Message([embed], pager(("history",), page, has_more), private=True)
