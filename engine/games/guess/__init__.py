"""The guessing games, alone or as a match."""

from engine.games.chance import Chance
from engine.games.guess.rules import MAX_FACES, Guess, Prop
from engine.games.guess.table import GuessTable
from engine.games.kinds.game import Game, Recipe
from engine.words.text import Text


def _thrown(prop: Prop, chance: Chance) -> list[int]:
    return [game.last_event for game in prop.throw(chance)]


def _named(prop: Prop) -> Recipe:
    return Recipe(
        prop.kind, lambda chance, _: _thrown(prop, chance), words=lambda n: str(prop.name(tuple(n)))
    )


GAME = Game(
    Text("Guessing games"),
    for_chips=False,
    short=Text("Guessing"),
    key=Guess.key,
    recipes=(
        _named(Prop("coin")),
        _named(Prop("card")),
        Recipe("die", lambda chance, faces: _thrown(Prop("die", faces), chance), MAX_FACES),
    ),
    solo=Guess,
    table=GuessTable,
)
