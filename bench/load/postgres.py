"""What PostgreSQL costs a bet, in one process and in four, and how soon a standby answers."""

import asyncio
import signal
import socket
from pathlib import Path
from statistics import mean, median, quantiles

import aiohttp

from bench.cluster import clustered
from bench.load.bets import RICH
from bench.load.rig import CROWD, Rig, middle, progress, rig, target
from bench.postgres import Server, throwaway
from bench.standin import Limits

PASSES, SECONDS = 31, 1
PROCESSES = 4
KILLS, FREEZES = 5, 3


async def postgres(folder: Path) -> None:
    with throwaway() as server:
        [(version,)] = server.query(server.address("postgres"), "SHOW server_version")
        print(f"      PostgreSQL {version}")
        await _cost(server, folder)
        await _takeovers(server)


async def _cost(server: Server, folder: Path) -> None:
    """Text bets. SQLite, one process and four take turns."""
    shared, ports = server.new_database(), [_free_port() for _ in range(PROCESSES)]
    async with (
        rig(folder / "file.db") as on_file,
        rig(server.new_database()) as alone,
        clustered(PROCESSES) as cluster,
    ):
        crowds = {on_file: CROWD, alone: CROWD}
        for shard, port in enumerate(ports):
            settings = {"BUBKISS_BACKUPS_KEPT": "0", "BUBKISS_METRICS_PORT": str(port)}
            await (process := await cluster.start(shared, shard, **settings)).logged("Ready in")
            crowds[Rig(cluster.discord, process)] = [cluster.player(p.id, shard) for p in CROWD]
        for bot, crowd in crowds.items():
            await bot.set(crowd[0], starting_bankroll=RICH, pictures="off")
            await bot.bet(3, crowd)
        files, ones, fours, servers = [], [], [], []
        for number in range(PASSES):
            progress(f"postgres, pass {number + 1} of {PASSES}")
            files.append(await on_file.bet(SECONDS))
            before = server.cpu_seconds()
            ones.append(await alone.bet(SECONDS))
            servers.append(1e3 * (server.cpu_seconds() - before) / (ones[-1].rate * SECONDS))
            together = (bot.bet(SECONDS * 2, crowds[bot]) for bot in list(crowds)[2:])
            fours.append(await asyncio.gather(*together))
        again = sum(await asyncio.gather(*map(_failures_and_retries, ports)))
    print(f"      {'SQLite':12}{middle(files)}\n      {'PostgreSQL':12}{middle(ones)}")
    four_ms = [mean(run.cpu_ms for run in runs) for runs in fours]
    rate = median(sum(run.rate for run in runs) for runs in fours)
    print(f"      {'four':12}{rate:6,.0f} bets/s in all  CPU {median(four_ms):.2f} ms/bet")
    print(f"      PostgreSQL's own CPU, beside one process: {median(servers):.2f} ms/bet")
    one_ms = [run.cpu_ms for run in ones]
    _compare("CPU a bet against SQLite, at most 1.15", one_ms, [run.cpu_ms for run in files], 0)
    _compare("CPU a bet in four processes against one, within 15%", four_ms, one_ms, 0.85)
    [(deadlocks,)] = server.query(shared, "SELECT sum(deadlocks) FROM pg_stat_database")
    found = f"{deadlocks} deadlocks, {again} commits failed or retried"
    target("four processes never collide", found, not deadlocks + again)


def _compare(what: str, ours: list[float], theirs: list[float], least: float) -> None:
    low, ratio, high = quantiles([a / b for a, b in zip(ours, theirs, strict=True)], n=4)
    target(what, f"{ratio:.2f} (quartiles {low:.2f} and {high:.2f})", least <= ratio <= 1.15)


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return int(free.getsockname()[1])


async def _failures_and_retries(port: int) -> int:
    async with aiohttp.request("GET", f"http://127.0.0.1:{port}/metrics") as response:
        lines = (line.partition(" ") for line in (await response.text()).splitlines())
    readings = {name: value for name, _, value in lines}
    return sum(int(float(readings[f"bubkiss_write_{n}_total"])) for n in ("failures", "retries"))


async def _takeovers(server: Server) -> None:
    """From the signal to the first bet that is played, under Discord's limits."""
    db = server.new_database()
    async with clustered(1, Limits()) as cluster:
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
