"""Parts for the picture of a table, from which a game's own `Look.picture` is built."""

from collections.abc import Callable

from bot.art.alphabet import drawable_name
from bot.art.pictures import Picture, SeatPicture
from bot.ui.hands import middle
from bot.ui.message import Illustration
from engine.games.kinds.terms import HIDDEN, Cards, Ending, is_computer
from engine.tables.view import TableView
from engine.words.text import Chips, Number, Signed, Text, Typed, joined, shown

MAX_LABEL, MAX_SEATS = 12, 9
_SUITS = {"s": Text("spades"), "h": Text("hearts"), "d": Text("diamonds"), "c": Text("clubs")}


def last_result(
    view: TableView, picture: Callable[[Ending], Picture | None]
) -> Illustration | None:
    """The picture of the last round, until cards are dealt for the next."""
    if not view.recap or view.hand_in_play or not (drawn := picture(view.recap.ending)):
        return None
    return Illustration(drawn, view.recap.ending.headline)


def label(view: TableView, player: int, seat: int) -> Text | str:
    """A name that cannot be drawn gives way to its seat. The message has every name in full."""
    if is_computer(player):
        return Text("Computer {number}", number=-player)
    return drawable_name(view.names[player])[:MAX_LABEL] or Text("Player {seat}", seat=seat)


def amount(view: TableView, chips: int) -> Text:
    return shown(Number(chips) if view.own_chips else Chips(chips))


def spoken(hand: Cards) -> Text:
    """For a screen reader, which would read the suits' emoji as a shamrock and the like."""

    def card(name: str) -> Text:
        if name == HIDDEN:
            return Text("(face down)")
        return Text("{rank} of {suit}", rank=name[0].replace("T", "10"), suit=_SUITS[name[1]])

    return joined(", ", map(card, hand))


def seats_in_play(view: TableView, face_down: int = 0) -> tuple[SeatPicture, ...]:
    """With `face_down`, everyone is drawn, and those in the hand with that many hidden cards."""
    places = [place for place in view.felt.places if face_down or place.hands]
    if len(places) > MAX_SEATS:  # Someone waits for a seat that a computer is giving up.
        places = sorted(places, key=lambda place: place.out)[:MAX_SEATS]
    return tuple(
        SeatPicture(
            label(view, place.player, seat),
            amount(view, place.chips),
            place.hands or (() if place.out else ((HIDDEN,) * face_down,)),
            to_act=place.player in view.wait.players,
            out=place.out,
            button=place.button,
        )
        for seat, place in enumerate(places, start=1)
    )


def seats_paid(view: TableView, ending: Ending) -> tuple[SeatPicture, ...]:
    return tuple(
        SeatPicture(
            label(view, share.player, seat),
            shown(Signed(share.payout - share.stake)),
            share.hands,
            won=share.payout > share.stake,
            out=not share.hands and not share.payout,
        )
        for seat, share in enumerate(ending.shares, start=1)
    )


def of_felt(
    view: TableView, picture: Picture, cards: Cards, seats: tuple[SeatPicture, ...]
) -> Illustration:
    """A hand in play goes with the table, which is the last embed, and a result with the first."""

    def seated(seat: SeatPicture) -> Text:
        hands = joined("; ", map(spoken, seat.hands)) or Text("no cards")
        return joined(
            ": ", (seat.label if isinstance(seat.label, Text) else Typed(seat.label), hands)
        )

    alt = joined(". ", (*middle(view.counts_as, cards, spoken), *map(seated, seats)))
    return Illustration(picture, alt, -1 if view.hand_in_play else 0)
