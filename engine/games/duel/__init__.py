"""Duels: two players stake the same, and one takes both."""

from engine.games.duel import throws
from engine.games.duel.table import Duel
from engine.games.kinds.game import Game, Recipe
from engine.words.text import Text

GAME = Game(
    Text("Duel"),
    against_house=False,
    key=Duel.counts_as,
    recipes=(
        Recipe("duel dice", lambda chance, _: throws.dice(chance).drawn),
        Recipe("duel poker", lambda chance, _: throws.poker(chance).drawn),
    ),
    host=Duel,
)
