"""Solo bets against the baselines, and memory."""

import asyncio
import os
from contextlib import AsyncExitStack
from pathlib import Path

from bench.load.rig import CROWD, FLOOR, PLAIN, Run, compare, middle, progress, rig, target
from bench.process import BUBKISS, ROOT

PASSES, SECONDS = 61, 0.5  # Short, so that neighbouring passes meet the same noise.
LONG_RUN, STRETCHES = 200_000, 8
RICH = "1b"
STOCK = "stock floor"  # Without uvloop and orjson.


def _without_speedups(folder: Path) -> dict[str, str]:
    """An environment in which uvloop and orjson seem not to be installed."""
    folder.mkdir()
    for module in ("uvloop", "orjson"):
        (folder / f"{module}.py").write_text("raise ModuleNotFoundError\n")
    return {"PYTHONPATH": f"{folder}{os.pathsep}{ROOT}"}


async def throughput(folder: Path) -> None:
    """The five bots take turns, so that a slow spell on the machine falls on all of them."""
    commands = {"floor": FLOOR, STOCK: FLOOR, "plain": PLAIN, "text": BUBKISS, "pictures": BUBKISS}
    runs: dict[str, list[Run]] = {name: [] for name in commands}
    async with AsyncExitStack() as stack:
        rigs = {}
        for name, command in commands.items():
            settings = _without_speedups(folder / "stock") if name == STOCK else {}
            started = rig(folder / f"{name}.db", command, None, **settings)
            rigs[name] = await stack.enter_async_context(started)
        await asyncio.sleep(3)
        idle = {name: rigs[name].megabytes for name in ("floor", "text")}
        await rigs["text"].set(CROWD[0], starting_bankroll=RICH, pictures="off")
        await rigs["pictures"].set(CROWD[0], starting_bankroll=RICH)
        for number in range(PASSES + 1):
            progress(f"bets, pass {number} of {PASSES}" if number else "bets, warming up")
            for name, bot in rigs.items():
                runs[name].append(await bot.bet(SECONDS if number else 4))
    found = {name: middle(measured[1:]) for name, measured in runs.items()}
    for name, run in found.items():
        print(f"      {name:12}{run}")
    for ours, theirs, least in (
        ("text", "floor", 0.8),
        ("text", STOCK, 0.7),
        ("text", "plain", 1.3),
        ("pictures", "floor", 0.35),
    ):
        compare(f"{ours} against {theirs}", runs[ours][1:], runs[theirs][1:], least)
    ratio = idle["text"] / idle["floor"]
    sizes = f"{ratio:.2f} ({idle['text']:.0f} MB against {idle['floor']:.0f} MB)"
    target("idle memory, at most 2 of the floor", sizes, ratio <= 2)


async def memory(folder: Path) -> None:
    """With pictures on. The first stretch fills the caches; flat is within 5% from there on."""
    sizes = []
    async with rig(folder / "memory.db") as bot:
        await bot.set(CROWD[0], starting_bankroll=RICH)
        for stretch in range(STRETCHES):
            progress(f"memory, {stretch * LONG_RUN // STRETCHES:,} of {LONG_RUN:,} bets")
            sizes.append((await bot.bet(600, most=LONG_RUN // STRETCHES)).megabytes)
    steps = ", ".join(f"{size:.0f}" for size in sizes)
    target(f"memory flat over {LONG_RUN:,} bets", f"{steps} MB", max(sizes) <= 1.05 * sizes[0])
