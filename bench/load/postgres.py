"""What PostgreSQL costs a bet, in one process and in four, and how soon a standby answers."""

import asyncio
import signal
from collections import defaultdict
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import mean, median, quantiles

import aiohttp

from bench.cluster import clustered
from bench.load.bets import RICH
from bench.load.rig import CROWD, FLOOR, Rig, progress, rig, target
from bench.postgres import Server, free_port, throwaway
from bench.standin import Limits, Player

PASSES, SECONDS = 15, 1
PACED_SECONDS, GAP_SECONDS = 3, 1
PROCESSES = 4
KILLS, FREEZES = 5, 3


async def postgres(folder: Path) -> None:
    with throwaway() as server:
        [(version,)] = server.query(server.address("postgres"), "SHOW server_version")
        print(f"      PostgreSQL {version}")
        await _cost(server, folder)
        await _takeovers(server)


async def _cost(server: Server, folder: Path) -> None:
    """Text bets. All that are compared take turns."""
    shared, ports = server.new_database(), [free_port() for _ in range(PROCESSES)]
    async with AsyncExitStack() as stack:
        on_file = await stack.enter_async_context(rig(folder / "file.db"))
        alone = await stack.enter_async_context(rig(server.new_database()))
        floors = {await stack.enter_async_context(rig(folder / "-", FLOOR)): CROWD for _ in ports}
        cluster, four = (
            await stack.enter_async_context(clustered(PROCESSES, checks_sizes=False)),
            {},
        )
        for shard, port in enumerate(ports):
            settings = {"BUBKISS_BACKUPS_KEPT": "0", "BUBKISS_METRICS_PORT": str(port)}
            await (process := await cluster.start(shared, shard, **settings)).logged("Ready in")
            four[Rig(cluster.discord, process)] = [cluster.player(p.id, shard) for p in CROWD]
        for bot, crowd in ({on_file: CROWD, alone: CROWD} | four).items():
            await bot.set(crowd[0], starting_bankroll=RICH, pictures="off")
            await bot.bet(2, crowd)
        ms: defaultdict[str, list[float]] = defaultdict(list)
        for number in range(PASSES):
            progress(f"postgres, pass {number + 1} of {PASSES}")
            ms["SQLite"].append((await on_file.bet(SECONDS)).cpu_ms)
            before = server.cpu_seconds()
            ms["one"].append((run := await alone.bet(SECONDS)).cpu_ms)
            ms["the server"].append(1e3 * (server.cpu_seconds() - before) / (run.rate * SECONDS))
            ms["four"].append(await _cpu_ms(four, SECONDS))
            ms["one floor"].append(await _cpu_ms({next(iter(floors)): CROWD}, SECONDS / 2))
            ms["four floors"].append(await _cpu_ms(floors, SECONDS))
            ms["one, paced"].append(await _cpu_ms({alone: CROWD}, PACED_SECONDS, GAP_SECONDS))
            ms["four, paced"].append(await _cpu_ms(four, PACED_SECONDS, GAP_SECONDS))
        again = sum(await asyncio.gather(*map(_failures_and_retries, ports)))
    for name, figures in ms.items():
        print(f"      {name:14}CPU {median(figures):.2f} ms/bet")
    _compare("CPU a bet against SQLite, at most 1.15", ms["one"], ms["SQLite"], 0)
    _compare("four against one, paced, within 15%", ms["four, paced"], ms["one, paced"], 0.85)
    _compare("four against one, flat out, within 15%", ms["four"], ms["one"], 0.85)
    _compare("the same for the floor, with no database", ms["four floors"], ms["one floor"], 0.85)
    [(deadlocks,)] = server.query(shared, "SELECT sum(deadlocks) FROM pg_stat_database")
    found = f"{deadlocks} deadlocks, {again} commits failed or retried"
    target("four processes never collide", found, not deadlocks + again)


async def _cpu_ms(crowds: dict[Rig, list[Player]], seconds: float, gap: float = 0) -> float:
    runs = await asyncio.gather(
        *(bot.bet(seconds, crowd, gap=gap) for bot, crowd in crowds.items())
    )
    return mean(run.cpu_ms for run in runs)


def _compare(what: str, ours: list[float], theirs: list[float], least: float) -> None:
    low, ratio, high = quantiles([a / b for a, b in zip(ours, theirs, strict=True)], n=4)
    target(what, f"{ratio:.2f} (quartiles {low:.2f} and {high:.2f})", least <= ratio <= 1.15)


async def _failures_and_retries(port: int) -> int:
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}/metrics") as response:
        lines = (line.partition(" ") for line in (await response.text()).splitlines())
    readings = {name: value for name, _, value in lines}
    return sum(int(float(readings[f"bubkiss_write_{n}_total"])) for n in ("failures", "retries"))


async def _takeovers(server: Server) -> None:
    """From the signal to the first bet that is played, under Discord's limits."""
    db = server.new_database()
    async with clustered(1, Limits(), checks_sizes=False) as cluster:
        owner = await cluster.start(db, 0)
        await cluster.answers(0)
        for what, sent, times, most in (
            ("kill -9", signal.SIGKILL, KILLS, 10),
            ("a freeze", signal.SIGSTOP, FREEZES, 30),
        ):
            seconds = []
            for _ in range(times):
                progress(f"postgres, a standby after {what}")
                standby = await cluster.start(db, 0)
                await asyncio.sleep(5)
                owner.handle.send_signal(sent)
                seconds.append(await cluster.answers(0))
                await owner.kill()
                owner = standby
            found = ", ".join(f"{each:.1f}" for each in seconds)
            target(f"a standby answers within {most} s of {what}", found, max(seconds) <= most)
