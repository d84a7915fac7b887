"""Players who bet alone and press whatever their table offers."""

import asyncio
import random
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import count, cycle

from bench.crash.home import HomeGame, is_at_home
from bench.crash.rivals import Rivals, is_theirs
from bench.crash.timeouts import ANY_HOSTED
from bench.interactions import MODAL, Interaction
from bench.messages import is_private
from bench.payloads import Json, buttons_of
from bench.standin import Answer, Player, StandIn
from bot.games.catalogue import LOOKS
from engine.games.slots import Slots

Bet = tuple[int, str, int]  # Who, at which game, for how much.

PLAYERS = [Player(800_000_000_000_000_001 + n) for n in range(16)]
TABLES: dict[str, dict[str, str | int]] = {
    "roulette": {},
    "holdem": {},
    "omaha": {},
    "craps": {},
    "poker": {"ante": "5"},
    "guess": {"game": "coin", "rounds": 2},
    "blackjack": {},
    "race": {},
}
LEAST_SOLO_STAKE = 100_000  # Far above any table's, which tells the two blackjacks apart.
MAX_TURNS = 1000
PATIENCE_SECONDS = 1
WEIGHTS = {"ready": 8, "roll": 8, "call": 4, "join": 0.5, "look": 0.2, "hint": 0.2}
WEIGHTS |= {"leave": 0.05, "stake": 0.05, "take": 0.2}


def bet(user_id: int, game: str, stake: int) -> Bet:
    """Blackjack goes without its stake, which a double or a split changes."""
    return user_id, game, 0 if game == "blackjack" else stake


def _weight(button: str) -> float:
    """Most presses are those that take a round on."""
    kind, *parts = button.split(":")
    return WEIGHTS.get(parts[2], 1) if kind in ("move", "ask") else 0.2


class Crowd:
    def __init__(
        self,
        discord: StandIn,
        dice: random.Random,
        entrants: int = 3,
        players: Sequence[Player] = PLAYERS,
    ) -> None:
        """With no `entrants`, there are no tournaments, duels or private tables."""
        self._players, self._has_rivals = players, bool(entrants)
        self.asked: Counter[Bet] = Counter()  # Distinct interactions, whether or not they arrived.
        self.presses: dict[int, int] = {}  # The table that each press or form was meant for.
        self.idle = False
        self._discord = discord
        self._dice = dice
        self._stakes = count(LEAST_SOLO_STAKE)  # No two alike, so a lost bet cannot hide a double.
        self._tables: dict[str, Json] = {}
        self._last_result: dict[Player, Json] = {}
        self.rivals = Rivals(discord, dice, self._press, entrants)
        self.home = HomeGame(discord, dice, self._press)

    def notice(self, message: Json, interaction_id: int | None = None) -> None:
        """Keep up with each table's message and each player's result, however they arrive."""
        self.rivals.notice(message)
        self.home.notice(message)
        if (
            is_private(message)
            or is_theirs(message)
            or is_at_home(message)
            or not (message["embeds"] and buttons_of(message))
        ):
            return
        title = message["embeds"][0].get("title", "")
        shown = (look.game.table for look in LOOKS.values() if title.startswith(look.icon))
        if table := next(filter(None, shown), None):
            self._tables[table.key] = message
        elif answered := self._discord.interactions.get(interaction_id or 0):
            self._last_result[answered.player] = message

    async def play(self) -> None:
        """Until cancelled. Each player keeps to one table, so that its rounds need no clock."""
        async with asyncio.TaskGroup() as group:
            if self._has_rivals:
                group.create_task(self.rivals.play())
                group.create_task(self.home.play())
            for player, game in zip(self._players, cycle(TABLES)):
                group.create_task(self._play(player, game))

    async def roll(self) -> None:
        """Throw the dice, if the craps table is waiting for that."""
        message = self._tables.get("craps", {})
        for player, game in zip(self._players, cycle(TABLES)):
            if game == "craps" and (button := buttons_of(message).get("Roll")):
                with suppress(TimeoutError):
                    await self._press(player, message, button)

    async def _play(self, player: Player, game: str) -> None:
        for _ in range(MAX_TURNS):
            await asyncio.sleep(self._dice.uniform(0.02, 0.3))
            if self.idle:
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    if self._dice.random() < 0.3:
                        await self._alone(player)
                    else:
                        await self._at_table(player, game)

    async def _alone(self, player: Player) -> Answer:
        dice, message = self._dice, self._last_result.get(player, {})
        if (buttons := list(buttons_of(message).values())) and dice.random() < 0.5:
            button = dice.choice(buttons)
            match button.split(":"):
                case ["again", _, stake, game, *_]:
                    self.asked[bet(player.id, game, int(stake))] += 1
                case ["hand", _, stake, game]:
                    self.asked[bet(player.id, game, int(stake))] += 1
            return await self._press(player, message, button)
        chips = next(self._stakes)
        commands: list[tuple[str, int, dict[str, str | int]]] = [
            ("poker", chips, {"bet": str(chips)}),
            ("craps", chips, {"bet": str(chips)}),
            ("blackjack", chips, {"bet": str(chips)}),
            ("hilo", chips, {"bet": str(chips)}),
            ("roulette", chips, {"bet": str(chips), "on": dice.choice(("red", "low", "17"))}),
            ("slots", Slots.price or 0, {}),
            ("guess coin", 0, {"side": "heads"}),
            ("guess die", 0, {"faces": 6, "guess": 3}),
            ("guess card", 0, {"suit": "hearts", "rank": "queen"}),
        ]
        name, staked, options = dice.choice(commands)
        self.asked[bet(player.id, name.split()[0], staked)] += 1
        return await self._discord.slash(player, name, **options)

    async def _at_table(self, player: Player, game: str) -> None:
        dice, message = self._dice, self._tables.get(game, {})
        buttons = list(buttons_of(message).values())
        if not buttons or dice.random() < 0.01:
            await self._discord.slash(player, f"table {game}", **TABLES[game])
            return
        [button] = dice.choices(buttons, list(map(_weight, buttons)))
        answer = await self._press(player, message, button)
        if answer.kind == MODAL:
            boxes = [row["component"] for row in answer.body["components"]]
            typed = {box["custom_id"]: box.get("value") or "" for box in boxes}
            typed["amount"] = str(dice.randint(2, 80))
            form = await self._discord.send_submit(player, message, answer.body, **typed)
            await self._note(form, button).answer()

    async def _press(self, player: Player, message: Json, button: str) -> Answer:
        press = await self._discord.send_press(player, message, button)
        return await self._note(press, button).answer()

    def _note(self, interaction: Interaction, button: str) -> Interaction:
        match button.split(":"):
            case ["move" | "ask", table_id, *_]:
                self.presses[interaction.id] = int(table_id)
            case ["confirm", *_]:  # Whoever is removed from a tournament folds at once.
                self.presses[interaction.id] = ANY_HOSTED
        return interaction
