from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

from engine.games import slots
from engine.games.craps import rules as craps
from engine.games.guess import rules as guess
from engine.games.poker import rules as poker
from engine.games.poker.rules import Rank
from engine.games.roulette import rules as roulette
from engine.settings import PAYTABLE_NAMES
from engine.words.text import Percent
from tests.rigging import Stacked


def test_every_poker_hand_is_exactly_one_thing():
    tests = (poker.is_quad, poker.is_trip, poker.is_straight, poker.is_two_pair, poker.is_pair)
    every_hand = list(combinations(poker.init_deck(), 4))
    counts = Counter(map(poker.classify, every_hand))

    assert len(every_hand) == 58_905
    assert [counts[rank] for rank in Rank] == [9, 1152, 1536, 1296, 24_192, 30_720]
    assert counts == poker.hand_counts()
    assert max(sum(test(hand) for test in tests) for hand in set(every_hand)) == 1


def test_straights_do_not_wrap():
    assert poker.classify((9, 7, 8, 6)) is Rank.STRAIGHT
    assert poker.classify((8, 9, 1, 2)) is Rank.BUBKISS


def test_exact_returns():
    assert tuple(poker.PAYTABLES) == PAYTABLE_NAMES
    assert format(Percent(poker.exact_return("classic"))) == "436.15%"
    assert format(Percent(poker.exact_return("balanced"))) == "97.54%"
    assert {roulette.exact_return(spot) for spot in roulette.SPOTS} == {Fraction(36, 37)}
    assert slots.exact_return() == Fraction(15, 16)
    assert craps.win_chance() == Fraction(244, 495)


def test_odd_is_red_and_zero_loses_both_colours():
    assert [str(roulette.pocket(n)) for n in (0, 17, 18)] == ["0 green", "17 red", "18 black"]
    assert [roulette.payout(spot, 10, 0) for spot in ("red", "black", "low", "0")] == [0, 0, 0, 360]


@pytest.mark.parametrize(
    ("prop", "drawn", "typed", "points"),
    [
        (guess.Prop("coin"), [1], ["T"], 1),
        (guess.Prop("coin"), [1], ["heads"], 0),
        (guess.Prop("die", 7), [6], ["7"], 3),
        (guess.Prop("die", 10**9), [0], ["1"], 500_000_000),
        (guess.Prop("card"), [3, 12], ["hearts", "13"], 8),
        (guess.Prop("card"), [3, 12], ["Heart", "a"], 2),
        (guess.Prop("card"), [3, 12], ["s", "K"], 6),
    ],
)
def test_guesses_earn_their_points(prop, drawn, typed, points):
    assert prop.score(prop.throw(Stacked(drawn)), prop.parse(typed)) == points
