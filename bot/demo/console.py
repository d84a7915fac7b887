"""A terminal in the place of Discord's client. It knows slash commands and buttons, but no game."""

import asyncio
import os
import re
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import suppress

import simcord
from discord import app_commands

from bot.demo.server import Server, simulated
from bot.demo.transcript import Transcript, choices, components
from bot.demo.typed import Mistake, read_command, split, usage
from engine.database import Location

TICK_SECONDS = 0.25
MAX_WAIT_SECONDS = 400 * 86_400
MAX_YEARS_AHEAD = 20  # Discord's ids, which hold the time, outgrow SQLite's integers in 2084.
INTRO = """\
Bubkiss demo: the real bot in a simulated server. You are alice, an admin.
  /poker 10, /roulette 5 red, /help   send a slash command
  press Play again                    press a button, or pick from a menu
  as bob                              switch to alice, bob or carol
  wait 30                             skip ahead, in seconds
  help, exit                          list every command; leave"""


class Console:
    def __init__(self, server: Server) -> None:
        self._server = server
        self._transcript = Transcript(server)
        self._commands = {
            command.qualified_name: command
            for command in server.bot.tree.walk_commands()
            if isinstance(command, app_commands.Command)
        }
        self._form: simcord.InteractionResult | None = None
        self.player = server.players["alice"]

    def show_news(self, lead: str = "") -> bool:
        news = list(self._transcript.news(self.player))
        if news:
            print(lead + "\n".join(news), flush=True)
        return bool(news)

    async def handle(self, line: str) -> None:
        form, self._form = self._form, None
        verb, _, rest = line.partition(" ")
        verbs = {"press": self._press, "as": self._switch, "wait": self._wait, "help": self._help}
        try:
            if line.startswith("/"):
                await self._slash(line)
            elif verb.lower() in verbs:
                await verbs[verb.lower()](rest.strip())
            elif form:
                await self._fill(form, line)
            else:
                raise Mistake("Start with / for a command, or type help.")
        except (Mistake, simcord.SetupError, simcord.BackendError) as mistake:
            print(f"! {mistake}")
        except TimeoutError:  # A slow machine: the bot is still at it.
            with suppress(TimeoutError):
                await self._server.env.settle(timeout=5)
        self.show_news()

    async def _slash(self, line: str) -> None:
        name, options = read_command(line, self._commands, self._server.named)
        if name not in self.player.available_commands(self._server.channel):
            raise Mistake(f"Discord hides /{name} from {self.player.name}. Try: as alice")
        await self.player.slash(self._server.channel, name, **options)

    async def _press(self, label: str) -> None:
        """The newest button or menu option with that label, or whose label starts that way."""
        for message in reversed(self._transcript.visible(self.player)):
            found = [c for c in choices(message) if c.label.lower().startswith(label.lower())]
            if label and found:
                _, custom_id, value = min(found, key=lambda choice: len(choice.label))
                target = simcord.ResponseMessage(self._server.env, message)
                if value is None:
                    self._offer(await self.player.click(target, custom_id=custom_id))
                else:
                    self._offer(await self.player.select(target, [value], custom_id=custom_id))
                return
        raise Mistake(f"{self.player.name} sees no button called '{label}'.")

    def _offer(self, result: simcord.InteractionResult) -> None:
        if modal := result.modal:
            self._form = result
            labels = ", then ".join(field["label"] for field in components(modal["components"]))
            print(f"? {modal['title']}. On one line, type: {labels}")

    async def _fill(self, form: simcord.InteractionResult, line: str) -> None:
        fields = [field["custom_id"] for field in components((form.modal or {})["components"])]
        words, last = [word.rstrip(",") for word in split(line)], len(fields) - 1
        if len(words) < len(fields):
            self._offer(form)
            return
        values = dict(zip(fields, [*words[:last], " ".join(words[last:])], strict=True))
        await self.player.submit_modal(form, values)

    async def _switch(self, name: str) -> None:
        if name.lower() not in self._server.players:
            raise Mistake(f"The players are {', '.join(self._server.players)}.")
        self.player = self._server.players[name.lower()]

    async def _wait(self, seconds: str) -> None:
        if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", seconds) or float(seconds) > MAX_WAIT_SECONDS:
            raise Mistake(f"wait takes a number of seconds, up to {MAX_WAIT_SECONDS:,}.")
        if self._server.skipped + float(seconds) > MAX_YEARS_AHEAD * 365 * 86_400:
            raise Mistake(f"A game cannot get more than {MAX_YEARS_AHEAD} years ahead.")
        await self._server.wait(float(seconds))

    async def _help(self, _: str) -> None:
        print(INTRO.partition("\n")[2], "\nName an option to skip others, as in game:poker")
        print(*(f"  {usage(command)}" for command in self._commands.values()), sep="\n")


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
    db: Location | None, seed: int | None, batch_size: int, language: str | None = None
) -> None:
    typing = sys.stdin.isatty()
    async with simulated(db, seed, batch_size, language=language) as server:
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
