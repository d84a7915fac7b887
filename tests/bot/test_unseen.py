"""The real process: nobody loses by what they could not press, or misses what a stop cut off."""

import asyncio
import math
import signal
import time

import pytest

from bench.crash import checks, stored
from bench.crash.evidence import until as within
from bench.crash.shown import results_in
from bench.faults import delay, refuse
from bench.payloads import buttons_of, text_of, user
from bench.process import running
from bench.standin import CHANNEL, Limits, Player, standing_in
from tests.house import sql

ANA, BEN, CAT = (Player(800_000_000_000_000_001 + n) for n in range(3))
ADMIN = ANA._replace(admin=True)
TURN_SECONDS = 5
RESULT, MISSED = "Net change this game", "You may have missed this"


@pytest.fixture
async def discord():
    async with standing_in(limits=Limits(delay_seconds=0)) as discord:
        yield discord


async def until(condition, seconds=30):
    assert await within(condition, seconds, every=0.05)


async def shown(discord, player, command, text, /, **options):
    return await (await discord.send_slash(player, command, **options)).shown(text)


async def press(discord, player, sent, label):
    message = discord.messages[int(sent.message["id"])]
    [button] = [id_ for name, id_ in buttons_of(message).items() if name.startswith(label)]
    await discord.press(player, message, button)


def turns(db):
    """Each turn that has chips at stake, with its game."""
    return {d.key: d.game for d in stored.reading(db).tables.values() if d.at_stake}


async def deal_blackjack(discord, db):
    while "blackjack" not in turns(db).values():  # A natural ends a hand at once.
        await shown(discord, CAT, "blackjack", "Dealer", bet="1")


def is_dealt(discord):
    return any("Fold" in buttons_of(message) for message in discord.messages.values())


@pytest.mark.parametrize("silent", [False, True], ids=["down", "silent"])
async def test_no_hand_is_played_out_without_the_gateway_and_turns_start_afresh(
    discord, db, silent
):
    gateway = discord.gateway
    async with running(discord, db) as bot:
        await bot.logged("Ready in ")
        await shown(discord, ADMIN, "admin set", "now", name="turn_seconds", value="5")
        await shown(discord, BEN, "balance", "Bankroll")
        duel = await shown(discord, ANA, "duel", "against", player=BEN, amount="10", game="holdem")
        await press(discord, BEN, duel, "Accept")
        await until(lambda: is_dealt(discord))
        await deal_blackjack(discord, db)
        in_play, played = turns(db), sql(db, "SELECT id FROM rounds")
        assert len(in_play) == 2

        if silent:
            gateway.stall()
        else:
            await gateway.go_down()
        # A silence takes the bot two more seconds to be sure of.
        await asyncio.sleep(TURN_SECONDS + 1 + 2 * silent)
        assert turns(db) == in_play
        back_at = time.monotonic()
        if silent:
            await gateway.replay()
        else:
            assert gateway.refused
            gateway.come_up()
            await until(lambda: gateway.opened_at > back_at, seconds=120)
            back_at = gateway.opened_at
        assert sql(db, "SELECT id FROM rounds") == played

        await until(lambda: turns(db) != in_play)
        assert time.monotonic() - back_at >= TURN_SECONDS
        await until(lambda: not turns(db).keys() & in_play.keys())
    assert not list(checks.leaks(bot.log, ()))


async def letters(discord, db, player):
    """All that the player's next interaction brings, other than its own answer."""
    asked = await discord.send_slash(player, "balance")
    await asked.shown("Bankroll")
    await until(lambda: not stored.addressees(db))
    return [sent for sent in asked.sent if MISSED in sent.text]


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL], ids=["SIGTERM", "kill -9"])
async def test_a_bet_while_discord_fails_is_told_after_a_stop_and_nothing_older(discord, db, stop):
    async with running(discord, db) as bot:
        await bot.logged("Ready in ")
        for _ in range(2):
            await shown(discord, ANA, "slots", RESULT)
        await until(lambda: sql(db, "SELECT shown_through, unshown FROM runs") == [(2, "")])
        outage = discord.script.add("*", "*", refuse(503), times=math.inf)
        bet = await discord.send_slash(ANA, "roulette", bet="60", on="red")
        await until(lambda: outage.struck and 3 in stored.rounds(db))
        bot.handle.send_signal(stop)
        await bot.ended()
    assert not bet.sent
    outage.lift()
    sql(db, "UPDATE rounds SET at = at - 600 WHERE id = 3")
    [(played_at,)] = sql(db, "SELECT at FROM rounds WHERE id = 3")

    async with running(discord, db) as bot:
        await bot.connected()
        [letter] = await letters(discord, db, ANA)
        assert letter.private
        assert f"<t:{played_at}" in letter.text
        [told] = results_in(letter.message, user(ANA.id)["username"])
        assert (told.round_id, bool(told.draw)) == (3, True)
        assert not list(checks.lost_or_altered([told], stored.rounds(db)))
    async with running(discord, db) as bot:
        await bot.connected()
        assert await letters(discord, db, ANA) == []


async def test_a_daily_whose_reply_is_cut_off_by_a_kill_is_told(discord, db):
    async with running(discord, db) as bot:
        await bot.logged("Ready in ")
        await shown(discord, ANA, "slots", RESULT)
        await until(lambda: sql(db, "SELECT shown_through, unshown FROM runs") == [(1, "")])
        [(before,)] = sql(db, "SELECT free FROM accounts")
        hang = discord.script.add("*", "*", delay(3600), times=math.inf)
        daily = await discord.send_slash(ANA, "daily")
        await until(lambda: stored.select(db, "SELECT free FROM accounts") != [(before,)])
    assert not daily.sent
    hang.lift()

    async with running(discord, db) as bot:
        await bot.connected()
        [letter] = await letters(discord, db, ANA)
    assert "You collected $100 of daily chips" in letter.text
    assert f"Bankroll: ${before + 100}" in letter.text


@pytest.mark.parametrize("acted", [False, True], ids=["before Discord acts", "after"])
async def test_the_admin_logs_copy_survives_a_kill_and_is_posted_once(discord, db, acted):
    def copies():
        posted = [text_of(message) for message in discord.messages.values()]
        return [text for text in posted if text.startswith("Admin log") and "daily" in text]

    def errands():
        return stored.select(db, "SELECT id FROM mail WHERE errand")

    async with running(discord, db) as bot:
        await bot.connected()
        await shown(discord, ADMIN, "admin set", "now", name="log_channel", value=str(CHANNEL))
        await until(lambda: not errands())
        hang = discord.script.add("POST", "channels/*", delay(3600, acted=acted))
        await discord.send_slash(ADMIN, "admin set", name="daily", value="7")
        await until(lambda: hang.struck and len(copies()) == acted)
    assert len(errands()) == 1

    async with running(discord, db):
        await until(lambda: not errands())
    assert len(copies()) == 1
