import discord
import pytest

from bot.art import cache as studio
from bot.art import pictures
from bot.art.pictures import SeatPicture
from bot.art.render import render
from bot.delivery.live_picture import LINE_SECONDS
from tests.floor import open_floor
from tests.rigging import ball, dice, hands, shoe
from tests.scenes import positions


@pytest.fixture
async def floor(db, no_logged_errors):
    async with open_floor(db, pictures=True) as floor:
        yield floor


def shows(floor, message, picture, alt):
    [attachment] = message.stored.attachments
    assert floor.file(message) == render(picture)
    assert alt in attachment["description"]


async def test_a_picture_follows_its_round(floor):
    ana = floor.join("Ana")
    seat = SeatPicture("Ana", "$1", (("Ts", "6h"),))
    for command, options, stack, picture, alt in [
        (
            "poker",
            {"bet": "1"},
            hands("9 1 9 7"),
            pictures.FourCards((9, 9, 7, 1), (9,)),
            "9 9 7 1",
        ),
        ("slots", {}, [0, 3, 2], pictures.Reels(("cherry", "seven", "bell")), "🍒"),
        ("roulette", {"bet": "1", "on": "red"}, ball(17), pictures.Wheel(17), "17 red"),
        ("craps", {"bet": "1"}, dice(2, 4, 5, 2), pictures.Dice((5, 2), 6), "5 2"),
        ("guess coin", {"side": "h"}, [1], pictures.Coin("tails"), "tails"),
        ("guess die", {"faces": 20, "guess": 1}, [18], pictures.Die(20, 19), "19"),
        (
            "guess card",
            {"suit": "s", "rank": "1"},
            [3, 11],
            pictures.OneCard("Qh"),
            "queen of hearts",
        ),
        (
            "blackjack",
            {"bet": "1"},
            shoe("Ts 6h", dealer="9d 8d"),
            pictures.BlackjackFelt(("9d", "??"), seat),
            "9 of diamonds, (face down)",
        ),
    ]:
        floor.stack(stack)
        shows(floor, await ana.slash(command, **options), picture, alt)


async def test_play_again_and_a_tables_clock_replace_the_picture(floor, friends):
    floor.stack(ball(5), ball(6))
    result = await floor.admin.slash("roulette", bet="1", on="red")
    shows(floor, await floor.admin.press(result, "Play again"), pictures.Wheel(6), "6 black")
    table = await positions.roulette_betting(floor, friends)
    await floor.wait(30)
    shows(floor, table, pictures.Wheel(1), "1 red")


async def test_the_chart_follows_the_bankroll(floor):
    ana, start = floor.join("Ana"), int(floor.env.now().timestamp())
    assert (await ana.slash("stats")).stored.attachments == []
    floor.stack(ball(1), ball(2))
    await ana.slash("roulette", bet="50", on="red")
    await floor.wait(60)
    await ana.slash("roulette", bet="70", on="red")
    chart = pictures.Chart(((start, 100), (start, 150), (start + 60, 80)))
    shows(floor, await ana.slash("stats"), chart, "from $100 to $80")
    await floor.set("pictures", "off")
    assert (await ana.slash("stats")).stored.attachments == []


@pytest.mark.parametrize("why", ["switched off", "no permission", "upload refused"])
async def test_without_pictures_the_text_is_the_same(floor, why):
    ana = floor.join("Ana")
    floor.stack(ball(1))
    if why == "switched off":
        await floor.set("pictures", "off")
    elif why == "no permission":
        denied = {floor.bot.user: discord.PermissionOverwrite(attach_files=False)}
        ana = ana.at(floor.guild.create_text_channel("plain", overwrites=denied))
        await floor.env.settle()
    else:
        floor.env.inject_error("POST", "/interactions/*", status=413, code=40005)
    result = (await ana.slash("roulette", bet="10", on="red")).says("1 red", "Bankroll: $110")
    assert (result.stored.attachments, "image" in result.stored.embeds[0]) == ([], False)

    table = await floor.open("roulette", by=ana)
    await ana.fill(table, "Other bet", amount="1", on="red")
    await floor.wait(30)
    assert bool(table.says("Last numbers").stored.attachments) == (why == "upload refused")


async def test_a_bot_that_is_behind_answers_in_text_for_a_while(floor, monkeypatch):
    ana = floor.join("Ana")

    async def pictured():
        floor.stack(ball(1))
        result = await ana.slash("roulette", bet="1", on="red")
        return bool(result.says("1 red").stored.attachments)

    assert await pictured()
    monkeypatch.setattr(studio, "REST_SECONDS", 100)
    with monkeypatch.context() as behind:
        behind.setattr(studio, "BEHIND_SECONDS", -1)
        assert not await pictured()
    assert not await pictured()
    await floor.wait(100)
    assert await pictured()


@pytest.mark.parametrize("reach", positions.POSITIONS)
async def test_every_phase_of_every_table_can_be_drawn(floor, reach):
    table = await reach(floor, [floor.join(name) for name in ("Ana", "Бен", "猫🐈")])
    await floor.wait(120)
    no_cards_shown = "poker" in reach.__name__ and reach is not positions.poker_dealt
    assert len(table.stored.attachments) == (not no_cards_shown)


async def test_a_bot_that_is_behind_puts_a_tables_picture_off(floor, friends, monkeypatch):
    table = await positions.holdem_street(0)(floor, friends)
    assert table.stored.attachments
    monkeypatch.setattr(studio, "BEHIND_SECONDS", -1)
    await friends[2].press(table, "Check")
    assert table.says("Board").stored.attachments == []
    await floor.wait(2 * studio.REST_SECONDS)
    assert table.stored.attachments


async def test_a_picture_that_finds_the_line_full_comes_later(floor, friends, monkeypatch):
    table = await positions.holdem_street(0)(floor, friends)
    with monkeypatch.context() as full:
        full.setattr(studio, "MAX_IN_LINE", 0)
        await friends[2].press(table, "Check")
        assert table.says("Board").stored.attachments == []
    await floor.wait(LINE_SECONDS)
    assert table.stored.attachments
