"""A million accounts against a thousand, and the leaderboards of a very large server."""

import asyncio
import random
import time
from pathlib import Path
from statistics import median

from bench.load.boards import every_board, first_page, look, score_everywhere
from bench.load.population import GUILDS, player, populate
from bench.load.rig import AT_ONCE, Rig, Run, compare, middle, progress, rig, target
from bench.standin import Player

SMALL, LARGE = 1_000, 1_000_000
PASSES, SECONDS = 11, 1


async def scale(folder: Path) -> None:
    paths = {size: folder / f"{size}.db" for size in (SMALL, LARGE)}
    ready = {}
    for size, path in paths.items():
        progress(f"making {size:,} accounts and {5 * size:,} ledger rows")
        await populate(path, size, int(time.time()))
        ready[size] = median([await _time_to_ready(path) for _ in range(3)])
    async with rig(paths[SMALL], guilds=GUILDS) as small, rig(paths[LARGE], guilds=GUILDS) as large:
        rigs = {SMALL: small, LARGE: large}
        for crowd, label in ((AT_ONCE, "the same 50 players"), (LARGE, "anyone at random")):
            progress(f"bets by {label}")
            few, many = await _compare(rigs, crowd)
            for size, runs in ((SMALL, few), (LARGE, many)):
                print(f"      {size:>9,} accounts  {middle(runs)}")
            compare(f"a million accounts against a thousand, {label}", many, few, 0.8)
        later = ready[LARGE] - ready[SMALL]
        target("ready at most 1 s later", f"{later:+.2f} s, on {ready[SMALL]:.2f} s", later <= 1)
        await _bets_beside_boards(large)
    print(f"      The large database is {paths[LARGE].stat().st_size / 2**20:,.0f} MB.")
    score_everywhere(paths[LARGE])
    async with rig(paths[LARGE], guilds=GUILDS) as large:
        await every_board(large)


async def _time_to_ready(path: Path) -> float:
    async with rig(path, guilds=GUILDS) as bot:
        return await bot.process.logged("Ready in")


def _some(size: int, crowd: int) -> list[Player]:
    return [player(n) for n in random.sample(range(size), min(crowd, size))]


async def _compare(rigs: dict[int, Rig], crowd: int) -> tuple[list[Run], list[Run]]:
    players = {size: _some(size, crowd) for size in rigs}
    runs: dict[int, list[Run]] = {size: [] for size in rigs}
    for _ in range(PASSES + 1):
        for size, bot in rigs.items():
            runs[size].append(await bot.bet(SECONDS, players[size]))
    return runs[SMALL][1:], runs[LARGE][1:]


async def _bets_beside_boards(bot: Rig) -> None:
    async def keep_looking() -> None:
        for _ in range(10 * SECONDS):
            await asyncio.gather(look(first_page(bot, "bankroll")), asyncio.sleep(0.1))

    players, alone, beside = _some(LARGE, AT_ONCE), [], []
    for _ in range(PASSES):
        alone.append(await bot.bet(SECONDS, players))
        beside.append((await asyncio.gather(bot.bet(SECONDS, players), keep_looking()))[0])
    compare("bets beside ten boards a second against none", beside, alone, 0.8)
    print(f"      p99 {middle(beside).p99_ms:.0f} ms against {middle(alone).p99_ms:.0f} ms")
