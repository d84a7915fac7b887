"""One bot on its own stand-in, and a crowd that bets at it as fast as it answers."""

import asyncio
import random
import sys
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from statistics import quantiles
from typing import NamedTuple

import psutil

from bench.payloads import text_of
from bench.process import BUBKISS, Process, running
from bench.standin import Answer, Player, StandIn, standing_in
from engine.database import Location

AT_ONCE = 50
FIRST_USER = 800_000_000_000_000_000
CROWD = [Player(FIRST_USER + n) for n in range(AT_ONCE)]
FLOOR, PLAIN = ("bench.load.baseline", "floor"), ("bench.load.baseline", "plain")


def progress(text: str) -> None:
    print(f"  … {text}", file=sys.stderr, flush=True)


def target(what: str, found: str, met: bool) -> None:
    print(f"{'met ' if met else 'MISS'}  {what}: {found}", flush=True)


class Run(NamedTuple):
    rate: float
    p50_ms: float
    p99_ms: float
    cpu_ms: float  # The bot's, for each bet.
    megabytes: float
    pictured: float

    def __str__(self) -> str:
        return (
            f"{self.rate:6,.0f} bets/s  p50 {self.p50_ms:5.1f} ms  p99 {self.p99_ms:6.1f} ms"
            f"  CPU {self.cpu_ms:.2f} ms/bet  {self.megabytes:4.0f} MB"
            f"  {self.pictured:4.0%} pictured"
        )


def middle(runs: Sequence[Run]) -> Run:
    return sorted(runs)[len(runs) // 2]


def compare(what: str, ours: Sequence[Run], theirs: Sequence[Run], least: float) -> None:
    """Pass by pass, since neighbouring passes meet the same noise."""
    low, ratio, high = quantiles([a.rate / b.rate for a, b in zip(ours, theirs, strict=True)], n=4)
    target(
        f"{what}, at least {least}",
        f"{ratio:.2f} (quartiles {low:.2f} and {high:.2f})",
        ratio >= least,
    )


@dataclass(frozen=True)
class Rig:
    discord: StandIn
    process: Process

    @property
    def megabytes(self) -> float:
        return psutil.Process(self.process.handle.pid).memory_info().rss / 2**20

    @property
    def cpu_seconds(self) -> float:
        times = psutil.Process(self.process.handle.pid).cpu_times()
        return times.user + times.system

    async def set(self, guild: Player, **settings: str) -> None:
        for name, value in settings.items():
            answer = await self.discord.slash(
                guild._replace(admin=True), "admin set", name=name, value=value
            )
            expect(answer, "is now")

    async def bet(
        self, seconds: float, players: Sequence[Player] = CROWD, most: int = 10**6, gap: float = 0
    ) -> Run:
        """Fifty at a time, half `/slots` and half `/poker`. A larger crowd takes turns.

        With a `gap`, each bets that often, instead of as soon as they are answered.
        """
        times: list[float] = []
        pictured = 0
        cpu, start = self.cpu_seconds, time.perf_counter()

        async def keep_betting(seat: int) -> None:
            nonlocal pictured
            if gap:
                await asyncio.sleep(random.random() * gap)
            while not times or (time.perf_counter() - start < seconds and len(times) < most):
                player = players[seat] if len(players) == AT_ONCE else random.choice(players)
                if seat % 2:
                    answer = await self.discord.slash(player, "slots")
                else:
                    answer = await self.discord.slash(player, "poker", bet="1")
                expect(answer, "Net change this game")
                times.append(answer.seconds)
                pictured += "image" in answer.body["embeds"][0]
                if gap:
                    await asyncio.sleep(
                        min(gap - answer.seconds, start + seconds - time.perf_counter())
                    )

        await asyncio.gather(*map(keep_betting, range(AT_ONCE)))
        bets, cuts = len(times), quantiles(times, n=100)
        rate, cpu_each = bets / (time.perf_counter() - start), (self.cpu_seconds - cpu) / bets
        return Run(
            rate, 1e3 * cuts[49], 1e3 * cuts[98], 1e3 * cpu_each, self.megabytes, pictured / bets
        )


def expect(answer: Answer, text: str) -> None:
    """A refusal is quick, and must never be counted as a bet."""
    if text not in text_of(answer.body):
        raise RuntimeError(f"Expected {text!r}, got: {text_of(answer.body)}")


@asynccontextmanager
async def rig(
    db: Location,
    command: Sequence[str] = BUBKISS,
    guilds: dict[int, list[int]] | None = None,
    **settings: str,
) -> AsyncIterator[Rig]:
    async with (
        standing_in(guilds, checks_sizes=False) as discord,
        running(discord, db, command, BUBKISS_BACKUPS_KEPT="0", **settings) as process,
    ):
        await process.connected()
        yield Rig(discord, process)
