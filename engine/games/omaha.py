"""Pot-limit Omaha, as a cash game and at a tournament's tables. Its rules are the card room's."""

from engine.games import cardroom
from engine.games.cardroom.table import OmahaTable
from engine.games.cards import card_words
from engine.games.kinds.game import Recipe
from engine.games.tournament.table import OmahaTournamentTable
from engine.words.text import Text

GAME = cardroom.GAME._replace(
    title=Text("Pot-limit Omaha"),
    short=Text("Omaha"),
    key=OmahaTable.counts_as,
    recipes=(Recipe("omaha", None, words=card_words),),
    table=OmahaTable,
    more_tables=(),
    hosted=OmahaTournamentTable,
)
