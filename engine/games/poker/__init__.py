"""Four-card poker, against the house and between players."""

from engine.games.kinds.game import Game, InContest, Recipe
from engine.games.poker import rules
from engine.games.poker.table import PokerTable
from engine.words.text import Text

GAME = Game(
    Text("Four-card poker"),
    short=Text("Poker"),
    key=rules.Poker.key,
    recipes=(Recipe("poker", lambda chance, _: rules.deal(chance)),),
    solo=rules.Poker,
    contest=InContest(rules.Poker),
)
TABLE_GAME = Game(
    Text("Table poker"),
    against_house=False,
    key=PokerTable.counts_as,
    recipes=(Recipe("table poker", None),),
    table=PokerTable,
)
