"""A player who bets without a pause in one server, while a job runs in another."""

import asyncio
import sqlite3
import time
from collections.abc import Awaitable
from contextlib import closing
from pathlib import Path

from bench import payloads
from bench.interactions import Interaction
from bench.load.population import player
from bench.load.rig import Rig, target
from bench.standin import Player
from engine.casino import Casino

PATIENCE_SECONDS = 600
BYSTANDER = player(1)


async def beside(bot: Rig, what: str, job: Awaitable[object]) -> float:
    """Bets, one after another, for as long as the job takes. Returns the most MB it added."""
    before, cpu, start = bot.megabytes, bot.cpu_seconds, time.perf_counter()
    running, times, sizes = asyncio.ensure_future(job), [], [before]
    while not running.done():
        times.append(await bet(bot))
        sizes.append(bot.megabytes)
        await asyncio.sleep(0.005)
    await running
    target(
        f"another server's slowest bet during {what}, at most 0.5 s",
        f"{max(times):.3f} s, of {len(times):,} bets in {time.perf_counter() - start:.1f} s"
        f" ({bot.cpu_seconds - cpu:.1f} s of CPU, with the bets)",
        max(times) <= 0.5,
    )
    return max(sizes) - before


async def bet(bot: Rig) -> float:
    """The seconds until its result, which follows a deferral if the bot was slow."""
    result = await (await bot.discord.send_slash(BYSTANDER, "poker", bet="1")).shown(patience=60)
    if "Net change this game" not in result.text:  # A refusal is quick, and is not a bet.
        raise RuntimeError(f"Expected a result, got: {result.text}")
    return result.seconds


async def confirm(bot: Rig, who: Player, asked: Interaction, question: str, done: str) -> None:
    """Waits for `done`, which goes to the channel if it is for everyone, and else to the press."""
    message = (await asked.shown(question, PATIENCE_SECONDS)).message
    announced = asyncio.Event()

    def see(shown: payloads.Json, _: int | None) -> None:
        if done in payloads.text_of(shown):
            announced.set()

    bot.discord.on_shown = see
    await bot.discord.send_press(who, message, payloads.buttons_of(message)["Confirm"])
    await asyncio.wait_for(announced.wait(), PATIENCE_SECONDS)


def stored(db: Path, query: str) -> int:
    """One number from the database, read from outside the bot."""
    with closing(sqlite3.connect(db)) as connection:
        [(number,)] = connection.execute(query)
    return int(number or 0)


async def until_stored(db: Path, query: str, number: int) -> None:
    """The query runs on a thread, since the stand-in and the bets' clock are on this one."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while await asyncio.to_thread(stored, db, query) != number:
            await asyncio.sleep(0.05)


def require(what: str, found: object, wanted: object) -> None:
    """A job that was not done is quick, and must never be counted as done."""
    if found != wanted:
        raise RuntimeError(f"{what}: expected {wanted}, got {found}")


async def require_sound(bot: Rig, db: Path) -> None:
    """For when the bot has ended."""
    require("Errors in the log", [x for x in bot.process.log.splitlines() if "ERROR" in x], [])
    casino = await Casino.open(db, upgrade=False)
    try:
        require("Differences in the books", (await casino.check())[:5], [])
    finally:
        await casino.close()
