"""What a hand adds to the statistics, by the definitions in docs/poker-statistics.md."""

import random
from collections import Counter

import pytest

from engine.games.cardroom.counting import count_and_value, count_seat, pots
from engine.games.cardroom.history import CALL, FOLD, Deal, Forced, ForcedBet
from engine.games.cardroom.ranking import best_score
from engine.games.cardroom.rules import replay
from engine.games.chance import shuffled
from tests.engine.test_card_room import random_deal
from tests.rigging import Stacked, deck

BLINDS = (ForcedBet(0, Forced.SMALL_BLIND, 1), ForcedBet(1, Forced.BIG_BLIND, 2))


def played(actions, stacks=(100, 100, 100), more=(), board="2c 7d 8h 3s Jc"):
    """The blinds have kings and queens, and the button, who acts first, has aces."""
    cards = tuple(shuffled(52, Stacked(deck("Ks Kh", "Qs Qh", "As Ah", board=board))))
    history = replay(cards, Deal("holdem", stacks, 2, (*BLINDS, *more)), actions)
    assert history.position.actor is None
    return count_and_value(history, lambda: None, own_chips=False)


@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        ([FOLD, FOLD], {"walks": [0, 1, 0], "vpip": [0, 0, 0], "net": [-500, 500, 0]}),
        (
            [FOLD, CALL, CALL, 2, 6, CALL, 4, FOLD],
            {"vpip": [1, 0, 0], "bets": [2, 1, 0], "calls": [1, 0, 0], "flops": [1, 1, 0]},
        ),
        (
            [6, 18, FOLD, 50, FOLD],
            {"pfr": [1, 0, 1], "three_bet_chances": [1, 0, 0], "three_bets": [1, 0, 0]},
        ),
        ([CALL, 8, FOLD, FOLD], {"three_bet_chances": [0, 1, 1], "walks": [0, 0, 0]}),
        ([100, FOLD, FOLD], {"three_bet_chances": [0, 0, 0]}),
        (
            [CALL, FOLD, *[CALL] * 7],
            {"showdowns": [0, 1, 1], "showdowns_won": [0, 0, 1], "all_ins": [0, 0, 0]},
        ),
    ],
)
def test_the_definitions(actions, expected):
    counts = played(actions)
    assert {name: [getattr(seat, name) for seat in counts] for name in expected} == expected


def test_a_straddle_is_neither_voluntary_nor_a_raise():
    counts = played([12, FOLD, FOLD], more=(ForcedBet(2, Forced.STRADDLE, 4),))
    assert [(c.vpip, c.pfr, c.three_bets) for c in counts] == [(1, 1, 0), (0, 0, 0), (0, 0, 0)]


def test_an_all_in_is_worth_a_share_of_each_pot_that_it_contests():
    """On the turn, kings and queens each have two outs in 42 cards. The aces are short."""
    counts = played([*[CALL] * 6, 98, CALL, CALL], (100, 100, 20), board="2c 7d 8h 3s Qc")
    main, side = 60, 160
    due = [main * 2 / 42 + side * 40 / 42 - 100, (main + side) * 2 / 42 - 100, main * 38 / 42 - 20]
    assert [seat.worth for seat in counts] == [round(500 * chips) for chips in due]
    assert [seat.chips for seat in counts] == [-100, 120, -20]


def test_random_hands_have_the_chances_that_the_rules_gave_and_the_pots_that_they_paid():
    rng, seen = random.Random(1), Counter()
    for _ in range(300):
        deal, cards, actions, could = random_deal(rng), tuple(rng.sample(range(52), 52)), [], set()
        while (now := (history := replay(cards, deal, actions)).position).actor is not None:
            if now.raises and not now.board and sum(act.is_aggressive for act in now.acts) == 1:
                could.add(now.actor)
            actions.append(
                rng.choice([*[CALL] * 4, *[FOLD] * bool(now.to_call), *(now.raises or ())])
            )
        seats = range(len(deal.stacks))
        counts = [count_seat(deal, now, seat, own_chips=False) for seat in seats]
        assert {seat for seat in seats if counts[seat].three_bet_chances} == could, (deal, actions)
        if history.showdown:
            due = Counter()
            for chips, rivals in (contested := pots(history)):
                scores = {seat: best_score(history.holes[seat], now.board) for seat in rivals}
                winners = [seat for seat in rivals if scores[seat] == max(scores.values())]
                due.update(dict.fromkeys(winners, chips / len(winners)))
            paid = [now.won(seat) for seat in seats]
            assert [due[seat] for seat in seats] == pytest.approx(paid, abs=2.01), (deal, actions)
            seen["side pots"] += len(contested) > 1
        seen["chances"] += len(could)
    assert min(seen.values()) > 50
