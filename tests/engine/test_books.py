"""Whatever is done to the casino, in whatever order, the books balance and match a model."""

import asyncio
from itertools import count

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from data.rows import MAX_CHIPS
from engine.admin.actions import Adjustment
from engine.casino import Casino
from engine.fairness.entropy import SeededEntropy
from engine.games.craps.rules import Craps
from engine.games.guess.rules import Guess, Prop
from engine.games.poker.rules import Poker
from engine.games.roulette.rules import Roulette
from engine.games.slots import Slots
from engine.words.amounts import Amount, parse_amount
from engine.words.errors import Refusal, Repeated
from tests.house import ANA, BEN, ask, sql

people = st.sampled_from([ANA, BEN])
games = st.sampled_from([Poker(), Roulette("red"), Slots(), Craps(), Guess(Prop("coin"), (1,))])
bets = st.sampled_from(["1", "40", "half", "all", "0", "1t"]).map(parse_amount)


class Books(RuleBasedStateMachine):
    def __init__(self, db):
        super().__init__()
        self.db = db
        self.runner = asyncio.Runner()
        self.run = self.runner.run
        self.entropy = SeededEntropy(1)
        self.casino = self.run(Casino.open(self.db, entropy=self.entropy, batch_size=3))
        self.seasons = [{ANA: 100, BEN: 100}]
        self.played = []

    def teardown(self):
        self.run(self.casino.close())
        self.runner.close()

    @rule(wagers=st.lists(st.tuples(people, games, bets), min_size=1, max_size=5))
    def bet_together(self, wagers):
        calls = [(ask(person), game, bet) for person, game, bet in wagers]

        async def together():
            plays = (self.casino.play(*call) for call in calls)
            return await asyncio.gather(*plays, return_exceptions=True)

        for call, played in zip(calls, self.run(together()), strict=True):
            if not isinstance(played, Refusal):
                chips, result = self.seasons[-1][call[0].user], played.result
                assert result.stake <= chips
                self.seasons[-1][call[0].user] = min(
                    MAX_CHIPS, chips - result.stake + result.payout
                )
                self.played.append(call)

    @precondition(lambda self: self.played)
    @rule(data=st.data())
    def deliver_again(self, data):
        with pytest.raises(Repeated):
            self.run(self.casino.play(*data.draw(st.sampled_from(self.played))))

    @rule(person=people, chips=st.sampled_from([0, 7, MAX_CHIPS - 10]))
    def adjust(self, person, chips):
        self.run(self.casino.admin.adjust(ask(), person, Adjustment("=", chips)))
        self.seasons[-1][person] = chips

    @rule(person=people)
    def reset_player(self, person):
        self.run(self.casino.admin.reset_player(ask(), person))
        self.seasons[-1][person] = 100

    @rule()
    def reset_server(self):
        season = self.run(self.casino.seasons.preview_reset(ask())).season
        self.run(self.casino.seasons.reset_server(ask(), season.id))
        self.seasons.append({ANA: 100, BEN: 100})

    @precondition(lambda self: len(self.seasons) > 1)
    @rule()
    def undo(self):
        season = self.run(self.casino.seasons.preview_undo(ask())).season
        self.run(self.casino.seasons.undo(ask(), season.id))
        self.seasons.pop()

    @rule(batch_size=st.integers(1, 4))
    def reopen(self, batch_size):
        self.run(self.casino.close())
        self.casino = self.run(Casino.open(self.db, entropy=self.entropy, batch_size=batch_size))

    @invariant()
    def the_books_balance(self):
        assert self.run(self.casino.check()) == []
        for person, chips in self.seasons[-1].items():
            assert self.run(self.casino.bank.status(ask(person))).account.free == chips

    @invariant()
    def no_outcome_is_played_twice(self):
        assert (
            sql(self.db, "SELECT 1 FROM rounds GROUP BY secret, counter HAVING count(*) > 1") == []
        )


def test_the_books_on_sqlite(tmp_path):
    names = count()
    run_state_machine_as_test(
        lambda: Books(tmp_path / f"{next(names)}.db"),
        settings=settings(max_examples=30, stateful_step_count=25),
    )


def test_the_books_on_postgres(postgres):
    run_state_machine_as_test(
        lambda: Books(postgres.new_database()),
        settings=settings(max_examples=3, stateful_step_count=25),
    )


@pytest.mark.parametrize(
    ("tampering", "complaint"),
    [
        ("UPDATE accounts SET free = free + 1", "the ledger"),
        ("DELETE FROM ledger WHERE reason = 'start'", "the ledger"),
        ("DELETE FROM accounts", "the ledger"),
        ("UPDATE results SET payout = payout + 1", "the ledger paid"),
        ("DELETE FROM results", "result is missing"),
        ("DELETE FROM rounds", "round is missing"),
        ("UPDATE tallies SET won = won + 1", "poker tally has won"),
        ("DELETE FROM tallies", "poker tally has"),
        ("UPDATE accounts SET winnings = winnings + 1", "account has winnings"),
        ("INSERT INTO seats VALUES (1, 2, 3)", "their seats 3"),
    ],
)
@pytest.mark.both_databases
async def test_check_names_what_was_tampered_with(casino, db, tampering, complaint):
    await casino.play(ask(), Poker(), Amount(10))
    assert await casino.check() == []
    sql(db, tampering)
    assert complaint in "\n".join(await casino.check())


@pytest.mark.both_databases
async def test_running_totals_stop_short_of_overflow(casino, db, rigged):
    await casino.play(ask(), Slots())
    sql(db, "UPDATE tallies SET net = ?", 10**17 - 1)
    rigged.stack([0, 0, 0])
    assert (await casino.play(ask(), Slots())).account.winnings == 10**17
