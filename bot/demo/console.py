"""A terminal in the place of Discord's client. It knows slash commands and buttons, but no game."""

import asyncio
import os
import sys
import threading
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from typing import Any

import simcord

from bot.demo.cast import PLAYERS
from bot.demo.server import Server, simulated
from bot.demo.transcript import Transcript, components
from bot.demo.typed import Mistake, split, usage
from bot.demo.verbs import Verbs
from engine.database import Location
from engine.words.errors import Refusal

TICK_SECONDS = 0.25
INTRO = """\
Bubkiss demo: the real bot in a simulated server. alice is an admin.
  /poker 10, /roulette 5 red, /help   send a slash command
  press Play again                    press a button, or pick from a menu
  as bob                              switch to another player
  all Join, all /daily                have everyone press a button, or send a command
  who                                 list the players and their roles
  wait 30, wait 1d                    skip ahead: seconds, or m, h, d, w
  help, exit                          list every command; leave"""


def _asking(box: dict[str, Any]) -> str:
    values = "/".join(option["value"] for option in box.get("options", ()))
    return f"{box['label']} ({values})" if values else str(box["label"])


class Console:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._transcript = Transcript(server)
        self._verbs = Verbs(server)
        self._form: simcord.InteractionResult | None = None
        self.player = server.player

    def show_news(self, lead: str = "") -> bool:
        news = list(self._transcript.news(self.player))
        if news:
            print(lead + "\n".join(news), flush=True)
        return bool(news)

    async def handle(self, line: str) -> None:
        form, self._form = self._form, None
        verb, _, rest = line.partition(" ")
        verbs = {"press": self._press, "as": self._switch, "wait": self._verbs.wait}
        verbs |= {"all": self._all, "who": self._who, "help": self._help}
        try:
            if line.startswith("/"):
                await self._verbs.slash(self.player, line)
            elif verb.lower() in verbs:
                await verbs[verb.lower()](rest.strip())
            elif form:
                await self._fill(form, line)
            else:
                raise Mistake("Start with / for a command, or type help.")
        except (Mistake, Refusal, simcord.SetupError, simcord.BackendError) as mistake:
            print(f"! {mistake}")
        except TimeoutError:  # A slow machine: the bot is still at it.
            with suppress(TimeoutError):
                await self._server.env.settle(timeout=5)
        self.show_news()

    async def _press(self, label: str) -> None:
        if not (result := await self._verbs.press(self.player, label)):
            raise Mistake(f"{self.player.name} sees no button called '{label}'.")
        self._offer(result)

    def _offer(self, result: simcord.InteractionResult) -> None:
        if modal := result.modal:
            self._form = result
            labels = ", then ".join(map(_asking, components(modal["components"])))
            print(f"? {modal['title']}. On one line, type: {labels}")

    async def _fill(self, form: simcord.InteractionResult, line: str) -> None:
        fields = list(components((form.modal or {})["components"]))
        words, last = [word.rstrip(",") for word in split(line)], len(fields) - 1
        if len(words) < len(fields):
            self._offer(form)
            return
        typed = zip(fields, [*words[:last], " ".join(words[last:])], strict=True)
        values = {box["custom_id"]: [text] if "options" in box else text for box, text in typed}
        await self.player.submit_modal(form, values)

    async def _switch(self, name: str) -> None:
        self.player = await self._verbs.switch(name)

    async def _all(self, line: str) -> None:
        print(f"Sent by {await self._verbs.everyone(line)} of {len(self._server.players)}.")

    async def _who(self, _: str) -> None:
        for name in self._server.players:
            print(f"  {name:<8}{', '.join(self._server.roles_of(name))}".rstrip())

    async def _help(self, _: str) -> None:
        print(INTRO.partition("\n")[2], "\nName an option to skip others, as in game:poker")
        print(*(f"  {usage(command)}" for command in self._verbs.commands.values()), sep="\n")


async def _typed_lines() -> AsyncIterator[str | None]:
    """Lines from standard input, with a None for every quiet moment between them."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[bytes]()

    def read() -> None:
        # A stream of its own: a thread blocked on `sys.stdin` would hold its lock at exit.
        with suppress(RuntimeError), os.fdopen(os.dup(sys.stdin.fileno()), "rb") as stream:
            for line in stream:
                loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, b"")

    threading.Thread(target=read, daemon=True).start()
    while True:
        try:
            line = await asyncio.wait_for(lines.get(), TICK_SECONDS)
        except TimeoutError:
            yield None
            continue
        if not line:
            return
        yield line.decode("utf-8-sig", errors="replace").strip()


async def play(
    db: Location | None,
    seed: int | None,
    batch_size: int,
    language: str | None = None,
    players: Sequence[str] = PLAYERS,
) -> None:
    typing = sys.stdin.isatty()
    async with simulated(db, seed, batch_size, players=players, language=language) as server:
        console = Console(server)

        def prompt() -> None:
            if typing:
                print(f"{console.player.name}> ", end="", flush=True)

        print(INTRO)
        console.show_news()  # The tables of a kept game.
        prompt()
        async for line in _typed_lines():
            if line is None:
                await server.keep_time()
                if not console.show_news(lead="\n" * typing):  # Leave the prompt's line.
                    continue
            elif line.lower() in ("exit", "quit"):
                break
            elif line:
                if not typing:
                    print(f"{console.player.name}> {line}")
                await console.handle(line)
            prompt()
