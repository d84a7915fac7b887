"""Betting at the house's tables, and the moments before a round."""

import pytest

from engine.games.kinds.gathering import LAST_CALL_SECONDS
from tests.house import sql
from tests.rigging import ball, dice, hands, shoe
from tests.scenes import positions
from tests.scenes.positions import POSITIONS, everyone, start

TAPS = {"roulette": "Red", "craps": "Pass", "race": "#1", "blackjack": "Place bet"}


def pinged(floor):
    return [m.stored.mention_user_ids for m in floor.messages() if not m.stored.embeds]


def rounds(floor):
    return len(sql(floor.db, "SELECT id FROM rounds"))


@pytest.mark.parametrize(("game", "tap"), TAPS.items())
async def test_a_tap_bets_the_remembered_stake_and_can_be_taken_back(floor, friends, game, tap):
    ana, ben, _ = friends
    table = await floor.open(game)
    await ana.press(table, "Stake $25")
    await floor.restart()
    await everyone([ana, ben], table, tap)
    assert (await ana.held(), await ben.held()) == (25, 10)
    await ana.press(table, "Take back")
    assert (await ana.chips(), await ana.held()) == (100, 0)
    (await ana.press(table, "Take back")).refuses("no bet down")
    await ana.press(table, "Stake $100")
    await ana.press(table, tap)
    (await ana.press(table, tap)).refuses("You have $0 free")
    assert await ana.held() == 100


async def test_a_bet_in_play_cannot_be_taken_back(floor, friends):
    table = await positions.craps_point(floor, friends)
    await friends[0].press(table, "Field")
    await friends[0].press(table, "Take back")
    (await friends[0].press(table, "Take back")).refuses("in play")
    assert await friends[0].held() == 40


async def test_repeat_bet_readies(floor, friends):
    table = await positions.roulette_betting(floor, friends)
    await start(friends, table)
    await start(friends, table, "Repeat bet")
    assert rounds(floor) == 2


async def test_a_last_call_lets_a_friend_in_and_cannot_be_stalled(floor, friends):
    ana, ben, cat = friends
    table = await floor.open("roulette")
    await everyone([ana], table, "Red", "Ready")
    await floor.wait(LAST_CALL_SECONDS - 1)
    await ben.press(table.says("Last call"), "Black")
    await floor.wait(10)
    await ben.press(table.says("Waiting for bets"), "Ready")
    await cat.press(table.says("Last call"), "Red")
    await floor.wait(LAST_CALL_SECONDS)
    assert len(sql(floor.db, "SELECT * FROM results")) == 3


async def test_a_bet_from_a_form_that_missed_its_round_says_so(floor, friends):
    ana, ben, _ = friends
    floor.stack(ball(1))
    table = await floor.open("roulette")
    await ben.press(table, "Other bet")
    form = ben.last
    await start([ana], table, "Red", "Ready")
    ben.last = await ben.actor.submit_modal(form, {"amount": "5", "on": "red"})
    assert "it is in the next one" in ben.told
    assert await ben.held() == 5


async def test_a_matchs_result_outlasts_its_winner_and_the_table_takes_new_options(floor, friends):
    ana, ben, cat = friends
    table = await positions.guess_drawing(floor, friends)
    await ben.press(table, "Heads")
    await cat.press(table, "Tails")
    await ana.press(table, "Tails")
    await everyone([ben, cat], table, "Heads")
    await ana.press(table.says("Ana · 2 points, winner"), "Leave")
    assert "🏆" not in table.says("The winner, with 2 points, has left").text
    await ben.slash("table guess", game="card")
    floor.table().says("guess a card")


async def test_a_win_on_high_cards_names_its_winner(floor, friends):
    floor.stack(hands("9 7 3 1", "8 6 3 1"))
    table = await floor.open("poker", ante="5")
    await start(friends[:2], table)
    await everyone(friends[:2], table, "Stay")
    table.says("Ana wins · High card takes $20")


async def test_the_dice_pass_from_a_leaver_and_a_field_result_names_its_total(floor, friends):
    ana, ben, cat = friends
    table = await positions.craps_point(floor, friends)
    await cat.press(table, "Field")
    await ana.press(table, "Leave")
    await floor.wait(5)
    assert pinged(floor) == [[ben.id]]
    (await ben.press(table, "Roll")).says("field pays 1:1 on 4")


async def test_an_idle_shooter_costs_one_clock(floor, friends):
    ana = friends[0]
    floor.stack(dice(2, 4), dice(1, 3), dice(1, 4), dice(3, 3))
    table = await floor.open("craps")
    await start([ana], table, "Pass", "Roll")
    await floor.wait(30 + 2 * 8)
    assert await ana.chips() == 110


async def test_blackjack_pings_and_an_idle_player_costs_one_clock_for_all_their_hands(
    floor, friends
):
    ana, ben, _ = friends
    floor.stack(shoe("8s 8h", "Th 9h", dealer="7s Td", then="Ks 2h"))
    table = await floor.open("blackjack")
    await start([ana, ben], table, "Place bet", "Ready")
    await ana.press(table, "Split ($10)")
    table.says("▸ 18 · $10 · to play")
    await floor.wait(5)
    assert pinged(floor) == [[ana.id]]
    await floor.wait(25)
    await ben.press(table.says("👉 Ben"), "Stand")
    table.says("18, timed out · won $10", "10, timed out · lost $10")


async def test_someone_with_no_chips_left_is_not_asked_to_insure(floor, friends):
    ana, ben, _ = friends
    floor.stack(shoe("Ts 9s", "Th 8h", dealer="As 7d"))
    table = await floor.open("blackjack")
    await ana.slash("table bet", amount="all")
    await ben.press(table, "Place bet")
    await start([ana, ben], table)
    await ben.press(table.says("Waiting for insurance: Ben"), "Insure ($5)")
    await everyone([ana, ben], table, "Stand")
    table.says("18 · $10 pushed · insurance lost $5")


@pytest.mark.parametrize("reach", POSITIONS)
async def test_a_tables_controls_are_three_rows_of_three_at_most(floor, friends, reach):
    rows = (await reach(floor, friends)).stored.components
    assert max(len(rows), *(len(row["components"]) for row in rows)) <= 3
