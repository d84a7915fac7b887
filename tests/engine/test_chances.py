"""A hand's chance of winning, against an enumeration with PokerKit's ranking."""

import random
from itertools import combinations

import pytest
from pokerkit import OmahaHoldemHand, StandardHighHand

from engine.games.cardroom.odds import chances_by_pot
from engine.games.cards import card_names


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
