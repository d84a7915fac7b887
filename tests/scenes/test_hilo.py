from fractions import Fraction

import pytest

from data.rows import MAX_CHIPS
from engine.games.hilo import HiLo, chance_of
from tests.rigging import card_number, shoe


def cards(names):
    return [card_number(name) for name in names.split()]


async def dealt(floor, names, bet="100"):
    ana = floor.join("Ana")
    floor.stack(cards(names))
    return ana, await ana.slash("hilo", bet=bet)


async def test_each_button_shows_what_it_pays_and_a_run_is_rounded_down_once(floor):
    ana, hand = await dealt(floor, "5s 9h 2c")
    assert hand.moves == ["Higher ($157)", "Lower ($315)"]  # 97 over 8/13, and over 4/13.
    await ana.press(hand, "Higher")
    assert hand.moves == ["Higher ($512)", "Lower ($256)", "Cash out ($157)"]
    await floor.restart()
    await ana.press(hand, "Lower")
    await ana.press(hand.says("`5♤ 9♥️ 2🍀`", "Wins: 2 of 10"), "Cash out ($256)")
    hand.says("Cashed out after 2 wins", "Net change this game: +156", "Bankroll: $256")
    assert hand.moves == ["Play again ($100)"]


@pytest.mark.parametrize(
    ("names", "why"), [("5s 9h 9c", "A tie loses"), ("5s 9h 3c", "not higher")]
)
async def test_a_wrong_call_loses_the_whole_run(floor, names, why):
    ana, hand = await dealt(floor, names)
    for _ in range(2):
        await ana.press(hand, "Higher")
    hand.says("Lost $100", why)


@pytest.mark.parametrize(
    ("names", "offered", "not_offered"), [("As", "Higher", "lower"), ("Ks", "Lower", "higher")]
)
async def test_a_call_that_cannot_win_is_not_offered(floor, names, offered, not_offered):
    ana, hand = await dealt(floor, names)
    assert hand.moves == [f"{offered} ($105)"]
    for action in (not_offered, "cash"):
        forged = hand.button(offered).replace(offered.lower(), action)
        (await ana.press_id(hand, forged)).refuses("cannot be done")


async def test_ten_wins_cash_out(floor):
    ana, hand = await dealt(floor, "As Kh " * 5 + "As")
    for call in ("Higher", "Lower") * 5:
        await ana.press(hand, call)
    hand.says("Cashed out after 10 wins", "Bankroll: $215")  # 97 over (12/13)^10.


@pytest.mark.parametrize(("names", "call"), [("Qs 3h", "lower"), ("3s Qh", "higher")])
async def test_a_timeout_makes_the_likelier_call_and_the_next_cashes_out(floor, names, call):
    _, hand = await dealt(floor, names)
    await floor.wait(30)
    hand.says("Wins: 1 of 10", "Cashes out for you")
    await floor.wait(30)
    hand.says("Cashed out after 1 win", {"lower": "$114", "higher": "$126"}[call])


async def test_a_doubled_press_calls_once_and_nobody_else_can(floor):
    ana, hand = await dealt(floor, "5s 9h")
    (await floor.join("Ben").press(hand, "Higher")).refuses("`/hilo` deals you your own")
    higher = hand.button("Higher")
    _, second = await floor.deliver(ana.press_event(hand, higher), ana.press_event(hand, higher))
    second.refuses("moved on")


async def test_a_run_and_a_blackjack_hand_can_be_open_together(floor):
    ana, run = await dealt(floor, "5s 9h", bet="10")
    floor.stack(shoe("Ts 9s", dealer="Th 7h"))
    (await ana.slash("blackjack", bet="20")).says("Your move")
    assert await ana.held() == 30
    (await ana.press(run, "Higher")).says("Wins: 1")


async def test_the_longest_odds_on_the_largest_stake_pay_to_the_cap(floor):
    ana = await floor.welcome("Ana", MAX_CHIPS)
    floor.stack(cards("Js Qs Ks " * 3 + "Js Qs"))
    hand = await ana.slash("hilo", bet="all")
    assert hand.moves == ["Higher (to the cap)", "Lower (to the cap)"]
    for call in (("Higher", "Higher", "Lower") * 4)[:10]:
        await ana.press(hand, call)
    hand.says("Paid up to the bankroll cap")


async def test_a_button_names_no_sum_that_the_cap_would_cut(floor):
    ana = await floor.welcome("Ana", MAX_CHIPS - 57)
    await floor.open("roulette")
    await ana.slash("table bet", amount="1k", on="red")  # Chips at tables count towards it.
    floor.stack(cards("5s"))
    assert (await ana.slash("hilo", bet="100")).moves == ["Higher ($157)", "Lower (to the cap)"]


@pytest.mark.parametrize("card", range(1, 12))
@pytest.mark.parametrize("call", ["higher", "lower"])
def test_every_call_returns_97_percent(call, card):
    stake = 100 * 27_720  # Every chance divides it, so nothing is rounded.
    pays = HiLo(stake=stake, cards=(card,)).pays(call)
    assert chance_of(call, card) * pays / stake == Fraction(97, 100)
