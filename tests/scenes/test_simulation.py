"""Seeded random play at every table at once, with everything going wrong that can."""

import json
import os
import random

import pytest

from bot.demo.transcript import components
from engine.games.cards import card_name, faces
from engine.games.catalogue import TABLES
from engine.games.chance import Stream, shuffled
from engine.games.kinds.capabilities import SealsDeck
from engine.games.kinds.gathering import LAST_CALL_SECONDS
from engine.games.poker import rules as poker
from engine.words.text import spaced
from tests.floor import open_floor
from tests.house import sql

SEEDS = range(int(os.environ.get("SIMULATION_SEEDS", 2)))
STEPS = 450
OPENINGS = {"poker": {"ante": "3"}, "guess": {"game": "die", "faces": 10**9, "rounds": 2}}
COMMANDS = {"practice": "practice"}
TYPED = {
    "amount": ["1", "5", "8", "40", "60", "half", "all", "0", "junk"],
    "on": ["red", "17", "1-12", "pass", "pass", "dont", "field", "37"],
}


def hidden_things(game, table, secret):
    """What must not be shown just now, worked out apart from the views."""
    if game == "poker" and table["dealt"]:
        deck = poker.shuffle_deck(poker.init_deck(), Stream(secret))
        dealt = [tuple(deck[4 * seat : 4 * seat + 4]) for seat in range(len(table["anted"]))]
        return [spaced(order) for hand in dealt for order in (hand, poker.sort_hand(hand))]
    if game == "guess":
        return [text for [face] in table["guesses"].values() for text in (f"{face:,}", str(face))]
    if game == "blackjack" and (deal := table["deal"]):
        hole, face_up = deal["dealer"][1] % 52, [card % 52 for card in deal["dealt"]]
        return [faces([card_name(hole)])] if face_up.count(hole) == 1 else []
    if game in ("holdem", "omaha", "practice") and (hand := table["hand"]):
        dealt = (4 if game == "omaha" else 2) * len(hand["players"])
        holes = map(card_name, list(shuffled(52, Stream(secret)))[:dealt])
        shown = {card for cards in hand["face_up"] for card in cards}
        to_come = hand["position"]["board"][len(hand["showing"] or ()) :] if shown else []
        return [faces([card]).strip("`") for card in (*holes, *to_come) if card not in shown]
    return []


class Simulation:
    def __init__(self, floor, seed):
        self.floor = floor
        self.random = random.Random(seed)
        self.players = [floor.join(name) for name in ("Ana", "Ben", "Cat")]
        self.old_buttons = []
        self.sealed_secrets = set()
        self.payloads_checked = 0

    def tables(self):
        rows = sql(
            self.floor.db, "SELECT game, state, secret, message_id FROM tables WHERE NOT closed"
        )
        return [(game, json.loads(state)["table"], *rest) for game, state, *rest in rows]

    def unplayed(self):
        played = {game for (game,) in sql(self.floor.db, "SELECT DISTINCT game FROM rounds")}
        return {table.counts_as for table in TABLES.values()} - played

    async def open(self):
        game = self.random.choice(list(TABLES))
        player = self.random.choice(self.players)
        await player.slash(COMMANDS.get(game, f"table {game}"), **OPENINGS.get(game, {}))
        if game == "blackjack":
            await player.slash("blackjack", bet="4")

    async def press(self):
        live = [message for message in self.floor.messages() if "Hash " in message.text]
        if not live:
            return await self.open()
        table = self.random.choice(live)
        for _ in range(4):
            if "Last call" in table.text and self.random.random() < 0.5:
                await self.floor.wait(LAST_CALL_SECONDS)
            if not table.buttons or table.id not in {m.id for m in self.floor.messages()}:
                break
            offered = table.buttons | table.menu
            odds = [
                1 if name in ("Leave", "Verify", "Details", *table.menu) else 12 for name in offered
            ]
            [label] = self.random.choices(list(offered), odds)
            awaited = [p for p in self.players if f"👉 {p.name}" in table.text]
            player = self.random.choice(awaited * 6 + self.players)
            self.old_buttons.append((table, offered[label]))
            await player.press(table, label)
            if modal := player.last.modal:
                fields = [field["custom_id"] for field in components(modal["components"])]
                await player.actor.submit_modal(player.last, {f: self.typed(f) for f in fields})
        return None

    def typed(self, field):
        return self.random.choice(TYPED.get(field) or [str(self.random.randrange(10**8, 10**9))])

    async def press_stale_and_twice(self):
        standing = {message.id for message in self.floor.messages()}
        if buttons := [pair for pair in self.old_buttons[-12:] if pair[0].id in standing]:
            player, pressed = self.random.choice(self.players), self.random.choice(buttons)
            await self.floor.deliver(player.press_event(*pressed), player.press_event(*pressed))

    async def wait(self):
        await self.floor.wait(self.random.choice([8, 8, 30, 30, 60]))

    async def restart(self):
        await self.floor.restart(down_for=self.random.choice([0, 100]))

    async def top_up(self):
        await self.floor.admin.slash(
            "admin adjust", player=self.random.choice(self.players), amount="+90"
        )

    async def break_edits(self):
        status, code = self.random.choice([(500, 0), (403, 50013), (404, 10008), (429, 0)])
        self.floor.env.inject_error("PATCH", "/channels/*", status=status, code=code, times=2)

    async def upheaval(self):
        command = self.random.choice(["admin reset", "admin undo", "admin close"])
        question = await self.floor.admin.slash(command)
        if "Confirm" in question.buttons:
            await self.floor.admin.press(question, "Confirm")

    async def step(self):
        odds = {self.press: 60, self.open: 8, self.press_stale_and_twice: 8, self.wait: 8}
        odds |= {self.top_up: 8, self.restart: 2, self.break_edits: 2, self.upheaval: 1}
        [action] = self.random.choices(list(odds), list(odds.values()))
        await action()
        self.assert_every_chip_is_accounted_for()
        self.assert_nothing_hidden_is_public()

    def assert_every_chip_is_accounted_for(self):
        [(owned, granted, won, between_players, held, seated)] = sql(
            self.floor.db,
            """SELECT (SELECT coalesce(sum(free + held), 0) FROM accounts),
                (SELECT coalesce(sum(free), 0) FROM ledger WHERE reason IN ('start', 'adjust')),
                (SELECT coalesce(sum(payout - stake), 0) FROM results),
                (SELECT coalesce(sum(payout - stake), 0) FROM results JOIN rounds ON id = round_id
                    WHERE game IN ('table poker', 'holdem', 'omaha')),
                (SELECT coalesce(sum(held), 0) FROM accounts),
                (SELECT coalesce(sum(held), 0) FROM seats)""",
        )
        assert (owned, between_players, held) == (granted + won, 0, seated)

    def assert_nothing_hidden_is_public(self):
        payloads = self.floor.public_payloads(since=self.payloads_checked)
        self.payloads_checked = len(self.floor.env.http_requests)
        messages = {message.id: message for message in self.floor.messages()}
        live_secrets = set()
        for game, table, secret, message_id in self.tables():
            (self.sealed_secrets if issubclass(TABLES[game], SealsDeck) else live_secrets).add(
                secret
            )
            message = messages.get(message_id)
            if message and f":{table['turn']}:" in "".join(message.buttons.values()):
                shown = f"{message.stored.embeds[-1]['description']} {list(message.buttons)}"
                assert [
                    thing for thing in hidden_things(game, table, secret) if thing in shown
                ] == []
        sent = repr(payloads)
        assert [
            secret for secret in live_secrets | self.sealed_secrets if secret[:16] in sent
        ] == []


@pytest.mark.parametrize(
    ("db", "seed"),
    [("sqlite" if seed % 3 else "postgres", seed) for seed in SEEDS],
    indirect=["db"],
)
async def test_random_play(db, no_logged_errors, seed):
    async with open_floor(db, seed=seed) as floor:
        simulation = Simulation(floor, seed)
        for step in range(3 * STEPS):
            if step >= STEPS and not simulation.unplayed():
                break
            await simulation.step()
        await floor.wait(1500)
        assert sql(db, "SELECT id FROM tables WHERE NOT closed") == []
        assert sql(db, "SELECT held FROM accounts WHERE held != 0") == []
        assert simulation.unplayed() == set()
        economy = (await floor.admin.slash("admin economy")).says("In play").text
        assert "Erased" not in economy, "chips between players must come to nothing"
