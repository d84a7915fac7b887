"""Four friends who play one private table after another, and whose host tries every house rule."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bench.crash.rivals import FIRST, PATIENCE_SECONDS, ROOM
from bench.interactions import MODAL
from bench.messages import is_private
from bench.payloads import Json, buttons_of, text_of, user
from bench.standin import GUILD, Answer, Player, StandIn

FRIENDS = [Player(FIRST + 90 + n, GUILD, ROOM) for n in range(4)]
SIGNS = ("Ante $", "Big-blind ante", "straddle $4", "Mucked", "Paused by the host", "📒 Ledger")
"""What a table says, somewhere in a run that has played every rule."""
MOVES = {"All-in": 0.3, "Pot": 1, "Call": 8, "Check": 8, "Fold": 2}
DIRECTIONS = {"nothing": 40, "Resume": 20, "Invite": 12, "House rules": 8, "Pause": 1.5}
DIRECTIONS |= {"Remove": 0.5, "Close": 0.4}


def is_at_home(message: Json) -> bool:
    return bool(message["embeds"]) and "private table" in message["embeds"][0].get("title", "")


class HomeGame:
    def __init__(
        self,
        discord: StandIn,
        dice: random.Random,
        press: Callable[[Player, Json, str], Awaitable[Answer]],
    ) -> None:
        self.idle = False
        self.signs: set[str] = set()
        self._discord = discord
        self._dice = dice
        self._press = press
        self._table: Json = {}

    def notice(self, message: Json) -> None:
        if is_at_home(message) and not is_private(message):
            self._table = message
            self.signs.update(sign for sign in SIGNS if sign in text_of(message))

    async def play(self) -> None:
        """Until cancelled."""
        await asyncio.gather(*map(self._keep_at, (self._direct, self._move, self._move)))

    async def _keep_at(self, act: Callable[[], Awaitable[object]]) -> None:
        while True:
            await asyncio.sleep(self._dice.uniform(0.05, 0.3))
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    if not self.idle:
                        await act()

    async def _tap(self, player: Player, message: Json, label: str) -> Answer | None:
        for name, button in buttons_of(message).items():
            if name.startswith(label):
                answer = await self._press(player, message, button)
                if button.startswith(("sure:", "close table:")) and answer.body.get("components"):
                    await self._tap(player, answer.body, "Confirm")
                return answer
        return None

    def _at_the_table(self, player: Player) -> Player:
        return player._replace(channel_id=int(self._table["channel_id"]))

    async def _direct(self) -> None:
        """Anyone tries, since the table may have been handed on."""
        dice, discord = self._dice, self._discord
        if not self._is_open():
            await discord.slash(
                FRIENDS[0], f"table {dice.choice(('holdem', 'omaha'))}", private=True
            )
            await asyncio.sleep(PATIENCE_SECONDS / 2)
            return
        [what] = dice.choices(list(DIRECTIONS), list(DIRECTIONS.values()))
        host, table_id = self._at_the_table(dice.choice(FRIENDS[:1] * 3 + FRIENDS)), self._id()
        if what == "nothing":
            return
        screen = (await self._press(host, self._table, f"home:{table_id}")).body
        if "House rules" not in buttons_of(screen):
            return
        if what == "Invite":
            await discord.send_members(host, screen, f"invite:{table_id}", FRIENDS)
        elif what == "Remove":
            await self._press(host, screen, f"direct:{table_id}:remove:{dice.choice(FRIENDS).id}")
        elif (answer := await self._tap(host, screen, what)) and answer.kind == MODAL:
            rules = {"seats": dice.choice("49"), "buy_in": "20-100", "turn": ""}
            rules |= {"ante": dice.choice(("0", "1", "big")), "straddle": dice.choice("011")}
            await discord.send_submit(host, screen, answer.body, **rules)

    def _is_open(self) -> bool:
        return bool(self._table) and "Hash " in text_of(self._table)

    def _id(self) -> int:
        return int(buttons_of(self._table)["My cards"].split(":")[1])

    async def _move(self) -> None:
        if not self._is_open():
            return
        dice, table, text = self._dice, self._table, text_of(self._table)
        up = [friend for friend in FRIENDS if f"👉 {user(friend.id)['username']}" in text]
        player = self._at_the_table(dice.choice(up * 12 + FRIENDS))
        if up and player.id == up[0].id:
            [move] = dice.choices(list(MOVES), list(MOVES.values()))
            await self._tap(player, table, move)
        elif dice.random() < 0.1:
            await self._tap(player, table, "Show")
        elif panel := await self._tap(player, table, "My cards"):
            await self._tap(player, panel.body, dice.choice(("Join", "Post", "Straddle")))
