import asyncio
from functools import partial

import pytest

from engine.casino import Casino
from engine.games import dealer
from engine.games.cardroom import kit, rules
from engine.games.cardroom.practice import PracticeTable
from engine.games.kinds.terms import Move
from engine.games.race import RUNNING, RaceTable
from engine.games.roulette.table import RouletteTable
from engine.tables import live, resuming
from engine.words.amounts import Amount
from engine.words.errors import Refusal, Stale
from tests.house import ANA, BEN, CAT, CHANNEL, Clock, ask, run_out_the_clock, running, sql

TABLES = 25
RED = Move("bet", Amount(2), ("red",))


@pytest.fixture
async def restarted(casino, db, clock, monkeypatch):
    """A casino that has been down for an hour, and has yet to resume its tables."""
    monkeypatch.setattr(resuming, "WAVE_GAP_SECONDS", 0)
    for n in range(TABLES):
        await casino.tables.open(ask(channel=CHANNEL + n), "roulette", lambda _: RouletteTable())
    await casino.close()
    clock.now += 3600
    restarted = await Casino.open(db, clock=clock)
    yield restarted
    await restarted.close()


async def first_wave(casino):
    """Returns once the first table is back: the rest of the work, and the views published."""
    shown, begun = [], asyncio.Event()
    casino.display.on_change = lambda view: (shown.append(view), begun.set())
    rest = asyncio.create_task(casino.running.resuming.every_table())
    await begun.wait()
    return rest, shown


async def test_a_move_does_not_queue_behind_every_table_that_is_resuming(restarted, clock):
    rest, shown = await first_wave(restarted)
    await restarted.tables.move(ask(), TABLES, RED, None)
    assert len(shown) < TABLES

    await rest
    assert {view.id for view in shown} == set(range(1, TABLES + 1))
    assert all(view.deadline > clock.now and not view.closed for view in shown)
    assert (await restarted.bank.status(ask())).account.held == 2
    assert await restarted.check() == []


async def test_a_stale_press_shows_a_table_ahead_of_its_wave(restarted, monkeypatch):
    monkeypatch.setattr(resuming, "WAVE_GAP_SECONDS", 3600)
    rest, shown = await first_wave(restarted)
    with pytest.raises(Stale):
        await restarted.tables.move(ask(), TABLES, Move("ready"), turn=99)
    rest.cancel()
    assert [view.id for view in shown[resuming.WAVE :]] == [TABLES]


async def test_stopping_ends_the_resuming(restarted, caplog):
    rest, shown = await first_wave(restarted)
    await restarted.close()
    await rest
    assert len(shown) == resuming.WAVE
    assert caplog.text == ""


async def test_a_wave_waits_for_room_but_not_for_ever(restarted):
    shown, seen_when_asked = [], []
    restarted.display.on_change = shown.append

    await restarted.running.resuming.every_table(
        has_room=lambda: seen_when_asked.append(len(shown))
    )

    assert seen_when_asked == [10] * resuming.MOST_GAPS + [20] * resuming.MOST_GAPS
    assert len(shown) == TABLES


async def test_a_table_can_be_resumed_before_the_first_wave_and_only_once(restarted):
    shown = []
    restarted.display.on_change = shown.append
    assert await restarted.running.resuming.prepare() == TABLES

    assert await restarted.running.resuming.now(TABLES)
    assert not await restarted.running.resuming.now(TABLES + 1)
    assert [view.id for view in shown] == [TABLES]

    await restarted.running.resuming.every_table()
    assert sorted(view.id for view in shown) == list(range(1, TABLES + 1))


async def test_a_table_that_nobody_can_press_resumes_first_and_an_idle_one_last(
    restarted, db, clock
):
    await restarted.tables.move(ask(), 20, RED, None)
    race, _ = await restarted.tables.open(ask(), "race", lambda _: RaceTable())
    await restarted.tables.move(ask(), race.id, Move("bet", Amount(2), ("1",)), None)
    assert (await run_out_the_clock(restarted, race.id)).wait == RUNNING
    await restarted.close()

    async with running(db, clock) as again:
        shown = []
        again.display.on_change = shown.append
        await again.running.resuming.every_table()

    assert [view.id for view in shown[:4]] == [race.id, 20, 1, 2]


async def test_waves_grow_when_their_commits_are_slow(restarted, monkeypatch):
    shown, seen_when_asked = [], []
    restarted.display.on_change = shown.append
    monkeypatch.setattr(resuming, "LEAST_A_SECOND", 10**9)
    monkeypatch.setattr(resuming, "LARGEST_WAVE", 12)

    await restarted.running.resuming.every_table(lambda: not seen_when_asked.append(len(shown)))

    assert seen_when_asked == [10, 22]


@pytest.fixture
def redone(monkeypatch):
    """The names of the slow things that have been done since it was last cleared."""
    done = []

    def noting(name, original, *args, **named):
        done.append(name)
        return original(*args, **named)

    for module, name in ((live, "decode"), (dealer, "seal"), (kit, "Betting")):
        monkeypatch.setattr(module, name, partial(noting, name, getattr(module, name)))
    return done


async def test_the_first_move_after_a_start_finds_its_hand_ready(casino, db, clock, redone):
    view, _ = await casino.tables.open(
        ask(), "practice", lambda _: PracticeTable.against(ANA.id, 1, "easy")
    )
    assert view.wait.players == (ANA.id,)
    await casino.close()
    rules._in_play.clear()

    async with running(db, clock) as again:
        redone.clear()
        await again.running.resuming.prepare()
        assert redone == ["decode", "seal", "Betting"]
        moved = await again.tables.move(ask(), view.id, Move("call"), view.turn)

    assert moved.view.turn > view.turn
    assert redone == ["decode", "seal", "Betting"]


async def test_moves_that_share_a_commit_build_on_each_other_without_decoding(casino, redone):
    view, _ = await casino.tables.open(ask(), "roulette", lambda _: RouletteTable())
    commits = casino.writes.commits

    *_, last = await asyncio.gather(
        *(casino.tables.move(ask(person), view.id, RED, None) for person in (ANA, BEN, CAT))
    )

    assert casino.writes.commits == commits + 1
    assert [place.chips for place in last.view.felt.places] == [2, 2, 2]
    assert redone == []


async def test_a_move_that_was_saved_and_then_refused_leaves_no_trace(casino, monkeypatch):
    view, _ = await casino.tables.open(ask(), "roulette", lambda _: RouletteTable())

    def refuse(_):
        raise Refusal("No.")

    with monkeypatch.context() as patch:
        patch.setattr(casino.running.limits, "grow", refuse)
        with pytest.raises(Refusal):
            await casino.tables.move(ask(ANA), view.id, RED, None)

    assert casino.running.live.last_saved(view.id)[0].players == ()
    assert (await casino.tables.move(ask(BEN), view.id, RED, None)).view.seated == (BEN.id,)
    assert await casino.check() == []


async def test_a_table_that_cannot_be_read_holds_up_no_other(restarted, db, caplog):
    await restarted.close()
    sql(db, "UPDATE tables SET state = '{}' WHERE id = 7")

    async with running(db, Clock()) as again:
        await again.running.resuming.every_table()
        assert len(again.running.clocks) == TABLES - 1

    assert "Table 7 broke" in caplog.text
