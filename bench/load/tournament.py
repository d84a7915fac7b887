"""Ninety players at a tournament's ten tables, in threads and then in one shared channel."""

import asyncio
import random
import re
from pathlib import Path

from bench.load.rig import FIRST_USER, Rig, progress
from bench.load.seated import Party
from bench.load.tables import IDLE_EVERY, Hall, measure
from bench.messages import is_private
from bench.payloads import Json, buttons_of, decision_of
from bench.process import ROOT
from bench.standin import CHANNEL, GUILD, Limits, Player, StandIn, standing_in

ENTRANTS, TABLES, SECONDS = 90, 10, 120
FIRST = FIRST_USER + 100  # So that no name is cut short, or is the start of another.
MOVES = {"Fold": 6, "Call": 3, "Check": 3, "All-in": 1}
_NAME = re.compile(r"\bp(\d+)")


class Seated(Party):
    """Whoever the message says is at the table. Hands end, players bust, and others are moved."""

    def see(self, message: Json) -> None:
        super().see(message)
        seats = (line for line in self.face.text.splitlines() if "**" in line)
        numbers = {int(number) for line in seats for number in _NAME.findall(line)}
        channel_id = int(message["channel_id"])
        self.players = [Player(FIRST_USER + n, GUILD, channel_id) for n in sorted(numbers)]

    def _choose(self) -> tuple[Player, str]:
        awaited = re.findall(r"👉 p(\d+)", self.face.text)
        offered = [m for m in MOVES if any(b.startswith(m) for b in buttons_of(self._message))]
        if not (awaited and offered):
            return Player(0), "nothing"
        player = Player(FIRST_USER + int(awaited[0]), GUILD, int(self._message["channel_id"]))
        return player, random.choices(offered, [MOVES[move] for move in offered])[0]


class Tournament(Hall):
    """Its parties are by table, since they may share a channel."""

    seconds = SECONDS

    def __init__(self, discord: StandIn, db: Path) -> None:
        super().__init__(discord, db, games=(), idlers=False, root=ROOT)
        self.moved = 0
        self._by_message: dict[str, Party] = {}

    async def open(self, bot: Rig) -> None:
        progress(f"seating {ENTRANTS} players")
        await bot.process.logged("Ready in")
        await self._shorten_turns(GUILD)
        admin = Player(FIRST_USER, admin=True)
        lobby = (await self.discord.slash(admin, "tournament create", buy_in="10")).body
        for n in range(ENTRANTS):
            await self.discord.press(Player(FIRST + n), lobby, buttons_of(lobby)["Join ($10)"])
        await self.discord.press(admin, lobby, buttons_of(lobby)["Start"])
        async with asyncio.timeout(90):
            while sum("Pot:" in party.face.text for party in self.parties.values()) < TABLES:
                await asyncio.sleep(0.1)
        self.record.changes.clear()

    def _see(self, message: Json, interaction_id: int | None) -> None:
        decision = decision_of(message)
        self.moved += "have been moved" in message["content"]
        if is_private(message):
            if decision and interaction_id and decision[0] in self.parties:
                player = self.discord.interactions[interaction_id].player
                self.parties[decision[0]].see_panel(player, message)
                self.panels_drawn += 1
        elif message["embeds"] and "Table " in message["embeds"][-1]["title"]:
            if decision:
                idle = decision[0] % IDLE_EVERY == 0
                fresh = Seated(self.discord, self.record, "holdem", [], idle)
                self._by_message[message["id"]] = self.parties.setdefault(decision[0], fresh)
            if party := self._by_message.get(message["id"]):
                party.see(message)


async def tournament(folder: Path) -> None:
    for where, threads in (("in threads", True), ("in one channel", False)):
        async with standing_in({GUILD: [CHANNEL]}, limits=Limits(), checks_sizes=False) as discord:
            discord.allows_threads = threads
            room = Tournament(discord, folder / f"{where}.db")
            async with room.bot() as bot:
                await room.open(bot)
                await measure(room, bot, f"{ENTRANTS} players {where}")
            async with room.bot() as bot:
                await measure(room, bot, f"{ENTRANTS} players {where}, after kill -9")
            closed = sum("has closed" in party.face.text for party in room.parties.values())
            print(f"      {room.moved} calls to another table, and {closed} tables broken")
