"""Several bot processes on one PostgreSQL and one stand-in, with a shard and a guild each."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from bench.interactions import Interaction
from bench.payloads import text_of
from bench.process import BUBKISS, PATIENCE_SECONDS, Process, running
from bench.standin import CHANNEL, GUILD, Limits, Player, StandIn, standing_in
from engine.database import Address

ONLOOKER = 800_000_000_000_000_998
OWNS, WAITS = ("Taking over", "Invite the bot"), ("as a standby", "becomes a standby")
ROOMS = 2


def guild_on(shard: int, total: int) -> int:
    return GUILD + ((shard - (GUILD >> 22)) % total << 22)


def channel_in(guild_id: int) -> int:
    return CHANNEL + guild_id - GUILD


class Cluster:
    def __init__(self, discord: StandIn, total: int, stack: AsyncExitStack) -> None:
        self.discord = discord
        self.total = total
        self.processes: dict[Process, int] = {}  # With each one's shard. Ended ones stay.
        self.tries = 0  # The onlooker's guesses.
        self._stack = stack

    def player(self, user_id: int, shard: int) -> Player:
        return Player(user_id, guild_id := guild_on(shard, self.total), channel_in(guild_id))

    async def start(self, db: Address, shard: int, **settings: str) -> Process:
        """Returns once it owns the shard, or waits for it."""
        flags = ("--shards", str(shard), "--shard-count", str(self.total))
        started = running(self.discord, db, (*BUBKISS, *flags), **settings)
        self.processes[process := await self._stack.enter_async_context(started)] = shard
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not any(word in process.log for word in OWNS + WAITS):
                if not process.is_alive:
                    raise RuntimeError(f"The bot ended:\n{process.log}")
                await asyncio.sleep(0.05)
        return process

    def owners(self, shard: int) -> list[Process]:
        """Those that are alive and, by their logs, think that they have it."""
        return [
            process
            for process, theirs in self.processes.items()
            if theirs == shard
            and process.is_alive
            and max(map(process.log.rfind, OWNS)) > max(map(process.log.rfind, WAITS))
        ]

    async def answers(self, shard: int) -> float:
        """The seconds until a command there is served, trying five times a second."""
        onlooker = self.player(ONLOOKER, shard)  # Who plays for free, and so cannot run out.
        started, asked = time.perf_counter(), list[asyncio.Task[bool]]()
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                while not any(task.done() and task.result() for task in asked):
                    self.tries += 1
                    sent = await self.discord.send_slash(onlooker, "guess coin", side="heads")
                    asked.append(asyncio.create_task(_is_played(sent)))
                    await asyncio.wait(asked[-1:], timeout=0.2)
                    if asked[-1].done() and not asked[-1].result():
                        await asyncio.sleep(0.2)
        finally:
            for task in asked:
                task.cancel()
        return time.perf_counter() - started


async def _is_played(interaction: Interaction) -> bool:
    try:
        return "Coin: " in text_of((await interaction.answer()).body)
    except TimeoutError:
        return False


@asynccontextmanager
async def clustered(
    total: int, limits: Limits | None = None, *, checks_sizes: bool = True
) -> AsyncIterator[Cluster]:
    guilds = [guild_on(shard, total) for shard in range(total)]
    channels = {id_: [channel_in(id_) + n for n in range(ROOMS)] for id_ in guilds}
    async with (
        standing_in(channels, total, limits, checks_sizes=checks_sizes) as discord,
        AsyncExitStack() as stack,
    ):
        discord.gateway.is_shared = True
        yield Cluster(discord, total, stack)
