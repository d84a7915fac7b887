"""The rules of each game, as pure functions of a `Chance`."""

from typing import NamedTuple


class Game(NamedTuple):
    title: str
    for_chips: bool = True
    against_house: bool = True
    short: str = ""  # For where the title would not fit.


GAMES = {
    "poker": Game("Four-card poker", short="Poker"),
    "roulette": Game("Roulette"),
    "slots": Game("Slots"),
    "craps": Game("Craps"),
    "guess": Game("Guessing games", for_chips=False, short="Guessing"),
    "blackjack": Game("Blackjack"),
    "table poker": Game("Table poker", against_house=False),
    "holdem": Game("No-limit hold'em", against_house=False, short="Hold'em"),
}
"""What tallies, boards and the `games` setting call each game. The keys are stored."""
