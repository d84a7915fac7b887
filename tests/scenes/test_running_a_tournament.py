"""Late entry, options, pauses, and the ways out of a tournament that has begun."""

import json

import pytest

from tests import verifier
from tests.house import sql
from tests.rigging import deck
from tests.scenes.test_tournaments import BOARD, begun, create

ANA_WINS = deck("2c 7d", "2h 7s", "As Ah", board=BOARD)


async def confirmed(player, question):
    return await player.press(question, "Confirm")


async def fold_to_the_big_blind(table, friends):
    for friend in friends[:2]:
        await friend.press(table, "Fold")


async def test_a_latecomer_gets_a_full_stack_and_the_prizes_grow(floor, friends):
    dan = floor.join("Dan")
    lobby, table = await begun(floor, friends, speed="turbo")
    lobby.says("Late entry through level 3", "Prizes so far: #1\xa0$30")
    (await dan.press(lobby, "Join ($10)")).says("You have 2,000", "dealt in from the next hand")
    lobby.says("#1\xa0$40", "4 of 4 left")
    (await dan.slash("tournament join")).refuses("already in")
    await fold_to_the_big_blind(table, friends)
    await floor.wait(6)
    table.says("Dan **1,900** · blind 100")

    await confirmed(floor.admin, await floor.admin.slash("tournament finish"))
    await floor.wait(200)
    [(round_id,)] = sql(floor.db, "SELECT id FROM rounds WHERE game = 'tournament'")
    proof = json.loads(floor.file(await dan.slash("fair verify", round=round_id)))
    assert (proof["recipe"], verifier.verifies(proof)) == ("seats:3", True)


async def test_late_entry_closes_and_places_become_certain(floor, friends):
    ana, ben, cat = friends
    await floor.set("turn_seconds", 300)
    lobby, table = await begun(floor, friends, ANA_WINS, speed="turbo")
    await ana.all_in(table)
    await ben.press(await ben.press(table, "My cards"), "Call")
    await cat.press(table, "Fold")
    await floor.wait(9)
    ben.panel.says("#3 of 3 so far")
    join = lobby.button("Join")
    await floor.wait(900)
    (await floor.join("Dan").press_id(lobby, join)).refuses("late entry is closed")
    (await ben.press(lobby, "My seat")).says("You finished #3 of 3")


async def test_options_are_one_form_and_show_the_expected_length(floor, friends):
    ana, ben, _ = friends
    lobby = await create(floor, friends, by=ana)
    (await ben.press(lobby, "Options")).refuses("Only whoever created it")
    typed = {"name": "Friday *cup*", "stack": "10k", "minutes": "15", "seats": "6/2"}
    await ana.fill(lobby, "Options", **typed, entries="0 2")
    lobby.says("🏆 Friday \\*cup\\*", "10,000 chips · levels of 15 min · 6 seats · 2 places paid")
    lobby.says("With 3 players it takes about 80 minutes", "2 rebuys each", "#2\xa0$10")
    assert "Late entry" not in lobby.text

    await ana.press(lobby, "Options")
    boxes = [row["component"].get("value") for row in ana.last.modal["components"]]
    assert boxes == ["Friday *cup*", "10000", "15", "6 / 2", "0 / 2"]
    await floor.confirm("tournament cancel", by=ana)
    (await ana.press(floor.table(), "Another tournament")).says("10,000 chips", "2 rebuys each")


@pytest.mark.parametrize(
    ("box", "typed", "problem"),
    [
        ("stack", "5", "Starting stack: Give a whole number from 500"),
        ("minutes", "soon", "Minutes a level"),
        ("seats", "6", "Seats a table, Places paid: give two numbers"),
        ("seats", "10 / 0", "Seats a table: Give a whole number from 3 to 9"),
        ("entries", "3 / 9", "Re-entries: Give a whole number from 0 to 5"),
    ],
)
async def test_a_bad_option_is_named_and_changes_nothing(floor, box, typed, problem):
    lobby = await create(floor, [])
    before = lobby.text
    boxes = {"name": "Cup", "stack": "900", "minutes": "3", "seats": "6 / 0", "entries": "1 / 1"}
    (await floor.admin.fill(lobby, "Options", **boxes | {box: typed})).refuses(problem)
    assert lobby.text == before


async def test_a_pause_lets_the_hand_end_outlives_a_restart_and_ends_by_itself(floor, friends):
    ana, ben, _ = friends
    lobby, table = await begun(floor, friends, speed="turbo")
    (await ana.press(lobby, "Pause")).refuses("Only whoever created it")
    await floor.admin.press(lobby, "Pause")
    (await floor.admin.slash("tournament pause")).refuses("already paused")
    await fold_to_the_big_blind(table, friends)
    table.says("⏳ Waiting for the pause to end", "play goes on")
    await floor.restart(down_for=600)
    await floor.wait(2900)
    assert floor.table().says("Paused").id
    (await ben.press(floor.table(), "My cards")).says("Paused")
    await floor.wait(110)
    assert "Paused" not in (await ben.slash("tournament status")).says("**Level 1**").text
    assert len(sql(floor.db, "SELECT id FROM rounds")) == 1
    floor.table().says("Pot:")


async def test_its_creator_resumes_it(floor, friends):
    lobby, table = await begun(floor, friends)
    (await floor.admin.slash("tournament resume")).refuses("not paused")
    (await floor.admin.slash("tournament pause")).says("Paused")
    await fold_to_the_big_blind(table, friends)
    await floor.wait(60)
    await floor.admin.press(lobby, "Resume")
    await floor.wait(6)
    table.says("Pot:")


async def test_whoever_must_go_gives_up_their_seat_and_takes_the_lowest_place(floor, friends):
    ana, ben, cat = friends
    lobby, table = await begun(floor, friends, deck("2c 7d", "2h 7s", "As Ah", board=BOARD))
    question = await ana.press(await ana.press(lobby, "My seat"), "Give up seat")
    (await confirmed(ana, question)).says("when this hand ends")
    (await ana.press_id(table, table.released("back"))).refuses("when this hand ends")
    await ben.press(table, "Fold")
    lobby.says("2 of 3 left")
    await floor.wait(6)
    assert "Ana" not in table.text
    await confirmed(cat, await cat.press(await cat.slash("tournament status"), "Give up seat"))
    await floor.wait(60)
    floor.table().says("Ben wins", "#2\xa0Cat", "#3\xa0Ana")
    assert [await friend.chips() for friend in friends] == [90, 120, 90]


async def test_before_the_start_its_creator_removes_a_player_who_is_repaid(floor, friends):
    ana, ben, cat = friends
    lobby = await create(floor, friends, by=ana)
    (await ben.press(lobby, "Remove")).refuses("Only whoever created it")
    (await ana.slash("tournament remove", player=floor.admin)).refuses("not in this tournament")
    await ana.choose(await ana.press(lobby, "Remove"), str(lobby.table_id), cat.actor)
    await confirmed(ana, ana.followups[-1].says("Remove Cat?"))
    assert (await cat.chips(), "Cat" in lobby.text) == (100, False)
    await cat.slash("balance")
    assert "You were removed" in cat.told
    assert "remove" not in (await floor.admin.slash("admin log")).text


async def test_once_it_has_begun_removing_and_finishing_need_a_manager_and_are_logged(floor):
    ana, *others = players = [floor.join(f"P{n}") for n in range(10)]
    lobby = await create(floor, players, by=ana)
    await ana.press(lobby, "Start")
    (await ana.slash("tournament remove", player=others[0])).refuses("only a manager")
    (await ana.press(lobby, "Finish")).refuses("Only a manager")
    await floor.confirm("tournament remove", player=others[0])
    lobby.says("9 of 10 left")
    await confirmed(floor.admin, await floor.admin.press(lobby, "Finish"))
    [result] = (each for each in floor.messages() if "A manager finished it early" in each.text)
    result.says("#10\xa0P1")
    log = await floor.admin.slash("admin log")
    log.says("`tournament remove` P1", "`tournament finish`", "finished early")
    assert sum([await player.chips() for player in players]) == 1000


async def test_the_last_players_agree_to_finish_and_share_the_prizes_by_icm(floor, friends):
    ana, ben, cat = friends
    lobby, table = await begun(floor, friends, ANA_WINS, buy_in="100")
    await ben.press(table, "My cards")
    await ana.fill(table, "Amount…", amount="2500")
    await ben.press(table, "Call")
    await cat.press(table, "Fold")
    for friend in (ben, ana) * 3:
        await friend.press(table, "Check")
    await confirmed(ana, (await ana.slash("tournament finish")).says("everyone who is left"))
    lobby.says("Agreed to finish now: 1 of 3")
    await confirmed(ben, await ben.press(ben.panel, "Others want to finish"))
    await ben.press(await ben.press(lobby, "My seat"), "Play on")
    await floor.confirm("tournament finish", by=cat)
    lobby.says("Agreed to finish now: 2 of 3")
    await floor.confirm("tournament finish", by=ben)
    floor.table().says("The last players agreed", "Ana wins")
    # The winner would take all 300, and the stacks are 7,600, 2,500 and 4,900.
    assert [await friend.chips() for friend in friends] == [152, 50, 98]
    assert "finish" not in (await floor.admin.slash("admin log")).text


async def test_a_game_that_cannot_be_shown_for_half_an_hour_is_finished_by_its_stacks(
    floor, friends
):
    ana, ben, cat = friends
    _, table = await begun(floor, friends, ANA_WINS, buy_in="100")
    await ana.all_in(table)
    await ben.press(table, "Call")
    await cat.press(table, "Fold")
    await floor.wait(9)
    for method in ("POST", "PATCH"):
        floor.env.inject_error(method, "*", status=403, code=50013, times=None)
    await floor.wait(1830)
    floor.mend()
    assert [await friend.chips() for friend in friends] == [202, 0, 98]
    await cat.slash("balance")
    assert "#2 of 3" in cat.told


async def test_join_tells_someone_who_is_out_that_they_are(floor, friends):
    ana, ben, _ = friends
    lobby, table = await begun(floor, friends)
    await confirmed(ana, await ana.press(await ana.press(lobby, "My seat"), "Give up seat"))
    await ben.press(table, "Fold")
    (await ana.press(lobby, "Join")).refuses("You are out")


async def test_the_answer_to_a_pause_can_resume_it(floor, friends):
    lobby, _ = await begun(floor, friends)
    await floor.admin.press(await floor.admin.slash("tournament pause"), "Resume")
    assert "Paused" not in lobby.text


async def test_a_removal_that_promised_a_refund_lapses_at_the_start(floor, friends):
    ana, _, cat = friends
    lobby = await create(floor, friends, by=ana)
    question = (await floor.admin.slash("tournament remove", player=cat)).says("buy-in goes back")
    await ana.press(lobby, "Start")
    await confirmed(floor.admin, question)
    assert "already begun" in floor.admin.told
    lobby.says("3 of 3 left")


async def test_a_manager_is_told_that_their_finish_is_no_vote(floor, friends):
    await begun(floor, friends)
    (await floor.admin.slash("tournament finish")).says("whether or not the players agree")
