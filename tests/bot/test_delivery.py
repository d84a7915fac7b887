"""The real process, against a Discord that is late, slow or says no."""

import asyncio
import math
import sqlite3
from contextlib import asynccontextmanager, closing

import pytest

from bench.faults import delay, drop, refuse
from bench.interactions import THINKING
from bench.payloads import buttons_of, text_of
from bench.process import running
from bench.standin import GUILD, Limits, Player, standing_in
from tests.house import sql

ANA, BEN = (Player(800_000_000_000_000_001 + n) for n in range(2))
HOUR = 3600
RESULT = "Net change this game"


@asynccontextmanager
async def casino(db, ahead_seconds=0):
    async with standing_in(limits=Limits(delay_seconds=0)) as discord:
        discord.clock.ahead_seconds = ahead_seconds
        async with running(discord, db) as bot:
            await bot.connected()
            yield discord
            assert "Traceback" not in bot.log


@pytest.fixture
async def discord(db):
    async with casino(db) as discord:
        yield discord


async def shown(discord, player, command, text, **options):
    return await (await discord.send_slash(player, command, **options)).shown(text)


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.05)


def in_the_channel(discord, text):
    """An answer that was deferred in private goes there, so as not to reply to a deleted one."""
    return [message for message in discord.messages.values() if text in text_of(message)]


async def open_table(discord, game):
    opened = await shown(discord, ANA, f"table {game}", "Nobody is seated")
    return discord.messages[int(opened.message["id"])]


async def press(discord, player, message, label):
    [button] = [id_ for name, id_ in buttons_of(message).items() if name.startswith(label)]
    pressed = await discord.send_press(player, message, button)
    await pressed.shown()
    return pressed


@pytest.mark.parametrize("ahead_seconds", [0, HOUR, -HOUR, 4])
async def test_too_late_is_not_played_whatever_the_hosts_clock_says(db, ahead_seconds):
    async with casino(db, ahead_seconds) as discord:
        discord.gateway.stall()
        for _ in range(3):
            await discord.send_slash(ANA, "roulette", bet="30", on="0")
        await asyncio.sleep(4)
        await discord.gateway.replay()
        await shown(discord, ANA, "roulette", RESULT, bet="1", on="0")
        assert sql(db, "SELECT stake FROM results") == [(1,)]

        table = await open_table(discord, "roulette")
        closes_at = int(text_of(table).split("<t:")[1].split(":")[0])
        assert closes_at == pytest.approx(discord.clock.now() + 180, abs=30)


@pytest.mark.parametrize("jump", [HOUR, -HOUR])
async def test_play_goes_on_when_the_clocks_come_apart(discord, jump):
    discord.clock.ahead_seconds = jump
    await discord.send_slash(ANA, "slots")
    await until(lambda: in_the_channel(discord, RESULT))
    closes_at = text_of(await open_table(discord, "craps")).split("<t:")[1].split(":")[0]
    assert int(closes_at) == pytest.approx(discord.clock.now() + 180, abs=30)


async def test_slow_is_deferred_and_only_the_result_is_public(discord, db):
    await shown(discord, ANA, "balance", "Bankroll")
    discord.gateway.stall()
    bet = await discord.send_slash(ANA, "poker", bet="10")
    too_much = await discord.send_slash(BEN, "poker", bet="500")
    await asyncio.sleep(0.9)
    with closing(sqlite3.connect(db, isolation_level=None)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        await discord.gateway.replay()
        assert {(await asked.answer()).kind for asked in (bet, too_much)} == {THINKING}
    assert (await too_much.shown()).private
    await bet.until(lambda: [sent for sent in bet.sent if sent.how == "delete"])
    assert len(in_the_channel(discord, RESULT)) == 1
    assert all(sent.private for sent in bet.sent)


@pytest.mark.parametrize(
    "mishap",
    [delay(3.1), delay(3.1, acted=True), drop(), drop(acted=True), refuse(403, 400001)],
    ids=["slow", "slow to confirm", "dropped", "dropped after", "refused"],
)
async def test_a_result_whose_picture_fails_comes_in_text_and_once(discord, mishap):
    rule = discord.script.add("POST", "*/callback", mishap, with_file=True)
    bets = 0
    while not rule.struck and bets < 9:  # The first pictures may take too long to draw.
        await shown(discord, ANA, "slots", RESULT)
        bets += 1
    balance = await discord.send_slash(ANA, "balance")
    await balance.shown("Bankroll")
    assert rule.struck
    assert sum(RESULT in text_of(message) for message in discord.messages.values()) == bets


async def test_a_deferral_that_landed_unconfirmed_still_gets_its_answer(discord):
    table = await open_table(discord, "roulette")
    discord.gateway.stall()
    bet = await discord.send_slash(BEN, "slots")
    join = await discord.send_press(ANA, table, buttons_of(table)["Join"])
    for asked in (bet, join):
        discord.script.add("POST", f"*/token-{asked.id}/callback", drop(acted=True))
    await asyncio.sleep(1.7)
    await discord.gateway.replay()
    await until(lambda: in_the_channel(discord, RESULT))
    await until(lambda: "Nobody is seated" not in text_of(table))


async def test_refused_uploads_stop_no_table_and_a_file_says_so(discord):
    discord.script.add("*", "*", refuse(400, 400001), times=math.inf, with_file=True)
    await shown(
        discord, ANA._replace(admin=True), "admin set", "now", name="turn_seconds", value="5"
    )
    table = await open_table(discord, "roulette")
    await shown(discord, ANA, "table bet", "down", amount="5", on="red")
    await until(lambda: "Last numbers" in text_of(table))
    assert (await shown(discord, ANA, "privacy export", "would not take the file")).private
    proof = await shown(discord, ANA, "fair verify", "would not take the file", round=1)
    assert "Round 1 verifies" in proof.text


async def test_a_press_draws_the_table_while_an_edit_waits_and_its_late_landing_is_undone(discord):
    table = await open_table(discord, "roulette")
    await press(discord, ANA, table, "Join")
    rule = discord.script.add("PATCH", "*", refuse(429, retry_after=2))
    await shown(discord, BEN, "table bet", "$40", amount="40", on="red")
    await until(lambda: rule.struck)
    await press(discord, BEN, table, "Leave")
    assert "leaving" in text_of(table)

    await until(lambda: [s for s in discord.served if s.method == "PATCH" and s.status == 200])
    await until(lambda: "leaving" in text_of(table))
    assert discord.served[-1].path.startswith("webhooks/")


async def test_a_panel_says_that_it_has_stopped_when_the_bot_does(db):
    async with standing_in(limits=Limits(delay_seconds=0)) as discord, running(discord, db) as bot:
        await bot.connected()
        joined = await press(discord, ANA, await open_table(discord, "holdem"), "Join")
        await joined.shown("Your seat")
        bot.handle.terminate()
        assert (await joined.shown("has stopped updating")).private


@pytest.mark.parametrize("deferred", [False, True])
async def test_what_an_earlier_process_answered_in_private_never_becomes_the_table(db, deferred):
    async with standing_in(limits=Limits(delay_seconds=0)) as discord:
        async with running(discord, db) as bot:
            await bot.connected()
            table = await open_table(discord, "roulette")
            await press(discord, ANA, table, "Join")
            refused = await press(discord, BEN, table, "Leave")
            pressed_at = discord.clock.now()
            event = discord.gateway.recent(GUILD, "INTERACTION_CREATE")[-1]
            await bot.kill()
        async with running(discord, db) as bot:
            await bot.connected()
            discord.clock.ahead_seconds = pressed_at + 2 * deferred - discord.clock.now()
            await shown(discord, ANA, "history", "history")  # Which sets the bot's clock.
            discord.script.add("POST", "*/callback", drop(), times=deferred)
            await discord.gateway.dispatch(GUILD, "INTERACTION_CREATE", event)
            await until(lambda: discord.statuses[400])
            await shown(discord, ANA, "table bet", "$40", amount="40", on="red")
            await until(lambda: "$40" in text_of(table) or len(refused.sent) > 1)
            assert [sent.how for sent in refused.sent] == ["response"]


async def test_a_slow_edit_is_overtaken_through_the_channel(discord):
    table = await open_table(discord, "roulette")
    discord.script.add("PATCH", "webhooks/*", delay(3600))
    await shown(discord, ANA, "table bet", "down", amount="5", on="red")
    await until(lambda: "**$5**" in text_of(table))
    assert discord.served[-1].path.startswith("channels/")


async def test_a_slow_edit_of_the_last_hand_cannot_land_on_the_next(discord):
    admin = ANA._replace(admin=True)
    await shown(discord, admin, "admin set", "now", name="turn_seconds", value="5")
    hand = {}
    while "Stand" not in buttons_of(hand):
        dealt = await shown(discord, ANA, "blackjack", "Dealer", bet="1")
        hand = discord.messages[int(dealt.message["id"])]
        if "Insure" in buttons_of(hand):
            await press(discord, ANA, hand, "No insurance")
    rule = discord.script.add("PATCH", "webhooks/*", delay(3600))  # A deferred deal must miss it.
    await until(lambda: rule.struck and RESULT in text_of(hand))
    again = await press(discord, ANA, hand, "Play again")
    assert (await again.shown("Dealer")).message["id"] != hand["id"]


async def test_without_the_bot_user_a_table_says_what_is_missing_and_nothing_is_erased(db):
    guest = Player(ANA.id, GUILD + 100, GUILD + 101)
    async with casino(db) as discord:
        await shown(discord, guest, "slots", RESULT)
        for command, options in (("table roulette", {}), ("blackjack", {"bet": "5"})):
            refusal = await shown(discord, guest, command, "not my bot user", **options)
            assert "oauth2/authorize" in refusal.text
    sql(db, "INSERT INTO guilds VALUES (7, 0, '{}', 0, 0)")  # One that the bot has really left.
    async with casino(db):
        await until(lambda: sql(db, "SELECT id FROM guilds WHERE removed_at") == [(7,)])
        await asyncio.sleep(0.5)
    assert sql(db, "SELECT id FROM guilds WHERE removed_at") == [(7,)]
