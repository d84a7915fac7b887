"""A host whose clock jumps."""

import asyncio

import pytest

from engine.games.kinds.terms import Move
from engine.games.roulette.table import RouletteTable
from engine.games.slots import Slots
from engine.tables import clocks
from engine.words.amounts import Amount
from engine.words.errors import Refusal, TooLate
from tests.house import BEN, ask, sql

TEN_YEARS = 10 * 365 * 86_400


async def test_a_turn_keeps_its_length_when_the_clock_goes_back(casino, clock, monkeypatch):
    ring_in = clocks.Clocks._ring_in
    monkeypatch.setattr(clocks.Clocks, "_ring_in", lambda c, id_, s: ring_in(c, id_, s / 100))
    view, _ = await casino.tables.open(ask(), "roulette", lambda _: RouletteTable())
    await casino.tables.move(ask(), view.id, Move("bet", Amount(2), ("red",)), None)
    clock.now -= 3600
    spun = asyncio.Event()
    casino.display.on_change = lambda view: view.recap and spun.set()
    await asyncio.wait_for(spun.wait(), 20)  # An hour would be 36 seconds here.


async def test_cooldowns_recover_from_a_clock_that_was_years_fast(casino, clock):
    clock.now += TEN_YEARS
    await casino.bank.daily(ask())
    await casino.bank.give(ask(), BEN, Amount(200))
    clock.now -= TEN_YEARS
    assert (await casino.bank.rebuy(ask())).free == 100
    assert (await casino.bank.daily(ask())).account.free == 200
    with pytest.raises(Refusal, match="had today's"):
        await casino.bank.daily(ask())


async def test_a_bet_that_could_no_longer_be_answered_when_its_turn_came_is_not_played(casino, db):
    with pytest.raises(TooLate):
        await casino.play(ask()._replace(answerable=lambda: False), Slots())
    assert sql(db, "SELECT * FROM ledger") == []
