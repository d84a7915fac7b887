"""Runs the bot against Discord until it is told to stop."""

import asyncio
import gc
import logging
import signal
import sys
import textwrap
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager

import discord

from bot.client import Bubkiss
from bot.delivery.failures import FAILURES, describe
from bot.host.config import TOKEN_STEPS, Config, SetupProblem, Unreachable
from bot.version import VERSION
from data.shards import EVERY
from engine.database import Address, Claim, StorageError, UnusableDatabase, sole_use

log = logging.getLogger(__name__)

COLLECTION_SECONDS = 300
RESTART_SECONDS = 2
BAD_TOKEN, TOO_FEW_SHARDS = 4004, 4011  # The gateway's close codes.


def new_loop() -> asyncio.AbstractEventLoop:
    """uvloop, which spends less time on each request. There is none for Windows."""
    if sys.platform == "win32":
        return asyncio.new_event_loop()
    import uvloop

    return uvloop.new_event_loop()


@contextmanager
def stop_signals() -> Iterator[asyncio.Event]:
    """An event set by Ctrl-C or SIGTERM. `signal.signal` is used because it works on Windows."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def on_signal(*_: object) -> None:
        loop.call_soon_threadsafe(stop.set)

    names = [name for name in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, name)]
    before = {name: signal.signal(getattr(signal, name), on_signal) for name in names}
    try:
        yield stop
    finally:
        for name, handler in before.items():
            signal.signal(getattr(signal, name), handler)


async def run(config: Config) -> None:
    token, shards = config.usable_token(), config.own_shards()
    log.info("Bubkiss %s, with discord.py %s", VERSION, discord.__version__)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = (
        False  # It has no use for voice.
    )
    log.info("Database: %s", config.db if isinstance(config.db, Address) else config.db.resolve())
    _calm_the_collector()
    try:
        with sole_use(config.db), stop_signals() as stop:
            standby = False
            while not stop.is_set():
                claim = Claim(
                    shards or EVERY, waiting=standby, keeps_backups=bool(config.backups_kept)
                )
                try:
                    await _run_once(config, token, claim, stop)
                except (StorageError, UnusableDatabase) as failure:
                    if not (claim.reached and getattr(failure, "may_pass", True)):
                        raise
                    log.warning("The database failed as the bot was starting: %s", failure)
                    await asyncio.sleep(RESTART_SECONDS)
                standby = True
    except discord.LoginFailure:
        raise SetupProblem(f"Discord did not accept DISCORD_TOKEN.{TOKEN_STEPS}") from None
    except discord.ConnectionClosed as closed:
        if closed.code == TOO_FEW_SHARDS:
            raise Unreachable(
                "Discord wants more shards (code 4011). Starting the bot again will open them."
            ) from None
        advice = TOKEN_STEPS if closed.code == BAD_TOKEN else ""
        raise SetupProblem(
            f"Discord closed the connection with code {closed.code}.{advice}"
        ) from None
    except discord.app_commands.CommandSyncFailure as refusal:
        raise SetupProblem(f"Discord refused the bot's commands.\n{refusal}") from None
    except (*FAILURES, discord.GatewayNotFound) as failure:
        if isinstance(failure, discord.HTTPException) and failure.status < 500:
            reason = textwrap.shorten(failure.text, 300)  # A proxy may answer with a whole page.
            raise Unreachable(f"Discord refused the bot ({describe(failure)}): {reason}") from None
        raise Unreachable(f"Could not reach Discord ({describe(failure)}).") from None
    log.info("Stopped")


def _calm_the_collector() -> None:
    """Leave what was imported out of collections, and collect by the clock.

    Play leaves almost no cycles, and looking through every open table stops them all for a moment.
    The count of objects starts a collection only when they pile up, as in a storm of errors.
    """
    gc.collect()
    gc.freeze()
    gc.set_threshold(2_000_000)


async def _collect_now_and_then() -> None:
    while True:
        await asyncio.sleep(COLLECTION_SECONDS)
        gc.collect()


async def _run_once(config: Config, token: str, claim: Claim, stop: asyncio.Event) -> None:
    """Until told to stop, or replaced. What a replaced bot remembers is stale, so it goes whole."""
    bot = Bubkiss(
        config.db,
        batch_size=config.batch_size,
        rate_limit=config.rate_limit,
        shard_count=config.shard_count,
        retention=config.retention,
        claim=claim,
    )
    async with AsyncExitStack() as stack:
        if config.metrics_port:
            from bot.host.monitoring import monitored

            address = (config.metrics_host, config.metrics_port)
            await stack.enter_async_context(monitored(bot, *address))
            log.info("Serving /healthz and /metrics on %s:%d", *address)
        await stack.enter_async_context(bot)
        stack.callback(asyncio.create_task(_collect_now_and_then()).cancel)
        serving = asyncio.create_task(bot.start(token))
        waits = [serving, *(asyncio.create_task(event.wait()) for event in (stop, claim.lost))]
        try:
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
            if claim.lost.is_set():
                log.warning("This process no longer has its shards, and becomes a standby")
            elif serving.done():
                serving.result()
                stop.set()
        finally:
            for task in waits:
                task.cancel()
            await asyncio.wait(waits)
            if claim.lost.is_set():  # It must not answer what the new owner is answering.
                await _hang_up(bot)
            await bot.close_casino()
            await _hang_up(bot)
            await bot.close_door(patience_seconds=2)  # Some are being told of the restart.


async def _hang_up(bot: Bubkiss) -> None:
    await asyncio.gather(*(shard.disconnect() for shard in bot.shards.values()))
