"""Seeded random home games: every rule, every direction and restarts, with the ledger checked."""

import json
import random
from collections import Counter

import pytest

from engine.games.cardroom.history import Forced
from engine.games.cardroom.record import read
from engine.games.cards import faces
from tests.floor import open_floor
from tests.house import sql
from tests.scenes.test_home_games import allow_private_threads, rules
from tests.scenes.test_simulation import SEEDS

MOST_STEPS = 1500
MOVES = {"Call": 8, "Check": 8, "Fold": 3, "Pot": 1, "Raise": 1, "Bet": 1, "All-in": 0.3}
WANTED = {*Forced, "holdem", "omaha", "Mucked", "Show", "Remove", "Pause", "Close…", "restart"}


class Evening:
    def __init__(self, floor, seed):
        self.floor, self.random, self.seen = floor, random.Random(seed), Counter()
        self.friends = {p.id: p for p in map(floor.join, ("Ana", "Ben", "Cat", "Dan"))}
        self.stranger = floor.join("Eve")

    def state(self):
        rows = sql(self.floor.db, "SELECT state FROM tables WHERE NOT closed")
        return json.loads(rows[0][0])["table"] if rows else None

    def table(self):
        return [message for message in self.floor.messages() if "Hash " in message.text][-1]

    def anyone(self):
        return self.random.choice(list(self.friends.values()))

    async def open(self):
        game, host = ("holdem", "omaha")[self.seen["Close…"] % 2], self.anyone()
        screen = await host.slash(f"table {game}", private=True)
        await host.invite(screen, *self.friends.values())
        await self.sit_down(*self.friends.values())

    async def sit_down(self, *friends):
        for friend in friends or [self.anyone(), self.stranger]:
            await self.floor.admin.slash("admin adjust", player=friend, amount="=200")
            await friend.slash("table bet", amount=str(self.random.choice((10, 11, 40, 40, 60))))

    async def move(self):
        table = self.table()
        up = [friend for friend in self.friends.values() if f"👉 {friend.name}" in table.text]
        if not up:
            self.seen["Mucked"] += "Mucked" in table.text
            await self.floor.wait(8)
            return
        offered = [move for move in MOVES if any(b.startswith(move) for b in table.buttons)]
        [move] = self.random.choices(offered, [MOVES[move] for move in offered])
        await (up[0].all_in(table) if move == "All-in" else up[0].press(table, move))

    async def use_a_panel(self):
        friend = self.anyone()
        panel = await friend.press(self.table(), "My cards")
        odds = {"Show": 9, "Straddle": 9, "Post": 9, "Sit in": 9, "Sit out": 0.1, "Leave": 0.07}
        offered = [o for o in odds if any(b.startswith(o) for b in panel.buttons)]
        [label] = self.random.choices([*offered, ""], [*(odds[each] for each in offered), 1])
        if label:
            await friend.press(panel, label)
            self.seen[label] += 1

    async def direct(self):
        party, choose = self.state()["party"], self.random.choice
        host = self.friends[party[0]]
        screen = await host.press(await host.press(self.table(), "Details"), "Manage")
        odds = {"rules": 10, "invite": 6, "Pause": 1, "Remove": 1, "Close…": 0.6}
        [what] = ["Resume"] if party[2] else self.random.choices(list(odds), list(odds.values()))
        if "House rules" not in screen.buttons:  # It is closing.
            return
        if what == "rules":
            chosen = {"ante": choose(("0", "1", "big")), "straddle": choose("0111")}
            await rules(
                host, screen, seats=choose("349"), buy_in=choose(("5-30", "5-200")), **chosen
            )
        elif what == "invite":
            await host.invite(screen, *self.friends.values())
        elif what == "Remove" and screen.menu:
            await host.pick(screen, choose(list(screen.menu)))
        elif what != "Remove" and "Confirm" in (asked := await host.press(screen, what)).buttons:
            await host.press(asked, "Confirm")
        self.seen[what] += 1

    async def restart(self):
        await self.floor.restart()
        self.seen["restart"] += 1

    async def step(self):
        odds = {self.move: 60, self.use_a_panel: 20, self.sit_down: 12, self.direct: 12}
        odds[self.restart] = 0.6
        [action] = self.random.choices(list(odds), list(odds.values()))
        await (action() if self.state() else self.open())
        if state := self.state():
            self.check(state)
        for (record,) in sql(
            self.floor.db, "SELECT record FROM hands ORDER BY 1 - round_id LIMIT 1"
        ):
            deal = read(record).deal
            self.seen.update((deal.variant, *(bet.kind for bet in deal.forced_bets)))

    def check(self, state):
        held = dict(sql(self.floor.db, "SELECT user_id, held FROM seats WHERE held > 0"))
        assert held == {int(player): chips for player, chips in state["stacks"].items() if chips}
        assert sum(bought - cashed for bought, cashed in state["tabs"].values()) == sum(
            held.values()
        )
        assert set(state["players"]) <= {
            *state["party"][1],
            *(state["hand"] or {}).get("players", ()),
        }
        assert len(state["players"]) <= state["rules"]["seats"] or state["next_rules"]
        hidden = (faces([card]).strip("`") for hole in state["face_down"].values() for card in hole)
        assert [card for card in hidden if card in self.table().text] == []


@pytest.mark.parametrize(
    ("db", "seed"),
    [("sqlite" if seed % 3 else "postgres", seed) for seed in SEEDS],
    indirect=["db"],
)
async def test_random_home_games(db, no_logged_errors, seed):
    async with open_floor(db, seed=seed) as floor:
        await allow_private_threads(floor, False)
        evening = Evening(floor, seed)
        for _ in range(MOST_STEPS):
            if not WANTED - set(+evening.seen):
                break
            await evening.step()
        assert WANTED - set(+evening.seen) == set()
        await floor.wait(4000)
        assert sql(db, "SELECT held FROM accounts WHERE held != 0") == []
        assert sql(db, f"SELECT 1 FROM results WHERE user_id = {evening.stranger.id}") == []
