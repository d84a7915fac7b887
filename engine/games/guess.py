"""The coin, die and card guesses: free to play, for points that never become chips."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.amounts import parse_number, tidy
from engine.chance import Chance
from engine.errors import Refusal
from engine.games.solo import Draw, Outcome, SoloGame
from engine.settings import Settings

Events = tuple[int, ...]

KINDS = ("coin", "die", "card")
MAX_FACES = 1_000_000_000
SIDES = ("heads", "tails")
SUITS = ("spades", "clubs", "diamonds", "hearts")
RANKS = ("ace", *map(str, range(2, 11)), "jack", "queen", "king")


class RandomGame:
    """A guess at one of a range of outcomes, which is drawn before the guess is looked at."""

    def __init__(self, outcomes: range, chance: Chance) -> None:
        self.last_event = outcomes[chance.draw(len(outcomes))[0]]

    def check_guess(self, guess: int) -> bool:
        return guess == self.last_event


def _word(text: str, words: Sequence[str], wanted: str) -> int:
    """The number, from 1, of a word typed whole, without its plural or by its initial."""
    spellings: Mapping[str, int] = {
        spelling: number
        for number, word in enumerate(words, start=1)
        for spelling in ((word, word.removesuffix("s"), word[0]) if word.isalpha() else (word,))
    }
    if tidy(text) not in spellings:
        raise Refusal(wanted)
    return spellings[tidy(text)]


def parse_side(text: str) -> int:
    return _word(text, SIDES, "Guess heads or tails.")


def parse_suit(text: str) -> int:
    return _word(text, SUITS, "The suit is spades, clubs, diamonds or hearts.")


def parse_rank(text: str) -> int:
    numbered = {str(number): word for number, word in enumerate(RANKS, start=1)}
    wanted = "The rank is 1 to 13, or ace, jack, queen or king."
    return _word(numbered.get(tidy(text), text), RANKS, wanted)


@dataclass(frozen=True)
class Prop:
    """The thing being guessed at: a coin, a die with so many faces, or a card."""

    kind: str
    faces: int = 6

    def __post_init__(self) -> None:
        if not 1 <= self.faces <= MAX_FACES:
            raise Refusal(f"A die has 1 to {MAX_FACES:,} faces.")

    @property
    def parts(self) -> tuple[tuple[int, int], ...]:
        """How many outcomes each part of a guess has, and the points it earns by itself."""
        return {
            "coin": ((len(SIDES), 1),),
            "die": ((self.faces, self.faces // 2),),
            "card": ((len(SUITS), 2), (len(RANKS), 6)),
        }[self.kind]

    @property
    def recipe(self) -> str:
        return f"die:{self.faces}" if self.kind == "die" else self.kind

    def parse(self, words: Sequence[str]) -> Events:
        if self.kind == "card":
            return parse_suit(words[0]), parse_rank(words[1])
        return (
            parse_side(words[0]) if self.kind == "coin" else parse_number(words[0], 1, self.faces),
        )

    def throw(self, chance: Chance) -> list[RandomGame]:
        return [RandomGame(range(1, outcomes + 1), chance) for outcomes, _ in self.parts]

    def score(self, thrown: Sequence[RandomGame], guess: Events) -> int:
        parts = zip(self.parts, thrown, guess, strict=True)
        return sum(points for (_, points), game, part in parts if game.check_guess(part))

    def name(self, events: Events) -> str:
        if self.kind == "card":
            return f"{RANKS[events[1] - 1]} of {SUITS[events[0] - 1]}"
        return SIDES[events[0] - 1] if self.kind == "coin" else f"{events[0]:,}"


@dataclass(frozen=True)
class Guess(SoloGame[Events]):
    key = "guess"
    price = 0
    prop: Prop
    guess: Events

    def __post_init__(self) -> None:
        for (outcomes, _), part in zip(self.prop.parts, self.guess, strict=True):
            if not 1 <= part <= outcomes:
                raise Refusal(f"Guess a number from 1 to {outcomes:,}.")

    def play(self, stake: int, chance: Chance, settings: Settings) -> Outcome[Events]:
        thrown = self.prop.throw(chance)
        events = tuple(game.last_event for game in thrown)
        points = self.prop.score(thrown, self.guess)
        return Outcome(
            events, Draw(self.prop.recipe, events), self.prop.name(events), points=points
        )
