"""A table's one message: the last result, then the table as it stands."""

from dataclasses import replace
from typing import NamedTuple

from bot.ui import controls, hands, hosted, panels, phone, seats
from bot.ui.looks import Looks
from bot.ui.message import FELT, GOLD, PUSH, Card, Illustration, Message, card
from bot.ui.seats import Cut
from engine.games.catalogue import GAMES
from engine.games.kinds.betting import WINDOW_MOVES
from engine.games.kinds.terms import Pace, is_computer
from engine.games.stored import Recap
from engine.tables.playing import Moved
from engine.tables.view import TableView
from engine.words.text import (
    NOTHING,
    Channel,
    Command,
    Moment,
    Strong,
    Text,
    Verbatim,
    counted,
    joined,
    shown,
)

NAMES_AWAITED = 3
TABLES_LISTED = 20


class _Part(NamedTuple):
    heading: Text
    lines: list[Text]
    colour: int
    footer: Text = NOTHING

    def card(self) -> Card:
        return card(self.heading, self.lines, colour=self.colour, footer=self.footer)


def title(looks: Looks, view: TableView) -> Text:
    return joined(" ", (looks[view.counts_as].icon, view.title or GAMES[view.counts_as].title))


def _result(view: TableView, recap: Recap, cut: Cut) -> _Part:
    ending, heading = recap.ending, seats.headline(view, recap)
    shares = list(ending.shares)
    if len(shares) > seats.FEW and any(share.winner for share in shares):
        shares = [s for s in shares if (s.winner if view.hand_in_play else s.stake or s.points)]
    lines = [] if view.hand_in_play else hands.middle(view.counts_as, ending.cards)
    lines += seats.shares(view, recap, shares, cut)
    if view.hand_in_play:
        heading = Text("Last hand: {headline}", headline=heading)
    return _Part(heading, lines, GOLD, Text("Round {round}", round=recap.round_id))


def _waiting(view: TableView) -> list[Text]:
    wait, deadline = view.wait, Moment(view.deadline)
    if wait.pace is Pace.IDLE:
        return [joined(" ", ("⏳", wait.what)), Text("The table closes {when}", when=deadline)]
    who = joined(", ", (seats.name(view, player) for player in wait.players))
    if len(wait.players) > NAMES_AWAITED:
        who = counted("{n} player", "{n} players", len(wait.players))
    lines = [joined(" ", ("⏳", joined(": ", (wait.what, who)) if wait.players else wait.what))]
    if not (wait.pace is Pace.HELD or any(map(is_computer, wait.players))):
        lines.append(Text("Play goes on {when}", when=deadline))
    return [*lines, Text("The table closes after this round.")] if view.closing else lines


def _table(looks: Looks, view: TableView, cut: Cut) -> _Part:
    if view.closed:
        over = Text("This table has closed, and holds no more chips.")
        gone = (place for place in view.felt.places if place.player not in view.seated)
        lines = [panels.closed(view) if view.own_chips else over, *seats.places(view, gone, cut)]
        return _Part(title(looks, view), lines, PUSH)
    felt = view.felt
    facts = [*felt.facts, *hands.middle(view.counts_as, felt.cards)]
    places = seats.places(view, felt.places, cut) or [Text("Nobody is seated yet.")]
    gap = [NOTHING] if len(felt.places) <= seats.FEW and cut is Cut.NOTHING else []
    lines = [*facts, *gap, *places] if facts else places
    footer = joined(" · ", (controls.hand_number(felt.hand_number), controls.fingerprint(view)))
    return _Part(title(looks, view), [*lines, *gap, *_waiting(view)], FELT, footer)


def _cards(looks: Looks, view: TableView, cut: Cut) -> list[Card]:
    now = _table(looks, view, cut)
    if not view.recap:
        return [now.card()]
    last = _result(view, view.recap, cut)
    if cut < Cut.SECOND_EMBED:
        return [last.card(), now.card()]
    lines = [shown(Strong(last.heading)), *last.lines, NOTHING, *now.lines]
    return [now._replace(lines=lines, footer=joined(" · ", (last.footer, now.footer))).card()]


def _fitted(looks: Looks, view: TableView) -> tuple[Message, Cut]:
    """The fullest drawing that fits a phone's screen, or else the barest."""
    frame = _framed(looks, view, Message([], controls.buttons(view, view.options)))
    for cut in Cut:
        picture = frame.illustration if cut < Cut.PICTURE else None
        message = replace(frame, cards=_cards(looks, view, cut), illustration=picture)
        if phone.height(message) <= phone.SCREEN:
            break
    return message, cut


def leaves_out(looks: Looks, view: TableView, action: str) -> bool:
    """Whether the table is too crowded to show a player their own move."""
    if view.solo or action not in WINDOW_MOVES:
        return False
    if action == "stake":
        return _fitted(looks, view)[1] >= Cut.ASIDES
    return len(view.felt.places) > seats.CROWD and _fitted(looks, view)[1] is Cut.NAMES


def illustration(looks: Looks, view: TableView) -> Illustration | None:
    """It is made from the public view alone, so it cannot depend on a hidden card."""
    return looks[view.counts_as].picture(view) if view.settings.pictures else None


def table(looks: Looks, view: TableView) -> Message:
    if own := looks[view.counts_as].message:
        return _framed(looks, view, own(view))
    if view.solo and view.recap:
        return _framed(looks, view, hands.finished(view, view.recap))
    if view.solo and not view.closed:
        return _framed(looks, view, hands.in_play(view, controls.buttons(view, view.options)))
    return _fitted(looks, view)[0]


def _framed(looks: Looks, view: TableView, message: Message) -> Message:
    verify = [controls.verify_button(view)] if view.recap or not view.closed else []
    return replace(
        message,
        buttons=[*message.buttons, *verify],
        menus=controls.menus(view, view.options),
        illustration=illustration(looks, view),
    )


def standing(moved: Moved) -> Message:
    """Where a move has left its player."""
    if moved.view.host_id == moved.view.id:
        told = hosted.standing(moved.view, moved.user_id, moved.note)
        return replace(told, is_result=bool(moved.returned))
    again = controls.buttons(moved.view, moved.view.options) if moved.view.closed else []
    return Message([], again, moved.note, private=True, is_result=bool(moved.returned))


def listing(looks: Looks, views: list[TableView]) -> Message:
    def line(view: TableView) -> Text:
        link = f"https://discord.com/channels/{view.guild_id}/{view.channel_id}/{view.message_id}"
        return counted(
            "[{title}]({link}) in {channel} · {n} player",
            "[{title}]({link}) in {channel} · {n} players",
            len(view.seated),
            title=title(looks, view),
            link=Verbatim(link),
            channel=Channel(view.channel_id),
        )

    none = Text("No table is open. Start one with {table}.", table=Command("table"))
    lines = list(map(line, views[:TABLES_LISTED])) or [none]
    if (more := len(views) - TABLES_LISTED) > 0:
        lines.append(counted("…and {n} more table.", "…and {n} more tables.", more))
    return Message([card(Text("Open tables"), lines)], private=True)
