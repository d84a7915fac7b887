"""A simulated server with the real bot in it, and a clock that follows the real one."""

import logging
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import discord
import simcord

from bot.client import Bubkiss
from bot.config import SetupProblem
from engine.casino import Casino
from engine.entropy import SeededEntropy
from engine.restoring import sole_use

PLAYERS = ("alice", "bob", "carol")
SETTLE_SECONDS = 1.5  # SimCord waits out any timer due sooner than this.


class Server:
    def __init__(self, env: simcord.Env, bot: Bubkiss) -> None:
        self.env = env
        self.bot = bot
        env.backend.bot_user.name = "Bubkiss"
        self.guild = env.create_guild("Bubkiss demo")
        self.channel = self.guild.create_text_channel("casino")
        admin = self.guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True))
        self.players = {
            name: self.guild.add_member(env.create_user(name), roles=[admin] * (name == "alice"))
            for name in PLAYERS
        }
        self._skipped = 0.0

    async def wait(self, seconds: float) -> None:
        """Skip ahead, firing every timer on the way."""
        self._skipped += seconds
        await self.keep_time()

    async def keep_time(self) -> None:
        """Bring the simulated clock, which stands still by itself, up to the real one."""
        target = time.time() + self._skipped
        while (behind := target - self.env.now().timestamp()) > 0.001:
            with suppress(TimeoutError):  # A long skip may take several goes.
                await self.env.advance_time(behind)


async def _claim(path: Path) -> None:
    """The demo would play out a real server's tables, and take the server for one it had left."""
    casino = await Casino.open(path)
    try:
        if not await casino.recall("demo"):
            if await casino.upkeep.present_guilds():
                raise SetupProblem(
                    f"{path} holds a real server's casino. Give the demo a new file."
                )
            await casino.remember("demo", "yes")
    finally:
        await casino.close()


@asynccontextmanager
async def simulated(db: Path | None, seed: int | None, batch_size: int) -> AsyncIterator[Server]:
    logging.getLogger("discord").setLevel(logging.ERROR)
    with (
        tempfile.TemporaryDirectory(prefix="bubkiss-") as folder,
        sole_use(path := db or Path(folder, "demo.db")),
    ):
        await _claim(path)
        bot = Bubkiss(
            path,
            batch_size=batch_size,
            entropy=None if seed is None else SeededEntropy(seed),
            shard_count=1,
            edit_gap=0,  # A simulated channel has no rate limit to spare.
        )
        try:
            async with simcord.run(bot, check_errors=False, settle_timeout=SETTLE_SECONDS) as env:
                # Built before the clock moves, so that its ids are the same in every run.
                server = Server(env, bot)
                await server.keep_time()
                yield server
        finally:
            await bot.close_casino()
