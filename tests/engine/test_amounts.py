import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.words.amounts import Amount, Limits, parse_amount
from engine.words.errors import Broke, Refusal


@pytest.mark.parametrize(
    ("text", "chips"),
    [
        *[(text, 50) for text in ("50", "$50", " $ 50 ", "50.00", "half", "HALF", "050")],
        *[(text, 1000) for text in ("1,000", "1 000", "1\u00a0000", "1k", "1 K", "$1,000")],
        *[(text, 101) for text in ("all", "All-In", "all in", "100%")],
        *[(text, 50) for text in ("50$", "50 $", "50€", "£50", "half ($7)", "50 ($50)")],
        *[(text, 10) for text in ("10 chips", "10chips", "$10 Chips", "10 chips ($10)")],
        *[(text, 1500) for text in ("1.5k chips", "1,500 chips", "1.5 thousand")],
        ("1 chip", 1),
        ("half chips", 50),
        ("Zero", 0),
        ("1.5k$", 1500),
        ("1.5k", 1500),
        (".5k", 500),
        ("2.01k", 2010),
        ("2m", 2_000_000),
        ("25%", 25),
        ("12.5 %", 12),
        ("max", 80),
    ],
)
def test_an_amount_out_of_101_chips_with_a_limit_of_80(text, chips):
    assert parse_amount(text).of(101, 80) == chips


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        *[(text, "not an amount") for text in ("nan", "inf", "", "$", "k", "1e3", "5²", "1 0")],
        *[(text, "ambiguous") for text in ("1.000", "1,5", "1,50", "1,5k", "0,500")],
        *[(text, "not an amount") for text in ("$50$", "10 ($50)", "($50)", "chips")],
        ("1,5€", "ambiguous"),
        ("1.5", "whole"),
        ("1.0001k", "whole"),
        ("101%", "100%"),
        ("0%", "above 0%"),
        ("1" * 33, "32 characters"),
    ],
)
def test_a_bad_amount_is_refused_with_its_reason(text, reason):
    with pytest.raises(Refusal, match=reason):
        parse_amount(text)


@given(st.text("0123456789,. kKm$%-allhf", max_size=12), st.integers(0, 10**12))
def test_any_text_is_a_stake_within_the_bankroll_or_a_refusal(text, free):
    try:
        stake = Limits().stake(parse_amount(text), free)
    except Refusal:
        return
    assert type(stake) is int
    assert 1 <= stake <= free


def test_limits_bind_the_bets_of_a_round_taken_together():
    limits = Limits(min_bet=10, max_bet=50)
    assert limits.stake(Amount(1), free=100, already=10) == 1
    assert limits.stake(parse_amount("max"), free=100, already=30) == 20
    with pytest.raises(Refusal, match=r"between \$10 and \$50"):
        limits.stake(parse_amount("all"), free=100)
    with pytest.raises(Refusal, match="most allowed"):
        limits.stake(Amount(1), free=100, already=50)
    with pytest.raises(Broke):
        limits.stake(Amount(9), free=9)
