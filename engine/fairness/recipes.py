"""Draws a round again by the recipe that is stored with it. The recipes are the games' own."""

from engine.games.catalogue import CATALOGUE, RECIPES
from engine.games.chance import Chance
from engine.games.kinds.capabilities import SealsDeck
from engine.words.amounts import parse_number
from engine.words.errors import Refusal
from engine.words.text import Code, either, spaced

SEALED = {g.key: g.table for g in CATALOGUE if g.table and issubclass(g.table, SealsDeck)}
"""The recipes that are proved card by card, because their secret is never disclosed."""


def redraw(recipe: str, chance: Chance) -> list[int]:
    name, colon, size = recipe.partition(":")
    if (found := RECIPES.get(name)) and found.draw and (size if found.most else not colon):
        return list(found.draw(chance, parse_number(size, 1, found.most) if size else 0))
    known = (f"{r.name}:N" if r.most else r.name for r in RECIPES.values() if r.draw)
    raise Refusal(
        "A round that is drawn again from its secret has the recipe {recipes}.",
        recipes=either(map(Code, known)),
    )


def in_words(recipe: str, drawn: list[int]) -> str:
    """The numbers as the player saw them, in English."""
    found = RECIPES.get(recipe.partition(":")[0])
    return (found.words if found else spaced)(drawn[1::2] if recipe in SEALED else drawn)
