"""Roulette, alone or at a table."""

from engine.games.kinds.game import Game, Recipe
from engine.games.roulette import rules
from engine.games.roulette.table import RouletteTable
from engine.text import Text

GAME = Game(
    Text("Roulette"),
    key=rules.Roulette.key,
    recipes=(Recipe("roulette", lambda chance, _: [rules.spin(chance)]),),
    solo=rules.Roulette,
    table=RouletteTable,
)
