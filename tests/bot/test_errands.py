"""`kill -9` between a commit and what it orders in Discord: each thing happens once."""

import asyncio
import time

import pytest

from bench.faults import delay
from bench.payloads import PRIZE_ROLE, text_of
from bench.process import running
from bench.standin import CHANNEL, GUILD, standing_in
from data.rows import ShopItem
from engine.casino import Casino
from engine.games.slots import Slots
from engine.words.amounts import Amount
from tests.house import ANA, BEN, ask, sql

WEEK = 7 * 86_400


async def a_fortnight_ago(db):
    """Ana played a day of the contest and Ben bought a role. Then the bot went down."""
    casino = await Casino.open(db, clock=lambda: time.time() - 2 * WEEK)
    await casino.shop.add(ask(), PRIZE_ROLE, 30, 0, [PRIZE_ROLE])
    await casino.shop.buy(ask(BEN), ShopItem(GUILD, PRIZE_ROLE, 30, 0))
    await casino.shop.remove(ask(), PRIZE_ROLE)
    trimmings = {"announce_channel": CHANNEL, "champion_role": PRIZE_ROLE, "contest_prize": 50}
    for name, value in trimmings.items():
        await casino.configuring.set(ask(), name, str(value))
    await casino.contest.play(ask(ANA), Slots(), Amount(1))
    await casino.close()


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.05)


@pytest.mark.parametrize("acted", [False, True], ids=["before Discord acts", "after"])
async def test_a_kill_neither_loses_nor_repeats_an_announcement_a_prize_or_a_role(db, acted):
    def errands():
        return len(sql(db, "SELECT id FROM mail WHERE errand"))

    await a_fortnight_ago(db)
    async with standing_in() as discord:
        discord.roles.seniors.add(ANA.id)  # She put the role in the shop.
        calls = (("PUT", "guilds/*/roles/*"), ("POST", "channels/*"))
        hangs = [discord.script.add(*call, delay(3600, acted=acted)) for call in calls]
        async with running(discord, db):
            await until(lambda: all(hang.struck for hang in hangs) and errands() == 5)
        assert errands() == 5  # Ben's role has waited so long that it was ordered again.
        async with running(discord, db) as bot:
            await until(lambda: not errands())
        assert "Traceback" not in bot.log

        titles = [text_of(message).splitlines()[0] for message in discord.messages.values()]
        assert titles == ["🏅 The contest's day", "🏅 Ana wins the week"]
        assert sorted(discord.roles.changes) == [("PUT", ANA.id), ("PUT", BEN.id)]
    assert sql(db, "SELECT free FROM accounts ORDER BY user_id") == [(150,), (70,)]
    assert sql(db, "SELECT ours FROM role_holders") == [(1,), (1,)]
    assert sql(db, "SELECT pending FROM purchases") == [(0,)]
