"""A player's own panel at a table. It says enough to play on without looking at the table."""

from functools import lru_cache

from bot.art.pictures import Strip
from bot.locales.names import clipped
from bot.ui import controls, hands, seats, waiting
from bot.ui.illustrations import spoken
from bot.ui.message import FELT, GOLD, Button, Illustration, Message, card, note
from bot.ui.seats import Room
from engine.games.kinds.terms import Cards, Lead, Option, Tone, Why, computer_name, is_computer
from engine.tables.view import SeatView, TableView
from engine.words.text import NOTHING, Label, Strong, Text, joined

CLOSED = Text("This table has closed.")
_WHY = {
    Why.LEFT: Text("You have left the table."),
    Why.IDLE: Text("You did not play in time, so you lost your seat."),
    Why.SAT_OUT: Text("You sat out for too many hands, so you lost your seat."),
    Why.BROKE: Text("Your stack ran out."),
    Why.BREAK: Text("Your break has begun, so you have left the table."),
    Why.BANNED: Text("You were banned, so you lost your seat."),
}


def closed(view: TableView) -> Text:
    """A host that closes a table in good order has first taken everyone from it."""
    if view.hosted and view.seated:
        return Text("The game was called off, and every stake has gone back.")
    return CLOSED


def panel(seat: SeatView, *, confirming: bool = False) -> Message:
    """While `confirming`, it asks about the move that needs a second tap."""
    view, own = seat.table, seat.panel
    why = _WHY.get(seat.why, NOTHING) if seat.why and not seat.seated else NOTHING
    if view.closed and not (view.host or (view.hosted and seat.user_id not in view.seated)):
        return note(joined(" ", (why, closed(view))), *controls.buttons(view, view.options))
    up = bool(own.follows and view.wait.players == (seat.user_id,))
    lines = _play(seat, up) if own.follows else [*_last_result(seat), why or own.text]
    title = NOTHING if own.follows else Text("Your seat")  # The play needs its room.
    footer = _for_everyone(view)[1] if own.follows else NOTHING
    options = own.options
    if confirming and (asked := next((option for option in options if option.confirm), None)):
        options = _asking(options, asked)
        lines[-1:] = [Text("All-in for {chips}?", chips=Strong(seats.chips(view, int(asked.word))))]
    buttons = (controls.buttons if up else controls.buttons_out_of_turn)(view, options)
    if view.recap and view.has_panels and not own.hole:
        last_hand = Button(Text("Last hand"), ("replay", view.recap.round_id), row=1)
        buttons = [*buttons[:5], last_hand, *buttons[6:]] if seat.seated else [*buttons, last_hand]
    shown = card(title, lines, colour=GOLD if up else FELT, footer=footer)
    return Message([shown], buttons, private=True, illustration=_picture(seat))


def paused(view: TableView) -> Message:
    refresh = Button(Text("Refresh"), ("move", view.id, 0, "look", ""))
    return note(Text("This panel has stopped updating. The table goes on."), refresh)


def main_fact(view: TableView) -> tuple[Text, ...]:
    felt = view.felt
    return (felt.brief,) if felt.brief and not seats.is_roomy(view) else felt.facts[:1]


@lru_cache(maxsize=64)
def _for_everyone(view: TableView) -> tuple[Text, Text]:
    """The play as all of a table's panels show it, and the earlier streets."""
    live = (place for place in view.felt.places if not place.out)
    lines = [*seats.places(view, live, seats.room_at(view)), *main_fact(view)]
    lines += hands.middle(view.counts_as, view.felt.cards)
    return joined("\n", lines), joined(" · ", (_lead(view, lead) for lead in view.felt.story))


def _play(seat: SeatView, up: bool) -> list[Text]:
    view = seat.table
    lines = [_for_everyone(view)[0], seat.panel.text]
    if up:
        turn = joined(" · ", (Text("👉 Your turn"), Strong(view.wait.what)))
        lines.append(joined("\n", (turn, *(joined(" ", ("⏳", c)) for c in waiting.clock(view)))))
    return lines


def _lead(view: TableView, lead: Lead) -> Text:
    """A footer is never read as markup, so a name goes in as it is."""
    if not lead.player:
        return NOTHING
    who = (
        computer_name(lead.player)
        if is_computer(lead.player)
        else Label(clipped(view.names[lead.player]))
    )
    return Text(
        "{street}: {name}, {chips}",
        street=lead.street,
        name=who,
        chips=seats.chips(view, lead.chips),
    )


def _asking(options: tuple[Option, ...], asked: Option) -> tuple[Option, ...]:
    """`Back` takes the place of the first button, so that a double tap confirms nothing."""

    def changed(option: Option) -> Option:
        if option is asked:
            return Option("look", Text("Back"), tone=Tone.QUIET, row=option.row)
        return option

    rest = [changed(o) for o in options if o is asked or o.row > asked.row]
    return (asked._replace(label=asked.confirm or NOTHING, confirm=None, row=0), *rest)


def _last_result(seat: SeatView) -> list[Text]:
    view = seat.table
    if not (view.has_panels and view.shows_result and (recap := view.recap)):
        return []
    told = [share for share in recap.ending.shares if share.payout or share.player == seat.user_id]
    room = Room.NOTES if len(told) <= seats.FEW else Room.ONE_LINE
    lines = [seats.headline(view, recap), *hands.middle(view.counts_as, recap.ending.cards)]
    return [*lines, *seats.result(view, recap, told, room)]


def _picture(seat: SeatView) -> Illustration | None:
    """Their own cards alone, so that it is uploaded once a hand."""
    if not ((hole := seat.panel.hole) and seat.table.settings.pictures):
        return None
    if seats.is_packed(seat.table):
        return None
    return _own_cards(hole)


@lru_cache(maxsize=4096)
def _own_cards(hole: Cards) -> Illustration:
    return Illustration(Strip(hole), Text("Your cards: {hole}", hole=spoken(hole)))
