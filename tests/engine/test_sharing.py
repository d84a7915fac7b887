"""Two processes on one PostgreSQL, and a casino that moves between the databases."""

import asyncio
import math
import os
import shutil
import sqlite3
import time
from contextlib import AsyncExitStack, closing

import pytest

from data.shards import Shards
from data.sql import retention
from data.storage import UnusableDatabase, Writes
from engine.admin.actions import Adjustment
from engine.casino import Casino
from engine.database import Claim, open_storage, sole_use
from engine.games.kinds.terms import Move
from engine.games.poker.rules import Poker
from engine.games.roulette.table import RouletteTable
from engine.games.slots import Slots
from engine.imports import Balance, Balances
from engine.ledger.tallies import add_to_tally
from engine.tables import clocks
from engine.upkeep.housekeeping import Retention
from engine.upkeep.restoring import back_up, move, restore
from engine.words.amounts import Amount
from engine.words.errors import Unavailable
from engine.words.text import Text
from tests.data import test_formats as released
from tests.engine.test_upkeep import DAY, an_evening, bet_at_a_table
from tests.house import ANA, BEN, GUILD, ask, exported, run_out_the_clock, sql

GUILDS = (2 << 22, 3 << 22)


@pytest.fixture
async def pair(pg, clock):
    async with AsyncExitStack() as stack:

        async def pair():
            await stack.aclose()
            claims = [Claim(Shards((shard,), 2)) for shard in range(2)]
            casinos = [await Casino.open(pg, clock=clock, claim=claim) for claim in claims]
            for casino in casinos:
                stack.push_async_callback(casino.close)
            return casinos

        yield pair


async def leave_something_of_everything(casino, guild):
    for _ in range(3):
        await casino.play(ask(guild=guild), Poker(), Amount(1))
        await casino.contest.play(ask(guild=guild), Slots(), Amount(5))
    view, _ = await casino.tables.open(ask(guild=guild), "roulette", lambda _: RouletteTable())
    await casino.tables.move(ask(BEN, guild), view.id, Move("bet", Amount(2), ("red",)), None)


async def test_each_process_resumes_times_and_tidies_only_its_own_servers(
    pair, pg, clock, tmp_path, monkeypatch, no_logged_errors
):
    monkeypatch.setattr(retention, "WINDOW", 2)  # So that some hold only the other's rows.
    await asyncio.gather(*map(leave_something_of_everything, await pair(), GUILDS))
    clock.now += 91 * DAY
    first, second = await pair()
    theirs = f"season_id IN (SELECT id FROM seasons WHERE guild_id = {GUILDS[0]})"
    queries = [f"ledger WHERE {theirs}", f"rounds WHERE {theirs}", "receipts"]
    queries += [f"{t} WHERE guild_id = {GUILDS[0]}" for t in ("mail", "tables", "contest_stacks")]

    def the_firsts_rows():
        return [sorted(sql(pg, f"SELECT * FROM {query}")) for query in queries]

    before, resumed = the_firsts_rows(), []
    assert all(before)
    second.display.on_change = resumed.append
    await second.running.resuming.every_table()
    await second.calendar.run()
    await second.upkeep.run(keep := Retention(backup_dir=tmp_path / "daily"))
    assert [view.guild_id for view in resumed] == [GUILDS[1]]
    assert await second.upkeep.present_guilds() == {GUILDS[1]}
    assert the_firsts_rows() == before
    assert sql(pg, "SELECT count(*) FROM rounds") == [(6,)]
    assert not keep.backup_dir.exists()
    assert await second.check() == []

    await first.calendar.run()
    await first.upkeep.run(keep)
    assert sql(pg, "SELECT id FROM rounds UNION SELECT id FROM receipts") == []
    assert len(list(keep.backup_dir.iterdir())) == 1
    assert await first.check() == []


async def test_what_two_processes_wrote_in_turn_is_folded_by_one(pair, pg, clock, monkeypatch):
    monkeypatch.setattr(retention, "STEP", 3)
    casinos = await pair()
    for turn in range(8):  # The ledger's ids alternate, but each has its own run of round ids.
        for casino, guild in zip(casinos, GUILDS, strict=True):
            await casino.play(ask(guild=guild), Poker(), Amount(1))
            if turn == 3:
                await casino.admin.reset_player(ask(guild=guild), ANA)
    for casino in casinos:
        await casino.close()
    clock.now += 91 * DAY
    one = await Casino.open(pg, clock=clock)
    try:
        fold = one._ledger.store.edit
        while await fold(
            lambda editor: editor.fold_history(clock.now - DAY, add_to_tally, clock.now)
        ):
            assert await one.check() == []
        assert sql(pg, "SELECT won + lost + pushed FROM carried_tallies") == [(4,), (4,)]
        await one.admin.reset_player(ask(guild=GUILDS[0]), ANA)
        await one.play(ask(guild=GUILDS[0]), Poker(), Amount(1))
        assert await one.check() == []
    finally:
        await one.close()


async def test_a_clock_does_not_count_the_time_that_the_server_is_away(casino):
    view, steps, writes = await bet_at_a_table(casino, ANA), [], Writes()

    async def refuse(due):
        steps.append(due.step.name)
        raise Unavailable

    table_clocks = clocks.Clocks(writes, refuse)
    table_clocks.changed(view)
    await table_clocks._ring(view.id)
    table_clocks._clocks[view.id].refused_at -= 2 * clocks.STALL_SECONDS
    for writes.away_until in (math.inf, time.monotonic(), -math.inf):
        await table_clocks._ring(view.id)
    await table_clocks.stop()
    assert steps == ["TIME_OUT", "FRESH_TURN", "FRESH_TURN", "GIVE_UP"]


def contents(path):
    with closing(sqlite3.connect(path)) as file:
        dump = file.iterdump()
        return sorted(line for line in dump if line.startswith("INSERT") and not _is_unused(line))


def _is_unused(line):
    if line.startswith(('INSERT INTO "runs"', 'INSERT INTO "meta"')):  # They say where it is.
        return True
    return "sqlite_sequence" in line and (line.endswith(",0);") or "'jobs'" in line)


async def test_a_released_casino_moves_there_and_back_and_plays_on(pg, tmp_path):
    released.write_format_1(old := tmp_path / "old.db")
    shutil.copy(old, twin := tmp_path / "twin.db")
    await move(old, pg)
    await back_up(pg, backup := tmp_path / "backup.db")
    await move(pg, back := tmp_path / "back.db")
    await (await open_storage(twin)).close()
    assert contents(back) == contents(backup) == contents(twin)
    await move(back, pg)

    casino = await Casino.open(pg)
    try:
        await casino.running.resuming.every_table()
        assert "Your cards" in str(await casino.tables.look(ask(released.ANA, released.GUILD), 5))
        [channel] = (await casino.settings(ask(guild=released.GUILD))).channels
        await casino.play(ask(released.ANA, released.GUILD, channel), Poker(), Amount(1))
        await casino.admin.adjust(ask(guild=released.GUILD), released.BEN, Adjustment("+", 1))
        await run_out_the_clock(casino, 1, released.GUILD)
        assert await casino.check() == []
    finally:
        await casino.close()


async def test_a_move_is_refused_with_both_sides_as_they_were(pg, tmp_path):
    file, other = tmp_path / "file.db", tmp_path / "other.db"
    with pytest.raises(UnusableDatabase, match="no database"):
        await move(file, pg)
    with pytest.raises(UnusableDatabase, match="no casino"):
        await move(pg, file)
    for db in (file, pg):
        casino = await Casino.open(db)
        await casino.play(ask(), Slots())
        if db is pg:
            for ends in ((pg, other), (file, pg)):
                with pytest.raises(UnusableDatabase, match="in use"):
                    await move(*ends)
        await casino.close()
    for ends in ((pg, file), (file, pg)):
        with pytest.raises(UnusableDatabase, match="already holds a casino"):
            await move(*ends)
    with sole_use(file), pytest.raises(UnusableDatabase, match="in use"):
        await move(file, other)
    sql(pg, "UPDATE accounts SET free = free + 1")
    with pytest.raises(UnusableDatabase, match=r"Nothing was moved.*do not balance"):
        await move(pg, other)
    assert not other.exists()
    assert [sql(db, "SELECT count(*) FROM rounds") for db in (file, pg)] == [[(1,)]] * 2


@pytest.mark.both_databases
async def test_a_backup_of_either_is_restored_into_either(casino, db, pg, tmp_path):
    await an_evening(casino)
    await bet_at_a_table(casino, ANA)
    await back_up(db, backup := tmp_path / "backup.db")
    await casino.play(ask(), Slots())
    rounds, bankrolls = (
        sql(backup, "SELECT id, drawn FROM rounds ORDER BY id"),
        sql(backup, "SELECT user_id, free + held, 0 FROM accounts ORDER BY user_id"),
    )
    await casino.close()
    for target in (pg, tmp_path / "casino.db"):
        aside = (await restore(backup, target)).aside
        assert sql(target, "SELECT id, drawn FROM rounds ORDER BY id") == rounds
        assert sql(target, "SELECT user_id, free, held FROM accounts ORDER BY 1") == bankrolls
        assert sql(target, "SELECT DISTINCT secret FROM players") == [("",)]
        assert bool(aside) == (target == db)
        if aside:
            assert sql(aside, "SELECT count(*) FROM rounds") == [(len(rounds) + 1,)]
            assert aside.stat().st_mode & 0o077 == 0 or os.name == "nt"


async def test_a_nul_in_a_name_or_a_reason_stops_nothing(casino, db, pg, clock):
    await casino.admin.adjust(ask(), ANA, Adjustment("+", 1))
    await casino.close()
    sql(db, "UPDATE admin_log SET reason = ?", "a\0b")
    await move(db, pg)
    there = await Casino.open(pg, clock=clock)
    try:
        await there.admin.adjust(ask(), ANA, Adjustment("+", 1), "c\0d")
        await there.transfers.bring_in(
            ask(), Balances(Text("CSV"), [Balance(BEN.id, "B\0en", 5)], [])
        )
        assert f"{BEN.id},Ben,5" in await exported(there, GUILD)
    finally:
        await there.close()
    assert sql(pg, "SELECT reason FROM admin_log ORDER BY id LIMIT 2") == [("ab",), ("cd",)]
