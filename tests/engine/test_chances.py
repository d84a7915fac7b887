"""A hand's chance of winning, against an enumeration with PokerKit's ranking."""

import random
from itertools import combinations

import pytest
from pokerkit import OmahaHoldemHand, StandardHighHand

from engine.games.cardroom.odds import chances, chances_by_pot, chances_in
from engine.games.cards import card_names
from engine.games.kinds.terms import Matchup, percent


def enumerated(holes, board, rivals):
    kind = OmahaHoldemHand if len(holes[0]) == 4 else StandardHighHand
    unseen = set(card_names(range(52))).difference(board, *holes)
    won, runouts = [0] * len(holes), list(combinations(unseen, 5 - len(board)))
    for rest in runouts:
        hands = {at: kind.from_game("".join(holes[at]), "".join(board + rest)) for at in rivals}
        winners = [at for at in rivals if hands[at] == max(hands.values())]
        for at in winners:
            won[at] += 1 / len(winners) / len(runouts)
    return won


@pytest.mark.parametrize(
    ("each", "players", "dealt"), [(2, 2, 3), (2, 5, 4), (2, 3, 5), (4, 3, 4), (4, 9, 3)]
)
def test_from_the_flop_on_it_is_exact_for_every_pot(each, players, dealt):
    cards = card_names(random.Random(players).sample(range(52), 52))
    holes = [cards[5 + each * n : 5 + each * (n + 1)] for n in range(players)]
    pots = [range(min(players, 3)), range(1, players)][: 1 if dealt == 3 else 2]
    for rivals, found in zip(pots, chances_by_pot(holes, cards[:dealt], pots), strict=True):
        assert found == pytest.approx(enumerated(holes, cards[:dealt], rivals))


@pytest.mark.parametrize(
    ("hands", "exact"),
    [  # From enumerating every board: 1.1 to 1.7 million of them.
        (["As Ah", "Ks Kh"], [0.8264, 0.1736]),
        (["As Ks", "Qh Qd"], [0.4621, 0.5379]),
        (["Ah Kd", "7s 7c", "Jc Tc"], [0.3545, 0.3131, 0.3324]),
        (["As Ah Ks Kh", "Jd Tc 9d 8c"], [0.6155, 0.3845]),
    ],
)
def test_before_the_flop_it_is_within_a_point(hands, exact):
    assert chances([tuple(hand.split()) for hand in hands], ()) == pytest.approx(exact, abs=0.01)


def test_against_a_random_hand_it_is_near_the_average_over_every_hand():
    hole, board = ("Ts", "9h"), ("Td", "7c", "2s", "Kh", "Qd")
    rivals = list(combinations(set(card_names(range(52))).difference(hole, board), 2))
    exact = sum(chances([hole, rival], board)[0] for rival in rivals) / len(rivals)
    assert chances_in(Matchup((hole,), board, 1)) == pytest.approx([exact], abs=0.01)


def test_random_hands_split_a_board_that_plays_but_not_at_omaha():
    royal = ("As", "Ks", "Qs", "Js", "Ts")
    assert chances_in(Matchup((("2c", "2d"),), royal, 3)) == pytest.approx([1 / 4])
    assert chances_in(Matchup((("2c", "2d", "2h", "3c"),), royal, 3))[0] < 0.01


def test_only_a_certainty_reads_as_one():
    told = [str(percent(share)) for share in (0, 0.001, 0.456, 0.999, 1)]
    assert told == ["0%", "<1%", "46%", ">99%", "100%"]
