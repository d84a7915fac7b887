"""Players at one table, who time each change from when it is made to when they can see it."""

import asyncio
import math
import random
import re
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from bench.interactions import PATIENCE_SECONDS, Interaction
from bench.payloads import Json, buttons_of, decision_of, user
from bench.standin import Player, StandIn

THINKING_SECONDS = (2.5, 7.5)  # So half of all turns last long enough to be pinged.
LAST_CALL_SECONDS = 1  # A later press could cross with the timer, and pass for its change.
GAMES: dict[str, dict[str, str | int]] = {
    "roulette": {},
    "craps": {},
    "poker": {"ante": "1"},
    "guess": {"game": "coin", "rounds": 10},
    "blackjack": {},
    "holdem": {},
    "race": {},
    "hilo": {"bet": "1"},
    "practice": {"opponents": 2},
}
ALONE = ("hilo", "practice")
BETS = {"roulette": "Red", "craps": "Pass", "blackjack": "Place bet", "race": "#1"}
IN_ROUND = (
    "Call",
    "Check",
    "Hit",
    "Stand",
    "No insurance",
    "Stay",
    "Heads",
    "Tails",
    "Roll",
    "Higher",
    "Lower",
    "Cash out",
    "Play again",
)
_MOMENT = re.compile(r"(?:goes on|closes|for you) <t:(\d+):R>")


@dataclass
class Change:
    """Times are the host's. A press is a change only if the bot turns out to have accepted it."""

    made_at: float
    press_id: int = 0
    label: str = ""
    shown_at: float = math.inf

    @property
    def seconds(self) -> float:
        return self.shown_at - self.made_at


@dataclass
class Record:
    interactions: list[Interaction] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)


class Face(NamedTuple):
    """What a table's message says."""

    decision: tuple[int, int] | None = None
    text: str = ""  # Without its deadline, which a restart moves.
    deadline: float = math.inf


def face_of(message: Json) -> Face:
    text = message["embeds"][-1].get("description", "")
    moment = _MOMENT.search(text)
    return Face(decision_of(message), _MOMENT.sub("", text), int(moment[1]) if moment else math.inf)


class Party:
    """They make one move at a time, and only moves that the table's message will show."""

    def __init__(
        self, discord: StandIn, record: Record, game: str, players: list[Player], idle: bool
    ) -> None:
        self.game = game
        self.players = players[:1] if game in ALONE else players
        self.face = Face()
        self.table_id = 0  # As a button last named it. A race that is running has no such button.
        self.drawn_at = math.inf  # For the first time by this process.
        self.timer: Change | None = None  # What the deadline on show will bring.
        self._discord = discord
        self._record = record
        self._idle = idle  # They start a round, and leave the rest of it to the clock.
        self._message: Json = {}
        self._panels: dict[int, Json] = {}  # By player.
        self._press: Change | None = None
        self._changed = asyncio.Event()

    def see(self, message: Json) -> None:
        now, was = time.time(), self.face
        self._message, self.face = message, face_of(message)
        self.table_id = self.face.decision[0] if self.face.decision else self.table_id
        self.drawn_at = min(self.drawn_at, now)
        if self.face[:2] != was[:2]:
            self._changed.set()
            if self._press:
                self._press.shown_at, self._press = now, None
        if self.face.deadline != was.deadline or not self.timer:
            if self.timer and now >= was.deadline:
                self.timer.shown_at = now
                self._record.changes.append(self.timer)
            self.timer = Change(self.face.deadline)

    def see_panel(self, player: Player, message: Json) -> None:
        self._panels[player.id] = message

    def restarted(self) -> None:
        """The deadline on show died with the old process, and so did the panels."""
        self.drawn_at, self.timer, self._press = math.inf, None, None
        self._panels.clear()

    async def open(self) -> None:
        first = self.players[0]
        command = self.game if self.game in ALONE else f"table {self.game}"
        opening = await self._discord.send_slash(first, command, **GAMES[self.game])
        self._record.interactions.append(opening)
        async with asyncio.timeout(60):
            await self._changed.wait()
        for player in () if self.game in ALONE else self.players:
            await self._move(player, "Join")

    async def play(self, until: float) -> None:
        pause = random.uniform(0, THINKING_SECONDS[1])
        while time.time() + pause < until:
            await asyncio.sleep(pause)
            pause = random.uniform(*THINKING_SECONDS)
            await self._open_panels()
            closing_in = self.timer and time.time() > self.face.deadline - LAST_CALL_SECONDS
            left_alone = self._idle and "Play " in self.face.text
            if not (closing_in or left_alone or "Last call" in self.face.text):
                await self._move(*self._choose())

    async def _open_panels(self) -> None:
        if self.game in ("holdem", "practice") and (
            look := buttons_of(self._message).get("My cards")
        ):
            for player in (player for player in self.players if player.id not in self._panels):
                press = await self._discord.send_press(player, self._message, look)
                self._record.interactions.append(press)

    def _choose(self) -> tuple[Player, str]:
        lines = self.face.text.partition("🏁")[0].splitlines()
        waiting = next((line for line in lines if line.startswith("⏳")), "")
        names = {player: user(player.id)["username"] for player in self.players}
        seats = {
            player: next((line for line in lines if name in line and line != waiting), "")
            for player, name in names.items()
        }
        if self.game == "hilo":
            calls = [label for label in buttons_of(self._message) if label.startswith(IN_ROUND)]
            return self.players[0], random.choice(calls)
        if "🤖" in waiting:
            return self.players[0], "nothing"
        awaited = [player for player in self.players if names[player] in waiting]
        unready = [player for player in self.players if not seats[player].startswith("☑️")]
        player = random.choice(awaited or unready or self.players)
        buttons = buttons_of(self._message)
        if names[player] not in self.face.text:
            return player, "Join"
        betting = any(label.startswith(BETS.get(self.game, "?")) for label in buttons)
        if betting and "**$" not in seats[player]:
            return player, BETS[self.game]
        moves = [label for label in buttons if label.startswith(IN_ROUND)]
        if "Roll" in moves and "shooter" not in seats[player]:
            moves = []
        return player, random.choice(moves or ["Ready"])

    async def _move(self, player: Player, label: str) -> None:
        """Half of the hold'em moves are made on a panel, if it is at the table's turn."""
        discord, message = self._discord, self._message
        panel = self._panels.get(player.id, {})
        if decision_of(panel) == self.face.decision and random.random() < 0.5:
            message = panel
        buttons = buttons_of(message)
        if not (button := next((buttons[b] for b in buttons if b.startswith(label)), None)):
            return
        with suppress(TimeoutError):  # The record shows what was never answered or shown.
            if button.startswith("sure:"):  # The move is the second tap, on their panel.
                asked = await discord.send_press(player, message, button)
                self._record.interactions.append(asked)
                message = (await asked.shown()).message
                if not (button := buttons_of(message).get("Confirm all-in")):
                    return
            move = await discord.send_press(player, message, button)
            self._record.interactions.append(move)
            self._press = Change(time.time() - (time.perf_counter() - move.sent_at), move.id, label)
            self._record.changes.append(self._press)
            self._changed.clear()
            async with asyncio.timeout(PATIENCE_SECONDS):
                await self._changed.wait()
        self._press = None
