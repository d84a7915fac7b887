"""Ranks up to seven cards, in the same order as PokerKit and many times as fast.

A set of cards is an int with a bit for each: thirteen bits to a suit, from the two up to the ace.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations

RANKS, SUITS = "23456789TJQKA", "scdh"
DECK = tuple(1 << bit for bit in range(52))
_SUIT = (1 << 13) - 1

# A score is the kind of hand, then 13 bits for the ranks that make it, then 13 for its kickers.
_HIGH_CARD, _PAIR, _TWO_PAIR, _TRIPS, _STRAIGHT, _FLUSH, _FULL_HOUSE, _QUADS, _STRAIGHT_FLUSH = (
    kind << 26 for kind in range(9)
)
_KINDS = (
    *("HIGH_CARD", "ONE_PAIR", "TWO_PAIR", "THREE_OF_A_KIND", "STRAIGHT", "FLUSH", "FULL_HOUSE"),
    *("FOUR_OF_A_KIND", "STRAIGHT_FLUSH"),
)


def card_set(names: Iterable[str]) -> int:
    return sum(1 << (13 * SUITS.index(name[1]) + RANKS.index(name[0])) for name in names)


def score(cards: int) -> int:
    """The better hand has the higher score, and hands that split a pot have the same."""
    s, c, d, h = cards & _SUIT, cards >> 13 & _SUIT, cards >> 26 & _SUIT, cards >> 39
    for suit in (s, c, d, h):
        if suit.bit_count() >= 5:  # That leaves too few cards for a full house or quads.
            run = _best_run(suit)
            return _STRAIGHT_FLUSH | run if run else _FLUSH | _highest(suit, 5)

    ranks = s | c | d | h
    twice = (s & c) | (d & h) | ((s | c) & (d | h))  # The ranks held at least twice.
    thrice = (s & c & (d | h)) | (d & h & (s | c))
    if quads := s & c & d & h:
        return _QUADS | quads << 13 | _highest(ranks ^ quads, 1)
    if thrice and twice.bit_count() > 1:
        trips = _highest(thrice, 1)
        return _FULL_HOUSE | trips << 13 | _highest(twice ^ trips, 1)
    if run := _best_run(ranks):
        return _STRAIGHT | run
    if thrice:
        return _TRIPS | thrice << 13 | _highest(ranks ^ thrice, 2)
    if twice.bit_count() > 1:
        pairs = _highest(twice, 2)
        return _TWO_PAIR | pairs << 13 | _highest(ranks ^ pairs, 1)
    if twice:
        return _PAIR | twice << 13 | _highest(ranks ^ twice, 3)
    return _HIGH_CARD | _highest(ranks, 5)


def best_score(hole: tuple[str, ...], board: tuple[str, ...]) -> int:
    return best_play(hole, board)[0]


@lru_cache(maxsize=4096)  # A showdown asks about each hand again for every pot.
def best_play(hole: tuple[str, ...], board: tuple[str, ...]) -> tuple[int, tuple[str, ...]]:
    """A hand's score, and the hole cards that may be used for it.

    Of Omaha's four, exactly two play, with exactly three of the board.
    """
    if len(hole) <= 2:
        return score(card_set((*hole, *board))), hole
    threes = [card_set(three) for three in combinations(board, min(3, len(board)))]
    return max((_score_of_two(card_set(two), threes), two) for two in combinations(hole, 2))


def _score_of_two(two: int, threes: Iterable[int]) -> int:
    return max(score(two | three) for three in threes)


def read(scored: int) -> tuple[str, str]:
    """The kind of hand that has this score, and its ranks in the order that they count."""
    kind = _KINDS[scored >> 26]
    if "STRAIGHT" in kind:
        return kind, RANKS[(scored & _SUIT) + 2]
    return kind, "".join(RANKS[bit % 13] for bit in range(25, -1, -1) if scored >> bit & 1)


def _highest(ranks: int, count: int) -> int:
    while ranks.bit_count() > count:
        ranks &= ranks - 1  # Drops the lowest.
    return ranks


def _best_run(ranks: int) -> int:
    """1 for a five-high straight, up to 10 for an ace-high one, or 0."""
    ranks = ranks << 1 | ranks >> 12  # The ace is also below the two.
    return (ranks & ranks >> 1 & ranks >> 2 & ranks >> 3 & ranks >> 4).bit_length()
