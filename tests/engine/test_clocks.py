"""When a table's clock rings, if its message took a while to be shown."""

import pytest

from engine.games.kinds.terms import Move, Pace
from engine.games.race import RaceTable
from engine.tables import clocks
from engine.words.amounts import Amount
from tests.house import ask, run_out_the_clock


@pytest.fixture
def alarms(casino, monkeypatch):
    """Each setting of an alarm, in seconds. None of them rings."""
    settings = []
    monkeypatch.setattr(clocks.Clocks, "_ring_in", lambda *given: settings.append(given[-1]))
    casino.display.watch(lambda view: None)
    return settings


@pytest.fixture
async def betting(casino, alarms):
    view, _ = await casino.tables.open(ask(), "race", lambda _: RaceTable())
    return (await casino.tables.move(ask(), view.id, Move("bet", Amount(2), ("1",)), None)).view


async def test_a_turn_has_its_whole_length_from_when_it_is_shown(casino, betting, alarms):
    alarms.clear()
    casino.display.shown(betting, betting.revision)
    assert alarms == [30]


async def test_a_pause_ends_when_its_message_says(casino, betting, alarms):
    running = await run_out_the_clock(casino, betting.id)
    assert (running.wait.pace, alarms[-1]) == (Pace.PAUSE, 3)
    alarms.clear()
    casino.display.shown(running, running.revision)
    assert alarms == []


async def test_a_pause_that_is_shown_late_starts_afresh(casino, betting, alarms, monkeypatch):
    monkeypatch.setattr(clocks, "LATE_SECONDS", -1)
    running = await run_out_the_clock(casino, betting.id)
    casino.display.shown(running, running.revision)
    assert casino.running.clocks.owes_fresh_turn(running.id)

    again = await run_out_the_clock(casino, betting.id)
    alarms.clear()
    casino.display.shown(again, again.revision)
    assert alarms == [3]
