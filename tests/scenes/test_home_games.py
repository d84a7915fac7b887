"""Private tables, a session's ledger, and house rules."""

import json

import discord
import pytest
import simcord

from data.rows import MAX_CHIPS, TableRow
from engine.games.cardroom import tabs
from tests.rigging import deck
from tests.scenes.positions import everyone
from tests.scenes.test_holdem import DRY, RUN_OUT, sit, stacks
from tests.scenes.test_tournaments import threads

USUAL = {"seats": "9", "buy_in": "20-200", "turn": "", "ante": "0", "straddle": "0"}
TYPED = ("buy_in", "turn")
ACES_WIN = deck("Ks Kh", "As Ah", board=DRY)


async def allow_private_threads(floor, allowed):
    overwrite = discord.PermissionOverwrite(attach_files=False, create_private_threads=allowed)
    floor.channel = floor.guild.create_text_channel("den", overwrites={floor.bot.user: overwrite})
    await floor.env.settle()


async def host(floor, opener, *guests, threaded=False):
    """The opener's screen, the table, and everyone as they are where it plays."""
    await allow_private_threads(floor, threaded)
    for player in (opener, *guests, floor.admin):
        player.channel = floor.channel
    screen = await opener.slash("table holdem", private=True)
    if guests:
        await opener.invite(screen, *guests)
    place = floor.channel
    if threaded:
        place = simcord.ChannelHandle(floor.env, floor.guild, threads(floor)[-1])
    return screen, floor.table(place), [player.at(place) for player in (opener, *guests)]


async def rules(player, screen, **changes):
    boxes = {name: text if name in TYPED else [text] for name, text in (USUAL | changes).items()}
    return await player.fill(screen, "House rules", **boxes)


async def ledger(player, table):
    return await player.press(await player.press(table, "Details"), "Ledger")


def members(floor):
    return set(threads(floor)[-1].thread_members) - {floor.bot.user.id}


@pytest.mark.both_databases
async def test_an_evening_in_a_private_thread(floor, friends):
    floor.stack(ACES_WIN)
    screen, table, (ana, ben) = await host(floor, *friends[:2], threaded=True)
    assert (screen.private, threads(floor)[0].type) == (
        True,
        discord.ChannelType.private_thread.value,
    )
    assert f"/{ana.channel.id}" in screen.buttons["Go to the table"]
    assert members(floor) == {ana.id, ben.id}
    assert not any(message.stored.embeds for message in floor.messages())
    ready, invitation, lowest = floor.messages(ana.channel)
    assert lowest.id == table.id
    assert (ready.stored.mention_user_ids, invitation.stored.mention_user_ids) == (
        [ana.id],
        [ben.id],
    )

    await ana.press(table, "Join ($40)")
    await ben.press(await ben.press(invitation, "Take a seat"), "Join ($40)")
    await floor.wait(8)
    await floor.restart()
    await ana.press(table, "Raise $4")
    (await friends[0].press(await friends[0].press(screen, "Close…"), "Confirm")).says(
        "closes after"
    )
    await ben.press(table, "Call")
    await everyone([ben, ana] * 3, table, "Check")

    final = floor.messages(ana.channel)[-1]
    final.says(
        "Ana wins", "📒 Ledger", "✅ Ana **+4** · in 40, out 44\n❌ Ben **-4** · in 40, out 36"
    )
    assert [await player.chips() for player in friends] == [104, 96, 100]


async def test_without_the_permission_it_plays_in_the_channel_and_asks_for_it(floor, friends):
    ana, ben, cat = friends
    permission = discord.Permissions(create_private_threads=True).value
    assert not int(floor.bot.invite.rpartition("permissions=")[2]) & permission
    screen, _, _ = await host(floor, ana)
    ben, cat = ben.at(floor.channel), cat.at(floor.channel)
    screen.says("others can watch but not sit")
    assert int(screen.text.partition("permissions=")[2].partition(">")[0]) & permission
    await ana.invite(screen, ben)
    table = floor.table()

    (await cat.press(table, "Join")).refuses(f"private. <@{ana.id}> can invite you")
    (await cat.slash("table bet", amount="40")).refuses("This table is private")
    (await cat.press(table, "Ledger")).refuses("This table is private")
    (await cat.slash("table list")).says("No table is open")
    assert "Hold'em" not in (await cat.slash("play")).text
    (await ben.slash("table list")).says("Hold'em, private table")

    public = await floor.open("holdem", by=cat)
    await cat.slash("table bet", amount="40")
    await ben.press(table, "Join")
    assert ("Cat" in public.text, "Cat" in table.text, "Ben" in table.text) == (True, False, True)
    (await ana.slash("table holdem", private=True)).says("already host", f"Guests: <@{ben.id}>")


async def test_only_the_host_directs(floor, friends):
    screen, table, (ana, ben, cat) = await host(floor, *friends)
    theirs = await ben.press(table, "Manage")
    assert (theirs.places, theirs.menu) == ([["Ledger"]], {})
    for control in ("direct:1:pause", "direct:1:close", f"direct:1:remove:{cat.id}", "rules:1"):
        (await ben.press_id(theirs, control)).refuses(f"Only the table's host, <@{ana.id}>")
    await floor.admin.slash("admin ban", player=ana, reason="test")
    (await ana.press(screen, "Pause")).refuses("banned")


async def test_a_bot_or_someone_on_a_break_is_not_invited_or_pinged(floor, friends):
    ana, ben, cat = friends
    await floor.confirm("break", by=cat, duration="1d")
    screen, _, _ = await host(floor, ana)
    robot = floor.guild.add_member(floor.env.create_user("Robot", bot=True))
    await ana.invite(screen, ben, cat, robot)
    screen.says(f"cannot play just now: <@{cat.id}> and <@{robot.id}>", f"Guests: <@{ben.id}>")
    assert [id_ for m in floor.messages() for id_ in m.stored.mention_user_ids] == [ben.id]


async def test_whoever_is_removed_plays_their_hand_out_and_takes_their_stack(floor, friends):
    floor.stack(deck("As Ah", "Ks Kh", board=DRY))
    screen, table, (ana, ben, _) = await host(floor, *friends, threaded=True)
    await everyone([ana, ben], table, "Join")
    await floor.wait(8)
    await ana.press(table, "Raise $4")
    (await friends[0].pick(screen, "Ben")).says("leaves with their stack after this hand")
    (await friends[0].pick(screen, "Cat")).says("no longer a guest")
    assert members(floor) == {ana.id, ben.id}
    (await ben.slash("table bet", amount="10")).refuses("This table is private")
    ben.panel.says("The host has removed you")

    await ben.press(table, "Call")
    await everyone([ben, ana] * 3, table, "Check")
    assert (await ben.chips(), await ben.held(), members(floor)) == (104, 0, {ana.id})
    await friends[1].slash("balance")
    assert "You were removed from the game" in friends[1].told


async def test_a_pause_lets_the_hand_end_outlives_a_restart_and_closes_after_an_hour(
    floor, friends
):
    screen, table, (ana, ben) = await host(floor, *friends[:2])
    await everyone([ana, ben], table, "Join")
    await floor.wait(8)
    await ana.press(screen, "Pause")
    await ana.press(table, "Fold")
    await floor.restart()
    await floor.wait(600)
    table.says("Paused by the host")
    await ana.press(screen, "Resume")
    await floor.wait(8)
    await ana.press(screen, "Pause")
    await ben.press(table, "Fold")
    await floor.wait(3599)
    assert await stacks(ana, ben) == [40, 40]
    await floor.wait(2)
    floor.table().says("This table has closed", "➖ Ana **0** · in 40, out 40")


async def test_a_host_who_leaves_hands_the_table_on_and_one_who_busts_gets_it_back(floor, friends):
    floor.stack(deck("As Ah", "Ks Kh", board=DRY))
    screen, table, (ana, ben) = await host(floor, *friends[:2])
    await everyone([ana, ben], table, "Join")
    await floor.wait(8)
    await everyone([ana], table, "Call")
    await ben.all_in(table)
    await ana.press(table, "Call")
    await floor.wait(RUN_OUT)
    (await ben.press(table, "Manage")).says(f"Host: <@{ben.id}>")
    await ana.press(table, "Join")
    (await ben.press(table, "Manage")).says(f"Host: <@{ana.id}>")

    await ana.slash("table leave")
    (await ana.press(screen, "Pause")).refuses(f"host, <@{ben.id}>")
    assert "Pause" in (await ben.press(table, "Manage")).buttons


@pytest.mark.both_databases
async def test_outsiders_cannot_replay_or_verify_but_admins_follow_the_chips(floor, friends):
    dan = await floor.welcome("Dan", 100)
    _, table, (ana, ben, _) = await host(floor, *friends, threaded=True)
    await everyone([ana, ben], table, "Join")
    await floor.wait(8)
    await ana.press(table, "Fold")

    for command in ("hand", "fair verify"):
        for outsider in (dan, floor.admin):
            (await outsider.slash(command, round=1)).refuses("at a private table, without you")
        (await friends[2].slash(command, round=1)).says("Ben")
    (await floor.admin.slash("admin player", player=ben)).says("Gained from**\nAna · ", "$1")
    (await floor.admin.slash("admin close")).says("Hold'em, private table")
    assert await ben.chips() == 101
    (await friends[1].slash("hand", round=1)).says("Your cards")
    (await friends[2].slash("hand", round=1)).refuses("at a private table")


async def test_a_table_whose_thread_is_deleted_plays_on_in_the_channel(floor, friends):
    _, table, (ana, ben) = await host(floor, *friends[:2], threaded=True)
    await everyone([ana, ben], table, "Join")
    await floor.as_the_bot(floor.bot.http.delete_channel(ana.channel.id))
    await floor.wait(10)
    floor.table().says("private table", "👉 Ana")


@pytest.mark.both_databases
async def test_the_ledger_has_every_buy_in_and_cash_out_and_an_erasure_keeps_its_sum(
    floor, friends
):
    ana, ben, cat = friends
    table = await sit(floor, {ana: 50, ben: 40}, ACES_WIN)
    await ana.fill(table, "Amount…", amount="10")
    await ben.slash("table bet", amount="25")
    (await ledger(cat, table)).says(
        "Ben **0**\n-# Bought $65 · Cashed out $0 · Stack $65", "not counted"
    )
    await ben.press(table, "Call")
    await everyone([ben, ana] * 3, table, "Check")
    await ben.slash("table leave")
    await floor.restart()
    (await cat.press(table, "Ledger")).says(
        "✅ Ana **+10**\n-# Bought $50 · Cashed out $0 · Stack $60",
        "❌ Ben **-10**\n-# Bought $65 · Cashed out $55 · Stack $0",
    )
    copy = json.loads(floor.file(await ben.slash("privacy export")))
    assert copy["remembered"] == [{"table_id": 1, "bought": 65, "cashed": 55}]

    await floor.confirm("privacy delete", by=ben)
    shown = (await cat.press(table, "Ledger")).says("Ana **+10**", "Earlier players · **-10**")
    assert "Ben" not in shown.text
    async with floor.bot.casino._ledger.records() as records:
        assert str(ben.id) not in repr([row async for row in records.every(TableRow)])


async def test_a_stack_that_the_cap_cuts_still_adds_up(floor, friends):
    ana, ben, _ = friends
    await floor.admin.slash("admin adjust", player=ana, amount=f"={MAX_CHIPS - 1}")
    table = await sit(floor, {ana: 40, ben: 40}, ACES_WIN)
    await ana.all_in(table)
    await ben.press(table, "Call")
    await floor.wait(RUN_OUT)
    (await ana.press(table, "Ledger")).says("Ana **+40**", "Ben **-40**", "Stack $41")


async def test_the_ledger_of_a_table_that_never_closes_stays_short(floor, friends, monkeypatch):
    monkeypatch.setattr(tabs, "MAX_LINES", 2)
    ana, ben, cat = friends
    table = await sit(floor, {ana: 40, ben: 40})
    await ana.press(table, "Fold")
    await ana.slash("table leave")
    await cat.press(table, "Join")
    shown = (await ben.press(table, "Ledger")).says("Ben **+1**", "Cat **0**", "players · **-1**")
    assert "Ana" not in shown.text


async def test_an_opener_who_is_alone_sets_the_rules_for_all_to_see(floor, friends):
    ana, ben, cat = friends
    table = await floor.open("holdem", by=ana)
    screen = await ana.press(table, "Rules")
    (await rules(ana, screen, turn="3")).refuses("Seconds a turn: ", "10", "300")
    (await rules(ana, screen, buy_in="lots")).refuses("Buy-in, in big blinds: ")
    await rules(ana, screen, seats="2", buy_in="30-40", turn="12", ante="1")
    table.says("Buy in for $60 to $80", "2 seats · 12 s a turn · Ante $1 each")

    (await ben.slash("table bet", amount="81")).refuses("between $60 and $80")
    await everyone([ana, ben], table, "Join ($60)")
    (await cat.press(table, "Join")).refuses("it seats 2")
    (await ana.press(screen, "House rules")).refuses("Others have sat down")
    await floor.wait(8)
    table.says("Pot: **$5** · Blinds: $1/$2 · Ante $1", "12 s")
    await floor.wait(12)
    table.says("Ana **-2** · Folded")
    (await ana.press(await ana.slash("hand"), "⏮")).says("Ante 1 each", "Ana: small blind 1")


async def test_rules_chosen_during_a_hand_wait_for_its_end(floor, friends):
    screen, table, (ana, ben, cat) = await host(floor, *friends)
    await everyone(friends, table, "Join")
    await floor.wait(8)
    (await rules(ana, screen, seats="2")).refuses("3 are seated")
    (await rules(ana, screen, ante="big", straddle="1")).says("once this hand is over")
    assert "nte" not in table.text
    await everyone([ana, ben], table, "Fold")
    table.says("📜 New rules", "Big-blind ante $2 · Optional straddle $4")

    await ben.press(ben.panel, "Straddle")
    ben.panel.says("You straddle $4 whenever")
    await floor.wait(8)
    table.says(
        "Pot: **$9**", "Ben **$35** · button, straddle $4", "👉 Cat", "Ana **$36** · big blind"
    )
    assert "Call $3" in table.buttons
    await everyone([cat, ana], table, "Fold")
    assert await stacks(ana, ben, cat) == [36, 44, 40]
    await ben.press(ben.panel, "No straddle")
    assert "You straddle" not in ben.panel.text
