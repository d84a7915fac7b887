import asyncio

import pytest

from engine.casino import Casino
from engine.games.kinds.terms import Move
from engine.games.roulette.table import RouletteTable
from engine.tables import resuming
from engine.words.amounts import Amount
from engine.words.errors import Stale
from tests.house import CHANNEL, ask

TABLES = 25


@pytest.fixture
async def restarted(casino, db, clock, monkeypatch):
    """A casino that has been down for an hour, and has yet to resume its tables."""
    monkeypatch.setattr(resuming, "WAVE_GAP_SECONDS", 0)
    for n in range(TABLES):
        await casino.tables.open(ask(channel=CHANNEL + n), "roulette", lambda _: RouletteTable())
    await casino.close()
    clock.now += 3600
    restarted = await Casino.open(db, clock=clock)
    yield restarted
    await restarted.close()


async def first_wave(casino):
    """Returns once the first table is back: the rest of the work, and the views published."""
    shown, begun = [], asyncio.Event()
    casino.display.on_change = lambda view: (shown.append(view), begun.set())
    rest = asyncio.create_task(casino.running.resuming.every_table())
    await begun.wait()
    return rest, shown


async def test_a_move_does_not_queue_behind_every_table_that_is_resuming(restarted, clock):
    rest, shown = await first_wave(restarted)
    await restarted.tables.move(ask(), TABLES, Move("bet", Amount(2), ("red",)), None)
    assert len(shown) < TABLES

    await rest
    assert {view.id for view in shown} == set(range(1, TABLES + 1))
    assert all(view.deadline > clock.now and not view.closed for view in shown)
    assert (await restarted.bank.status(ask())).account.held == 2
    assert await restarted.check() == []


async def test_a_stale_press_shows_a_table_ahead_of_its_wave(restarted, monkeypatch):
    monkeypatch.setattr(resuming, "WAVE_GAP_SECONDS", 3600)
    rest, shown = await first_wave(restarted)
    with pytest.raises(Stale):
        await restarted.tables.move(ask(), TABLES, Move("ready"), turn=99)
    rest.cancel()
    assert [view.id for view in shown[resuming.WAVE :]] == [TABLES]


async def test_stopping_ends_the_resuming(restarted, caplog):
    rest, shown = await first_wave(restarted)
    await restarted.close()
    await rest
    assert len(shown) == resuming.WAVE
    assert caplog.text == ""


async def test_a_wave_waits_for_room_but_not_for_ever(restarted):
    shown, seen_when_asked = [], []
    restarted.display.on_change = shown.append

    await restarted.running.resuming.every_table(
        has_room=lambda: seen_when_asked.append(len(shown))
    )

    assert seen_when_asked == [10] * resuming.MOST_GAPS + [20] * resuming.MOST_GAPS
    assert len(shown) == TABLES


async def test_a_table_can_be_resumed_before_the_first_wave_and_only_once(restarted):
    shown = []
    restarted.display.on_change = shown.append
    assert await restarted.running.resuming.prepare() == TABLES

    assert await restarted.running.resuming.now(TABLES)
    assert not await restarted.running.resuming.now(TABLES + 1)
    assert [view.id for view in shown] == [TABLES]

    await restarted.running.resuming.every_table()
    assert sorted(view.id for view in shown) == list(range(1, TABLES + 1))
