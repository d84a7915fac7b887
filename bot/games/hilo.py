"""How higher or lower looks and reads."""

from bot.art.pictures import OneCard
from bot.ui.illustrations import last_result
from bot.ui.looks import Link, Look, Pitch
from bot.ui.message import Illustration
from engine.games.cards import card_names, faces
from engine.games.hilo import GAME, MAX_WINS, RETURN
from engine.settings import Settings
from engine.tables.view import TableView
from engine.words.text import NOTHING, Percent, Text


def _picture(view: TableView) -> Illustration | None:
    if not view.hand_in_play:
        return last_result(view, lambda ending: OneCard(ending.cards[-1]))
    card = view.felt.cards[-1]
    return Illustration(OneCard(card), Text("Card: {card}", card=faces([card])))


def _drawn(cards: list[int]) -> list[Text]:
    return [Text("Cards: {cards}", cards=faces(card_names(cards)))]


def _page(_: Settings, link: Link) -> list[object]:
    return [
        Text("{hilo} shows a card. Call the next one **Higher** or **Lower**.", hilo=link("hilo")),
        NOTHING,
        Text("Aces are low and kings high. Every card is drawn afresh, and a tie loses."),
        Text("After a win, **Cash out** or call again. A wrong call loses the whole run."),
        Text("Each button shows what it would pay, stake included: the longer the odds, the more."),
        Text("A win stops at the bankroll cap; a button that would pass it says so."),
        Text("After {most} wins you are cashed out.", most=MAX_WINS),
        Text(
            "Run out of time and you cash out; before your first call, you make the likelier one."
        ),
        Text("Return to player: {share}, less the rounding down to chips", share=Percent(RETURN)),
    ]


LOOK = Look(
    game=GAME,
    icon="↕️",
    page=_page,
    draws={"hilo": _drawn},
    pitches=(Pitch("hilo", Text("Higher or lower")),),
    picture=_picture,
)
