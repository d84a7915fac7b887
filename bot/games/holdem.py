"""How hold'em looks and reads."""

from bot.art import pictures
from bot.ui.illustrations import amount, of_felt, seats_paid, strip
from bot.ui.looks import Field, Link, Look, Pitch
from bot.ui.message import Illustration
from engine.games.cardroom import GAME
from engine.games.cardroom.dealing import BANK_SECONDS
from engine.games.cardroom.house_rules import BUY_IN, TURN, USUAL
from engine.games.cards import card_names, faces
from engine.settings import Settings
from engine.tables.view import TableView
from engine.words.text import NOTHING, Code, Text

HOUSE_RULES = {
    "table seats": Field("seats", Text("Seats"), NOTHING),
    "buy-in range": Field("buy_in", BUY_IN, Text("The least and the most, from 5 to 1000")),
    "turn": Field("turn", TURN, Text("10 to 300. Empty for the server's own"), required=False),
    "table ante": Field("ante", Text("Ante"), NOTHING),
    "straddle": Field(
        "straddle", Text("Straddle"), Text("Whoever is first to act may bet two big blinds unseen")
    ),
}


def _picture(view: TableView) -> Illustration:
    if not (view.recap and view.shows_result):
        return strip(view, view.felt.cards, places=5)
    ending = view.recap.ending
    if len(ending.shares) != 2 or len(view.felt.places) > 2:  # Only heads-up has room for more.
        return strip(view, ending.cards, places=5)
    pot, seats = sum(share.payout for share in ending.shares), seats_paid(view, ending)
    picture = pictures.HoldemFelt(ending.cards, amount(view, pot) if pot else "", seats)
    return of_felt(view, picture, ending.cards, seats)


def _shown(drawn: list[int]) -> list[Text]:
    cards = faces(card_names(drawn[1::2]))
    return [Text("Cards shown: {cards}", cards=cards) if drawn else Text("No card was shown.")]


def _page(_: Settings, link: Link) -> list[object]:
    return [
        Text("{table} opens a cash game for 2 to 9, with no rake.", table=link("table holdem")),
        Text(
            "{practice} deals you in against computers, for practice chips.",
            practice=link("practice"),
        ),
        Text("There, **Hint** under **My cards** says what a sharp computer would do, and why."),
        NOTHING,
        Text("You get two cards, and five more are dealt face up for everyone. The best five win."),
        Text("Bet before the flop, then after three cards, four and five: call, raise or fold."),
        NOTHING,
        Text(
            "**Join** brings {least} big blinds; top up to {most}.",
            least=USUAL.least_blinds,
            most=USUAL.most_blinds,
        ),
        Text("Once a game is running, you wait for the big blind or post one."),
        Text("**My cards** opens your own panel: your hand, your moves, **Top up** and **Leave**."),
        Text("There you can choose a check, call or fold early. **All-in** takes a second tap."),
        Text(
            "Once you have called or raised, a time bank of {seconds} seconds follows your clock.",
            seconds=BANK_SECONDS,
        ),
        Text("Run out of time and you check, or else fold. Twice running, and you are cashed out."),
        Text("A beaten hand is mucked. Until the next deal, **Show** turns up your own cards."),
        Text(
            "{hand} steps through a hand, {stats} leads to how you play, and {hands} is a file for"
            " a tracker.",
            hand=link("hand"),
            stats=link("stats"),
            hands=link("hands"),
        ),
        NOTHING,
        Text(
            "With {private}, only your guests can sit. **Details** has the **Ledger** of who is up,"
            " and the house rules: seats, buy-in, clock, antes and a straddle.",
            private=Code("private"),
        ),
    ]


LOOK = Look(
    game=GAME,
    icon="♦️",
    page=_page,
    draws={"holdem": _shown},
    pitches=(
        Pitch("practice", Text("Hold'em against computers"), "🤖"),
        Pitch("table holdem", Text("No-limit")),
    ),
    table_pitch=Text("A no-limit cash game"),
    picture=_picture,
    fields={
        **HOUSE_RULES,
        "top_up": Field(
            "amount",
            Text("Chips to add"),
            Text("A sum, or max for as much as this table allows"),
            title=Text("Your top-up"),
        ),
        "raise": Field(
            "amount",
            Text("Raise to"),
            Text("Your whole bet on this street, or max"),
            title=Text("Your raise"),
        ),
    },
)
