import discord

from engine.settings import NEW_SERVER
from tests.floor import open_floor
from tests.house import sql

SEVENS, PAIR = [3, 3, 3], [0, 0, 1]


async def test_one_screen_shows_what_will_change_and_then_logs_it(floor):
    admin, news = floor.admin, floor.guild.create_text_channel("news")
    champion = floor.guild.create_role("Champion")
    screen = (await admin.slash("admin setup")).refuses("Nothing would change yet")
    await admin.pick(screen, "League")
    await admin.choose(screen, "channels", floor.channel, news)
    await floor.restart()
    await admin.choose(screen, "announce_channel", news)
    await admin.choose(screen, "champion_role", champion)
    screen.says("`poker_payouts` classic → **balanced**", "`starting_bankroll` $100 → **$1,000**")
    screen.says(f"none → **<#{news.id}>**", f"none → **<@&{champion.id}>**", "Bankrolls stay")
    assert sql(floor.db, "SELECT settings FROM guilds") == [(NEW_SERVER,)]

    (await admin.press(screen, "Save")).says("The casino is set up")
    settings = await floor.bot.casino.settings(admin.request())
    assert (settings.poker_payouts, settings.starting_bankroll) == ("balanced", 1000)
    assert (settings.min_bet, settings.max_bet, settings.rebuy_minutes) == (10, 250, 1440)
    assert (settings.slots_stakes, settings.min_account_days) == ("any", 30)
    assert settings.channels == (floor.channel.id, news.id)
    assert (settings.announce_channel, settings.champion_role) == (news.id, champion.id)
    assert sql(floor.db, "SELECT count(*) FROM admin_log") == [(10,)]
    (await admin.slash("admin log")).says("setup champion_role")

    screen = (await admin.slash("admin setup")).says("Nothing would change yet")
    await admin.pick(screen, "Classic")
    for menu in ("channels", "announce_channel", "champion_role"):
        await admin.choose(screen, menu)
    await admin.press(screen, "Save")
    assert await floor.bot.casino.settings(admin.request()) == type(settings)(language="auto")


async def test_the_screen_keeps_rules_of_ones_own_and_turns_down_what_cannot_work(floor):
    admin = floor.admin
    await floor.set("min_bet", 7)
    mute = {floor.bot.user: discord.PermissionOverwrite(send_messages=False)}
    closed = floor.guild.create_text_channel("closed", overwrites=mute)
    mods = floor.guild.create_role("Mods", permissions=discord.Permissions(kick_members=True))
    screen = await admin.slash("admin setup")
    (await admin.choose(screen, "announce_channel", closed)).says("I need View Channel")
    (await admin.choose(screen, "champion_role", mods)).says("moderating", "`Kick Members`")
    (await admin.choose(screen, "channels", floor.channel)).says("I need View Channel")
    (await admin.press(screen, "Save")).says("I need View Channel")
    assert "min_bet" not in screen.text

    (await floor.join("Ana").press_id(screen, "setup:save")).refuses("Manage Server")
    assert sql(floor.db, "SELECT count(*) FROM admin_log") == [(1,)]


async def test_save_changes_nothing_that_the_screen_did_not_show(floor):
    screen = await floor.admin.slash("admin setup")
    await floor.set("min_bet", 7)
    (await floor.admin.press(screen, "Save")).says("changed meanwhile", "`min_bet` $7 → **$1**")
    assert (await floor.bot.casino.settings(floor.admin.request())).min_bet == 7
    (await floor.admin.press(screen, "Save")).says("The casino is set up")


async def test_a_manager_of_a_new_server_is_pointed_to_it_once(db, no_logged_errors):
    async with open_floor(db, new=True) as floor:
        ana, admin = floor.join("Ana"), floor.admin
        await ana.slash("help")
        assert "never been set up" not in ana.told
        await admin.slash("help")
        [pointer] = admin.followups
        await admin.press(pointer.refuses("never been set up"), "Set it up")
        pointer.says("Set up the casino")
        await floor.restart()
        await admin.slash("help")
        assert admin.followups == []


async def test_a_server_whose_settings_were_changed_is_not_pointed(db, no_logged_errors):
    async with open_floor(db, new=True) as floor:
        await floor.set("daily", 5)
        await floor.admin.slash("help")
        assert floor.admin.followups == []


async def test_slots_take_any_stake_only_where_that_is_set_and_pay_in_proportion(floor):
    ana = floor.join("Ana")
    (await ana.slash("slots", bet="20")).refuses("always cost $5 here")
    await floor.set("slots_stakes", "any")
    await floor.set("min_bet", 10)
    floor.stack(SEVENS, PAIR, PAIR)
    spin = (await ana.slash("slots", bet="21")).says("Net change this game: +105")
    (await ana.press(spin, "Play again ($21)")).says("Net change this game: 0")
    assert "Play again ($10)" in (await ana.slash("slots")).buttons
    (await ana.slash("slots", bet="5")).refuses("Bet between $10 and $205")
    (await ana.slash("help", game="slots")).says("pays in proportion")

    await floor.set("slots_stakes", "fixed")
    (await ana.press(spin, "Play again ($21)")).refuses("always cost $5 here")


async def test_a_deleted_channel_is_never_offered_for_games(floor):
    ana = floor.join("Ana")
    first, second = (floor.guild.create_text_channel(name) for name in ("one", "two"))
    await floor.set("channels", "one two")
    floor.env.backend.delete_channel(first.id)
    (await ana.slash("slots")).refuses(f"Games are played in <#{second.id}>.")
    floor.env.backend.delete_channel(second.id)
    refusal = (await ana.slash("slots")).refuses("An admin must choose another", "/admin setup")
    assert ("<#" in refusal.text, refusal.buttons) == (False, {})
    await floor.admin.press(await floor.admin.slash("slots"), "Set it up")
    assert "Save" in floor.answer(floor.admin.last).buttons
