"""A turn at hold'em: its clock and time bank, the second tap of an all-in, and queued moves."""

from tests.rigging import deck
from tests.scenes import positions
from tests.scenes.positions import everyone
from tests.scenes.test_holdem import DRY, sit
from tests.scenes.test_tournaments import begun


def pings(floor):
    return [message.text for message in floor.messages() if not message.stored.embeds]


def only_ping(floor):
    [ping] = pings(floor)
    return ping


def shape(message):
    return [len(row) for row in message.places]


async def on_the_flop(floor, friends):
    """Ben, who has called, is to act. Cat has put in only her blind."""
    return await positions.holdem_street(1)(floor, friends)


async def test_a_ping_gives_the_seconds_left_and_one_warning_comes_near_the_end(floor, friends):
    ana, _, _ = friends
    table = await positions.holdem_seated(floor, friends)
    await floor.wait(8)
    table.says("👉 Ana", "30 s")
    sent = len(floor.env.http_requests)
    await floor.wait(5)
    assert only_ping(floor).endswith("25 seconds are left.")
    await floor.wait(15)
    assert only_ping(floor).startswith(f"⚠️ <@{ana.id}>")
    assert only_ping(floor).endswith("10 seconds are left.")
    await floor.wait(10)
    table.says("Ana **$40** · button, folded", "👉 Ben")
    assert pings(floor) == []
    assert sum("your turn" in m.get("content", "") for m in floor.public_payloads(sent)) == 2


async def test_a_blind_alone_starts_no_time_bank(floor, friends):
    table = await positions.holdem_street(0)(floor, friends)
    table.says("👉 Cat")
    await floor.wait(30)
    assert "Time bank" not in table.says("👉 Ben", "Board").text


async def test_a_time_bank_runs_by_itself_and_only_what_is_used_is_spent(floor, friends):
    ana, ben, cat = friends
    table = await on_the_flop(floor, friends)
    await floor.wait(30)
    table.says("👉 Ben", "Time bank, 60 s")
    ben.panel.says("Your turn", "Time bank, 60 s")
    assert only_ping(floor).endswith("Your time bank has 60 seconds.")
    await floor.wait(15)
    await ben.press(ben.panel, "Check")
    assert "Time bank" not in table.says("👉 Cat", "30 s").text
    await everyone([cat, ana], table, "Check")
    await floor.wait(30)
    table.says("👉 Ben", "Time bank, 45 s")
    await floor.wait(35)
    assert only_ping(floor).startswith("⚠️")
    assert only_ping(floor).endswith("Your time bank has 10 seconds.")
    await floor.wait(10)
    await everyone([cat, ana], table, "Check")
    await floor.wait(30)
    table.says("👉 Cat")


async def test_a_time_bank_refills_by_the_hand_and_outlasts_a_restart(floor, friends):
    ana, ben, cat = friends
    table = await on_the_flop(floor, friends)
    await floor.wait(30 + 20)
    await everyone([ben, cat, ana] * 3, table, "Check")
    await floor.restart()
    await floor.wait(8)
    await everyone([ben, cat], table, "Call")
    await everyone([ana, cat, ana], table, "Check")
    await floor.wait(30)
    table.says("👉 Ben", "Time bank, 42 s")
    await floor.restart(down_for=100)
    await floor.wait(41)
    table.says("👉 Ben", "Time bank, 42 s")
    await floor.wait(1)
    table.says("👉 Cat")


async def test_a_move_queued_too_late_spends_the_time_bank_like_any_other(floor, friends):
    ana, ben, cat = friends
    table = await on_the_flop(floor, friends)
    queue = ana.panel.button("Auto-check")
    await everyone([ben, cat], table, "Check")
    await floor.wait(30 + 25)
    await ana.press_id(ana.panel, queue)
    await everyone([ben, cat], table, "Check")
    await floor.wait(30)
    table.says("👉 Ana", "Time bank, 35 s")


async def test_all_in_at_the_table_is_confirmed_in_private(floor, friends):
    ana, ben, _ = friends
    table = await on_the_flop(floor, friends)
    before = table.text
    (await ana.press(table, "All-in")).refuses("not your turn")
    await ben.press(table, "All-in")
    asked = (await ben.press(table, "All-in")).says("All-in for **$38**?")
    assert (asked.private, table.text) == (True, before)
    await ben.press(asked, "Confirm all-in")
    table.says("Ben · small blind, all-in $38", "👉 Cat")
    assert "Confirm all-in" not in ben.panel.buttons


async def test_a_double_tap_on_the_panels_all_in_confirms_nothing(floor, friends):
    _, ben, _ = friends
    table = await on_the_flop(floor, friends)
    panel, before = ben.panel, table.text
    places, all_in = panel.places, panel.button("All-in")
    await ben.press_id(panel, all_in)
    await ben.press_id(panel, all_in)
    assert panel.places == [["Confirm all-in"], ["Back"], places[2]]
    await ben.press(panel, "Back")
    assert (panel.places, table.text) == (places, before)


async def test_a_confirmation_lapses_with_its_turn(floor, friends):
    ana, ben, cat = friends
    table = await on_the_flop(floor, friends)
    panel = await ben.press(ben.panel, "All-in")
    confirm = panel.button("Confirm all-in")
    await everyone([ben, cat, ana], table, "Check")
    assert "Confirm all-in" not in panel.says("Your turn").buttons
    (await ben.press_id(panel, confirm)).says("Nothing was done")
    table.says("👉 Ben **$38**")


async def test_a_typed_stack_and_a_call_for_everything_take_no_second_tap(floor, friends):
    _, ben, cat = friends
    table = await on_the_flop(floor, friends)
    await ben.fill(table, "Amount…", amount="38")
    table.says("all-in $38", "👉 Cat")
    assert cat.panel.places[:2] == [
        ["Fold", "Call $38", "[Raise]"],
        ["[All-in]", "[Pot]", "[Amount…]"],
    ]
    await cat.press(cat.panel, "Call $38")
    table.says("Cat · big blind, all-in $38", "👉 Ana")


async def test_buttons_keep_their_places_from_before_the_deal_to_after_the_showdown(floor, friends):
    ana, ben, cat = friends
    table = await positions.holdem_seated(floor, friends)
    seat_row = table.places[2]

    def assert_in_place():
        assert (shape(table), table.places[2]) == ([3, 3, 3], seat_row)
        for friend in friends:
            assert shape(friend.panel) == [3, 3, 3]
            assert friend.panel.places[2] == ["Top up", "Sit out", "Leave"]

    assert_in_place()
    await floor.wait(8)
    moves = [(ana, "Fold"), (ben, "Call"), (cat, "Check"), *[(ben, "Check"), (cat, "Check")] * 3]
    for player, move in moves:
        assert_in_place()
        await player.press(player.panel, move)
    assert_in_place()
    await floor.wait(8)
    assert_in_place()


async def test_a_queued_call_is_secret_and_played_in_turn(floor, friends):
    ana, ben, cat = friends
    table = await on_the_flop(floor, friends)
    await ben.press(table, "Bet $3")
    before, details = table.text, await ben.details(table)
    (await ana.press(ana.panel, "Auto-call $3")).says("Next: call $3, unless it is raised.")
    assert (table.text, await ben.details(table)) == (before, details)
    assert "Next" not in cat.panel.text
    await cat.press(table, "Call")
    table.says("Pot: **$15**", "👉 Ben")
    assert "Next" not in ana.panel.text


async def test_a_queued_check_or_call_lapses_when_the_bet_changes(floor, friends):
    ana, ben, cat = friends
    table = await on_the_flop(floor, friends)
    (await ana.press(ana.panel, "Auto-check")).says("Next: check, unless someone bets.")
    await ben.press(table, "Bet $3")
    assert "Next" not in ana.panel.text
    call = ana.panel.button("Auto-call $3")
    await ana.press_id(ana.panel, call)
    await cat.fill(table, "Amount…", amount="10")
    table.says("👉 Ana **$38**")
    (await ana.press_id(ana.panel, call)).says("The bet has changed")
    table.says("👉 Ana **$38**")


async def test_a_queued_move_can_be_swapped_or_cancelled_and_outlasts_a_restart(floor, friends):
    ana, ben, cat = friends
    table = await on_the_flop(floor, friends)
    await ana.press(ana.panel, "Check/Fold")
    await ana.press(ana.panel, "Auto-check")
    assert ana.panel.places[0] == ["Check/Fold", "Cancel", "[Raise]"]
    await ana.press(ana.panel, "Cancel")
    await cat.press(cat.panel, "Auto-check")
    await floor.restart()
    await ben.press(table, "Check")
    table.says("big blind, checked", "👉 Ana")


async def test_leaving_withdraws_a_queued_call(floor, friends):
    ana, ben, cat = friends
    table = await on_the_flop(floor, friends)
    await ben.press(table, "Bet $3")
    await ana.press(ana.panel, "Auto-call $3")
    await ana.press(ana.panel, "Leave")
    assert not [move for move in ana.panel.moves if "Auto" in move or move == "Cancel"]
    assert "Next" not in (await ana.press(ana.panel, "Stay")).text
    await cat.press(table, "Call")
    table.says("Pot: **$12**", "👉 Ana")


async def test_someone_who_is_away_is_offered_no_move_to_queue(floor, friends):
    _, _, cat = friends
    _, table = await begun(floor, friends)
    panel = await cat.press(await cat.press(table, "My cards"), "Auto-check")
    await cat.slash("tournament leave")
    assert panel.says("You are away").moves == ["I'm back", "My seat"]


async def test_a_queued_call_for_less_than_the_bet_is_for_what_the_button_said(floor, friends):
    ana, ben, cat = friends
    cards = deck("Ks Kh", "Qs Qh", "As Ah", board=DRY)
    table = await sit(floor, {ana: 100, ben: 100, cat: 40}, cards)
    await ana.fill(table, "Amount…", amount="60")
    await cat.press(await cat.press(table, "My cards"), "Auto-call $38")
    await ben.press(table, "Fold")
    await floor.wait(9)
    assert [await friend.held() for friend in friends] == [141, 99, 0]
