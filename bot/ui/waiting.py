"""What a table waits for, and for how long."""

from functools import lru_cache

from bot.ui import seats
from engine.games.kinds.terms import Pace, is_computer
from engine.tables.view import TableView
from engine.words.text import Moment, Text, counted, joined

NAMES_AWAITED = 2


def lines(view: TableView) -> list[Text]:
    wait, room = view.wait, seats.room_at(view)
    who = joined(", ", (seats.name(view, player, room) for player in wait.players))
    if len(wait.players) > NAMES_AWAITED:
        who = counted("{n} player", "{n} players", len(wait.players))
    awaited = joined(" ", ("⏳", joined(": ", (wait.what, who))))
    told = [awaited, *clock(view)]
    has_cards = view.has_panels and (view.hand_in_play or view.shows_result)
    if has_cards and wait.pace is Pace.PAUSE and not wait.players:  # A short pause takes one line.
        told = [joined(" · ", (awaited, _length(view.allowed)))]
    return [*told, Text("The table closes after this round.")] if view.closing else told


@lru_cache(maxsize=64)
def _length(seconds: int) -> Text:
    return Text("{seconds} s", seconds=seconds)


def clock(view: TableView) -> list[Text]:
    """With its length in words, since on a phone a relative time stays as it was first drawn."""
    wait, when = view.wait, Moment(view.deadline)
    if wait.pace is Pace.HELD or any(map(is_computer, wait.players)):
        return []
    if wait.pace is Pace.IDLE:
        return [
            Text("Take your time.") if wait.players else Text("The table closes {when}", when=when)
        ]
    length = _length(view.allowed)
    if wait.banked:
        length = Text("Time bank, {seconds} s", seconds=view.allowed)
    then = wait.if_idle(when) if wait.if_idle else Text("Play goes on {when}", when=when)
    return [joined(" · ", (length, then))]
