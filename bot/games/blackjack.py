"""How blackjack looks and reads."""

from bot.art import pictures
from bot.ui.illustrations import has_room, of_felt, seats_in_play, seats_paid, strip
from bot.ui.looks import Link, Look, Pitch
from bot.ui.message import Illustration
from engine.games.blackjack import GAME, rules
from engine.games.cards import card_names, faces
from engine.settings import Settings
from engine.tables.view import TableView
from engine.words.text import NOTHING, Text

MOST_HANDS_DRAWN = 2


def _picture(view: TableView) -> Illustration | None:
    """A shared table has room only for the dealer's cards, as has a hand that is split twice."""
    if view.hand_in_play and view.solo:
        cards, seats = view.felt.cards, seats_in_play(view)
    elif view.hand_in_play:
        return strip(view, view.felt.cards)
    elif view.recap and view.solo and view.recap.ending.shares:
        cards, seats = view.recap.ending.cards, seats_paid(view, view.recap.ending)
    else:
        return strip(view, view.recap.ending.cards) if view.recap and has_room(view) else None
    if len(seats[0].hands) > MOST_HANDS_DRAWN:
        return strip(view, cards)
    return of_felt(view, pictures.BlackjackFelt(cards, seats[0]), cards, seats)


def _dealt(drawn: list[int]) -> list[Text]:
    return [Text("Cards, in the order dealt: {cards}", cards=faces(card_names(drawn)))]


def _page(_: Settings, link: Link) -> list[object]:
    return [
        Text("Get closer to 21 than the dealer. Go over 21 and you **bust**: you lose at once."),
        Text(
            "2 to 10 count as shown, J, Q and K as 10, and an ace as 11, or 1 if 11 would bust you."
            " While it counts 11, your hand is *soft*."
        ),
        NOTHING,
        Text("You get two cards, and see one of the dealer's two. Then:"),
        Text("**Hit** takes a card. **Stand** stops."),
        Text("**Double** doubles your stake for just one more card."),
        Text("**Split** makes a pair two hands, each with your stake."),
        Text("**Surrender** gives up for half your stake back."),
        Text("**Hint** tells you the best move."),
        NOTHING,
        Text(
            "The dealer then draws to 17 or more. Beat that total, or see the dealer bust, and you"
            " win **1:1**. A tie is a *push*: your stake comes back."
        ),
        Text("An ace and a ten as your first cards are **blackjack**, which pays **3:2**."),
        Text(
            "If the dealer shows an ace, **Insure** bets half your stake that the dealer has"
            " blackjack. It pays **2:1**, and is best declined."
        ),
        NOTHING,
        Text(
            "Try {alone} with a bet of 2, or {together} with friends.",
            alone=link("blackjack"),
            together=link("table blackjack"),
        ),
        Text("Run out of time and you stand, on every hand that you have in the round."),
        Text(
            "-# Six decks, shuffled every round. The dealer peeks, and stands on soft 17. Double on"
            " any two cards. Split up to {most} hands; aces get one card. Half chips round against"
            " you, so bet even.",
            most=rules.MAX_HANDS,
        ),
    ]


LOOK = Look(
    game=GAME,
    icon="🎴",
    page=_page,
    draws={"blackjack": _dealt},
    pitches=(Pitch("blackjack", Text("Beat the dealer")),),
    table_pitch=Text("Up to seven against the dealer"),
    picture=_picture,
)
