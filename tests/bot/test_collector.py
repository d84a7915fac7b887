import asyncio
import gc
import weakref

from bot.host import runner


class Cycle:
    def __init__(self):
        self.itself = self


async def test_cycles_are_collected_by_the_clock(monkeypatch):
    monkeypatch.setattr(runner, "COLLECTION_SECONDS", 0.01)
    gc.disable()
    collecting = asyncio.create_task(runner._collect_now_and_then())
    try:
        for _ in range(2):
            weakref.finalize(Cycle(), (collected := asyncio.Event()).set)
            await asyncio.wait_for(collected.wait(), 20)
    finally:
        collecting.cancel()
        gc.enable()
