"""Seeded, so each check always sees the same numbers."""

from collections import Counter
from itertools import permutations
from math import sqrt

import pytest

from engine.games.chance import Stream, shuffled
from engine.games.poker import rules as poker

SECRET = "5e" * 32


def uniform(values, outcomes):
    """Chi-squared within four standard deviations of its mean."""
    counts, expected = Counter(values), len(values) / len(outcomes)
    assert set(counts) <= set(outcomes)
    chi_squared = sum((counts[outcome] - expected) ** 2 / expected for outcome in outcomes)
    return chi_squared < len(outcomes) - 1 + 4 * sqrt(2 * (len(outcomes) - 1))


@pytest.mark.parametrize("sides", [2, 6, 13, 37, 129, 200, 256, 257, 312])
def test_draws_are_uniform(sides):
    assert uniform(Stream(SECRET).draw(sides, 60_000), range(sides))


def test_the_check_would_notice_modulo_bias():
    assert not uniform([byte % 200 for byte in Stream(SECRET).draw(256, 60_000)], range(200))


def test_a_billion_sided_die_is_uniform():
    assert uniform([value // 10**8 for value in Stream(SECRET).draw(10**9, 60_000)], range(10))


def test_the_first_draws_of_successive_rounds_are_uniform():
    assert uniform([Stream(SECRET, "", n).draw(37)[0] for n in range(20_000)], range(37))


def test_drawing_in_bulk_is_drawing_one_by_one():
    stream = Stream(SECRET)
    assert [stream.draw(36)[0] for _ in range(512)] == Stream(SECRET).draw(36, 512)


@pytest.mark.parametrize(("swaps", "fair"), [(poker.SWAPS, True), (30, False)])
def test_the_swap_shuffle_puts_any_card_anywhere_in_the_hand(swaps, fair):
    decks = [poker.shuffle_deck(range(36), Stream(SECRET, "", n), swaps) for n in range(8000)]
    for position in range(4):
        assert uniform([deck[position] for deck in decks], range(36)) is fair


def test_the_lazy_shuffle_gives_every_order_equally():
    orders = [tuple(shuffled(4, Stream(SECRET, "", n))) for n in range(12_000)]
    assert uniform(orders, list(permutations(range(4))))
