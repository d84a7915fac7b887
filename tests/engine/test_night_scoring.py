from decimal import ROUND_HALF_UP, Decimal

from data.rows import NightResult
from engine.league.night_scoring import points, totals


def test_every_place_of_every_field_scores_as_the_formula_says():
    for people in range(4, 91):
        for place in range(1, people + 1):
            exact = 10 * (Decimal(people) / place).sqrt()
            assert points(people, place) == exact.quantize(1, ROUND_HALF_UP), (people, place)
    assert (points(25, 16), points(3, 1)) == (13, 0)


def test_a_players_best_eight_nights_count():
    nights = [(1, 2, 3, 4)] * 7 + [(4, 3, 2, 1), (2, 1, 3, 4)]
    results = [
        NightResult(1, at, 1, user_id, place)
        for at, order in enumerate(nights)
        for place, user_id in enumerate(order, start=1)
    ]
    assert totals(results, banned=())[1] == 7 * 20 + 14
