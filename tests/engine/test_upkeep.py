import asyncio

import pytest

from data.sql import retention
from data.storage import UnusableDatabase
from engine.casino import Casino
from engine.games.kinds.terms import Move
from engine.games.poker.rules import Poker
from engine.games.roulette.table import RouletteTable
from engine.games.slots import Slots
from engine.ledger.draft import MARKER_SECONDS
from engine.ledger.tallies import add_to_tally
from engine.upkeep.housekeeping import Retention
from engine.upkeep.restoring import back_up, restore
from engine.words.amounts import Amount
from tests.house import ANA, BEN, CAT, GUILD, ask, exported, run_out_the_clock, sql

DAY = 86_400
NO_BACKUPS = Retention(backups_kept=0)


async def bet_at_a_table(casino, *people):
    view, _ = await casino.tables.open(ask(), "roulette", lambda _: RouletteTable())
    for person in people:
        await casino.tables.move(ask(person), view.id, Move("bet", Amount(2), ("red",)), None)
    return view


async def an_evening(casino):
    await asyncio.gather(*(casino.play(ask(p), Poker(), Amount(1)) for p in (ANA, BEN) * 4))
    view = await bet_at_a_table(casino, ANA, BEN, CAT)
    for person in (ANA, BEN, CAT):
        await casino.tables.move(ask(person), view.id, Move("leave"), None)
    await run_out_the_clock(casino, view.id)


@pytest.mark.both_databases
async def test_history_folds_away_in_steps_that_each_leave_the_books_balanced(
    casino, clock, db, monkeypatch
):
    monkeypatch.setattr(retention, "STEP", 2)  # Shorter than a table's round.
    await an_evening(casino)
    await casino.admin.reset_player(ask(), BEN)
    await an_evening(casino)
    await bet_at_a_table(casino, CAT)
    clock.now += 91 * DAY
    await casino.play(ask(), Slots())
    before = await exported(casino, GUILD)

    steps, cutoff = 0, clock.now - 90 * DAY
    while await casino._ledger.store.edit(
        lambda editor: editor.fold_history(cutoff, add_to_tally, clock.now)
    ):
        assert await casino.check() == []
        steps += 1
    assert steps > 10
    assert sql(db, "SELECT game FROM rounds") == [("slots",)]
    assert sql(db, "SELECT count(*) FROM ledger") == [(1,)]
    assert await exported(casino, GUILD) == before

    await casino.admin.reset_player(ask(), ANA)
    await casino.play(ask(), Poker(), Amount(1))
    await casino.privacy.erase(ask(BEN))
    clock.now += 91 * DAY
    await casino.upkeep.run(NO_BACKUPS)
    assert await casino.check() == []
    assert sql(db, "SELECT id FROM rounds UNION ALL SELECT id FROM receipts") == []
    assert sql(db, "SELECT 1 FROM carried_tallies WHERE user_id = ?", BEN.id) == []
    sql(db, "UPDATE carried_chips SET free = free + 1")
    assert await casino.check() != []


async def test_one_backup_a_day_is_kept_in_rotation(casino, clock, db):
    await casino.play(ask(), Slots())
    folder = db.parent / "backups"
    folder.mkdir()
    (folder / "casino-other-2020-01-01.db").touch()
    (folder / "casino-2099-01-01.db").touch()
    for _ in range(8):
        await casino.upkeep.run(Retention(backups_kept=3))
        clock.now += DAY // 2
    days = ["2027-01-16", "2027-01-17", "2027-01-18", "2099-01-01", "other-2020-01-01"]
    assert sorted(file.name for file in folder.iterdir()) == [f"casino-{day}.db" for day in days]
    assert sql(folder / "casino-2027-01-18.db", "SELECT count(*) FROM rounds") == [(1,)]


async def test_a_restore_retires_every_secret_and_refunds_open_rounds(casino, db, tmp_path):
    await casino.play(ask(BEN), Slots())
    known = await casino.fair.show(ask(BEN))
    await bet_at_a_table(casino, ANA)
    await back_up(db, copy := tmp_path / "copy.db")
    await casino.play(ask(CAT), Slots())
    await casino.close()

    aside = (await restore(copy, db)).aside
    assert sql(aside, "SELECT count(*) FROM rounds") == [(2,)]
    restored = await Casino.open(db)
    try:
        fresh = await restored.fair.show(ask(BEN))
        assert not {fresh.hash, fresh.next_hash} & {known.hash, known.next_hash}
        assert (await restored.fair.proof(ask(), 1)).hash == known.hash
        assert (await restored.bank.status(ask())).account[2:4] == (100, 0)
        assert await restored.check() == []
    finally:
        await restored.close()


async def test_a_bad_backup_or_target_is_refused_with_nothing_changed(casino, db, tmp_path):
    await casino.play(ask(), Slots())
    notes, cut, cooked = tmp_path / "notes.txt", tmp_path / "cut.db", tmp_path / "cooked.db"
    notes.write_text("not a database, and precious")
    for target, why in ((notes, "not a Bubkiss"), (db, "itself"), (tmp_path, "folder")):
        with pytest.raises(UnusableDatabase, match=why):
            await back_up(db, target)
    assert notes.read_text() == "not a database, and precious"

    await back_up(db, cooked)
    cut.write_bytes(cooked.read_bytes()[:-8192])
    sql(cooked, "UPDATE accounts SET free = 1000")
    await casino.close()
    before = db.read_bytes()
    for source in (notes, cut, cooked, tmp_path / "missing.db", db):
        with pytest.raises(UnusableDatabase):
            await restore(source, db)
    assert db.read_bytes() == before
    with pytest.raises(UnusableDatabase, match="Move it away"):
        await restore(cooked, notes)


async def test_playing_calls_off_a_servers_erasure(casino, clock):
    await casino.play(ask(), Slots())
    await casino.upkeep.note_guilds([GUILD], present=False)
    await casino.play(ask(), Slots())
    clock.now += 31 * DAY
    await casino.upkeep.run(NO_BACKUPS)
    assert (await casino.bank.status(ask())).tallies[0].hands == 2


async def fold_all(casino, clock):
    while await casino._ledger.store.edit(
        lambda editor: editor.fold_history(clock.now - 90 * DAY, add_to_tally, clock.now)
    ):
        assert await casino.check() == []


@pytest.mark.parametrize("fast_rounds", [1, 12])
@pytest.mark.both_databases
async def test_folding_goes_on_past_rows_from_a_clock_that_was_fast(
    casino, clock, db, monkeypatch, fast_rounds
):
    monkeypatch.setattr(retention, "STEP", 2)
    monkeypatch.setattr(retention, "_ONE_ROUND", 2)
    await casino.play(ask(), Slots())
    clock.now += 3650 * DAY
    await casino.bank.daily(ask())
    for _ in range(fast_rounds):
        await casino.play(ask(), Poker(), Amount(1))
    clock.now -= 3650 * DAY
    await casino.play(ask(), Poker(), Amount(1))

    await fold_all(casino, clock)
    assert sql(db, "SELECT count(*) FROM rounds") == [(fast_rounds + 2,)]
    clock.now += 91 * DAY
    await fold_all(casino, clock)
    assert sql(db, "SELECT id FROM rounds UNION ALL SELECT id FROM ledger") == []
    await casino.upkeep.run(NO_BACKUPS)
    assert sql(db, "SELECT id FROM receipts") == []


async def test_a_clock_that_was_slow_folds_nothing_early(casino, clock, db):
    await casino.play(ask(), Slots())
    for years in (-10, 10):
        clock.now += years * 365 * DAY
        await casino.play(ask(), Slots())
        await fold_all(casino, clock)
    assert sql(db, "SELECT count(*) FROM rounds") == [(3,)]


@pytest.mark.both_databases
async def test_a_marker_from_a_clock_that_was_fast_lasts_its_usual_time(casino, clock, db):
    clock.now += 3650 * DAY
    await casino.privacy.erase(ask())
    clock.now -= 3650 * DAY
    for wait, left in ((0, 1), (MARKER_SECONDS - 1, 1), (1, 0)):
        clock.now += wait
        await casino.upkeep.run(NO_BACKUPS)
        assert sql(db, "SELECT count(*) FROM players") == [(left,)]


@pytest.mark.both_databases
async def test_every_step_of_housekeeping_leaves_books_that_pass(casino, clock, db, monkeypatch):
    monkeypatch.setattr(retention, "STEP", 2)
    clock.now = clock.now // DAY * DAY - 60
    await an_evening(casino)
    clock.now += 120  # Into the next day.
    for person in (ANA, BEN) * 3:
        await casino.contest.play(ask(person), Slots(), Amount(5))
    await casino.play(ask(guild=5), Slots())
    await casino.upkeep.note_guilds([5], present=False)
    clock.now += 98 * DAY
    await casino.calendar.run()

    store, edit, steps = casino._ledger.store, casino._ledger.store.edit, []

    async def edit_and_check(*script):
        more = await edit(*script)
        steps.append(await casino.check())
        return more

    monkeypatch.setattr(store, "edit", edit_and_check)
    await casino.upkeep.run(NO_BACKUPS)
    assert len(steps) > 15
    assert not any(steps)
    assert sql(db, "SELECT 1 FROM rounds UNION ALL SELECT 1 FROM contest_stacks") == []
