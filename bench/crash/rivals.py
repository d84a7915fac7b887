"""Players who hold one tournament after another, a pair who duel, and one who practises."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bench.messages import is_private
from bench.payloads import Json, buttons_of, text_of, user
from bench.standin import CHANNEL, GUILD, Answer, Player, StandIn
from engine.games.duel.table import GAMES

ROOM = CHANNEL + 1
FIRST = 800_000_000_000_000_101
DUELLISTS = [Player(FIRST + 50 + n, GUILD, ROOM) for n in range(2)]
LATECOMERS = [Player(FIRST + 70 + n, GUILD, ROOM) for n in range(2)]
MANAGER = Player(FIRST + 80, GUILD, ROOM, admin=True)
MEDDLING = {"nothing": 60, "Resume": 25, "Join": 8, "Pause": 3, "remove": 1.5, "finish": 1}
SIGNS = ("Paused", "finished it early", "p171")  # That it has met a pause, a finish, a latecomer.
LEARNER = Player(FIRST + 60, GUILD, ROOM)
TITLES = ("🏆", "⚔️", *(f"♦️ {name}" for name in ("Table ", "Final", "Tourn", "Duel", "Practice")))
TITLES += tuple(f"♥️ {name}" for name in ("Table ", "Final", "Tourn"))
MOVES = {"All-in": 8, "Pot": 6, "Call": 8, "Check": 1, "Fold": 1}
PATIENCE_SECONDS = 1


def is_theirs(message: Json) -> bool:
    return bool(message["embeds"]) and message["embeds"][-1].get("title", "").startswith(TITLES)


class Rivals:
    def __init__(
        self,
        discord: StandIn,
        dice: random.Random,
        press: Callable[[Player, Json, str], Awaitable[Answer]],
        entrants: int,
    ) -> None:
        self.idle = False
        self.last_orders = False  # Nothing new is begun.
        self.signs: set[str] = set()
        self._discord = discord
        self._dice = dice
        self._press = press
        self._entrants = [Player(FIRST + n, GUILD, ROOM) for n in range(entrants)]
        self._messages: dict[str, Json] = {}  # Each is kept up to date by the stand-in.

    def notice(self, message: Json) -> None:
        if is_theirs(message) and not is_private(message):
            self._messages[message["id"]] = message
            self.signs.update(sign for sign in SIGNS if sign in text_of(message))

    async def play(self) -> None:
        """Until cancelled."""
        acts = (self._sign_up, self._duel, self._practise, *[self._move] * 3)
        await asyncio.gather(*map(self._keep_at, acts))

    async def _keep_at(self, act: Callable[[], Awaitable[object]]) -> None:
        while True:
            await asyncio.sleep(self._dice.uniform(0.05, 0.3))
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    if not self.idle:
                        await act()

    def _open(self, title: str) -> list[Json]:
        """Those whose footer still has the hash of a round to come."""
        shown = (m for id_, m in self._messages.items() if int(id_) in self._discord.messages)
        last = ((m, m["embeds"][-1]) for m in shown if m["embeds"])
        return [
            message
            for message, embed in last
            if embed["title"].startswith(title)
            and "Hash " in embed.get("footer", {}).get("text", "")
        ]

    async def _tap(self, player: Player, message: Json, label: str) -> None:
        for name, button in buttons_of(message).items():
            if name.startswith(label):
                here = player._replace(channel_id=int(message["channel_id"]))
                answer = await self._press(here, message, button)
                if button.startswith("sure:") and answer.body.get("components"):
                    await self._tap(player, answer.body, "Confirm all-in")
                return

    async def _sign_up(self) -> None:
        creator, lobbies = self._entrants[0], self._open("🏆")
        if self.last_orders:
            for lobby in lobbies:
                await self._tap(creator, lobby, "Resume")
        elif not lobbies:
            game, ante = self._dice.choice(("holdem", "omaha")), self._dice.random() < 0.5
            terms: dict[str, str | int] = {
                "buy_in": "9",
                "rebuys": True,
                "game": game,
                "ante": ante,
            }
            await self._discord.slash(creator, "tournament create", **terms)
        elif "Level " in text_of(lobby := lobbies[-1]):
            await self._tap(self._dice.choice(self._entrants), lobby, "Rebuy")
            await self._meddle(lobby)
        elif missing := [p for p in self._entrants if _name(p) not in text_of(lobby)]:
            await self._tap(self._dice.choice(missing), lobby, "Join")
        else:
            await self._tap(creator, lobby, "Start")

    async def _meddle(self, lobby: Json) -> None:
        """Now and then someone comes late or is removed, or it is paused or finished early."""
        dice, slash = self._dice, self._discord.slash
        [what] = dice.choices(list(MEDDLING), list(MEDDLING.values()))
        if what in ("Join", "Pause", "Resume"):
            await self._tap(dice.choice(LATECOMERS) if what == "Join" else MANAGER, lobby, what)
        elif what in ("remove", "finish"):
            whom = {"player": dice.choice(self._entrants)} if what == "remove" else {}
            question = await slash(MANAGER, f"tournament {what}", **whom)
            await self._tap(MANAGER, question.body, "Confirm")

    async def _duel(self) -> None:
        one, other = self._dice.sample(DUELLISTS, 2)
        if duels := self._open("⚔️"):
            await self._tap(one, duels[-1], "Withdraw" if self.last_orders else "Accept")
        elif not self.last_orders:
            [game] = self._dice.choices(list(GAMES), [0.2 if g == "holdem" else 1 for g in GAMES])
            await self._discord.slash(one, "duel", player=other, amount="11", game=game)

    async def _practise(self) -> None:
        if bool(self._open("♦️ Practice")) == self.last_orders:
            await self._discord.slash(LEARNER, "table leave" if self.last_orders else "practice")

    async def _move(self) -> None:
        if not (tables := self._open("♦️") + self._open("♥️")):
            return
        text = text_of(table := self._dice.choice(tables))
        for player in (*self._entrants, *LATECOMERS, *DUELLISTS, LEARNER):
            if f"👉 {_name(player)}" in text:
                [move] = self._dice.choices(list(MOVES), list(MOVES.values()))
                await self._tap(player, table, move)
            elif any(_name(player) in line and "away" in line for line in text.splitlines()):
                await self._tap(player, table, "I'm back")


def _name(player: Player) -> str:
    return str(user(player.id)["username"])
