"""Craps, alone or at a table."""

from itertools import chain

from engine.games.craps import rules
from engine.games.craps.table import CrapsTable
from engine.games.kinds.game import Game, InContest, Recipe
from engine.words.text import Text

GAME = Game(
    Text("Craps"),
    key=rules.Craps.key,
    recipes=(
        Recipe("craps", lambda chance, _: chain(*rules.roll_out(chance))),
        Recipe("roll", lambda chance, _: rules.roll(chance)),
    ),
    solo=rules.Craps,
    contest=InContest(rules.Craps),
    table=CrapsTable,
)
