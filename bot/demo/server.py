"""A simulated server with the real bot in it, and a clock that follows the real one."""

import logging
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import discord
import simcord

from bot.client import Bubkiss
from bot.demo.simulator import Simulator
from bot.host.config import SetupProblem
from engine.casino import Casino
from engine.database import Location, sole_use
from engine.fairness.entropy import SeededEntropy

PLAYERS = ("alice", "bob", "carol")
ROLES = ("champion", "vip")  # To win and to sell.
SETTLE_SECONDS = 1.5  # SimCord waits out any timer due sooner than this.
GUILD_ID = 1456074443980800022  # Kept databases hold it, and the ids that follow from it.


class Server:
    def __init__(
        self, env: simcord.Env, bot: Bubkiss, skipped: float = 0, players: Sequence[str] = PLAYERS
    ) -> None:
        self.env = env
        self.bot = bot
        env.backend.bot_user.name = "Bubkiss"
        while env.backend.snowflake() < GUILD_ID - 1:
            pass
        self.guild = env.create_guild("Bubkiss demo")
        # Only this channel is shown, so a tournament's tables all play in it.
        no_threads = discord.PermissionOverwrite(create_public_threads=False)
        self.channel = self.guild.create_text_channel(
            "casino", overwrites={self.guild.default_role: no_threads}
        )
        admin = self.guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True))
        self.players = {
            name: self.guild.add_member(env.create_user(name), roles=[admin] * (name == "alice"))
            for name in players
        }
        # After the players, whose ids a kept database holds.
        roles = {name: self.guild.create_role(name) for name in ROLES}
        self.named: dict[str, object] = {**self.players, **roles}
        self.skipped = skipped

    def greet(self, text: str) -> None:
        host = self.guild.add_member(self.env.create_user("host"))
        self.env.backend.create_message(self.channel.id, host.id, text)

    def seconds_behind(self) -> float:
        return time.time() + self.skipped - self.env.now().timestamp()

    async def wait(self, seconds: float) -> None:
        """Skip ahead, firing every timer on the way."""
        self.skipped += seconds
        await self.bot.casino.remember("demo_skipped", str(self.skipped))
        await self.keep_time()

    async def keep_time(self) -> None:
        """Bring the simulated clock, which stands still by itself, up to the real one."""
        target = self.env.now().timestamp() + self.seconds_behind()
        while (behind := target - self.env.now().timestamp()) > 0.001:
            with suppress(TimeoutError):  # A long skip may take several goes.
                await self.env.advance_time(behind)


class _Past(NamedTuple):
    restarts: int
    skipped: float


async def _claim(path: Location) -> _Past:
    """The demo would play out a real server's tables, and take the server for one it had left."""
    casino = await Casino.open(path, to_play=False)
    try:
        if await casino.recall("demo"):
            restarts = int(await casino.recall("demo_restarts") or 0) + 1
            await casino.remember("demo_restarts", str(restarts))
            return _Past(restarts, float(await casino.recall("demo_skipped") or 0))
        if await casino.upkeep.present_guilds():
            raise SetupProblem(f"{path} holds a real server's casino. Give the demo a new one.")
        await casino.remember("demo", "yes")
        return _Past(restarts=0, skipped=0)
    finally:
        await casino.close()


@asynccontextmanager
async def simulated(
    db: Location | None,
    seed: int | None,
    batch_size: int,
    greeting: str = "",
    players: Sequence[str] = PLAYERS,
    language: str | None = None,
) -> AsyncIterator[Server]:
    logging.getLogger("discord").setLevel(logging.ERROR)
    # It would warn that a kept table's message is gone, as they all are, before posting it again.
    logging.getLogger("bot.delivery.table_messages").setLevel(logging.ERROR)
    with (
        tempfile.TemporaryDirectory(prefix="bubkiss-") as folder,
        sole_use(path := db or Path(folder, "demo.db")),
    ):
        past = await _claim(path)
        bot = Bubkiss(
            path,
            batch_size=batch_size,
            entropy=None if seed is None else SeededEntropy(seed, past.restarts),
            shard_count=1,
            edit_gap=0,  # A simulated channel has no rate limit to spare.
        )
        env = Simulator(bot, settle_timeout=SETTLE_SECONDS)
        # The server is built before the clock moves, so that its ids are the same in every run.
        # The bot starts last, so that its tables resume in their channel and in the present.
        server = Server(env, bot, past.skipped, players)
        env.backend.advance_clock(max(0, server.seconds_behind()))
        if greeting:
            server.greet(greeting)
        async with AsyncExitStack() as stack:
            stack.push_async_callback(bot.close_casino)
            await env.start()
            stack.enter_context(env.time_context())
            stack.push_async_callback(env.shutdown)
            stack.push_async_callback(bot.casino.custody.stop)  # While it is the simulated time.
            await bot.casino.configuring.note_pointed(GUILD_ID)  # The greeting does that.
            if language:
                await bot.casino.configuring.choose_language(GUILD_ID, language)
            await server.keep_time()
            yield server
