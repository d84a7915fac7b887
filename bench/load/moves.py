"""The bot's CPU for one move at a six-seat hold'em table, with every panel open."""

import asyncio
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bench.crash.stored import select
from bench.load.rig import FIRST_USER, FLOOR, Rig, progress, rig, target
from bench.load.seated import THINKING_SECONDS
from bench.messages import is_private
from bench.payloads import Json, buttons_of, decision_of
from bench.process import ROOT, running
from bench.standin import GUILD, Limits, Player, StandIn, standing_in

TABLES, SEATS, SECONDS, HURRY_SECONDS = 25, 6, 60, 22
BRISK = (1.1, 1.3)  # Seconds a move: too slow for two edits to merge, and too quick for a ping.
FOLDS, BETS = 0.3, 0.25  # How often a player who faces a bet folds, and one who does not bets.


class Cost(NamedTuple):
    cpu_ms: float
    requests: float
    uploads: float

    def __str__(self) -> str:
        return f"{self.cpu_ms:.2f} ms, {self.requests:.1f} requests, {self.uploads:.2f} uploads"


class Room:
    """Its players go by buttons alone, so that they can play at any version's tables."""

    def __init__(self, bot: Rig, db: Path) -> None:
        self._bot, self._discord, self._db = bot, bot.discord, db
        self._tables: dict[int, Json] = {}  # By channel.
        self._panels: dict[Player, Json] = {}
        self._moves: list[int] = []
        places = [(guild, c) for guild, all_ in self._discord.gateway.guilds.items() for c in all_]
        self._parties = [
            [Player(FIRST_USER + SEATS * n + seat, *place) for seat in range(SEATS)]
            for n, place in enumerate(places)
        ]
        self._discord.on_shown = self._see

    async def open(self) -> None:
        await asyncio.gather(*(self._sit_down(n, party) for n, party in enumerate(self._parties)))

    async def play(self, seconds: float, thinking: tuple[float, float] = BRISK) -> Cost:
        discord, self._moves = self._discord, []
        before = (self._bot.cpu_seconds * 1000, discord.statuses.total(), discord.uploads)
        end = time.monotonic() + seconds
        await asyncio.gather(*(self._play(party, end, thinking) for party in self._parties))
        await asyncio.sleep(1)
        after = (self._bot.cpu_seconds * 1000, discord.statuses.total(), discord.uploads)
        made = len({id_ for (id_,) in select(self._db, "SELECT id FROM receipts")} & {*self._moves})
        return Cost(*((late - early) / made for early, late in zip(before, after, strict=True)))

    async def _sit_down(self, number: int, party: list[Player]) -> None:
        await asyncio.sleep(number * 0.08)
        table = (await (await self._discord.send_slash(party[0], "table holdem")).shown()).message
        [join] = (id_ for label, id_ in buttons_of(table).items() if label.startswith("Join"))
        for player in party:
            await self._discord.send_press(player, table, join)
            await asyncio.sleep(0.4)

    async def spread_out(self) -> None:
        """Each table hurries for a while, so that they are then at every stage of a hand."""
        await asyncio.sleep(8)  # Until the first deal.
        now = time.monotonic()
        ends = (now + random.uniform(0, HURRY_SECONDS) for _ in self._parties)
        await asyncio.gather(*map(partial(self._play, thinking=BRISK), self._parties, ends))

    async def _play(self, party: list[Player], end: float, thinking: tuple[float, float]) -> None:
        while time.monotonic() + (pause := random.uniform(*thinking)) < end:
            await asyncio.sleep(pause)
            table = self._tables[party[0].channel_id]
            for player in party:
                panel = self._panels.get(player)
                if panel and "Your turn" in str(panel["embeds"][0]):
                    await self._move(player, random.choice((panel, table)), panel)

    async def _move(self, player: Player, message: Json, panel: Json) -> None:
        table_id, turn = decision_of(panel) or (0, 0)
        move = "fold:" if random.random() < FOLDS else "call:"
        if "Check" in buttons_of(panel):
            move = "raise:4" if random.random() < BETS else "call:"
        press = await self._discord.send_press(player, message, f"move:{table_id}:{turn}:{move}")
        self._moves.append(press.id)

    def _see(self, message: Json, interaction_id: int | None) -> None:
        if decision_of(message) and not is_private(message):
            self._tables[int(message["channel_id"])] = message
        elif decision_of(message) and interaction_id and message["embeds"]:
            self._panels[self._discord.interactions[interaction_id].player] = message


@asynccontextmanager
async def _room(db: Path, root: Path) -> AsyncIterator[Room]:
    guilds = {GUILD + 10 * n: [GUILD + 10 * n + c for c in range(1, 6)] for n in range(TABLES // 5)}
    discord: StandIn
    async with (
        standing_in(guilds, limits=Limits(), checks_sizes=False) as discord,
        running(discord, db, BUBKISS_BACKUPS_KEPT="0", PYTHONPATH=str(root)) as process,
    ):
        await process.logged("Ready in")
        yield Room(Rig(discord, process), db)
        if "Traceback" in process.log:
            raise RuntimeError(process.log)


async def moves(folder: Path, other: Path | None = None) -> None:
    """With `other`, that checkout's bot plays at the same time, and so meets the same noise."""
    async with rig(folder / "floor.db", FLOOR) as floor:
        await floor.bet(1)
        reply_ms = (await floor.bet(3)).cpu_ms

    async def cost(name: str, root: Path) -> Cost:
        async with _room(folder / f"{name}.db", root) as room:
            progress(f"{name}: seating {TABLES} tables")
            await room.open()
            await room.spread_out()
            found = await room.play(SECONDS)
            slow = await room.play(SECONDS, THINKING_SECONDS)
        replies = found.cpu_ms / reply_ms
        print(f"      {name:6}a move: {found}, or {replies:.1f} of the floor's replies")
        print(f"      {name:6}with time to think, and so with pings: {slow}")
        return found

    if not other:
        await cost("this", ROOT)
        return
    ours, theirs = await asyncio.gather(cost("this", ROOT), cost("other", other))
    ratio = ours.cpu_ms / theirs.cpu_ms
    target("a move's CPU, at most a third of the other's", f"{ratio:.2f}", ratio <= 1 / 3)
