"""Who is at a table and what they won, in as few of a phone's lines as will say it."""

from collections.abc import Iterable, Sequence
from enum import IntEnum, auto
from itertools import groupby
from typing import NamedTuple

from bot.ui.results import points
from engine.games.cards import faces
from engine.games.catalogue import GAMES
from engine.games.kinds.terms import Cards, Place, Share, computer_name, is_computer
from engine.games.stored import Recap
from engine.tables.view import TableView
from engine.words.text import (
    NOTHING,
    Chips,
    Name,
    Number,
    ShortName,
    Signed,
    Strong,
    Text,
    all_of,
    counted,
    joined,
)

FEW = 3  # With more players than this, names are cut and those with the same news share a line.
MANY = 6  # Below a result, more than this with the same news and no chips are only counted.
CROWD = 9  # No card game seats more, so past this the seats may be put in another order.


class Cut(IntEnum):
    """What a table gives up to fit a phone. Each includes those before it."""

    NOTHING = auto()
    ASIDES = auto()  # And blank lines.
    SECOND_EMBED = auto()
    PICTURE = auto()
    LOSERS_NOTES = auto()
    SEAT_NOTES = auto()
    NAMES = auto()  # Of the seats. No cut takes a name out of a result.


class _Line(NamedTuple):
    icon: str
    who: Name | Text
    figure: Text
    note: Text
    hands: tuple[Cards, ...]
    hand_notes: tuple[Text, ...]


def name(view: TableView, player: int) -> Name | Text:
    if is_computer(player):
        return computer_name(player)
    return (ShortName if len(view.names) > FEW else Name)(view.names[player])


def headline(view: TableView, recap: Recap) -> Text:
    winners = [name(view, share.player) for share in recap.ending.shares if share.winner]
    if not winners:
        return recap.ending.headline
    won = counted("{names} wins", "{names} win", len(winners), names=all_of(winners))
    if len(winners) > FEW:
        won = counted("{n} player wins", "{n} players win", len(winners))
    return joined(" · ", (won, recap.ending.headline))


def shares(view: TableView, recap: Recap, shown: Sequence[Share], cut: Cut) -> list[Text]:
    lines = [_share(view, recap, share, cut) for share in shown]
    if len(lines) > FEW:
        lines.sort(key=lambda line: (line.icon != "✅", not line.hands, line.icon, str(line.note)))
    return _written(lines, cut)


def places(view: TableView, shown: Iterable[Place], cut: Cut) -> list[Text]:
    seated = list(shown)
    if cut is Cut.NAMES and len(seated) > CROWD:
        return _counted(view, seated)
    lines = [_place(view, place, cut) for place in seated]
    if cut is not Cut.NOTHING and len(lines) > CROWD:
        lines.sort(key=lambda line: (line.icon != "👉", line.icon, str(line.note)))
    return _written(lines, cut, count=bool(view.recap))


def _counted(view: TableView, seated: Sequence[Place]) -> list[Text]:
    def line(icon: str) -> Text:
        alike = [place for place in seated if _icon(view, place.player) == icon]
        chips = sum(place.chips for place in alike)
        who = counted("{n} player", "{n} players", len(alike))
        down = Text("{chips} down", chips=Strong(Chips(chips))) if chips else NOTHING
        return joined(" ", (icon, joined(" · ", (who, down))))

    return [*map(line, dict.fromkeys(_icon(view, place.player) for place in seated))]


def _icon(view: TableView, player: int) -> str:
    return "👉" if view.wait.players == (player,) else "☑️" if player in view.ready else "▫️"


def _share(view: TableView, recap: Recap, share: Share, cut: Cut) -> _Line:
    excess = purse.excess if (purse := recap.purses.get(share.player)) else 0
    gain = share.points + share.payout - share.stake
    icon = "✅" if gain > 0 else "❌" if gain < 0 else "➖"
    net = Signed(gain - excess) if GAMES[view.counts_as].for_chips else points(share.points)
    capped = Text("(paid to the cap)") if excess else NOTHING
    who, figure = name(view, share.player), joined(" ", (Strong(net), capped))
    if view.hand_in_play:  # Old cards beside new ones would only confuse.
        return _Line(icon, who, figure, NOTHING, (), ())
    if cut >= Cut.LOSERS_NOTES and not (share.payout or share.points):
        return _Line(icon, who, figure, NOTHING, share.hands, ())
    return _Line(icon, who, figure, share.note, share.hands, share.hand_notes)


def _place(view: TableView, place: Place, cut: Cut) -> _Line:
    player, brief = place.player, cut >= Cut.SEAT_NOTES
    chips = Strong((Number if view.own_chips else Chips)(place.chips)) if place.chips else NOTHING
    note = NOTHING if brief and place.chips else place.note
    if cut is Cut.NOTHING:
        note = joined(" · ", (note, place.aside))
    figure = joined(" ", (chips,))
    if player in view.leaving and place.hand_notes:
        figure = joined(" · ", (figure, Text("leaving")))
    elif player in view.leaving:
        note = joined(", ", (note, Text("leaving")))
    who = name(view, player)
    return _Line(_icon(view, player), who, figure, note, place.hands, place.hand_notes)


def _written(lines: Sequence[_Line], cut: Cut, count: bool = False) -> list[Text]:
    """Only neighbours share a line, so the order stands."""
    if len(lines) <= FEW:
        return [_in_words(line, roomy=cut is Cut.NOTHING) for line in lines]
    alike = groupby(lines, key=lambda line: line if line.hands else (line.icon, str(line.note)))
    return [_in_words(_merged(list(run), count), roomy=False) for _, run in alike]


def _merged(run: Sequence[_Line], count: bool) -> _Line:
    first = run[0]
    if len(run) == 1:
        return first
    if len(run) <= FEW or any(line.figure != first.figure for line in run):
        who = joined(", ", (joined(" ", (line.who, line.figure)) for line in run))
        return first._replace(who=who, figure=NOTHING)
    if count and len(run) > MANY and not first.figure:
        return first._replace(who=counted("{n} player", "{n} players", len(run)))
    each = Text("{figure} each", figure=first.figure) if first.figure else NOTHING
    who = joined(", ", (line.who for line in run))
    return first._replace(who=joined(" · ", (who, each)), figure=NOTHING)


def _in_words(line: _Line, roomy: bool) -> Text:
    """Given room, cards have a line of their own, so that a phone does not break them up."""
    head = joined(" ", (line.icon, line.who, line.figure))
    before_cards = "\n" if roomy or len(line.hands) > 1 else " "
    if line.hand_notes:
        told = zip(map(faces, line.hands), line.hand_notes, strict=True)
        return joined(before_cards, (head, *(joined(" ", hand) for hand in told)))
    if line.hands:
        return joined(before_cards, (head, joined(" ", (*map(faces, line.hands), line.note))))
    return joined(" · ", (head, line.note))
