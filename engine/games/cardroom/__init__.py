"""No-limit hold'em, as a cash game and against computers."""

from engine.games.cardroom.odds import chances_in
from engine.games.cardroom.pokerstars import write_hand
from engine.games.cardroom.practice import PracticeTable
from engine.games.cardroom.recounting import recount
from engine.games.cardroom.retelling import public_cards, retell
from engine.games.cardroom.rules import load_rules
from engine.games.cardroom.table import HoldemTable
from engine.games.cards import card_words
from engine.games.kinds.game import Game, Recipe
from engine.words.text import Text

GAME = Game(
    Text("No-limit hold'em"),
    against_house=False,
    short=Text("Hold'em"),
    key=HoldemTable.counts_as,
    recipes=(Recipe("holdem", None, words=card_words),),
    table=HoldemTable,
    more_tables=(PracticeTable,),
    recount=recount,
    write_hand=write_hand,
    warm_up=load_rules,
    retell=retell,
    chances=chances_in,
    public_cards=public_cards,
)
