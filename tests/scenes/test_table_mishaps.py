"""Restarts, idlers, crowds, and a channel that will not do as it is told."""

import discord
import pytest

from bot.games.catalogue import LOOKS
from bot.ui import tables
from engine.games.roulette.table import RouletteTable
from engine.words.errors import Unavailable
from tests.floor import open_floor
from tests.house import sql
from tests.pseudo import too_long
from tests.rigging import ball
from tests.scenes import positions
from tests.scenes.positions import POSITIONS

EDIT = ("PATCH", "*/messages/*")  # Through a token or the channel.


def edits(floor):
    return sum(r.method == "PATCH" for r in floor.env.http_requests)


async def assert_played_out(floor, friends, table, chips):
    await floor.wait(900)
    found = [await friend.chips() for friend in friends]
    assert found == chips if chips else sum(found) == 300
    assert [await friend.held() for friend in friends] == [0, 0, 0]
    [last] = floor.messages()
    assert (last.id == table.id) != ("Ledger" in last.text)  # Only a ledger is posted afresh.
    assert sql(floor.db, "SELECT id FROM tables UNION ALL SELECT held FROM seats") == []


@pytest.mark.parametrize("reach", POSITIONS)
async def test_when_nobody_acts_the_table_plays_out_and_closes(floor, friends, reach):
    table = await reach(floor, friends)
    await assert_played_out(floor, friends, table, POSITIONS[reach][1])


@pytest.mark.parametrize("reach", POSITIONS)
async def test_after_a_restart_the_same_message_goes_on_with_a_fresh_turn(floor, friends, reach):
    table = await reach(floor, friends)
    [(state, deadline)] = sql(floor.db, "SELECT state, deadline FROM tables")
    await floor.restart(down_for=600)
    assert sql(floor.db, "SELECT state, deadline FROM tables") == [(state, deadline + 600)]
    table.says(f"<t:{deadline + 600}:R>")

    label, chips = POSITIONS[reach]
    assert "has closed" not in (await friends[2].press(table, label)).text
    await assert_played_out(floor, friends, table, chips)


async def test_a_point_that_everyone_leaves_is_rolled_out(floor, friends):
    table = await positions.craps_point(floor, friends)
    (await friends[0].slash("table leave")).says("after this round")
    await positions.everyone(friends[1:], table, "Leave")
    await floor.wait(15)
    assert await friends[0].held() == 40
    await floor.wait(1)
    table.says("Point made", "Ana **+40**", "Ben **-40**")


async def test_a_doubled_press_acts_once_and_a_late_one_is_told_so(floor, friends):
    ana = friends[0]
    table = await positions.craps_point(floor, friends)
    roll = table.button("Roll")
    _, second = await floor.deliver(ana.press_event(table, roll), ana.press_event(table, roll))
    second.refuses("moved on")
    table.says("Rolled 1 and 3", "Point: 6")


async def test_a_deleted_table_is_posted_again(floor, friends):
    table = await positions.roulette_betting(floor, friends)
    floor.env.backend.delete_message(floor.channel.id, table.id)
    await floor.wait(30)
    again = floor.table().says("1 red", "Cat **+350**")
    await floor.restart()
    assert [message.id for message in floor.messages()] == [again.id]


async def test_a_failed_edit_is_tried_again(floor, friends):
    table = await positions.roulette_betting(floor, friends)
    floor.env.inject_error(*EDIT, status=503)
    await floor.wait(30)
    assert "1 red" not in table.text
    await floor.wait(5)
    table.says("1 red")


async def test_a_game_that_crashes_gives_the_stakes_back(floor, friends, monkeypatch, caplog):
    table = await positions.roulette_betting(floor, friends)
    monkeypatch.setattr(RouletteTable, "timeout", lambda *_: 1 / 0)
    await floor.wait(30)
    table.says("has closed")
    assert await friends[0].chips() == 100
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()


@pytest.mark.parametrize("permission", ["view_channel", "send_messages", "embed_links"])
async def test_a_missing_permission_is_named_before_a_chip_is_taken(floor, permission):
    denied = {floor.bot.user: discord.PermissionOverwrite(**{permission: False})}
    ana = floor.join("Ana", channel=floor.guild.create_text_channel("shut", overwrites=denied))
    name = permission.replace("_", " ").title()
    (await ana.slash("table roulette")).refuses(name)
    (await ana.slash("blackjack", bet="5")).refuses(name)
    (await ana.slash("table bet", amount="5", on="red")).refuses(name)
    assert sql(floor.db, "SELECT * FROM ledger") == []


@pytest.mark.parametrize("how", ["typed, one after another", "pressed, all at once"])
async def test_a_burst_of_bets_merges_into_few_edits(db, no_logged_errors, how):
    async with open_floor(db, edit_gap=1.0) as floor:
        table = await floor.open("roulette")
        crowd = [floor.join(f"P{n}") for n in range(25)]
        await floor.wait(5)
        if how.startswith("typed"):
            for player in crowd:
                (await player.slash("table bet", amount="7", on="red")).says("$7 on red")
                await floor.wait(0.04)
        else:
            told = table.button("Other bet").replace("ask", "told").removesuffix(":amount:spot")
            await floor.deliver(*(p.form_event(table, told, amount="7", on="red") for p in crowd))
        await floor.wait(2)
        table.says("25 players · **$175** down")
        assert edits(floor) <= 3
        (await floor.admin.press(table, "Join")).refuses("full")


@pytest.mark.parametrize(
    ("game", "options", "seats", "spots"),
    [
        (
            "roulette",
            {},
            25,
            ["1-12", "13-24", "25-36", "black", "high", "red", "low", "10", "11", "12"],
        ),
        ("craps", {}, 12, ["pass", "don't pass", "field"]),
        ("poker", {"ante": "100b"}, 9, []),
        ("guess", {"game": "die", "faces": 10**9, "rounds": 10}, 25, []),
    ],
)
async def test_the_largest_table_with_the_longest_names_fits(floor, game, options, seats, spots):
    crowd = [await floor.welcome(f"_{n:02}".ljust(32, "_"), "500b") for n in range(seats)]
    floor.stack(*[ball(12)] * (game == "roulette"))
    table = await floor.open(game, by=crowd[0], **options)
    await positions.everyone(crowd, table, "Join")
    for player in crowd:
        for on in spots:
            await player.slash("table bet", amount="11,111,111,111", on=on)
    await floor.wait(30)
    for player in crowd:
        if game == "guess":
            await player.fill(table, "Guess", face="999,999,999")
        else:
            await player.press(table, "Repeat" if spots else "Stay")
    if game == "poker":
        await positions.everyone(crowd, table, "Join")

    [embed] = table.handle.embeds
    details = await crowd[0].details(table)
    assert all(f"_{n:02}\\_" in details for n in range(seats))
    assert len(embed.description) <= 4096
    assert len(embed) <= 6000
    [view] = await floor.bot.casino.tables.listing(crowd[0].request())
    assert too_long(tables.table(LOOKS, view)) == []


async def test_a_table_that_cannot_be_read_gives_its_stakes_back(floor, friends, caplog):
    await positions.blackjack_turns(floor, friends)
    sql(floor.db, "UPDATE tables SET state = replace(state, 'hands', 'feet')")
    await floor.restart()
    assert [await friend.chips() for friend in friends] == [100, 100, 100]
    assert "unreadable blackjack table" in caplog.text
    assert "input_value" not in caplog.text
    caplog.clear()


async def test_a_crowds_result_names_everyone_once(floor):
    crowd = [floor.join(f"P{n}") for n in range(8)]
    floor.stack(ball(1))
    table = await floor.open("roulette", by=crowd[0])
    await positions.everyone(crowd[:7], table, "Black")
    await crowd[7].press(table, "Red")
    await floor.wait(30)
    assert table.says("✅ P7 · **+10**", "❌ P0 · **-10**").text.count("P0") == 1
    await crowd[0].press(table, "Red")
    table.says("▫️ P0 · **$10** · red")


async def test_a_closed_table_is_dropped_once_the_database_is_back(floor, monkeypatch):
    display, away = floor.bot.casino.display, [Unavailable(), Unavailable()]
    forget = display.forget

    async def forget_unless_away(view):
        if away:
            raise away.pop()
        await forget(view)

    monkeypatch.setattr(display, "forget", forget_unless_away)
    await floor.open("roulette")
    await floor.admin.slash("admin close")
    assert sql(floor.db, "SELECT closed FROM tables") == [(1,)]
    await floor.wait(10)
    assert sql(floor.db, "SELECT closed FROM tables") == []
