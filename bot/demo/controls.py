"""The demo's own controls above the channel: what they show, and what they do."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import simcord
from simcord.preview import Preview

from bot.demo.server import Server
from bot.demo.typed import Mistake
from bot.demo.verbs import Verbs
from bot.locales.wording import render
from engine.words.durations import DAY, HOUR
from engine.words.errors import Refusal
from engine.words.text import Text

SKIPS = {30: "second", 5 * 60: "minute", HOUR: "hour", DAY: "day", 7 * DAY: "week"}
_SECONDS = {"second": 1, "minute": 60, "hour": HOUR, "day": DAY, "week": 7 * DAY}
WORDS = {
    "players": Text("Players"),
    "everyone": Text("All"),
    "armed": Text("Everyone will press the next button that you press."),
    "skip": Text("Skip…"),
    "away": Text("The demo has stopped. With --db, this page goes on when it is back."),
    "moved": Text("The demo has started at a new address. See its terminal."),
}


class Controls:
    def __init__(self, server: Server, preview: Preview) -> None:
        self._server = server
        self._preview = preview
        self._verbs = Verbs(server)

    def shown(self) -> dict[str, object]:
        """It is part of every snapshot, so it must not change with the mere passing of time."""
        server, language = self._server, self._server.language
        return {
            "words": {name: render(text, language) for name, text in WORDS.items()},
            "skips": [[size, size // _SECONDS[unit], unit] for size, unit in SKIPS.items()],
            "skipped": server.notes.skipped,
            "players": [
                {"id": str(player.id), "name": name, "roles": server.roles_of(name)}
                for name, player in server.players.items()
            ],
        }

    async def obey(self, order: Mapping[str, Any]) -> dict[str, object]:
        """Returns a line for the visitor, and the id of the player to become, if they asked."""
        verb, rest, message_id = order.get("verb"), order.get("rest"), order.get("message_id")
        if verb not in ("wait", "as", "all") or not isinstance(rest, str):
            raise simcord.SetupError("unknown order")
        language = self._server.language
        try:
            if verb == "as":
                return {"become": str((await self._verbs.switch(rest)).id)}
            if verb == "wait":
                with self._leases_paused():
                    await self._verbs.wait(rest)
                return {}
            on = int(message_id) if isinstance(message_id, str) and message_id.isdecimal() else None
            count = await self._verbs.everyone(rest, on)
            done = Text("Sent by {n} of {players}.", n=count, players=len(self._server.players))
            return {"said": render(done, language)}
        except Refusal as refusal:
            return {"said": render(refusal.text, language), "refused": True}
        except (Mistake, simcord.SetupError, simcord.BackendError) as mistake:
            return {"said": str(mistake), "refused": True}
        except TimeoutError:  # A slow machine: the bot is still at it, and a tick will show that.
            return {}

    @contextmanager
    def _leases_paused(self) -> Iterator[None]:
        """SimCord drops a page that is silent for ten minutes by the simulated clock."""
        preview: Any = self._preview
        lease, preview._PAGE_LEASE_SECONDS = preview._PAGE_LEASE_SECONDS, float("inf")
        try:
            yield
        finally:
            preview._PAGE_LEASE_SECONDS = lease
            for page in preview._pages.values():
                page.last_activity = time.monotonic()
