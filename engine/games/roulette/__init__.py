"""Roulette, alone or at a table."""

from engine.games.kinds.game import Game, InContest, Recipe
from engine.games.roulette import rules
from engine.games.roulette.table import RouletteTable
from engine.words.text import Text

GAME = Game(
    Text("Roulette"),
    key=rules.Roulette.key,
    recipes=(Recipe("roulette", lambda chance, _: [rules.spin(chance)]),),
    contest=InContest(lambda on: rules.Roulette(rules.parse_spot(on)), tuple(rules.SPOTS)),
    solo=rules.Roulette,
    table=RouletteTable,
)
