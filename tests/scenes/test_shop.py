import json

import discord
import pytest

from tests.house import sql

DAY = 86_400
GRANTS = "/guilds/*/members/*/roles/*"


@pytest.fixture
async def vip(floor):
    role = floor.guild.create_role("VIP")
    (await floor.admin.slash("admin shop add", role=role, price="30", days=2)).says(
        "$30 for 2 days"
    )
    return role


async def buy(player, name="VIP"):
    question = await player.pick(await player.slash("shop"), name)
    return await player.press(question, "Confirm") if "Confirm" in question.buttons else question


def edit(floor, role_id, **changes):
    floor.env.backend.edit_role(floor.guild.id, role_id, changes)


@pytest.mark.both_databases
async def test_a_role_is_bought_extended_and_taken_back_when_it_expires(floor, friends, vip):
    ana, _, _ = friends
    (await buy(ana)).says("Paid $30", f"You have <@&{vip.id}>", "Bankroll: $70")
    assert ana.roles == ["VIP"]
    await floor.wait(DAY)
    await buy(ana)
    status = await ana.status()
    assert (status.account.free, status.account.winnings, status.tallies) == (40, 0, [])
    (await ana.slash("history")).says("**-30** Role bought")

    await floor.admin.slash("admin shop remove", role=vip)
    (await ana.slash("shop")).says("Nothing is for sale")
    await floor.wait(3 * DAY - 5)
    assert ana.roles == ["VIP"]
    await floor.restart(down_for=10)
    assert ana.roles == []
    assert (
        sql(floor.db, "SELECT * FROM purchases")
        == sql(floor.db, "SELECT * FROM role_holders")
        == []
    )
    (await floor.admin.slash("admin log")).says("shop remove", "shop add")


async def test_nobody_pays_twice_or_on_other_terms_or_for_what_they_have(floor, friends, vip):
    ana, ben, _ = friends
    question = await ana.pick(await ana.slash("shop"), "VIP")
    await floor.admin.slash("admin shop add", role=vip, price="90")
    await ana.press(question, "Confirm")
    assert "That offer has changed" in ana.told
    question = await ana.pick(await ana.slash("shop"), "VIP · $90")
    confirm = question.button("Confirm")
    await floor.deliver(ana.press_event(question, confirm), ana.press_event(question, confirm))
    (await buy(ana)).refuses("You already have")
    assert await ana.chips() == 10

    await floor.bot.http.remove_role(floor.guild.id, ana.id, vip.id)
    (await buy(ana)).says("give you")
    assert (ana.roles, await ana.chips()) == (["VIP"], 10)

    await floor.admin.slash("admin adjust", player=ben, amount="=89")
    (await buy(ben)).refuses("That costs $90, and you have $89 free")
    (await buy(floor.join("Dee", roles=[vip]))).refuses("You already have")


@pytest.mark.parametrize("way", ["shop", "champion_role"])
async def test_a_role_with_any_power_or_rank_cannot_be_offered(floor, way):
    guild, boss = floor.guild, floor.join("Boss", admin=True)
    plain, manager = guild.create_role("Plain"), guild.create_role("Pit")
    await floor.set("manager_role", "Pit")
    local = guild.create_role("Local")
    guild.create_text_channel(
        "x", overwrites={local: discord.PermissionOverwrite(manage_messages=True)}
    )
    powers = (
        "administrator",
        "ban_members",
        "manage_roles",
        "manage_nicknames",
        "moderate_members",
    )
    refused = [
        *(
            (guild.create_role(p, permissions=discord.Permissions(**{p: True})), "moderating")
            for p in powers
        ),
        (local, "moderating"),
        (guild.create_role("App", managed=True), "by Discord or by an app"),
        (manager, "manages the casino"),
        (guild.create_role("High", position=500), "not below my highest role"),
    ]

    async def offer(role, by=boss):
        if way == "shop":
            return await by.slash("admin shop add", role=role, price="5")
        return await by.slash("admin set", name=way, value=role.mention)

    for role, why in refused:
        (await offer(role)).refuses(why)
    (await offer(plain, by=floor.join("Junior", admin=True))).refuses("not below your own")
    assert sql(floor.db, "SELECT count(*) FROM admin_log") == [(1,)]
    (await offer(plain)).says(f"<@&{plain.id}>")
    (await boss.slash("admin set", name="manager_role", value="Plain")).refuses("bought or won")


async def test_manage_roles_is_asked_for_only_when_it_is_needed(floor):
    vip, me = floor.guild.create_role("VIP"), floor.bot.get_guild(floor.guild.id).me
    assert not discord.Permissions(int(floor.bot.invite.split("permissions=")[1])).manage_roles
    edit(floor, me.top_role.id, permissions=discord.Permissions.text().value & ~(1 << 28))
    refusal = (await floor.admin.slash("admin shop add", role=vip, price="5")).refuses(
        "Manage Roles"
    )
    asked = int(refusal.text.split("permissions=")[1].rstrip(">"))
    assert discord.Permissions(asked).manage_roles


async def test_a_grant_that_discord_refuses_is_refunded_and_explained(floor, friends, vip):
    ana, _, _ = friends
    floor.env.inject_error("PUT", GRANTS, status=403, code=50013)
    (await buy(ana)).says("your chips have gone back")
    assert "Discord would not let me give you" in ana.told
    assert (ana.roles, await ana.chips()) == ([], 100)
    assert sql(floor.db, "SELECT * FROM role_holders") == []


@pytest.mark.parametrize(
    ("meanwhile", "roles", "told"),
    [
        ("nothing", ["VIP"], ""),
        ("promoted", [], "moderating or managing permission"),
        ("given by hand", ["VIP"], "You already had"),
        ("reset", [], "so you were not charged"),
    ],
)
async def test_a_grant_that_has_to_wait_is_checked_again(
    floor, friends, vip, meanwhile, roles, told
):
    ana, _, _ = friends
    floor.env.inject_error("GET", "/guilds/*/members/*", status=503, times=None)
    (await buy(ana)).says("is on its way")
    (await floor.admin.slash("admin reset", player=ana)).refuses("on its way")
    if meanwhile == "promoted":
        edit(floor, vip.id, permissions=discord.Permissions(kick_members=True).value)
    elif meanwhile == "given by hand":
        await floor.bot.http.add_role(floor.guild.id, ana.id, vip.id)
    elif meanwhile == "reset":
        await floor.confirm("admin reset")
    await floor.assert_books_balance()
    await floor.restart()
    floor.mend()
    await floor.wait(60)
    assert ana.roles == roles
    assert sql(floor.db, "SELECT free FROM accounts") == [(70 if meanwhile == "nothing" else 100,)]
    await ana.slash("balance")
    assert told in ana.told

    await floor.wait(3 * DAY)
    assert ana.roles == (["VIP"] if meanwhile == "given by hand" else [])


async def test_a_role_that_cannot_be_taken_back_is_tried_again_each_day(floor, friends, vip):
    ana, _, _ = friends
    await buy(ana)
    floor.env.inject_error("DELETE", GRANTS, status=403, code=50013, times=2)
    await floor.wait(3 * DAY + 10)
    assert ana.roles == ["VIP"]
    (await floor.admin.slash("admin log")).says(f"would not let me take <@&{vip.id}> back")
    await floor.wait(DAY)
    assert ana.roles == []


@pytest.mark.parametrize("cause", ["undo", "erasure"])
async def test_so_is_one_that_was_to_be_kept(floor, friends, vip, cause):
    ana, _, _ = friends
    await floor.admin.slash("admin shop add", role=vip, price="30")
    await floor.confirm("admin reset")
    await buy(ana)
    floor.env.inject_error("DELETE", GRANTS, status=403, code=50013)
    await floor.confirm(*(("admin undo",) if cause == "undo" else ("privacy delete", ana)))
    assert ana.roles == ["VIP"]
    await floor.assert_books_balance()
    await floor.wait(DAY)
    assert (ana.roles, sql(floor.db, "SELECT * FROM role_holders")) == ([], [])


async def test_a_purchase_earns_no_rebuy_and_loses_no_days_to_an_outage(floor, friends, vip):
    ana, _, _ = friends
    await floor.admin.slash("admin shop add", role=vip, price="100", days=2)
    floor.env.inject_error("PUT", GRANTS, status=503, times=None)
    await buy(ana)
    (await ana.slash("rebuy")).refuses("on its way")
    await floor.bot.close_casino()
    floor.mend()
    await floor.restart(down_for=3 * DAY)
    await floor.wait(2 * DAY - 5)
    assert ana.roles == ["VIP"]

    await ana.slash("rebuy")
    await buy(ana)
    await floor.wait(3600)
    (await ana.slash("rebuy")).refuses("You bought a role, so your next rebuy")
    await floor.wait(DAY)
    (await ana.slash("rebuy")).says("You are back in")


@pytest.mark.both_databases
async def test_a_role_outlives_a_reset_but_not_the_undo_of_the_chips_that_paid(floor, friends, vip):
    ana, ben, _ = friends
    await buy(ana)
    await floor.confirm("admin reset")
    for player in (ana, ben):
        await buy(player)
    (await floor.admin.slash("admin undo")).says("2 purchases of roles")
    await floor.confirm("admin undo")
    assert [ana.roles, ben.roles, await ana.chips()] == [["VIP"], [], 70]
    await floor.wait(2 * DAY)
    assert ana.roles == []


async def test_a_purchase_is_exported_checked_and_erased_with_its_role(floor, friends, vip):
    ana, _, _ = friends
    await buy(ana)
    assert json.loads(floor.file(await ana.slash("privacy export")))["purchases"][0]["price"] == 30
    sql(floor.db, "UPDATE purchases SET pending = 1")
    [difference] = await floor.bot.casino.check()
    assert "nothing will give or refund" in difference

    await floor.confirm("privacy delete", by=ana)
    assert ana.roles == []
    for table in ("purchases", "role_holders", "mail"):
        assert sql(floor.db, f"SELECT * FROM {table}") == []


async def test_a_buyer_who_returns_gets_back_a_role_that_is_no_longer_sold(floor, friends, vip):
    ana, ben, _ = friends
    await floor.admin.slash("admin shop add", role=vip, price="30")
    await buy(ana)
    await floor.admin.slash("admin shop remove", role=vip)
    floor.guild.remove_member(ana.actor)
    floor.guild.add_member(ana.actor.user)
    (await ben.slash("shop")).says("Nothing is for sale")
    (await buy(ana, "VIP · Get it back")).says("give you")
    assert (ana.roles, await ana.chips()) == (["VIP"], 70)
    (await ana.slash("shop")).says("Nothing is for sale")


@pytest.mark.parametrize("seller", ["is demoted", "leaves", "is erased"])
async def test_a_role_is_sold_only_while_its_seller_ranks_above_it(floor, friends, seller):
    ana, _, _ = friends
    boss, role = floor.join("Boss", admin=True), floor.guild.create_role("VIP")
    await boss.slash("admin shop add", role=role, price="30")
    if seller == "is demoted":
        [rank] = floor.env.backend.get_member(floor.guild.id, boss.id).role_ids
        floor.env.backend.remove_member_role(floor.guild.id, boss.id, rank)
    elif seller == "leaves":
        floor.guild.remove_member(boss.actor)
    else:
        await floor.confirm("privacy delete", by=boss)
    (await buy(ana)).says("your chips have gone back")
    assert "no longer ranks above it" in ana.told
    assert (ana.roles, await ana.chips()) == ([], 100)
    (await ana.slash("shop")).says("Nothing is for sale")
    (await floor.admin.slash("admin log")).says("no longer ranks above it")

    await floor.admin.slash("admin shop add", role=role, price="30")
    await buy(ana)
    assert ana.roles == ["VIP"]


async def test_a_pick_updates_the_shop_so_that_it_can_be_made_again(floor, friends, vip):
    ana, _, _ = friends
    shelf = await ana.slash("shop")
    question = await ana.pick(shelf, "VIP")
    assert ana.last.response.id == shelf.id
    (await ana.press(question, "Cancel")).says("Cancelled")
    await floor.admin.slash("admin adjust", player=ana, amount="=1")
    refusal = await ana.pick(shelf, "VIP")
    assert (ana.last.response.id, list(shelf.menu)) == (shelf.id, ["VIP · $30"])
    assert "Confirm" not in refusal.refuses("$1").buttons
