"""Blackjack, alone or at a table."""

from itertools import islice

from engine.games.blackjack.hand import BlackjackHand
from engine.games.blackjack.rules import SHOE_SIZE, new_shoe
from engine.games.blackjack.table import BlackjackTable
from engine.games.cards import card_words
from engine.games.kinds.game import Game, Recipe
from engine.words.text import Text

GAME = Game(
    Text("Blackjack"),
    key=BlackjackTable.counts_as,
    middle=Text("Dealer"),
    recipes=(
        Recipe("blackjack", lambda chance, n: islice(new_shoe(chance), n), SHOE_SIZE, card_words),
    ),
    hand=BlackjackHand,
    table=BlackjackTable,
)
