"""How each kind of round draws, by the name stored with it. The draws are the games' own."""

from collections.abc import Callable, Iterable
from itertools import chain, islice

from engine.amounts import parse_number
from engine.chance import Chance
from engine.errors import Refusal
from engine.games import blackjack, craps, guess, poker, roulette, slots
from engine.games.cards import card_names
from engine.games.tables import TABLES
from engine.text import listed, spaced


def _thrown(chance: Chance, kind: str, faces: int = 6) -> list[int]:
    return [game.last_event for game in guess.Prop(kind, faces).throw(chance)]


_PLAIN: dict[str, Callable[[Chance], Iterable[int]]] = {
    "poker": poker.deal,
    "roulette": lambda chance: [roulette.spin(chance)],
    "slots": slots.pull,
    "craps": lambda chance: chain(*craps.roll_out(chance)),
    "roll": craps.roll,
    "coin": lambda chance: _thrown(chance, "coin"),
    "card": lambda chance: _thrown(chance, "card"),
}
_SIZED: dict[str, tuple[int, Callable[[Chance, int], Iterable[int]]]] = {
    "die": (guess.MAX_FACES, lambda chance, faces: _thrown(chance, "die", faces)),
    "blackjack": (blackjack.SHOE_SIZE, lambda chance, n: islice(blackjack.new_shoe(chance), n)),
}
SEALED = {table.tally: table for table in TABLES.values() if table.seals_deck}
"""The recipes that are proved card by card, because their secret is never disclosed."""


def redraw(recipe: str, chance: Chance) -> list[int]:
    name, _, size = recipe.partition(":")
    if recipe in _PLAIN:
        return list(_PLAIN[recipe](chance))
    if name in _SIZED and size:
        most, draw = _SIZED[name]
        return list(draw(chance, parse_number(size, 1, most)))
    known = listed([*_PLAIN, *(f"{name}:N" for name in _SIZED)])
    raise Refusal(f"A round that is drawn again from its secret has the recipe {known}.")


def in_words(recipe: str, drawn: list[int]) -> str:
    """The numbers as the player saw them."""
    name = recipe.partition(":")[0]
    values = drawn[1::2] if recipe in SEALED else drawn
    if name in ("blackjack", "holdem"):
        return spaced(card_names(values))
    if name in ("coin", "card"):
        return guess.Prop(name).name(tuple(values))
    return spaced(slots.SYMBOLS[reel] for reel in values) if name == "slots" else spaced(values)
