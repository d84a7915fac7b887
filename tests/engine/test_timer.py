import asyncio
import math

import pytest

from engine.timing.timer import Timer

BEAT = 0.05


async def rings(*settings):
    """How many beats after the settings it rang, each time."""
    loop, rung = asyncio.get_running_loop(), []
    timer, start = Timer(lambda: rung.append((loop.time() - start) / BEAT)), loop.time()
    for beats in settings:
        timer.cancel() if beats is None else timer.set(beats * BEAT)
    assert not rung
    await asyncio.sleep(5 * BEAT)
    await asyncio.sleep(BEAT)
    return rung


@pytest.mark.parametrize("settings", [(3,), (1, 3), (0, 3), (1, math.inf, 3), (1, None, 3), (9, 3)])
async def test_it_rings_once_and_no_sooner_than_its_last_setting(settings):
    [beats] = await rings(*settings)
    assert beats > 2.9


async def test_a_ring_at_once_takes_the_place_of_a_later_one():
    assert len(await rings(1, 0, 0)) == 1


@pytest.mark.parametrize("settings", [(1, math.inf), (0, math.inf), (1, None), (0, None)])
async def test_it_can_be_called_off(settings):
    assert await rings(*settings) == []
