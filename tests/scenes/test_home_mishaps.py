"""Home games that do not go to plan: a host who has gone, a guest who is lost, a full table."""

from data.rows import TableRow
from engine.games.cardroom import tabs
from tests.rigging import deck
from tests.scenes.positions import everyone
from tests.scenes.test_holdem import DRY, RUN_OUT
from tests.scenes.test_home_games import allow_private_threads, host, members, rules


def bens_cards(table):
    return table.text.split("🏁")[1].split("Ben **")[1].split("`")[1]


async def test_a_host_who_leaves_an_empty_table_hands_it_to_whoever_sits_next(floor, friends):
    screen, table, (ana, ben, cat) = await host(floor, *friends)
    await ana.press(table, "Join")
    await ana.press(screen, "Pause")
    await ana.slash("table leave")
    await floor.restart()
    await everyone([ben, cat], table, "Join")
    await ben.press((await ben.press(table, "Manage")).says(f"Host: <@{ben.id}>"), "Resume")
    await floor.wait(8)
    table.says("Pot: **$3**")


async def test_a_host_who_comes_back_first_keeps_the_table(floor, friends):
    _, table, (ana, ben) = await host(floor, *friends[:2])
    await ana.press(table, "Join")
    await ana.slash("table leave")
    await everyone([ana, ben], table, "Join")
    (await ben.press(table, "Manage")).says(f"Host: <@{ana.id}>")


async def test_a_host_who_is_barred_before_sitting_down_loses_the_table(floor, friends):
    screen, table, (ana, ben) = await host(floor, *friends[:2])
    await ana.press(screen, "Pause")
    await floor.admin.slash("admin ban", player=ana, reason="test")
    await ben.press(table, "Join")
    assert "Resume" in (await ben.press(table, "Manage")).buttons


async def test_a_guest_who_has_left_the_thread_can_be_invited_back(floor, friends):
    screen, _, (ana, ben) = await host(floor, *friends[:2], threaded=True)
    await floor.as_the_bot(floor.bot.http.remove_user_from_thread(ben.channel.id, ben.id))
    assert members(floor) == {ana.id}
    await friends[0].invite(screen, ben, ana)
    assert members(floor) == {ana.id, ben.id}
    assert floor.messages(ana.channel)[-2].stored.mention_user_ids == [ben.id]


async def test_the_front_door_leads_only_its_guests_to_a_private_thread(floor, friends):
    _, _, (ana, _) = await host(floor, *friends[:2], threaded=True)
    door = await friends[1].slash("play")
    assert any(target.endswith(f"/{ana.channel.id}") for target in door.buttons.values())
    door = await friends[2].at(floor.channel).slash("play")
    assert str(ana.channel.id) not in repr((door.text, door.buttons))


async def test_a_removed_players_panel_offers_no_seat(floor, friends):
    screen, table, (ana, ben, cat) = await host(floor, *friends[:2], floor.admin)
    await ben.press(table, "Join")
    await ana.pick(screen, "Ben")
    assert not ben.panel.says(f"private. <@{ana.id}> can invite you").buttons
    assert "Join ($40)" in (await cat.press(table, "My cards")).buttons


async def test_nobody_is_told_to_ask_for_a_tenth_seat(floor, friends):
    others = [floor.join(f"P{n}") for n in range(9)]
    screen, table, (ana, *guests) = await host(floor, friends[0], *others)
    await rules(ana, screen, seats="8")
    await everyone(guests[:8], table, "Join")
    (await guests[8].press(table, "Join")).refuses("ask the host for more")
    await rules(ana, screen, seats="9")
    await ana.press(table, "Join")
    assert "ask the host" not in (await guests[8].press(table, "Join")).refuses("it seats 9").text


async def test_a_full_omaha_table_offers_a_tournament_of_omaha(floor, friends):
    ana, ben, cat = friends
    table = await floor.open("omaha", by=ana)
    await rules(ana, await ana.press(table, "Rules"), seats="2")
    await everyone([ana, ben], table, "Join")
    full = await cat.press(table, "Join")
    (await cat.press(full, "Open a $40 tournament")).says("Pot-limit Omaha")


async def test_a_host_who_went_bust_long_ago_is_erased(floor, friends, monkeypatch):
    monkeypatch.setattr(tabs, "MAX_LINES", 2)
    ana, ben, cat = friends
    floor.stack(deck("As Ah", "Ks Kh", board=DRY))
    table = await floor.open("holdem", by=ana)
    await everyone([ana, ben], table, "Join")
    await floor.wait(8)
    await ana.all_in(table)
    await ben.press(table, "Call")
    await floor.wait(RUN_OUT)
    await cat.press(table, "Join")
    await floor.wait(8)
    await (cat if "👉 Cat" in table.text else ben).press(table, "Fold")
    await floor.confirm("privacy delete", by=ana)
    async with floor.bot.casino._ledger.records() as records:
        assert str(ana.id) not in repr([row async for row in records.every(TableRow)])


async def test_an_absent_big_blind_folds_even_with_an_ante_in_the_pot(floor, friends):
    ana, ben, _ = friends
    lobby = await ana.slash("tournament create", buy_in="0", ante=True)
    await everyone([ana, ben], lobby, "Join")
    await ana.press(lobby, "Start")
    await floor.wait(15)
    table = floor.table()
    small, big = (ana, ben) if "👉 Ana" in table.text else (ben, ana)
    await big.slash("tournament leave")
    await small.press(table, "Call")
    table.says(f"{small.name} wins")


async def test_a_refused_thread_leaves_the_table_in_the_channel_and_says_so(floor, friends):
    await allow_private_threads(floor, True)
    ana, ben = (player.at(floor.channel) for player in friends[:2])
    floor.env.inject_error("POST", "/channels/*/threads", status=403, times=None)
    screen = (await ana.slash("table holdem", private=True)).says("others can watch")
    await ana.invite(screen, ben)
    await ben.press(floor.table(), "Join")
    assert await ben.held() == 40


async def test_a_reset_in_the_middle_of_a_hand_posts_the_ledger_without_it(floor, friends):
    _, table, (ana, ben, _) = await host(floor, *friends, threaded=True)
    await everyone([ana, ben], table, "Join")
    await floor.wait(8)
    await ana.press(table, "Fold")
    await floor.wait(8)
    await ben.press(table, "Raise")
    await floor.confirm("admin reset")
    floor.table(ana.channel).says("Ben **+1** · in 40, out 41", "Ana **-1** · in 40, out 39")


async def test_cards_are_shown_after_another_player_is_erased(floor, friends):
    _, table, (ana, ben, cat) = await host(floor, *friends, threaded=True)
    await everyone([ana, ben, cat], table, "Join")
    await floor.wait(8)
    await everyone([ana, ben], table, "Fold")
    await ana.slash("table leave")
    await floor.confirm("privacy delete", by=ana)
    await ben.press(table, "Show")
    assert "Ana" not in (await cat.slash("hand")).says(bens_cards(table)).text


async def test_cards_are_shown_at_a_tournament(floor, friends):
    ana, ben, _ = friends
    lobby = await ana.slash("tournament create", buy_in="0")
    await everyone([ana, ben], lobby, "Join")
    await ana.press(lobby, "Start")
    await floor.wait(15)
    table = floor.table()
    await (ana if "👉 Ana" in table.text else ben).press(table, "Fold")
    await floor.restart()
    await ben.press(table, "Show")
    (await ana.slash("hand")).says(bens_cards(table))
    await floor.wait(6)
    table.says("Pot: **150**")


async def test_a_guest_who_is_picked_twice_in_a_second_is_mentioned_once(floor, friends):
    _, _, (ana, ben) = await host(floor, *friends[:2])
    await floor.bot.courier.stop()
    for _ in range(2):
        await floor.as_the_bot(
            floor.bot.casino.homes.invite(ana.request(), 1, [ben.request().user])
        )
    await floor.restart()
    assert floor.messages()[-2].text.count(f"<@{ben.id}>") == 1


async def test_a_new_host_is_told_and_given_the_way_to_the_screen(floor, friends):
    _, table, (ana, ben) = await host(floor, *friends[:2])
    await everyone([ana, ben], table, "Join")
    assert not [message for message in floor.messages() if "now the host" in message.text]

    await ana.slash("table leave")

    [told] = [message for message in floor.messages() if "now the host" in message.text]
    told.says(f"<@{ben.id}>: you are now the host")
    assert "Pause" in (await ben.press(told, "Manage")).buttons
