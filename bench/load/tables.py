"""Live tables under Discord's limits. `python -m bench.load.tables COUNT` tries a smaller size."""

import asyncio
import gc
import math
import sqlite3
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, closing
from functools import partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.crash.stored import select
from bench.interactions import PATIENCE_SECONDS
from bench.load.rig import FIRST_USER, Rig, progress, target
from bench.load.seated import GAMES, Change, Party, Record
from bench.messages import is_private
from bench.payloads import Json, decision_of
from bench.process import ROOT, running
from bench.standin import GUILD, Limits, Player, StandIn, standing_in
from bot.host.runner import new_loop

TABLES, HOLDEM_TABLES, TABLES_EACH, SEATS = 1000, 50, 5, 3
FIRST_TRIED, STEP, TRIES = 750, 125, 2  # For finding how many tables a checkout holds.
IDLE_EVERY = 7  # It shares no factor with the number of games, so each game has idle tables.
SECONDS, TURN_SECONDS = 40, 15
OPENING_GAP_SECONDS, READING_SECONDS = 0.03, 0.1


def percentile(times: Iterable[float], share: float) -> float:
    """By rank, since some may be infinite. With nothing timed, it is infinite too."""
    ranked = sorted(times) or [math.inf]
    return ranked[math.ceil(share * len(ranked)) - 1]


def _spread(times: list[float]) -> str:
    p50, p99, worst = (percentile(times, share) for share in (0.5, 0.99, 1))
    return f"p50 {p50:.2f} s, p99 {p99:.2f} s, worst {worst:.2f} s"


class Hall:
    """One table in each channel."""

    seconds = SECONDS

    def __init__(
        self, discord: StandIn, db: Path, games: Iterable[str], idlers: bool, root: Path
    ) -> None:
        """`root` is the checkout whose bot it runs."""
        self.root = root
        self.discord = discord
        self.db = db
        self.record = Record()
        self.pings = self.panels_drawn = 0
        self.parties: dict[int, Party] = {}
        guilds = discord.gateway.guilds
        places = [(guild_id, channel) for guild_id in guilds for channel in guilds[guild_id]]
        for n, (place, game) in enumerate(zip(places, cycle(games))):
            players = [Player(FIRST_USER + 10_000 + SEATS * n + s, *place) for s in range(SEATS)]
            idle = idlers and n % IDLE_EVERY == 0
            self.parties[place[1]] = Party(discord, self.record, game, players, idle)
        discord.on_shown = self._see

    @asynccontextmanager
    async def bot(self) -> AsyncIterator[Rig]:
        """Ends in `kill -9`."""
        async with running(
            self.discord, self.db, BUBKISS_BACKUPS_KEPT="0", PYTHONPATH=str(self.root)
        ) as process:
            await process.connected()
            self.record.interactions.clear()
            self.record.changes.clear()
            for party in self.parties.values():
                party.restarted()
            reading = asyncio.create_task(self._date_timers())
            try:
                yield Rig(self.discord, process)
            finally:
                reading.cancel()
            if "Traceback" in process.log:
                raise RuntimeError(process.log)

    async def open(self, bot: Rig) -> None:
        progress(f"opening {len(self.parties):,} tables")
        await bot.process.logged("Ready in")
        await asyncio.gather(*map(self._shorten_turns, self.discord.gateway.guilds))
        async with asyncio.TaskGroup() as group:
            for party in self.parties.values():
                group.create_task(party.open())
                await asyncio.sleep(OPENING_GAP_SECONDS)

    async def _shorten_turns(self, guild_id: int) -> None:
        admin = Player(FIRST_USER, guild_id, self.discord.gateway.guilds[guild_id][0], admin=True)
        setting = {"name": "turn_seconds", "value": str(TURN_SECONDS)}
        await (await self.discord.send_slash(admin, "admin set", **setting)).shown("is now")

    async def play(self) -> list[Change]:
        """Every change so far, once each has had its time to be shown."""
        end, parties = time.time() + self.seconds, self.parties.values()
        await asyncio.gather(*(party.play(end) for party in parties))
        await asyncio.sleep(end - time.time())
        while (due := self._due(end)) and time.time() < end + PATIENCE_SECONDS:
            await asyncio.sleep(READING_SECONDS)
        accepted = {receipt for (receipt,) in select(self.db, "SELECT id FROM receipts")}
        made = (c for c in self.record.changes if not c.press_id or c.press_id in accepted)
        return [*made, *(party.timer for party in due if party.timer)]

    def _due(self, by: float) -> list[Party]:
        return [
            party for party in self.parties.values() if party.timer and party.face.deadline <= by
        ]

    async def _date_timers(self) -> None:
        """A deadline is shown rounded down. Within that second, see how long the row keeps it."""
        with closing(sqlite3.connect(self.db)) as db:
            while True:
                await asyncio.sleep(READING_SECONDS)
                now = time.time()
                for party in self._due(now):
                    if party.timer and now < (deadline := party.face.deadline) + 1:
                        query = "SELECT 1 FROM tables WHERE id = ? AND deadline = ?"
                        if db.execute(query, (party.table_id, deadline)).fetchall():
                            party.timer.made_at = now

    def _see(self, message: Json, interaction_id: int | None) -> None:
        if is_private(message):
            if decision_of(message) and interaction_id:
                player = self.discord.interactions[interaction_id].player
                self.parties[player.channel_id].see_panel(player, message)
                self.panels_drawn += 1
            return
        if message["embeds"]:
            self.parties[int(message["channel_id"])].see(message)
        self.pings += message["content"].startswith("<@")


@asynccontextmanager
async def hall(
    db: Path, count: int, games: Iterable[str], idlers: bool, root: Path = ROOT
) -> AsyncIterator[Hall]:
    guilds: dict[int, list[int]] = {}
    for n in range(count):
        guild_id = GUILD + 10 * (n // TABLES_EACH)
        guilds.setdefault(guild_id, []).append(guild_id + 1 + n % TABLES_EACH)
    async with standing_in(guilds, limits=Limits(), checks_sizes=False) as discord:
        gc.disable()  # A pause of the stand-in's own would be counted against the bot.
        try:
            yield Hall(discord, db, games, idlers, root)
        finally:
            gc.enable()


async def allowance(db: Path, count: int) -> None:
    """Every request with the bot's token once the tables are open, whatever it was for."""
    async with hall(db, count, ["holdem"], idlers=False) as room, room.bot() as bot:
        await room.open(bot)
        progress("hold'em")
        before, room.panels_drawn = room.discord.bot_requests, 0
        moves = sum(change.label.startswith(("Call", "Check")) for change in await room.play())
        requests = room.discord.bot_requests - before
    each = requests / moves if moves else math.inf
    found = f"{each:.2f} ({requests:,} for {moves:,} moves, with {room.pings:,} pings"
    found += f" and {room.panels_drawn:,} panels drawn)"
    target(
        "bot-token requests per hold'em move, at most 0.2", found, each <= 0.2 and room.pings > 0
    )


async def measure(room: Hall, bot: Rig, what: str) -> bool:
    """Whether the tables were kept up with."""
    progress(what)
    discord = room.discord
    requests, refusals = discord.bot_requests, discord.statuses[429]
    cpu, own_cpu, start = bot.cpu_seconds, time.process_time(), time.perf_counter()
    room.panels_drawn = 0
    changes = await room.play()
    seconds = time.perf_counter() - start
    presses = [change.seconds for change in changes if change.press_id]
    timers = [change.seconds for change in changes if not change.press_id]
    answers = [i.first.seconds if i.first else math.inf for i in room.record.interactions]
    late, both = sum(answer > Limits().answer_seconds for answer in answers), presses + timers
    held = percentile(both, 0.99) <= 2 and bool(presses and timers)
    target(
        f"{what}, from a change to its message, p99 at most 2 s",
        f"{_spread(both)}; {both.count(math.inf):,} of {len(both):,} never shown",
        held,
    )
    refused = sum(bool(change.press_id) for change in room.record.changes) - len(presses)
    print(f"      {len(presses):,} presses: {_spread(presses)}; {refused:,} more changed nothing")
    print(f"      {len(timers):,} timers: {_spread(timers)}")
    target(
        f"{what}, no interaction misses 3 s",
        f"{late:,} of {len(answers):,} late; {_spread(answers)}",
        not late,
    )
    print(
        f"      {discord.bot_requests - requests:,} bot-token requests,"
        f" {discord.statuses[429] - refusals:,} 429s, {room.panels_drawn:,} panels drawn;"
        f" the bot {(bot.cpu_seconds - cpu) / seconds:.0%} of a core, {bot.megabytes:.0f} MB;"
        f" the stand-in {(time.process_time() - own_cpu) / seconds:.0%}"
    )
    return held


async def holds(db: Path, count: int, root: Path = ROOT) -> bool:
    """Whether so many tables are kept up with, both in play and after `kill -9`."""
    async with hall(db, count, GAMES, idlers=True, root=root) as room:
        async with room.bot() as bot:
            await room.open(bot)
            room.record.changes.clear()  # Sitting down is quick, and would flatter the rest.
            if not await measure(room, bot, f"{count:,} tables in play"):
                return False
        still_open = {
            id_ for (id_,) in select(db, "SELECT channel_id FROM tables WHERE NOT closed")
        }
        killed_at = time.time()
        async with room.bot() as bot:
            connected_at = time.time()
            progress(f"connected again after {connected_at - killed_at:.1f} s")
            held = await measure(room, bot, f"{count:,} tables after kill -9")
    drawn = [
        party.drawn_at - connected_at for id_, party in room.parties.items() if id_ in still_open
    ]
    going = len(drawn) - drawn.count(math.inf)
    found = f"{going:,}, each first drawn after {_spread(drawn)}"
    target("all open tables go on after the restart", found, going == len(drawn))
    return held and going == len(drawn)


async def tables(folder: Path, count: int = TABLES) -> None:
    await allowance(folder / "holdem.db", min(count, HOLDEM_TABLES))
    await holds(folder / "tables.db", count)


async def most_held(is_held: Callable[[int], Awaitable[bool]], first: int, step: int) -> int:
    """Upwards from `first`, or downwards if that is too many.

    The machine has slow spells, so a number is given up only when it has failed `TRIES` times.
    """

    async def is_ever_held(count: int) -> bool:
        for _ in range(TRIES):
            if await is_held(count):
                return True
        return False

    count = first
    if await is_ever_held(count):
        while await is_ever_held(count + step):
            count += step
        return count
    while (count := count - step) > 0 and not await is_ever_held(count):
        pass
    return max(count, 0)


async def tables_against(folder: Path, other: Path) -> None:
    async def is_held(root: Path, count: int) -> bool:
        with TemporaryDirectory(dir=folder) as scratch:
            return await holds(Path(scratch) / "tables.db", count, root)

    progress("other")
    theirs = await most_held(partial(is_held, other), FIRST_TRIED, STEP)
    progress("this")
    wanted = max(TABLES, 3 * theirs)
    ours = await most_held(partial(is_held, ROOT), wanted, 2 * STEP)
    found = f"{ours:,} against {theirs:,}"
    target(f"three times as many tables, and at least {TABLES:,}", found, ours >= wanted)


if __name__ == "__main__":
    with (
        TemporaryDirectory(prefix=".bench-", dir=".") as scratch,
        asyncio.Runner(loop_factory=new_loop) as runner,
    ):
        runner.run(tables(Path(scratch).resolve(), *map(int, sys.argv[1:])))
