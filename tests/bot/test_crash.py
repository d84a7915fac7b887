"""A short crash test, and proof that its checks can fail."""

import logging
import shutil
import time
from collections import Counter

import pytest

from bench.crash import checks, stored
from bench.crash.crowd import PLAYERS, bet
from bench.crash.shown import results_in
from bench.crash.stored import Decision, Reading
from bench.crash.timeouts import Gap, Timeouts
from bench.crash.trial import crash_test
from bench.payloads import message, user
from bench.process import ROOT
from bench.standin import EPHEMERAL, TOKEN
from bot.delivery.render import rendered
from bot.games.catalogue import LOOKS
from bot.locales.language import ENGLISH
from bot.ui import solo
from data.rows import Result, Round
from engine.casino import Casino
from engine.games.craps.rules import Craps
from engine.games.guess.rules import Guess, Prop
from engine.games.poker.rules import Poker
from engine.games.roulette.rules import Roulette
from engine.games.slots import Slots
from engine.ledger.notices import StoredResult, decode
from engine.request import Person
from engine.words.amounts import Amount
from tests.house import ask, sql

ANA = Person(PLAYERS[0].id, user(PLAYERS[0].id)["username"])
SECRET = "0123456789abcdef" * 4


async def test_three_kills_lose_and_double_nothing(db):
    trial = await crash_test(db, rounds=3, seed=2, shooter_stays=True)
    assert trial.violations == []
    assert trial.kills == 3


async def play(db, stake):
    casino = await Casino.open(db)
    try:
        played = await casino.play(ask(ANA), Poker(), Amount(stake))
    finally:
        await casino.close()
    embeds = rendered(solo.result(LOOKS, ANA, Poker(), played), ENGLISH).embeds
    return list(results_in({"embeds": embeds}))


@pytest.fixture
async def faults_found(db):
    """Ana has been shown two hands. Gives the kinds of violation that the database now has."""
    seen = await play(db, 10) + await play(db, 11)
    asked = Counter(bet(ANA.id, "poker", stake) for stake in (10, 11))

    async def faults_found():
        rounds = stored.rounds(db)
        found = [*checks.lost_or_altered(seen, rounds), *checks.doubled(asked, rounds)]
        return {violation.split(":")[0] for violation in found + await checks.unbalanced(db)}

    assert await faults_found() == set()
    return faults_found


@pytest.mark.parametrize(
    ("tampering", "kind"),
    [
        ("DELETE FROM rounds WHERE id = 2", "lost"),
        ("DELETE FROM results WHERE round_id = 2", "altered"),
        ("UPDATE results SET payout = payout + 1", "altered"),
        ("UPDATE rounds SET drawn = drawn || ' 1'", "altered"),
        ("UPDATE rounds SET counter = 0", "doubled"),
        ("UPDATE accounts SET free = free + 1", "books"),
    ],
)
async def test_tampering_is_caught(db, faults_found, tampering, kind):
    sql(db, tampering)
    assert kind in await faults_found()


async def test_a_bet_played_twice_is_caught_although_the_books_balance(db, faults_found):
    await play(db, 10)
    assert await faults_found() == {"doubled"}


TURN = Decision(table_id=7, turn=3, game="holdem", secret="s", at_stake=80, turn_seconds=5)
NEXT = {7: TURN._replace(turn=4)}
PRESS_HERE, PRESS_ELSEWHERE = 100, 101


def showing(turn, **fields):
    button = {"label": "Fold", "custom_id": f"move:7:{turn}:fold:"}
    return message(1, 1) | {"components": [{"components": [button]}]} | fields


def judged(shown, shown_at=0, seconds=5, tables=NEXT, receipts=(), played=()):
    """How many timeouts a turn ended in, and how many of them were unseen."""
    timeouts = Timeouts({PRESS_HERE: 7, PRESS_ELSEWHERE: 8})
    timeouts.see(shown, shown_at)
    for at in 0, seconds - 0.2:
        assert timeouts.judge(Reading(at, {7: TURN}, frozenset(), frozenset())) == []
    violations = timeouts.judge(Reading(seconds, tables, frozenset(receipts), frozenset(played)))
    return timeouts.judged, len(violations)


def test_a_timeout_on_a_decision_that_was_not_shown_is_caught():
    assert judged(showing(2)) == (1, 1)
    assert judged(showing(3), shown_at=5.1) == (1, 1)
    assert judged(showing(3, flags=EPHEMERAL)) == (1, 1)
    assert judged(showing(3, content="The table closes <t:1:R>")) == (1, 1)
    assert judged(showing(2), receipts=[PRESS_ELSEWHERE]) == (1, 1)
    assert judged(showing(2), tables={}, played=["s"]) == (1, 1)


def test_a_shown_turn_a_move_a_refund_and_five_minutes_are_fair():
    assert judged(showing(3)) == (1, 0)
    assert judged(showing(2), receipts=[PRESS_HERE]) == (0, 0)
    assert judged(showing(2), tables={}) == (0, 0)
    assert judged(showing(2), seconds=300) == (1, 0)


def cut_short(timed_out_at):
    """The bot can know of a gap from 3 s on, and it ends at 20 s. Also counts the whole turns."""
    timeouts = Timeouts({})
    timeouts.see(showing(3), 0)
    timeouts.gap = Gap("down", began_at=0, known_at=3, back_at=20)
    for at in 0, min(19, timed_out_at - 0.2), timed_out_at - 0.2:
        assert timeouts.judge(Reading(at, {7: TURN}, frozenset(), frozenset())) == []
    violations = timeouts.judge(Reading(timed_out_at, NEXT, frozenset(), frozenset()))
    return len(violations), timeouts.turns_after["down"]


def test_a_timeout_without_the_gateway_or_soon_after_it_is_caught():
    assert [cut_short(at) for at in (2, 5, 24, 25)] == [(0, 0), (1, 0), (1, 0), (0, 1)]


async def test_a_starts_letters_are_read_and_a_round_in_none_is_caught(db):
    guesses = (Prop("coin"), (1,)), (Prop("die", 6), (3,)), (Prop("card"), (1, 1))
    bets = [(game, Amount(5)) for game in (Poker(), Craps(), Roulette("red"), Slots())]
    casino = await Casino.open(db)
    for game, stake in [*bets, *((Guess(*guess), None) for guess in guesses)]:
        await casino.play(ask(ANA)._replace(answerable=lambda: True), game, stake)
    await casino.close()
    await (await Casino.open(db)).close()
    notices = [decode(notice) for (notice,) in sql(db, "SELECT notice FROM mail ORDER BY id")]
    letters = [
        solo.from_its_rows(LOOKS, told) for told in notices if isinstance(told, StoredResult)
    ]
    embeds = [rendered(letter, ENGLISH).embeds[0] for letter in letters]
    seen, rounds = list(results_in({"embeds": embeds}, ANA.name)), stored.rounds(db)

    assert [shown.from_rows for shown in seen] == [True] * 7
    assert [*checks.untold(seen, rounds), *checks.lost_or_altered(seen, rounds)] == []
    assert len(list(checks.untold(seen[1:], rounds))) == 1
    sql(db, "UPDATE results SET payout = payout + 1")
    assert len(list(checks.lost_or_altered(seen, stored.rounds(db)))) == 7


async def test_the_check_for_a_copy_knows_the_words_of_both_warnings(db, caplog):
    caplog.set_level(logging.INFO)
    await play(db, 10)
    copy = db.with_name("copy.db")
    shutil.copy(db, copy)
    for path, ahead_seconds, warnings in ((db, 0, 0), (copy, 0, 1), (db, 7200, 2)):
        now = time.time() + ahead_seconds
        await (await Casino.open(path, clock=lambda now=now: now)).close()
        assert len(list(checks.taken_for_a_copy(caplog.text))) == warnings


async def test_a_private_copy_is_held_to_the_stored_round_and_its_reader(db):
    casino = await Casino.open(db)
    try:
        played = await casino.play(ask(ANA), Poker(), Amount(10))
    finally:
        await casino.close()
    copy = solo.missed(LOOKS, solo.result(LOOKS, ANA, Poker(), played).if_lost)
    sent = {"embeds": rendered(copy, ENGLISH).embeds}

    def violations(reader):
        return list(checks.lost_or_altered(results_in(sent, reader), stored.rounds(db)))

    assert violations(ANA.name) == []
    assert violations("someone else")
    sql(db, "UPDATE rounds SET drawn = drawn || ' 1'")
    assert violations(ANA.name)


def test_a_tournaments_places_and_prizes_are_held_to_the_stored_round():
    lines = "🥇 #1\xa0p1 · prize **$18**\n🥈 #2\xa0p2 · lost $9"
    embed = {"title": "🏆 p1 wins", "description": lines, "footer": {"text": "2 · Round 1"}}
    round_ = Round(1, 1, "tournament", 0, "seats:1", "0", SECRET, "", 0, 0)

    def violations(*places):
        results = [Result(1, n + 1, 9, 18 * (p == 1), 0, 0, "", p) for n, p in enumerate(places)]
        played = {1: stored.Played(round_, results)}
        return list(checks.lost_or_altered(results_in({"embeds": [embed]}), played))

    assert violations(1, 2) == []
    assert violations(2, 1)


def traceback_through(path):
    return f'Traceback (most recent call last):\n  File "{path}", line 7, in f\nKeyError: 1\n'


@pytest.mark.parametrize(
    "log",
    [TOKEN, "/webhooks/1/token-42", f"x={SECRET}", traceback_through(ROOT / "engine" / "desk.py")],
    ids=["token", "interaction token", "secret", "traceback"],
)
def test_a_leak_in_the_log_is_caught(log):
    assert len(list(checks.leaks(log, [SECRET]))) == 1


def test_a_librarys_own_traceback_is_not_ours():
    assert not list(checks.leaks(traceback_through(ROOT / ".venv" / "discord.py"), [SECRET]))


def test_a_private_copy_of_a_guessing_table_is_read():
    for title, points in (("➖ No points", 0), ("✅ Won 1 point", 1)):
        footer, text = {"text": "Guessing games · Round 2"}, "At the table: Draw 1 of 2: heads"
        embed = {"footer": footer, "description": text, "title": title}
        [shown] = results_in({"embeds": [embed]}, "ana")
        assert shown.gains == {("ana", points)}
