"""The demo in a browser: SimCord's preview of the channel, kept up with the real clock."""

import asyncio
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import Any

import discord
import simcord
from simcord.preview import Preview

from bot.demo.cast import PLAYERS
from bot.demo.controls import Controls
from bot.demo.page import adapt
from bot.demo.server import Server, simulated
from bot.host.config import SetupProblem
from bot.host.runner import stop_signals
from engine.database import Location
from engine.words.text import Code, Command, Text, joined

TICK_SECONDS = 0.25
RETURN_SECONDS = 2  # A page that was left open is back by then.
GREETING = joined(
    "\n- ",
    (
        Text("This is the real Bubkiss in a simulated server. Type `/` below and pick a command."),
        Text(
            "{play} leads to everything, {practice} deals hold'em against computers, and {help}"
            " has the rules.",
            play=Command("play"),
            practice=Command("practice"),
            help=Command("help"),
        ),
        Text(
            "Open {table}, then take another seat with the names above. `all {join}` has everyone"
            " press that button.",
            table=Command("table holdem"),
            join=Text("Join"),
        ),
        Text("{wait} skips a day.", wait=Code("wait 1d")),
        Text("alice is an admin: try {setup}.", setup=Command("admin setup")),
    ),
)


@asynccontextmanager
async def served(server: Server, port: int | None = None) -> AsyncIterator[Preview]:
    """The channel as a page on loopback, for any of the players to look at.

    A kept game has its last address. On another port it has a new key, since a page that was left
    open has been sending the old one to whatever holds the old port.
    """
    notes, viewers = server.notes, list(server.players.values())
    async with AsyncExitStack() as stack:

        async def serve(port: int) -> Preview:
            preview = server.env.preview(
                server.channel, viewers=viewers, layout="channel", locale=_locale(server)
            )
            if notes.key and port == notes.port:
                preview.capability = notes.key
            try:
                return await stack.enter_async_context(adapt(preview, port))
            except (OSError, simcord.SetupError) as problem:
                raise SetupProblem(f"Cannot serve the page: {problem}") from None

        try:
            preview = await serve(port or notes.port)
        except SetupProblem:
            if port or not notes.port:
                raise
            preview = await serve(0)
            print(f"Port {notes.port} is taken, so the demo has a new address.", file=sys.stderr)
        await notes.change(server.bot.casino, key=preview.capability, port=preview._server.port)
        yield preview


def _locale(server: Server) -> str:
    """Discord's name for the server's language, in which the page writes its dates and times."""
    tag = server.language.locale.replace("_", "-")
    known = sorted((each.value for each in discord.Locale), key=lambda name: name != "en-US")
    return next((name for name in known if tag in (name, name.partition("-")[0])), known[0])


class LivePage:
    """Runs the timers behind a preview, shows what they change, and adds the demo's controls.

    A preview expects a world that stands still, and drops a click that meets a tick or was made
    just before a redraw. It has no public hook for that, so its handlers are wrapped. They are
    reached only by a request that has passed its checks of the key, the host and the origin.
    """

    def __init__(self, server: Server, preview: Preview) -> None:
        self._server = server
        self._preview = preview
        self._controls = Controls(server, preview)
        self._turn = asyncio.Lock()
        self._requests_shown: int | None = 0
        self.visited = False
        self._act, self._open, self._payload = (
            preview._action,
            preview._open_page,
            preview._page_payload,
        )
        hooks: Any = preview
        hooks._action = self._act_in_turn
        hooks._open_page = self._open_as_before
        hooks._page_payload = lambda page: {**self._payload(page), "demo": self._controls.shown()}
        hooks._MAX_PAGES += len(server.players)  # Each may have a tab of their own.
        # A new page starts where this one of SimCord's own is, which would be the oldest messages.
        hooks._python.target_id = hooks._python.window_end_id = None

    async def tick(self) -> None:
        async with self._turn:
            await self._server.keep_time()
            await self._show_changes()

    async def _show_changes(self) -> None:
        if (requests := len(self._server.env.http_requests)) != self._requests_shown:
            self._server.translate_greeting()
            self._preview.locale = _locale(self._server)
            # The bot is still at work, so the next tick tries again; or the page was ended.
            with suppress(TimeoutError, simcord.SetupError):
                await self._preview.refresh()
                self._requests_shown = requests

    def _open_as_before(self, name: object = None, target_id: object = None) -> object:
        """A tab remembers its player by name. A new one gets whoever was chosen last."""
        player = self._server.players.get(str(name)) or self._server.player
        self.visited = True
        return self._open(player.id, target_id)

    async def _act_in_turn(self, context_id: str | None, body: object) -> dict[str, Any]:
        async with self._turn:
            page = self._preview._get_page(context_id)
            if not isinstance(body, Mapping):
                raise simcord.SetupError("not an action")
            if body.get("kind") == "demo":
                answer = await self._controls.obey(body)
                self._requests_shown = None  # After a skip, every "in 2 days" is out of date.
                await self._show_changes()
                return answer
            # As on Discord, it is for the bot to say that a click came too late.
            receipt = await self._act(context_id, {**body, "published_revision": page.revision})
            if body.get("kind") == "viewer":
                await self._server.notes.change(self._server.bot.casino, player=page.viewer.name)
            return receipt


async def _open_a_browser(page: LivePage, url: str, after_seconds: float) -> None:
    await asyncio.sleep(after_seconds)
    if not page.visited:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


async def play(
    db: Location | None,
    seed: int | None,
    batch_size: int,
    port: int | None,
    language: str | None = None,
    players: Sequence[str] = PLAYERS,
) -> None:
    with stop_signals() as stop:
        async with (
            simulated(db, seed, batch_size, GREETING, players, language) as server,
            served(server, port) as preview,
            AsyncExitStack() as stack,
        ):
            page = LivePage(server, preview)
            ended = asyncio.create_task(preview.wait_closed())
            print(f"Bubkiss demo: {preview.url}\nPress Ctrl-C to stop.", flush=True)
            if sys.stdout.isatty():
                patience = RETURN_SECONDS if server.notes.restarts else 0
                opening = asyncio.create_task(_open_a_browser(page, preview.url, patience))
                stack.callback(opening.cancel)
            while not (stop.is_set() or ended.done()):
                await page.tick()
                await asyncio.sleep(TICK_SECONDS)
