"""A player's own panel at a table. It says enough to play on without scrolling to the table."""

from dataclasses import replace

from bot.art.pictures import OwnCards
from bot.ui import controls, hands, seats
from bot.ui.illustrations import spoken
from bot.ui.message import FELT, GOLD, Button, Illustration, Message, card, note
from bot.ui.seats import Cut
from engine.tables.view import SeatView, TableView
from engine.words.text import NOTHING, Moment, Text, joined

CLOSED = Text("This table has closed.")


def closed(view: TableView) -> Text:
    """A host that closes a table in good order has first taken everyone from it."""
    if view.hosted and view.seated:
        return Text("The game was called off, and every stake has gone back.")
    return CLOSED


def panel(seat: SeatView) -> Message:
    view, own = seat.table, seat.panel
    if view.closed and not (view.hosted and seat.user_id not in view.seated):
        return note(closed(view), *controls.buttons(view, view.options))
    up = view.wait.players == (seat.user_id,)
    lines = [*_last_result(seat), own.text, *hands.middle(view.counts_as, own.board)]
    if up or (own.hole and any(place.hands for place in view.felt.places)):
        live = (place for place in view.felt.places if not place.out)
        lines += [NOTHING, *view.felt.facts, *seats.places(view, live, Cut.NOTHING)]
    if up:
        lines.append(Text("⏳ Play goes on {when}", when=Moment(view.deadline)))
    title = Text("👉 Your turn") if up else Text("Your seat")
    footer = controls.hand_number(own.hand_number)
    # Only a move in turn goes stale, so the other buttons need no redrawing as the turns go by.
    timed = view if up else replace(view, turn=0)
    buttons = controls.buttons(timed, own.options)
    if view.recap and not own.hole:
        buttons.append(Button(Text("Last hand"), ("replay", view.recap.round_id)))
    return Message(
        [card(title, lines, colour=GOLD if up else FELT, footer=footer)],
        buttons,
        private=True,
        menus=controls.menus(timed, own.options),
        illustration=_picture(seat),
    )


def paused(view: TableView) -> Message:
    refresh = Button(Text("Refresh"), ("move", view.id, 0, "look", ""))
    return note(Text("This panel has stopped updating. The table goes on."), refresh)


def _last_result(seat: SeatView) -> list[Text]:
    view = seat.table
    if view.hand_in_play or not (recap := view.recap):
        return []
    told = [share for share in recap.ending.shares if share.hands or share.player == seat.user_id]
    lines = [seats.headline(view, recap), *hands.middle(view.counts_as, recap.ending.cards)]
    return [*lines, *seats.shares(view, recap, told, Cut.NOTHING), NOTHING]


def _picture(seat: SeatView) -> Illustration | None:
    view, own = seat.table, seat.panel
    if not (own.hole and view.settings.pictures):
        return None
    hole = Text("Your cards: {hole}", hole=spoken(own.hole))
    alt = joined(". ", (hole, *hands.middle(view.counts_as, own.board, spoken)))
    return Illustration(OwnCards(own.hole, own.board), alt)
