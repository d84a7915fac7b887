"""A hold'em player's own panel."""

import re

from bot.art import pictures
from bot.art.render import render
from engine.tables.resuming import Resuming
from tests.floor import open_floor
from tests.scenes import positions
from tests.scenes.positions import everyone


async def panels(friends, table):
    return [await friend.press(table, "My cards") for friend in friends]


def panels_on_show(floor):
    everything = floor.messages(public=False)
    return [m for m in everything if "Your seat" in m.text or "Your cards:" in m.text]


async def test_a_panel_keeps_up_hand_after_hand_without_the_bots_token(floor, friends):
    ana, ben, cat = friends
    table = await positions.holdem_street(0)(floor, friends)
    *_, panel = await panels(friends, table)
    assert len(panels_on_show(floor)) == 3  # Each took the place of the one from `Join`.
    assert panel.says("Your turn", "`Q♤ Q♥️`", "Best so far: **One pair: queens**", "$38").private
    assert panel.places == [
        ["[Fold]", "Check", "Raise $5"],
        ["All-in", "Pot $8", "Amount…"],
        ["Top up", "Sit out", "Leave"],
    ]
    assert "A♤" not in panel.text

    await cat.press(panel, "Check")
    table.says("👉 Ben")
    assert panel.says("Your cards:", "`2🍀 7🔷 8♥️`").moves[0] == "Check/Fold"
    await everyone([ben, cat, ana] * 3, table, "Check")
    panel.says("Ana wins · One pair: aces")
    await floor.wait(8)
    assert "Q♤ Q♥️" not in panel.says("Your cards").text
    assert floor.bot_requests() == 0


async def test_a_panel_pictures_its_own_cards(db, no_logged_errors):
    async with open_floor(db, pictures=True) as floor:
        friends = [floor.join(name) for name in ("Ana", "Ben", "Cat")]
        table = await positions.holdem_street(0)(floor, friends)
        panel = await friends[0].press(table, "My cards")
        await friends[2].press(table, "Check")
        assert floor.file(panel) == render(pictures.Strip(("As", "Ah")))


async def test_check_fold_is_played_in_turn_for_one_street_and_in_secret(floor, friends):
    ana, ben, cat = friends
    table = await positions.holdem_street(1)(floor, friends)
    anas, _, cats = await panels(friends, table)
    before, on_the_flop = table.text, cats.button("Check/Fold")
    (await cat.press(cats, "Check/Fold")).says("Next: check if free, else fold.")
    assert table.text == before
    await ben.press(table, "Check")
    table.says("big blind, checked", "👉 Ana")
    await ana.press(anas, "Check")

    await cat.press_id(cats, on_the_flop)
    cats.says("There are new cards")
    await cat.press(cats, "Check/Fold")
    await ana.press(anas, "Check/Fold")
    await ana.press(anas, "Cancel")
    await ben.fill(table, "Amount…", amount="2")
    table.says("big blind, folded", "👉 Ana")
    cats.says("You folded")


async def test_presses_on_panels_alone_keep_the_table_up_past_its_token(floor, friends):
    await floor.set("turn_seconds", 120)
    table = await positions.holdem_street(0)(floor, friends)
    seats = dict(zip(friends, await panels(friends, table), strict=True))
    for _ in range(10):
        await floor.wait(110)
        [(up, panel)] = [seat for seat in seats.items() if "Your turn" in seat[1].text]
        await up.press(panel, "Check")
    assert floor.table().says("Ana wins").id == table.id
    assert not any(each.stored.reference for each in floor.messages())


async def test_after_a_restart_a_press_on_a_panel_renews_it(floor, friends):
    ana, _, cat = friends
    table = await positions.holdem_street(0)(floor, friends)
    panel = await cat.press(table, "My cards")
    await floor.restart()
    (await cat.press(panel, "Check")).says("`2🍀 7🔷 8♥️`")
    await ana.slash("table leave")
    await friends[1].press(floor.table(), "Check")
    panel.says("Your turn", "leaving")


async def test_a_panel_stops_before_its_token_does(floor, friends):
    ana, ben, cat = friends
    await floor.set("turn_seconds", 120)
    table = await positions.holdem_street(1)(floor, friends)
    panel = await ana.press(table, "My cards")
    for player in [ben, cat, ana, ben, cat, ana, ben, cat]:
        assert "stopped" not in panel.text
        await floor.wait(110)
        await player.press(table, "Check")
    assert panel.says("has stopped updating").moves == ["Refresh"]
    (await ana.press(panel, "Refresh")).says("Your turn")


async def test_a_dismissed_panel_costs_nobody_a_turn(floor, friends):
    ana, ben, cat = friends
    table = await positions.holdem_street(0)(floor, friends)
    await ben.press(table, "My cards")
    edits = f"*{ben.last._interaction.token}/messages/@original"
    floor.env.inject_error("PATCH", edits, status=404, code=10008, times=None)
    await everyone([cat, ben, cat, ana], table, "Check")
    await floor.wait(20)
    assert sum(r.path.endswith(edits[1:]) for r in floor.env.http_requests) == 1
    (await ben.press(table, "My cards")).says("Your turn")


async def test_an_onlooker_is_offered_a_seat_and_a_newcomer_may_post(floor, friends):
    ana, ben, cat = friends
    dan, eve = floor.join("Dan"), floor.join("Eve")
    table = await positions.holdem_street(8)(floor, friends)
    await dan.press(table, "Join")
    panel = await eve.press(table, "My cards")
    assert panel.moves == ["Join ($40)"]
    (await eve.press(panel, "Join")).says("when the big blind reaches you")
    table.says("Eve **40** · waiting")
    (await eve.press(panel, "Post $2")).says("You post $2")
    await everyone([cat, ana], table, "Check")
    await floor.wait(8)
    details = await ana.press(table, "Details")
    details.says("Dan **$38** · big blind $2", "Eve **$38** · posted $2", "Ben **$38** · button")
    assert await ben.held() == 38


async def test_a_leaver_comes_back_with_what_they_took_for_half_an_hour(floor, friends):
    ana, ben, cat = friends
    table = await positions.holdem_street(8)(floor, friends)
    await everyone([cat, ana], table, "Check")
    (await ana.press(await ana.press(table, "My cards"), "Leave")).says("$44 is back")
    panel = (await ana.press(table, "Join ($40)")).refuses("You left this table with $44")
    (await ana.slash("table bet", amount="43")).refuses("at least $44")
    await ana.press(panel, "Join ($44)")
    assert await ana.held() == 44

    await ana.slash("table leave")
    await floor.admin.slash("admin adjust", player=ana, amount="=41")
    await ana.slash("table bet", amount="41")
    await ana.slash("table leave")
    await floor.restart(down_for=31 * 60)
    await ana.slash("table bet", amount="40")
    assert (await ana.held(), await ben.held()) == (40, 38)


async def test_buttons_that_the_table_no_longer_shows_still_work(floor, friends):
    ana, _, cat = friends
    table = await positions.holdem_seated(floor, friends)
    await cat.press_id(table, table.released("sit"))
    table.says("Cat **$40** · sitting out")
    for friend in friends:
        await friend.press_id(table, table.released("ready"))
    table.says("$1 to call: Ana")
    await ana.press_id(table, table.released("leave"))
    assert await ana.chips() == 99


async def test_a_look_after_a_restart_starts_the_turn_ahead_of_the_tables_wave(
    floor, friends, monkeypatch
):
    table = await positions.holdem_street(0)(floor, friends)

    def deadline():
        return int(re.search(r"<t:(\d+):R>", table.text)[1])

    async def no_waves(*_):
        pass

    before = deadline()
    monkeypatch.setattr(Resuming, "every_table", no_waves)
    await floor.restart(down_for=100)
    assert deadline() == before

    await friends[0].press(table, "My cards")
    await floor.wait(1)

    assert deadline() >= before + 100
