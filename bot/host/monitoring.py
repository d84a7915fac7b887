"""`/healthz` and `/metrics`. Imported only if a port is set. Nothing here names a player."""

import math
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, InfoMetricFamily, Metric
from prometheus_client.registry import Collector

from bot.client import Bubkiss
from bot.host.config import SetupProblem
from bot.version import VERSION


def _is_standby(bot: Bubkiss) -> bool:
    return bool(bot.claim and bot.claim.waiting)


def trouble(bot: Bubkiss) -> str | None:
    if bot.claim and bot.claim.waiting:
        return "a standby that cannot reach the database" if bot.claim.cut_off else None
    if not bot.is_ready():
        return "starting"
    if any(shard.is_closed() for shard in bot.shards.values()):
        return "disconnected from Discord"
    if bot.casino.writes.failing:
        return "the last database write failed"
    return "the daily backup is overdue" if bot.casino.upkeep.backup_is_stale else None


class Readings(Collector):
    """Reads the plain counters that the bot keeps anyway, so a bet pays nothing for metrics."""

    def __init__(self, bot: Bubkiss) -> None:
        self._bot = bot

    def collect(self) -> Iterator[Metric]:
        bot = self._bot
        yield InfoMetricFamily("bubkiss_build", "What is running.", {"version": VERSION})
        yield GaugeMetricFamily("bubkiss_healthy", "1 if /healthz is ok.", int(not trouble(bot)))
        yield GaugeMetricFamily("bubkiss_standby", "1 while waiting for shards.", _is_standby(bot))
        if not bot.is_ready():
            return
        writes = bot.casino.writes
        for name, about, total in (
            ("interactions", "Commands, presses and forms.", bot.door.counts["entered"]),
            ("refusals", "Interactions that were refused.", bot.door.counts["refused"]),
            ("errors", "Interactions that hit a bug.", bot.door.counts["failed"]),
            ("actions", "Actions committed.", writes.actions),
            ("commits", "Transactions committed.", writes.commits),
            ("write_failures", "Transactions that the database refused.", writes.failures),
            ("write_retries", "Transactions that were decided twice.", writes.retries),
            ("pictures_skipped", "Replies sent in text to be on time.", bot.pictures.skipped),
        ):
            yield CounterMetricFamily(f"bubkiss_{name}", about, total)
        yield GaugeMetricFamily("bubkiss_tables", "Open tables.", len(bot.casino.running.clocks))
        yield GaugeMetricFamily("bubkiss_guilds", "Servers the bot is in.", len(bot.guilds))
        idle = len(bot.casino.upkeep.idle_shards)
        yield GaugeMetricFamily("bubkiss_idle_shards", "Shards that no process runs.", idle)
        if backup := bot.casino.upkeep.last_backup:
            stale = int(bot.casino.upkeep.backup_is_stale)
            yield GaugeMetricFamily("bubkiss_backup_stale", "1 if a daily one is overdue.", stale)
            yield GaugeMetricFamily(
                "bubkiss_backup_timestamp_seconds", "The newest daily one, or 0.", backup.made_at
            )
        if math.isfinite(bot.latency):
            yield GaugeMetricFamily(
                "bubkiss_gateway_latency_seconds", "Heartbeat time.", bot.latency
            )


@asynccontextmanager
async def monitored(bot: Bubkiss, host: str, port: int) -> AsyncIterator[None]:
    registry = CollectorRegistry()
    registry.register(Readings(bot))
    ProcessCollector(registry=registry)

    async def health(_: web.Request) -> web.Response:
        problem = trouble(bot)
        fine = "standby" if _is_standby(bot) else "ok"
        return web.Response(text=f"{problem or fine}\n", status=503 if problem else 200)

    async def metrics(_: web.Request) -> web.Response:
        return web.Response(
            body=generate_latest(registry), headers={"Content-Type": CONTENT_TYPE_LATEST}
        )

    app = web.Application()
    app.add_routes([web.get("/healthz", health), web.get("/metrics", metrics)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise SetupProblem(
                f"BUBKISS_METRICS_PORT: cannot listen on {host}:{port}: {error}"
            ) from None
        yield
    finally:
        await runner.cleanup()
