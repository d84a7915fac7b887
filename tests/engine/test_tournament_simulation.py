"""Seeded whole tournaments on a real database, with everything that can happen to one."""

import json
import os
import random
from contextlib import suppress
from dataclasses import replace

import pytest

from engine.casino import Casino
from engine.fairness.entropy import SeededEntropy
from engine.games.kinds.terms import Move
from engine.games.stored import decode
from engine.games.tournament import prizes
from engine.games.tournament.lobby import Tournament
from engine.games.tournament.structure import SPEEDS
from engine.request import Person
from engine.tables import resuming
from engine.upkeep import restoring
from engine.upkeep.housekeeping import Retention
from engine.words.errors import Refusal
from tests import verifier
from tests.house import ask, run_out_the_clock, sql

MANAGER = Person(1000, "Manager")
HOST, BUY_IN, START = Person(1, "Host"), 7, 100
SEED = 12  # One whose evening has every kind of moment.
EXTRA_SEEDS = range(100, 100 + int(os.environ.get("SIMULATION_SEEDS", 0)))


class Evening:
    def __init__(self, db, clock, seed, entrants):
        self.db, self.clock, self.random = db, clock, random.Random(seed)
        self.entropy = SeededEntropy(seed)
        self.people = {id_: Person(id_, f"P{id_}") for id_ in range(2, entrants + 2)}
        self.idlers = {id_ for id_ in self.people if self.random.random() < 0.15}
        self.latecomers = []
        self.meddling = 0  # How often a step is a late entry, a pause, a removal or the like.
        self.moments = set()
        self.casino = None

    async def restart(self):
        """Its clocks are stopped, and `step` rings them."""
        if self.casino:
            await self.casino.close()
        self.casino = await Casino.open(self.db, clock=self.clock, entropy=self.entropy)
        await self.casino.running.resuming.every_table()
        await self.casino.running.stop()

    async def begin(self, buy_in=BUY_IN, computers=0, **options):
        await self.restart()
        terms = (buy_in, replace(SPEEDS["turbo"], **{"rebuys": 1} | options), 60, computers)
        view, _ = await self.casino.tables.open(
            ask(HOST), "tournament", lambda mover: Tournament.create(mover, *terms)
        )
        self.id = view.id
        for id_ in self.people:
            await self.move(id_, self.id, "join")
        await self.casino.privacy.erase(ask(HOST))
        await self.restart()
        await run_out_the_clock(self.casino, self.id)

    async def move(self, id_, table_id, action, word=""):
        request = ask(self.people[id_], admin=False)
        await self.casino.tables.move(request, table_id, Move(action, words=(word,)), None)

    def tables(self):
        rows = sql(self.db, "SELECT id, game, format, state FROM tables WHERE NOT closed")
        return {id_: decode(*row, solo=False).table for id_, *row in rows}

    async def play(self, steps=20_000):
        """Whether it ended."""
        for _ in range(steps):
            if not (tables := self.tables()):
                return True
            lobby = tables.pop(self.id)
            self.assert_in_order(lobby, tables.values())
            if (now := self.kinds_of_moment(lobby, tables.values())) - self.moments:
                self.moments |= now
                await self.restart()
                assert await self.casino.check() == []
            await self.step(lobby, tables)
        return False

    async def step(self, lobby, tables):
        dice, field = self.random, lobby.field
        self.clock.now += dice.randint(0, 20) // len(tables)
        wary = self.nears_the_bubble(field)
        in_hand = [id_ for id_ in tables if tables[id_].hand]
        table_id = dice.choice(in_hand if wary and in_hand else list(tables))
        table = tables[table_id]
        actor, someone = table.hand and table.hand.actor, dice.choice(list(self.people))
        if self.clock.now >= field.due_at:
            await run_out_the_clock(self.casino, self.id)
        elif self.meddling and dice.random() < self.meddling:
            with suppress(Refusal):
                await self.meddle(field)
        elif field.may_rebuy and dice.random() < 0.05:
            await self.move(dice.choice(field.may_rebuy), self.id, "rebuy")
        elif dice.random() < 0.02:
            await self.move(someone, self.id, "leave")
            with pytest.raises(Refusal, match="until it ends"):
                await self.casino.privacy.erase(ask(self.people[someone]))
        elif table.away and dice.random() < 0.1:
            with suppress(Refusal):
                await self.move(someone, table_id, "back")
        elif actor in self.people and actor not in self.idlers:
            moves = [o for o in table.hand.options() if o.enabled and not o.asks]
            in_the_pot = {act.seat for act in table.hand.position.acts if act.code != "folded"}
            option = (
                moves[0]
                if wary and len(in_the_pot - {table.hand.position.actor}) > 1
                else dice.choice(moves)
            )
            await self.move(actor, table_id, option.action, option.word)
        else:
            await run_out_the_clock(self.casino, table_id)

    async def meddle(self, field):
        dice = self.random
        odds = {
            "join": 6,
            "pause": 2,
            "resume": 6,
            "remove": 1,
            "quit": 1,
            "agree": 3,
            "order": 0.2,
        }
        odds["order"] = 3 if field.agreed and field.retired_chips else 0.05
        [what], someone = dice.choices(list(odds), list(odds.values())), dice.choice(field.left)
        if what == "join" and self.latecomers:
            late = self.latecomers.pop()
            await self.casino.tables.move(ask(late, admin=False), self.id, Move("join"), None)
            self.people[late.id] = late
        elif what in ("pause", "resume"):
            await self.casino.tables.move(ask(MANAGER), self.id, Move(what), None)
        elif what in ("remove", "order"):
            move = Move("remove", words=(str(someone),)) if what == "remove" else Move("finish")
            await self.casino.admin.cut_short(ask(MANAGER), self.id, move)
        elif what in ("quit", "agree"):
            await self.move(someone, self.id, "quit" if what == "quit" else "finish")

    @staticmethod
    def nears_the_bubble(field):
        """Then one table plays at a time, and two players a pot, so that it is not skipped."""
        to_go = len(field.left) - prizes.places_paid(len(field.entrants))
        return len(field.left) > 9 and 1 < to_go < 9

    @staticmethod
    def kinds_of_moment(lobby, tables):
        field = lobby.field
        kinds = {table.wait().what.template for table in tables}
        flags = {"bubble": field.hand_for_hand, "rebuy": field.may_rebuy, "level": field.level > 1}
        flags |= {"late": len(field.entrants) > field.drawn, "quitting": field.quitters}
        flags |= {"quit": field.retired_chips, "agreed": field.agreed, "finishing": field.early}
        flags |= {
            "paused": field.levels.stop,
            "rebought twice": len(lobby.rebought) > len({*lobby.rebought}),
        }
        return kinds | {name for name, flag in flags.items() if flag}

    @staticmethod
    def assert_in_order(lobby, tables):
        field, stack, seats = lobby.field, lobby.structure.stack, lobby.structure.seats
        chips = sum(sum(table.stacks.values()) for table in tables) + stack * len(field.arriving)
        assert chips + field.retired_chips == stack * (len(field.entrants) + len(lobby.rebought))
        seated = [player for table in tables for player in table.players]
        assert sorted([*seated, *field.arriving]) == sorted(field.left)
        sizes = [len(table.players) for table in tables]
        assert max(sizes) <= seats
        for table in tables:
            if not (table.hand or table.hold or field.hand_for_hand):
                assert (field.levels.stop, field.early) == (None, None)
                assert max(sizes) - 1 <= len(table.players) <= min(sizes) + 1
                assert len(sizes) == -(-len(seated) // seats)

    async def assert_it_paid_out(self, played_out=True):
        results = sql(self.db, "SELECT place, stake, payout FROM results ORDER BY place")
        places, stakes, won = zip(*results, strict=True)
        assert len(places) == len(self.people)
        assert places == tuple(1 + sum(other < place for other in places) for place in places)
        assert sum(won) == sum(stakes) >= BUY_IN * len(places)
        if played_out:
            assert places.count(1) == 1
            assert won[0] == prizes.ladder(len(places), sum(stakes))[0]
        [(accounts, free, held)] = sql(
            self.db, "SELECT count(*), sum(free), sum(held) FROM accounts"
        )
        assert (free, held) == (START * accounts, 0)
        assert await self.casino.check() == []

    async def assert_its_rounds_verify(self):
        for (round_id,) in sql(self.db, "SELECT id FROM rounds"):
            proof = await self.casino.fair.proof(ask(), round_id)
            assert verifier.verifies(json.loads(proof.to_json()))


@pytest.fixture
async def evening(db, clock, monkeypatch, no_logged_errors):
    monkeypatch.setattr(resuming, "WAVE_GAP_SECONDS", 0)
    made = []
    yield lambda *how: made.append(Evening(db, clock, *how)) or made[0]
    await made[0].casino.close()


@pytest.mark.parametrize(
    ("db", "seed", "entrants"),
    [
        *(("sqlite", *case) for case in ((1, 2), (2, 3), (3, 9), (5, 19))),
        ("postgres", 4, 10),
        *((db, n, 2 + n * 37 % 89) for n in EXTRA_SEEDS for db in ("sqlite", "postgres")),
    ],
    indirect=["db"],
)
async def test_every_tournament_ends_and_pays_out_its_buy_ins(evening, seed, entrants):
    tonight = evening(seed, entrants)
    await tonight.begin(game="omaha" if seed % 3 == 0 else "holdem", big_ante=seed % 4 in (0, 3))
    assert await tonight.play()
    await tonight.assert_it_paid_out()
    await tonight.assert_its_rounds_verify()


async def test_ninety_with_a_restart_at_every_kind_of_moment(evening):
    tonight = evening(3, 90)
    await tonight.begin()
    assert await tonight.play()
    await tonight.assert_it_paid_out()
    assert tonight.moments >= {
        *("bubble", "rebuy", "level", "Check or bet", "All-in. Here comes the turn"),
        *("Waiting for the first hand", "Waiting for the next hand"),
        "Waiting for players from another table",
        "Hand for hand: waiting for the other tables",
    }


async def meddled_with(tonight, seed):
    tonight.meddling = 0.08
    tonight.latecomers = [Person(id_, f"P{id_}") for id_ in range(500, 506)]
    await tonight.begin(rebuys=2, seats=3 + seed % 7, late_levels=4, places_paid=seed % 5)
    assert await tonight.play()
    await tonight.assert_it_paid_out(played_out=False)
    await tonight.assert_its_rounds_verify()


@pytest.mark.parametrize(
    ("db", "seed"),
    [*(("sqlite", seed) for seed in (*range(1, 7), *EXTRA_SEEDS)), ("postgres", 7)],
    indirect=["db"],
)
async def test_it_ends_and_pays_out_whatever_its_hosts_and_players_do(evening, seed):
    await meddled_with(evening(seed, 2 + seed * 3 % 14), seed)


async def test_a_restart_at_every_kind_of_meddling(evening):
    await meddled_with(tonight := evening(SEED, 12), SEED)
    assert tonight.moments >= {"late", "paused", "quitting", "quit", "agreed", "finishing"}


async def test_it_ends_with_everyone_absent(evening):
    tonight = evening(1, 10)
    tonight.idlers = set(tonight.people)
    await tonight.begin()
    assert await tonight.play()
    await tonight.assert_it_paid_out()


@pytest.mark.parametrize("upheaval", ["reset", "restore", "broken table"])
async def test_whatever_stops_it_returns_every_buy_in_and_rebuy(evening, db, upheaval, caplog):
    tonight = evening(4, 20)
    await tonight.begin()
    while not tonight.tables()[tonight.id].rebought:
        await tonight.play(steps=10)
    casino = tonight.casino
    if upheaval == "reset":
        await casino.seasons.reset_server(
            ask(), (await casino.seasons.preview_reset(ask())).season.id
        )
    elif upheaval == "restore":
        await restoring.back_up(db, backup := db.with_name("backup.db"))
        await casino.close()
        await restoring.restore(backup, db)
    else:
        sql(db, "UPDATE tables SET state = '{}' WHERE id = ?", broken := max(tonight.tables()))
        await run_out_the_clock(casino, broken)
        caplog.get_records("call").clear()
    await tonight.restart()
    assert tonight.tables() == {}
    assert sql(db, "SELECT DISTINCT free, held FROM accounts") == [(START, 0)]
    assert await tonight.casino.check() == []


async def test_the_check_holds_each_buy_in_against_its_seat_and_each_table_against_its_host(
    evening, db
):
    tonight = evening(1, 3)
    await tonight.begin()
    sql(db, "UPDATE tables SET state = json_set(state, '$.table.rebought', json('[2]'))")
    assert await tonight.casino.check() == [
        "table 1, player 2: the game has 14 at stake, their seat holds 7"
    ]
    sql(db, "UPDATE tables SET closed = 1 WHERE id = 1")
    assert "table 2: its host, table 1, has closed or is missing" in await tonight.casino.check()


async def test_old_history_is_folded_without_losing_a_place(evening, db, clock):
    tonight = evening(2, 5)
    await tonight.begin(rebuys=0)
    await tonight.play()
    before = sql(db, "SELECT sum(cashed), sum(firsts) FROM tallies")
    clock.now += 100 * 86_400
    await tonight.casino.upkeep.run(Retention(backups_kept=0))
    assert sql(db, "SELECT sum(cashed), sum(firsts) FROM carried_tallies") == before == [(2, 1)]
    assert await tonight.casino.check() == []
