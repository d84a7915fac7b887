"""What a player did not see reaches them later: in private, in order and once."""

import json

import pytest

from engine.games.slots import Slots
from engine.upkeep.housekeeping import Retention
from tests.house import sql
from tests.rigging import ball, deck, dice, hands, shoe
from tests.scenes import positions
from tests.scenes.positions import everyone
from tests.scenes.test_table_clocks import locked

DAY = 86_400


def in_order(text, *parts):
    places = [text.index(part) for part in parts]
    return places == sorted(places)


@pytest.mark.parametrize(
    ("command", "options", "stack", "lines"),
    [
        ("roulette", {"bet": "30", "on": "0"}, ball(17), ["17 red", "-30", "Bankroll: $70"]),
        ("poker", {"bet": "20"}, hands("9 1 9 7"), ["Dealt: 9 1 9 7", "Sorted: 9 9 7 1", "+20"]),
        ("craps", {"bet": "5"}, dice(2, 2, 3, 4), ["Point: 4", "Then: `3 4`", "-5"]),
        ("slots", {}, [0, 0, 0], ["🍒 🍒 🍒", "+25"]),
        ("guess die", {"faces": 6, "guess": 3}, [2], ["Your guess: 3", "Points: 3"]),
        ("daily", {}, [], ["collected $100", "Bankroll: $200"]),
    ],
)
async def test_a_lost_result_is_told_once_even_after_a_restart(
    floor, command, options, stack, lines
):
    ana, ben = floor.join("Ana"), floor.join("Ben")
    floor.stack(stack)
    await ana.unanswered(command, **options)
    await floor.restart()
    await ben.slash("balance")
    assert ben.told == ""

    await ana.slash("balance")
    assert [line for line in lines if line not in ana.told] == []
    await floor.restart()
    await ana.slash("balance")
    assert ana.told == ""
    assert sql(floor.db, "SELECT * FROM mail") == []


async def test_lost_results_come_in_order_and_ahead_of_the_next_one(floor):
    ana, ben = floor.join("Ana"), floor.join("Ben")
    floor.stack(*map(ball, range(1, 8)))
    for _ in range(6):
        await ana.unanswered("roulette", bet="10", on="0")
    await ana.unanswered("give", player=ben, amount="5")
    await ana.slash("roulette", bet="10", on="0")
    rounds = [f"Round {n}" for n in range(1, 7)]
    assert in_order(ana.told, "Welcome", *rounds, "You gave $5")
    result = floor.messages()[-1].says("Round 7", "Bankroll: $25")
    assert not result.private


async def test_a_welcome_that_is_on_its_way_holds_up_no_result(floor):
    ana = floor.join("Ana")
    await floor.bot.casino.play(ana.request(), Slots())
    (await ana.slash("slots")).says("Reels")
    assert "Welcome" in ana.told


async def test_a_letter_that_is_lost_too_keeps_waiting(floor):
    ana = floor.join("Ana")
    await ana.unanswered("slots")
    floor.env.inject_error("POST", "/webhooks/*", status=503, times=None)
    await ana.slash("balance")
    floor.mend()
    await ana.slash("balance")
    assert in_order(ana.told, "Welcome", "Reels")


async def test_a_rebuy_comes_after_the_loss_that_called_for_it(floor):
    ana = floor.join("Ana")
    floor.stack(shoe("Ts 2s", dealer="Th 9h"))
    hand = await ana.slash("blackjack", bet="all")
    await floor.wait(30)
    await ana.press(hand.says("Lost $100"), "Rebuy")
    assert in_order(ana.told, "Out of chips", "You are back in")
    assert "Net change" not in ana.told  # The hand itself showed that.


async def test_a_result_that_the_table_showed_is_not_told_again(floor, friends):
    table = await positions.roulette_betting(floor, friends)
    await floor.wait(30)
    table.says("1 red")
    assert sql(floor.db, "SELECT * FROM mail WHERE round_id") == []


async def test_a_result_that_the_table_could_not_show_is_told(floor, friends):
    ana, ben, cat = friends
    table = await positions.roulette_betting(floor, friends)
    floor.env.inject_error("PATCH", "*", status=503, times=None)
    await floor.wait(30)
    await ben.slash("balance")
    assert in_order(ben.told, "Lost $10", "1 red", "You: black", "Bankroll: $90", "Round 1")
    assert "Ana" not in ben.told

    await floor.restart()
    await cat.slash("balance")
    assert "+350" in cat.told
    floor.mend()
    await floor.wait(5)
    table.says("1 red")
    await ana.slash("balance")
    assert "Round" not in ana.told


async def test_a_holdem_player_is_told_of_each_change_to_their_chips_or_seat(floor, friends):
    ana, ben, cat = friends
    floor.stack(deck("Ks Kh", "Qs Qh", "As Ah", board="2c 7d 8h 3s Jc"))
    table = await floor.open("holdem")
    await everyone(friends, table, "Join")
    await floor.wait(8)
    panel = await cat.press(table, "My cards")
    await cat.fill(panel, "Top up", amount="20")
    assert in_order(panel.text, "Cat **$38**", "top-up of $20")
    (await cat.press(panel, "Sit out")).says("After this hand you sit out")
    await ana.all_in(table)
    await ben.press(table, "Call")
    (await ben.press(table, "My cards")).says("Ben · small blind, all-in $40")
    await cat.press(table, "Fold")
    await floor.wait(9)

    await ben.slash("balance")
    assert "Your stack ran out" in ben.told
    await ana.press(await ana.press(table, "My cards"), "Leave")
    assert "$82 is back in your bankroll" in ana.told
    await floor.wait(180)
    await cat.slash("balance")
    assert in_order(cat.told, "closed", "$58 went back")


async def test_a_seat_lost_by_idling_is_told(floor, friends):
    ana, ben, _ = friends
    table = await floor.open("roulette")
    await ben.press(table, "Join")
    await ana.fill(table, "Other bet", amount="1", on="red")
    await floor.wait(30)
    await ben.slash("balance")
    assert "did not play in time, so you lost your seat" in ben.told
    await floor.wait(180)
    await ana.slash("balance")
    assert "seat" not in ana.told  # An idle table that held nothing of hers is no news.


async def test_a_reset_outdates_letters_and_an_undo_brings_them_back(floor):
    ana, ben = floor.join("Ana"), floor.join("Ben")
    for player in (ana, ben):
        await player.unanswered("slots")
    await floor.confirm("admin reset")
    await ana.slash("balance")
    assert ("Welcome" in ana.told, "Reels" in ana.told) == (True, False)
    await floor.confirm("admin undo")
    await ben.slash("balance")
    assert "Reels" in ben.told


async def test_letters_are_kept_as_long_as_rounds_are(floor):
    await floor.join("Ana").unanswered("slots")
    for days, kept in ((89, 2), (1, 0)):
        await floor.restart(down_for=days * DAY, retention=Retention(backups_kept=0))
        await floor.wait(60)
        assert sql(floor.db, "SELECT count(*) FROM mail") == [(kept,)]


async def test_check_names_a_letter_that_could_never_be_told(floor):
    await floor.join("Ana").unanswered("daily")
    [(notice,)] = sql(floor.db, "SELECT notice FROM mail")
    sql(floor.db, "UPDATE mail SET notice = ?", json.dumps({"kind": "rumour"}))
    assert "letter 1 cannot be read" in "".join(await floor.bot.casino.check())
    sql(floor.db, "UPDATE mail SET notice = ?, user_id = 7", notice)
    assert "letter 1 is for player 7" in "".join(await floor.bot.casino.check())
    sql(floor.db, "DELETE FROM mail")


async def test_the_welcome_comes_with_a_first_seat_or_hand(floor):
    ana, ben = floor.join("Ana"), floor.join("Ben")
    table = await floor.open("holdem")
    await ana.press(table, "Join")
    assert "Welcome" in ana.told
    await floor.restart()
    await ana.slash("balance")
    assert "Welcome" not in ana.told

    floor.stack(shoe("Ts 9h", dealer="Tc 7d"))
    hand = await ben.slash("blackjack", bet="10")
    assert "Welcome" in ben.told
    await ben.press(hand, "Stand")
    assert ben.told == ""


async def test_a_told_letter_that_the_database_would_not_drop_goes_at_the_next_interaction(floor):
    ana, mailbox = floor.join("Ana"), floor.bot.casino.mailbox
    await ana.unanswered("slots")

    async def tell_her():
        letters = await mailbox.collect(ana.request())
        with locked(floor):
            await mailbox.delivered(letters)

    await floor.as_the_bot(tell_her())
    assert sql(floor.db, "SELECT * FROM mail")

    await ana.slash("balance")

    assert (ana.told, sql(floor.db, "SELECT * FROM mail")) == ("", [])
