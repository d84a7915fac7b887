"""Reads that come together share a load, and are none the worse for it."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from data.needs import Needs
from data.rows import Player
from data.writer import READERS
from engine.casino import Casino
from engine.games.roulette.table import RouletteTable
from engine.words.errors import Unavailable
from tests.house import GUILD, ask

pytestmark = pytest.mark.both_databases


@pytest.fixture
def ledger(casino):
    return casino.tables._ledger


async def test_a_hundred_reads_at_once_take_one_load(casino, ledger, monkeypatch):
    await casino.tables.open(asked := ask(), "roulette", lambda _: RouletteTable())
    loads, load = [], ledger.store.load
    monkeypatch.setattr(ledger.store, "load", lambda needs: loads.append(needs) or load(needs))

    needs = Needs(GUILD, (asked.user.id,))
    drafts = await asyncio.gather(*(ledger.read_draft(needs) for _ in range(100)))

    assert len(loads) == 1
    drafts[0].book.put(Player(GUILD, asked.user.id, "Changed"))
    assert {draft.player(asked.user.id).name for draft in drafts[1:]} == {asked.user.name}


async def test_another_servers_table_is_not_found_through_a_shared_load(casino):
    view, _ = await casino.tables.open(ask(), "roulette", lambda _: RouletteTable())
    elsewhere = ask()._replace(guild_id=GUILD + 1)

    ours, theirs = await asyncio.gather(
        casino.tables.find(ask(), view.id), casino.tables.find(elsewhere, view.id)
    )

    assert (ours.id, theirs) == (view.id, None)


async def test_one_that_is_cancelled_leaves_the_others_their_answer(ledger):
    first, second = (asyncio.create_task(ledger.read_draft(Needs(GUILD))) for _ in range(2))
    await asyncio.sleep(0)
    first.cancel()

    assert (await second).guild.id == GUILD


async def test_a_failure_reaches_all_of_them(casino, ledger):
    await casino.close()

    reads = (ledger.read_draft(Needs(GUILD)) for _ in range(150))
    ends = await asyncio.gather(*reads, return_exceptions=True)

    assert {type(end) for end in ends} == {Unavailable}


async def test_on_sqlite_a_load_waits_for_no_other_read(tmp_path):
    casino = await Casino.open(tmp_path / "casino.db")
    ledger = casino.tables._ledger
    async with AsyncExitStack() as stack:
        stack.push_async_callback(casino.close)
        for _ in range(READERS):
            await stack.enter_async_context(ledger.records())

        assert (await asyncio.wait_for(ledger.read_draft(Needs(GUILD)), 20)).guild.id == GUILD
