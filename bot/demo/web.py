"""The demo in a browser: SimCord's preview of the channel, kept up with the real clock."""

import asyncio
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

import simcord
from simcord.preview import Preview

from bot.demo.page import adapt
from bot.demo.server import Server, simulated
from bot.host.config import SetupProblem
from bot.host.runner import stop_signals
from engine.database import Location

TICK_SECONDS = 0.25
GREETING = """\
This is the real Bubkiss in a simulated server. Type `/` below and pick a command.
- `/play` leads to everything. Or play alone with `/slots`, `/poker` or `/blackjack`. \
`/help` has the rules.
- `/practice` deals hold'em against computers. For a tournament against them, use \
`/tournament create` with a `buy_in` of 0 and some `computers`.
- Open `/table roulette` or `/table holdem`, then take another seat with **Viewing as**, above.
- alice is an admin: try `/admin setup`."""


@asynccontextmanager
async def served(server: Server, port: int | None = None) -> AsyncIterator[Preview]:
    """The channel as a page on loopback, for any of the players to look at."""
    viewers = list(server.players.values())
    async with AsyncExitStack() as stack:
        try:
            preview = server.env.preview(server.channel, viewers=viewers, layout="channel")
            await stack.enter_async_context(adapt(preview, port))
        except (OSError, simcord.SetupError) as problem:
            raise SetupProblem(f"Cannot serve the page: {problem}") from None
        yield preview


class LivePage:
    """Runs the timers behind a preview and shows what they change.

    A preview expects a world that stands still, and drops a click that meets a tick or was made
    just before a redraw. It has no public hook for that, so its action handler is wrapped.
    """

    def __init__(self, server: Server, preview: Preview) -> None:
        self._server = server
        self._preview = preview
        self._turn = asyncio.Lock()
        self._requests_shown = 0
        self._act = preview._action
        preview._action = self._act_in_turn  # type: ignore[method-assign]

    async def tick(self) -> None:
        async with self._turn:
            await self._server.keep_time()
            if (requests := len(self._server.env.http_requests)) != self._requests_shown:
                # The bot is still at work, so the next tick tries again; or the page was ended.
                with suppress(TimeoutError, simcord.SetupError):
                    await self._preview.refresh()
                    self._requests_shown = requests

    async def _act_in_turn(self, context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        async with self._turn:
            # As on Discord, it is for the bot to say that a click came too late.
            revision = self._preview._get_page(context_id).revision
            return await self._act(context_id, {**body, "published_revision": revision})


async def play(
    db: Location | None,
    seed: int | None,
    batch_size: int,
    port: int | None,
    language: str | None = None,
) -> None:
    with stop_signals() as stop:
        async with (
            simulated(db, seed, batch_size, GREETING, language=language) as server,
            served(server, port) as preview,
        ):
            page = LivePage(server, preview)
            ended = asyncio.create_task(preview.wait_closed())
            print(f"Bubkiss demo: {preview.url}\nPress Ctrl-C to stop.", flush=True)
            if sys.stdout.isatty():
                # Some browsers do not return until they are closed.
                threading.Thread(target=webbrowser.open, args=[preview.url], daemon=True).start()
            while not (stop.is_set() or ended.done()):
                await page.tick()
                await asyncio.sleep(TICK_SECONDS)
