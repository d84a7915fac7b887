"""The real process, against the apps' habits: menus that keep a pick, and uploads that are late."""

import asyncio
import random
import sqlite3
import time
from contextlib import asynccontextmanager, closing
from itertools import pairwise

import pytest

from bench.faults import delay
from bench.interactions import MODAL, NEW_MESSAGE, UPDATE
from bench.payloads import buttons_of, decision_of, text_of
from bench.process import running
from bench.standin import Limits, Player, standing_in
from bot.delivery.pings import PING_SECONDS
from engine.casino import Casino
from tests.bot.test_delivery import RESULT, in_the_channel, open_table, press, shown, until
from tests.house import sql

ANA, BEN, CAT = (Player(800_000_000_000_000_001 + n) for n in range(3))
ADMIN = Player(800_000_000_000_000_009, admin=True)
SPINS = "SELECT id FROM rounds WHERE game = 'roulette'"


@asynccontextmanager
async def casino(db):
    async with standing_in(limits=Limits(delay_seconds=0)) as discord, running(discord, db) as bot:
        await bot.connected()
        yield discord
        assert "Traceback" not in bot.log


@pytest.fixture
async def discord(db):
    async with casino(db) as discord:
        yield discord


async def change(discord, name, value):
    await shown(discord, ADMIN, "admin set", "now", name=name, value=str(value))


async def pick(discord, player, message, label):
    picked = await discord.send_pick(player, message, label)
    assert picked, f"{label!r} is dead, since the last pick of it updated nothing"
    await picked.until(lambda: [s for s in picked.sent if s.message.get("id") == message["id"]])
    return picked


async def screen(discord, player, command, text=""):
    return discord.live((await shown(discord, player, command, text)).message)


def alt(message):
    return "".join(file["description"] for file in message["attachments"])


def record(discord):
    """Every state of every message from now on, by its id."""
    states = {}
    discord.on_shown = lambda message, _: states.setdefault(message["id"], []).append(
        message.copy()
    )
    return states


def turns(states):
    return [decision[1] for decision in map(decision_of, states) if decision]


async def holdem(discord, players):
    """Returns the table once it has dealt, and each player's panel."""
    table, panels = await open_table(discord, "holdem"), {}
    for player in players:
        joined = await press(discord, player, table, "Join")
        panels[player] = discord.live((await joined.shown("Your seat")).message)
    table_id, turn = decision_of(table)
    for player in players:
        await discord.press(player, table, f"move:{table_id}:{turn}:ready:")
    await until(lambda: "Pot:" in text_of(table))
    return table, panels


async def whoever_is_up(panels):
    def up():
        return [seat for seat in panels.items() if "Your turn" in text_of(seat[1])]

    await until(lambda: len(up()) == 1)
    return up()[0]


async def check_or_call(discord, player, message):
    label = "Check" if "Check" in buttons_of(message) else "Call"
    return await press(discord, player, message, label)


async def warm_up_pictures(discord):
    """The first pictures may take too long to draw. Returns how many bets that took."""
    for bets in range(1, 20):
        if (await shown(discord, ANA, "slots", RESULT)).message["attachments"]:
            return bets
        await asyncio.sleep(0.2)
    raise AssertionError("no result had a picture")


async def test_the_stand_in_keeps_a_pick_and_files_until_an_edit_says_otherwise():
    async with standing_in() as discord:
        options = [{"label": "Red", "value": "red"}, {"label": "Black", "value": "black"}]
        menu = {"components": [{"components": [{"custom_id": "menu", "options": options}]}]}
        message = discord._post(ANA.channel_id, menu | {"attachments": [{"filename": "a.png"}]})

        async def sent(*picks):
            return [bool(await discord.send_pick(who, message, label)) for who, label in picks]

        picks = (ANA, "Red"), (ANA, "Red"), (BEN, "Red"), (ANA, "Black")
        assert await sent(*picks) == [True, False, True, True]
        discord._in_channel("PATCH", ANA.channel_id, [message["id"]], {"content": "New"})
        assert (await sent((ANA, "Black")), len(message["attachments"])) == ([True], 1)
        discord._in_channel("PATCH", ANA.channel_id, [message["id"]], {"attachments": []})
        assert message["attachments"] == []


@pytest.mark.parametrize("seconds", [1.6, 3, 7])
async def test_a_result_whose_upload_lands_late_is_told_once_and_keeps_its_picture(
    discord, seconds
):
    bets = 1 + await warm_up_pictures(discord)
    discord.faults.late_upload, discord.faults.upload_seconds = 1, seconds
    result = discord.live((await shown(discord, ANA, "slots", RESULT)).message)
    discord.faults.late_upload = 0
    await asyncio.sleep(0.5)
    assert result["attachments"]
    if seconds < 5:
        assert (await shown(discord, BEN, "slots", RESULT)).message["attachments"]
        bets += 1
    balance = await discord.send_slash(ANA, "balance")
    await balance.shown("Bankroll")
    await asyncio.sleep(0.3)
    assert len(in_the_channel(discord, RESULT)) == bets
    assert len([sent for sent in balance.sent if sent.shows]) == 1


async def test_an_upload_that_is_slow_to_arrive_leaves_pictures_on(discord):
    bets = await warm_up_pictures(discord)
    rule = discord.script.add("POST", "*/callback", delay(1.6, acted=True), with_file=True)
    result = discord.live((await shown(discord, ANA, "slots", RESULT)).message)
    await asyncio.sleep(2)
    assert (rule.struck, len(result["attachments"])) == (1, 1)
    assert (await shown(discord, BEN, "slots", RESULT)).message["attachments"]
    assert len(in_the_channel(discord, RESULT)) == bets + 2


async def test_late_uploads_hold_up_no_move_and_turn_no_table_back(discord, db):
    await warm_up_pictures(discord)
    await change(discord, "turn_seconds", 5)
    discord.faults.late_upload, states = 1, record(discord)
    table, _ = await holdem(discord, (ANA, BEN))
    for player in (ANA, BEN, BEN, ANA, BEN, ANA):
        moved = await check_or_call(discord, player, table)
        assert (moved.first.kind, moved.first.seconds < 1.5) == (UPDATE, True)
        await asyncio.sleep(0.6)
    assert "👉 p2" in text_of(table)
    await until(lambda: alt(table).count(" of ") == 5)
    assert turns(states[table["id"]]) == sorted(turns(states[table["id"]]))
    assert sql(db, "SELECT id FROM rounds WHERE game = 'holdem'") == []


async def test_a_picture_is_uploaded_only_when_its_cards_change(discord):
    await warm_up_pictures(discord)
    table, panels = await holdem(discord, (ANA, BEN, CAT))
    await until(lambda: all(map(alt, (table, *panels.values()))))
    uploads, holes = discord.uploads, [panel["attachments"] for panel in panels.values()]
    for cards in (0, 0, 3, 3, 3, 4, 4, 4, 5, 5, 5):
        await check_or_call(discord, *await whoever_is_up(panels))
        await until(lambda cards=cards: alt(table).count(" of ") == cards)
    await asyncio.sleep(1.2)
    assert discord.uploads - uploads == 3
    assert [panel["attachments"] for panel in panels.values()] == holes


async def test_late_uploads_leave_one_live_solo_hand_and_each_result_once(discord, db):
    await warm_up_pictures(discord)
    discord.faults.late_upload, discord.faults.upload_seconds = 1, 1
    live_hands = []

    def count_live_hands(*_):
        live_hands.append(sum(bool(decision_of(m)) for m in discord.messages.values()))

    discord.on_shown = count_live_hands
    hand = discord.live((await shown(discord, BEN, "blackjack", "Dealer", bet="1")).message)
    for _ in range(10):
        label = next(
            m for m in ("No insurance", "Stand", "Play again") if m in " ".join(buttons_of(hand))
        )
        pressed = await press(discord, BEN, hand, label)
        hand = discord.live((await pressed.shown("Dealer")).message)
        await asyncio.sleep(0.3)
    await asyncio.sleep(2.5)
    assert max(live_hands) == 1
    results = [text_of(m) for m in in_the_channel(discord, "Dealer") if RESULT in text_of(m)]
    assert len(results) == len(set(results))
    balance = await discord.send_slash(BEN, "balance")
    assert "Bankroll" in (await balance.shown()).text


async def test_a_stale_press_redraws_a_table_that_has_gone_back(discord):
    table, panels = await holdem(discord, (ANA, BEN))
    player, _ = await whoever_is_up(panels)
    before = table.copy()
    await check_or_call(discord, player, table)
    await asyncio.sleep(1.2)
    now = text_of(table)
    table.update(before)  # As Discord has been seen to do by itself.
    stale = await check_or_call(discord, player, table)
    await stale.shown("moved on")
    assert text_of(table) == now


async def test_every_pick_at_a_table_is_answered_with_an_update(discord):
    table = await open_table(discord, "roulette")
    await (await discord.send_slash(ADMIN, "admin adjust", player=ANA, amount="=3")).shown()
    for label in ("Leave", "Stake $1", "Stake $50", "Join", "Take back"):
        for _ in range(2):
            await pick(discord, ANA, table, label)


async def test_every_pick_on_a_private_screen_is_answered_with_an_update(discord):
    guide = await screen(discord, ANA, "help")
    setup = await screen(discord, ADMIN, "admin setup")
    topic = list(buttons_of(guide))[1]
    for _ in range(2):
        await pick(discord, ANA, guide, topic)
        await pick(discord, ADMIN, setup, "League:")


async def test_each_opening_of_a_form_has_an_id_of_its_own(discord):
    table = await open_table(discord, "roulette")
    other = buttons_of(table)["Other bet…"]
    first, second = [await discord.press(ANA, table, other) for _ in range(2)]
    assert (first.kind, second.kind) == (MODAL, MODAL)
    assert first.body["custom_id"] != second.body["custom_id"]
    await discord.submit(ANA, table, first.body, amount="7", on="red")
    await until(lambda: "**$7**" in text_of(table))


async def test_a_public_follow_up_to_a_private_answer_goes_through_the_channel(discord):
    await shown(discord, ANA, "slots", RESULT)
    confirmed = await press(discord, ADMIN, await screen(discord, ADMIN, "admin reset"), "Confirm")
    await until(lambda: len(discord.messages) == 2)
    assert all(sent.private for sent in confirmed.sent if sent.message)


async def test_an_evening_against_both_habits(db):
    dice, gamblers = random.Random(23), [Player(ANA.id + 100 + n) for n in range(2)]

    async def play_holdem(discord, panels):
        while len(sql(db, "SELECT id FROM rounds WHERE game = 'holdem'")) < 2:
            player, panel = await whoever_is_up(panels)
            offered = [m for m in buttons_of(panel) if m.startswith(("Check", "Call", "Fold"))]
            moved = await press(discord, player, panel, dice.choice(offered))
            assert "Nothing was done" not in (await moved.shown()).text

    async def play_roulette(discord, table):
        for played in range(1, 4):
            for player in gamblers:
                for _ in range(2):
                    await pick(discord, player, table, "Stake $1")
                await press(discord, player, table, dice.choice(("Red", "Black")))
            for player in gamblers:
                await press(discord, player, table, "Ready")
            await until(lambda played=played: len(sql(db, SPINS)) == played)
            await until(lambda: "first bet" in text_of(table))

    async with casino(db) as discord:
        await warm_up_pictures(discord)
        discord.faults.dice.seed(23)
        discord.faults.late_upload, states = 0.7, record(discord)
        poker, panels = await holdem(discord, (ANA, BEN, CAT))
        wheel = await open_table(discord, "roulette")
        await asyncio.gather(play_holdem(discord, panels), play_roulette(discord, wheel))
        await until(lambda: "🏁" in text_of(poker))
        for table in (poker, wheel):
            assert all(a <= b for a, b in pairwise(turns(states[table["id"]])))
        assert not any("Time bank" in text_of(state) for state in states[poker["id"]])
    stakes = sql(db, f"SELECT stake FROM results WHERE user_id >= {gamblers[0].id}")
    assert stakes == [(1,)] * 6
    reopened = await Casino.open(db)
    assert await reopened.check() == []
    await reopened.close()


async def test_a_move_on_a_panel_that_has_just_been_replaced_gets_a_new_one(discord):
    table, panels = await holdem(discord, (ANA, BEN))
    player, panel = await whoever_is_up(panels)
    await press(discord, player, table, "My cards")
    await until(lambda: not discord._messages.find(int(panel["id"])))
    turn = decision_of(table)

    moved = await check_or_call(discord, player, panel)

    assert (moved.first.kind, moved.sent[0].private) == (NEW_MESSAGE, True)
    assert "Your cards" in moved.sent[0].text
    await until(lambda: decision_of(table) != turn)


async def test_a_result_that_had_to_be_deferred_does_without_its_picture(discord, db):
    await warm_up_pictures(discord)
    discord.gateway.stall()
    await discord.send_slash(BEN, "slots")
    await asyncio.sleep(0.7)
    with closing(sqlite3.connect(db, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        await discord.gateway.replay()
        await until(lambda: [*discord.interactions.values()][-1].first)

    await until(lambda: in_the_channel(discord, "p2"))
    assert [result["attachments"] for result in in_the_channel(discord, "p2")] == [[]]


async def test_nobody_is_pinged_while_their_move_waits_for_the_database(discord, db):
    table, panels = await holdem(discord, (ANA, BEN))
    shown_at, pings = time.monotonic(), []
    player, _ = await whoever_is_up(panels)
    discord.on_shown = lambda message, _: pings.append(message["content"].startswith("<@"))
    await asyncio.sleep(shown_at + PING_SECONDS - 1 - time.monotonic())

    with closing(sqlite3.connect(db, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        moving = asyncio.create_task(check_or_call(discord, player, table))
        await asyncio.sleep(1.2)
        assert not any(pings)
    await moving
