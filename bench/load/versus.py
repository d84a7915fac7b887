"""This code beside another checkout's, taking turns in one run."""

from contextlib import AsyncExitStack
from pathlib import Path

from bench.load.bets import RICH, SECONDS
from bench.load.rig import CROWD, FLOOR, Run, compare, middle, rig
from bench.process import BUBKISS, ROOT

PASSES = 41


async def bets_against(folder: Path, other: Path) -> None:
    bots = {"floor": (FLOOR, ROOT), "other": (BUBKISS, other), "this": (BUBKISS, ROOT)}
    runs: dict[str, list[Run]] = {name: [] for name in bots}
    async with AsyncExitStack() as stack:
        rigs = {
            name: await stack.enter_async_context(
                rig(folder / f"{name}.db", command, None, PYTHONPATH=str(root))
            )
            for name, (command, root) in bots.items()
        }
        for name in ("other", "this"):
            await rigs[name].process.logged("Ready in")
            await rigs[name].set(CROWD[0], starting_bankroll=RICH, pictures="off")
        for bot in rigs.values():
            await bot.bet(2)
        for _ in range(PASSES):
            for name, bot in rigs.items():
                runs[name].append(await bot.bet(SECONDS))
    for name, measured in runs.items():
        print(f"      {name:12}{middle(measured)}")
    for ours, theirs, least in (
        ("this", "other", 1),
        ("this", "floor", 0.8),
        ("other", "floor", 0.8),
    ):
        compare(f"text bets, {ours} against {theirs}", runs[ours], runs[theirs], least)
