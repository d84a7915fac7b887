"""A banned player buys no role, however far they had got."""

import pytest

DAY = 86_400


@pytest.fixture
async def ana(floor):
    await floor.admin.slash("admin shop add", role=floor.guild.create_role("VIP"), price="30")
    return floor.join("Ana")


async def choose_vip(player):
    return await player.pick(await player.slash("shop"), "VIP")


async def test_a_banned_player_is_sold_nothing_until_the_ban_ends(floor, ana):
    await floor.admin.slash("admin ban", player=ana, duration="1d")
    (await choose_vip(ana)).refuses("An admin has banned you", "The ban ends")
    assert (ana.roles, await ana.chips()) == ([], 100)

    await floor.wait(DAY)
    await ana.press(await choose_vip(ana), "Confirm")
    assert (ana.roles, await ana.chips()) == (["VIP"], 70)


async def test_a_ban_stops_a_purchase_that_was_waiting_to_be_confirmed(floor, ana):
    question = await choose_vip(ana)
    await floor.admin.slash("admin ban", player=ana)
    await ana.press(question, "Confirm")
    assert (ana.roles, await ana.chips()) == ([], 100)
    assert "An admin has banned you" in ana.told
