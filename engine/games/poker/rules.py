"""Four-card poker: 36 cards, the values 1 to 9 four times over, no suits."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import comb, prod

from engine.games.chance import Chance
from engine.games.kinds.solo import Draw, HouseRules, Outcome, SoloGame
from engine.words.phrases import phrase
from engine.words.text import Text, spaced

Hand = tuple[int, ...]

VALUES = range(1, 10)
HAND_SIZE = 4
SWAPS = 256  # Few swaps would favour the 1-2-3-4 that a new deck has on top.


class Rank(Enum):
    """From best to worst."""

    QUAD, TRIP, STRAIGHT, TWO_PAIR, PAIR, BUBKISS = range(6)

    @property
    def title(self) -> Text:
        return _RANK_NAMES[self.value]


_RANK_NAMES = (
    Text("Four of a kind"),
    Text("Three of a kind"),
    Text("Straight"),
    Text("Two pair"),
    Text("Pair"),
    Text("Bubkiss"),
)
PUSH, LOSES = 0, -1
PAYTABLES = {
    "classic": dict(zip(Rank, (6545, 51, 38, 22, 1, LOSES), strict=True)),
    "balanced": dict(zip(Rank, (500, 9, 6, 4, PUSH, LOSES), strict=True)),
}
"""The N of "pays N:1" for each hand."""


@cache
@phrase("poker.rank")
def _rank_name(code: str) -> Text:
    return Rank[code].title


def rank_name(hand: Hand) -> Text:
    return _rank_name(classify(hand).name)


def init_deck() -> list[int]:
    return list(VALUES) * 4


def shuffle_deck(deck: Sequence[int], chance: Chance, swaps: int = SWAPS) -> list[int]:
    cards = list(deck)
    positions = iter(chance.draw(len(cards), 2 * swaps))
    for one, other in zip(positions, positions, strict=True):
        cards[one], cards[other] = cards[other], cards[one]
    return cards


def deal_hand(deck: Sequence[int]) -> Hand:
    return tuple(deck[:HAND_SIZE])


def sort_hand(hand: Hand) -> Hand:
    return tuple(sorted(hand, reverse=True))


def _shape(hand: Hand) -> list[int]:
    return sorted(map(hand.count, set(hand)), reverse=True)


def hand_lines(hand: Hand) -> list[Text]:
    return [
        Text("Dealt: {cards}", cards=spaced(hand)),
        Text("Sorted: {cards}", cards=spaced(sort_hand(hand))),
    ]


def is_quad(hand: Hand) -> bool:
    return _shape(hand) == [4]


def is_trip(hand: Hand) -> bool:
    return _shape(hand) == [3, 1]


def is_straight(hand: Hand) -> bool:
    return len(set(hand)) == HAND_SIZE and max(hand) - min(hand) == HAND_SIZE - 1


def is_two_pair(hand: Hand) -> bool:
    return _shape(hand) == [2, 2]


def is_pair(hand: Hand) -> bool:
    return _shape(hand) == [2, 1, 1]


_TESTS = {
    Rank.QUAD: is_quad,
    Rank.TRIP: is_trip,
    Rank.STRAIGHT: is_straight,
    Rank.TWO_PAIR: is_two_pair,
    Rank.PAIR: is_pair,
}


def classify(hand: Hand) -> Rank:
    return _classify(sort_hand(hand))


@cache
def _classify(hand: Hand) -> Rank:
    return next((rank for rank, test in _TESTS.items() if test(hand)), Rank.BUBKISS)


@cache
def hand_counts() -> Counter[Rank]:
    """How many of the possible hands make each rank."""
    counts: Counter[Rank] = Counter()
    for hand in combinations_with_replacement(VALUES, HAND_SIZE):
        counts[classify(hand)] += prod(comb(4, copies) for copies in _shape(hand))
    return counts


def exact_return(paytable: str) -> Fraction:
    counts = hand_counts()
    paid = sum(counts[rank] * (odds + 1) for rank, odds in PAYTABLES[paytable].items())
    return Fraction(paid, counts.total())


def deal(chance: Chance) -> Hand:
    return deal_hand(shuffle_deck(init_deck(), chance))


class Poker(SoloGame[Hand]):
    key = "poker"

    def play(self, stake: int, chance: Chance, house: HouseRules) -> Outcome[Hand]:
        hand = deal(chance)
        rank = classify(hand)
        odds = PAYTABLES[house.poker_payouts][rank]
        return Outcome(hand, Draw("poker", hand), _rank_name(rank.name), payout=stake * (odds + 1))
