"""Parts for the picture of a table, from which a game's own `Look.picture` is built."""

from collections.abc import Callable
from functools import lru_cache

from bot.art.alphabet import drawable_name
from bot.art.pictures import Picture, SeatPicture, Strip
from bot.ui.hands import middle
from bot.ui.message import Illustration
from bot.ui.seats import is_roomy, listed
from engine.games.kinds.terms import HIDDEN, Cards, Ending, is_computer
from engine.tables.view import TableView
from engine.words.text import Chips, Label, Number, Signed, Text, joined, shown

MAX_LABEL = 12
MOST_LINES_BY_A_PICTURE = 3  # Of seats and results together.
_SUITS = {"s": Text("spades"), "h": Text("hearts"), "d": Text("diamonds"), "c": Text("clubs")}


def has_room(view: TableView) -> bool:
    """Whether the last result has room for a picture. It gives way as the next bets are listed."""
    if not (view.recap and view.shows_result and is_roomy(view)):
        return False
    return len(listed(view)) + len(view.recap.ending.shares) <= MOST_LINES_BY_A_PICTURE


def last_result(
    view: TableView, picture: Callable[[Ending], Picture | None]
) -> Illustration | None:
    if not (view.recap and has_room(view) and (drawn := picture(view.recap.ending))):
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


def seats_in_play(view: TableView) -> tuple[SeatPicture, ...]:
    places = [place for place in view.felt.places if place.hands]
    return tuple(
        SeatPicture(
            label(view, place.player, seat),
            amount(view, place.chips),
            place.hands,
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


def strip(view: TableView, cards: Cards, places: int = 0) -> Illustration:
    return _strip(view.counts_as, cards, places)


@lru_cache(maxsize=2048)
def _strip(game: str, cards: Cards, places: int) -> Illustration:
    alt = joined("", middle(game, cards, spoken)) or Text("no cards")
    return Illustration(Strip(cards, places), alt)


def of_felt(
    view: TableView, picture: Picture, cards: Cards, seats: tuple[SeatPicture, ...]
) -> Illustration:
    def seated(seat: SeatPicture) -> Text:
        hands = joined("; ", map(spoken, seat.hands)) or Text("no cards")
        return joined(
            ": ", (seat.label if isinstance(seat.label, Text) else Label(seat.label), hands)
        )

    alt = joined(". ", (*middle(view.counts_as, cards, spoken), *map(seated, seats)))
    return Illustration(picture, alt)
