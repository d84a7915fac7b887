"""Cuts the bot off from the gateway for longer than a turn, while its requests still work."""

import asyncio
import time

from bench.crash.evidence import Evidence, until
from bench.crash.timeouts import Gap

DOWN, SILENT = "down", "silent"
# A close takes a moment to arrive. A silence is not suspected in its first three seconds.
UNKNOWN_SECONDS = {DOWN: 0.5, SILENT: 3.5}
PATIENCE_SECONDS = 30
RECONNECT_SECONDS = 180  # discord.py waits up to twice as long after each refusal.


async def cut_off(trial: Evidence, kind: str) -> None:
    """Until a turn has outlasted its time. Nobody plays afterwards, so it then runs out."""
    gateway, timeouts, crowd = trial.discord.gateway, trial.timeouts, trial.crowd
    await until(lambda: timeouts.in_play, PATIENCE_SECONDS)
    began_at = time.monotonic()
    gap = timeouts.gap = Gap(kind, began_at, began_at + UNKNOWN_SECONDS[kind])
    trial.faults[f"gateway_{kind}"] += 1
    if kind == DOWN:
        await gateway.go_down()
    else:
        gateway.stall()
    await asyncio.sleep(UNKNOWN_SECONDS[kind])
    crowd.idle = crowd.rivals.idle = True
    await until(lambda: gap.held, PATIENCE_SECONDS)
    lifted_at = time.monotonic()
    if kind == DOWN:
        gateway.come_up()
        if not await until(lambda: gateway.opened_at > lifted_at, RECONNECT_SECONDS):
            trial.report(["gateway: the bot did not come back"])
        gap.back_at = gateway.opened_at
    else:
        gap.back_at = lifted_at
        await gateway.replay()
    await until(lambda: not gap.held & timeouts.in_play, PATIENCE_SECONDS)
    crowd.idle = crowd.rivals.idle = False
