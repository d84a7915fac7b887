"""A thousand live tables across two hundred servers, before and after a `kill -9`."""

import asyncio
import random
import time
from collections.abc import Awaitable
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from statistics import quantiles

from bench.load.rig import FIRST_USER, Rig, progress, target
from bench.payloads import Json, buttons_of, text_of, user
from bench.process import running
from bench.standin import GUILD, Answer, Player, StandIn, standing_in

SERVERS, TABLES_EACH, SEATS = 200, 5, 3
PRESS_EVERY_SECONDS, SECONDS = 5, 30
MODAL = 9
GAMES: dict[str, dict[str, str | int]] = {
    "roulette": {},
    "craps": {},
    "poker": {"ante": "1"},
    "guess": {"game": "coin", "rounds": 10},
    "blackjack": {},
    "holdem": {},
}
FORMS = {"roulette": {"on": "red"}, "craps": {"on": "pass"}}
SHUNNED = ("Leave", "Sit", "Raise", "Buy in", "All-in", "Bet field", "Hint", "My cards")


@dataclass
class Crowd:
    discord: StandIn
    times: list[float] = field(default_factory=list)
    messages: dict[int, Json] = field(default_factory=dict)  # By channel.
    repainted: set[int] = field(default_factory=set)

    def see(self, message: Json, _: int | None) -> None:
        if not message["flags"] and message["embeds"]:
            self.messages[channel_id := int(message["channel_id"])] = message
            self.repainted.add(channel_id)

    async def timed(self, asking: Awaitable[Answer]) -> Answer | None:
        try:
            answer = await asking
        except TimeoutError:
            self.times.append(float("inf"))
            return None
        self.times.append(answer.seconds)
        return answer

    async def press(self, game: str, players: list[Player]) -> None:
        """Whoever the table is waiting for presses something that keeps the game going."""
        message = self.messages[players[0].channel_id]
        text, buttons = text_of(message), buttons_of(message)
        awaited = [p for p in players if f"👉 {user(p.id)['username']}" in text]
        player = random.choice(awaited or players)
        label = random.choice([label for label in buttons if not label.startswith(SHUNNED)])
        answer = await self.timed(self.discord.press(player, message, buttons[label]))
        if answer and answer.kind == MODAL:
            form = {"amount": "1", **FORMS.get(game, {})}
            await self.timed(self.discord.submit(player, message, answer.body, **form))

    async def play(self, game: str, players: list[Player], seconds: float) -> None:
        end = time.perf_counter() + seconds
        await asyncio.sleep(random.uniform(0, PRESS_EVERY_SECONDS))
        while time.perf_counter() < end:
            pause = asyncio.sleep(PRESS_EVERY_SECONDS * random.uniform(0.5, 1.5))
            await asyncio.gather(self.press(game, players), pause)

    async def open(self, game: str, players: list[Player], delay: float) -> None:
        await asyncio.sleep(delay)
        await self.timed(self.discord.slash(players[0], f"table {game}", **GAMES[game]))
        async with asyncio.timeout(60):
            while not (message := self.messages.get(players[0].channel_id)):
                await asyncio.sleep(0.1)
        join = next(id_ for label, id_ in buttons_of(message).items() if label.startswith("Join"))
        for player in players:
            await self.timed(self.discord.press(player, message, join))

    def report(self, when: str, bot: Rig, cpu_share: float) -> None:
        cuts, late = quantiles(self.times, n=100), sum(seconds > 3 for seconds in self.times)
        found = (
            f"{late} of {len(self.times):,} late; p50 {cuts[49] * 1e3:.0f} ms,"
            f" p99 {cuts[98] * 1e3:.0f} ms, worst {max(self.times):.2f} s;"
            f" {cpu_share:.0%} of a core, {bot.megabytes:.0f} MB"
        )
        target(f"1,000 tables {when}, no interaction misses 3 s", found, not late)
        self.times.clear()


async def tables(folder: Path) -> None:
    guilds = {
        GUILD + 10 * n: [GUILD + 10 * n + 1 + t for t in range(TABLES_EACH)] for n in range(SERVERS)
    }
    places = [(guild_id, channel) for guild_id, channels in guilds.items() for channel in channels]
    seated = [
        (game, [Player(FIRST_USER + 100_000 + SEATS * n + seat, *place) for seat in range(SEATS)])
        for n, (game, place) in enumerate(zip(cycle(GAMES), places))
    ]
    async with standing_in(guilds) as discord:
        crowd = Crowd(discord)
        discord.on_shown = crowd.see
        for when in ("in play", "after kill -9"):
            async with running(discord, folder / "tables.db", BUBKISS_BACKUPS_KEPT="0") as process:
                await process.connected()
                bot = Rig(discord, process)
                crowd.repainted.clear()
                if not crowd.messages:
                    progress(f"opening {len(seated):,} tables")
                    await process.logged("Ready in")
                    await asyncio.gather(*(crowd.open(*t, n * 0.02) for n, t in enumerate(seated)))
                progress(f"tables {when}")
                cpu, start = bot.cpu_seconds, time.perf_counter()
                await asyncio.gather(*(crowd.play(*table, SECONDS) for table in seated))
                crowd.report(when, bot, (bot.cpu_seconds - cpu) / (time.perf_counter() - start))
                await process.logged("Ready in")  # By then, every table has been resumed.
                await asyncio.sleep(1)
                if "Traceback" in process.log:
                    raise RuntimeError(process.log)
    going = sum(bool(buttons_of(crowd.messages[channel])) for channel in crowd.repainted)
    target("all tables go on after the restart", f"{going:,}", going == len(seated))
