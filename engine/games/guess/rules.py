"""The coin, die and card guesses: free to play, for points that never become chips."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.games.chance import Chance
from engine.games.kinds.solo import Draw, HouseRules, Outcome, SoloGame
from engine.words.amounts import parse_number, tidy
from engine.words.errors import Refusal
from engine.words.phrases import phrase
from engine.words.text import Number, Text, shown
from engine.words.typed import Vocabulary

Events = tuple[int, ...]

KINDS = ("coin", "die", "card")
MAX_FACES = 1_000_000_000
_SIDE_NAMES = (Text("heads"), Text("tails"))
_SUIT_NAMES = (Text("spades"), Text("clubs"), Text("diamonds"), Text("hearts"))
_RANK_NAMES = (Text("ace"), *range(2, 11), Text("jack"), Text("queen"), Text("king"))
SIDES, SUITS, RANKS = (tuple(map(str, names)) for names in (_SIDE_NAMES, _SUIT_NAMES, _RANK_NAMES))
"""As they are typed in English."""
SIDE_WORDS, SUIT_WORDS = Vocabulary("side", SIDES), Vocabulary("suit", SUITS)
RANK_WORDS = Vocabulary("rank", RANKS)


class RandomGame:
    """A guess at one of a range of outcomes, which is drawn before the guess is looked at."""

    def __init__(self, outcomes: range, chance: Chance) -> None:
        self.last_event = outcomes[chance.draw(len(outcomes))[0]]

    def check_guess(self, guess: int) -> bool:
        return guess == self.last_event


def _word(text: str, words: Sequence[str], local: Vocabulary, wanted: Text) -> int:
    """The number, from 1, of a word typed whole, without its plural or by its initial."""
    spellings: Mapping[str, int] = {
        spelling: number
        for number, word in enumerate(words, start=1)
        for spelling in ((word, word.removesuffix("s"), word[0]) if word.isalpha() else (word,))
    }
    if not (number := spellings.get(tidy(text)) or spellings.get(local.meant(text) or "")):
        raise Refusal(wanted)
    return number


def parse_side(text: str) -> int:
    return _word(text, SIDES, SIDE_WORDS, Text("Guess heads or tails."))


def parse_suit(text: str) -> int:
    return _word(text, SUITS, SUIT_WORDS, Text("The suit is spades, clubs, diamonds or hearts."))


def parse_rank(text: str) -> int:
    numbered = {str(number): word for number, word in enumerate(RANKS, start=1)}
    wanted = Text("The rank is 1 to 13, or ace, jack, queen or king.")
    return _word(numbered.get(tidy(text), text), RANKS, RANK_WORDS, wanted)


@phrase("guess.outcome")
def _outcome(kind: str, events: Events) -> Text:
    if kind == "card":
        suit, rank = _SUIT_NAMES[events[0] - 1], _RANK_NAMES[events[1] - 1]
        return Text("{rank} of {suit}", rank=rank, suit=suit)
    return _SIDE_NAMES[events[0] - 1] if kind == "coin" else shown(Number(events[0]))


@phrase("guess.summary")
def _summary(kind: str, guess: Events, events: Events) -> Text:
    facts = {"guess": _outcome(kind, guess), "outcome": _outcome(kind, events)}
    return Text("guessed {guess}, and {outcome} came", **facts)


@dataclass(frozen=True)
class Prop:
    """The thing being guessed at: a coin, a die with so many faces, or a card."""

    kind: str
    faces: int = 6

    def __post_init__(self) -> None:
        if not 1 <= self.faces <= MAX_FACES:
            raise Refusal("A die has 1 to {most} faces.", most=Number(MAX_FACES))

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

    def name(self, events: Events) -> Text:
        return _outcome(self.kind, events)


@dataclass(frozen=True)
class Guess(SoloGame[Events]):
    key = "guess"
    price = 0
    prop: Prop
    guess: Events

    def __post_init__(self) -> None:
        for (outcomes, _), part in zip(self.prop.parts, self.guess, strict=True):
            if not 1 <= part <= outcomes:
                raise Refusal("Guess a number from 1 to {most}.", most=Number(outcomes))

    def play(self, stake: int, chance: Chance, house: HouseRules) -> Outcome[Events]:
        thrown = self.prop.throw(chance)
        events = tuple(game.last_event for game in thrown)
        points = self.prop.score(thrown, self.guess)
        draw, told = Draw(self.prop.recipe, events), _summary(self.prop.kind, self.guess, events)
        return Outcome(events, draw, self.prop.name(events), points=points, summary=told)
