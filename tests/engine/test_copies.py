"""No secret that the original has disclosed decides anything on a copy."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from bench.postgres import programs, throwaway
from data.shards import Shards
from data.sql import runs
from data.storage import UnusableDatabase
from engine.casino import Casino
from engine.database import Claim
from engine.games.roulette.table import RouletteTable
from engine.games.slots import Slots
from engine.upkeep.housekeeping import Retention
from engine.upkeep.restoring import back_up, move, restore
from engine.words.durations import DAY, HOUR
from tests.data import test_format_7 as released
from tests.engine.test_upkeep import bet_at_a_table
from tests.house import ANA, BEN, ask, running, sql

COPY = "is a backup or a copy"


async def promises(casino):
    """Every hash that Ben has been shown, and those of the open tables."""
    batch = await casino.fair.show(ask(BEN))
    tables = await casino.tables.listing(ask())
    return {batch.hash, batch.next_hash, batch.hand_hash, *(table.seal for table in tables)}


async def an_open_round(casino):
    await casino.play(ask(BEN), Slots())
    await bet_at_a_table(casino, ANA)
    return await promises(casino)


async def assert_made_safe(db, clock, promised, caplog):
    async with running(db, clock) as casino:
        assert not await promises(casino) & promised
        assert (await casino.bank.status(ask())).account[2:4] == (100, 0)
        fresh = await an_open_round(casino)
    assert caplog.text.count(COPY) == 1
    await assert_kept(db, clock, fresh)


async def assert_kept(db, clock, promised):
    async with running(db, clock) as casino:
        assert await promises(casino) == promised
        assert (await casino.bank.status(ask())).account.held == 2


@pytest.mark.both_databases
async def test_a_backup_is_made_safe_once_and_the_original_is_not(db, clock, tmp_path, caplog):
    async with running(db, clock) as casino:
        promised = await an_open_round(casino)
        await back_up(db, backup := tmp_path / "backup.db")
    await assert_made_safe(backup, clock, promised, caplog)
    await assert_kept(db, clock, promised)


@pytest.mark.parametrize("how", ["the file", "its folder", "over the original", "without its log"])
async def test_so_is_a_plain_copy(clock, tmp_path, caplog, how):
    async with running(db := tmp_path / "live/casino.db", clock) as casino:
        promised = await an_open_round(casino)
    shutil.copytree(db.parent, tmp_path / "folder")
    shutil.copy(db, tmp_path / "file.db")
    async with running(db, clock) as casino:
        await casino.fair.reveal(ask(BEN))
    if how == "over the original":
        shutil.copyfile(tmp_path / "file.db", db)
    elif how == "without its log":  # A file that is moved alone may have left commits behind.
        db = db.rename(tmp_path / "casino.db")
    else:
        db = tmp_path / ("file.db" if how == "the file" else "folder/casino.db")
    await assert_made_safe(db, clock, promised, caplog)


async def test_a_folder_may_be_renamed(clock, tmp_path):
    async with running(tmp_path / "old/casino.db", clock) as casino:
        promised = await an_open_round(casino)
    await assert_kept((tmp_path / "old").rename(tmp_path / "new") / "casino.db", clock, promised)


async def test_a_power_cut_that_empties_the_file_beside_it_loses_nothing(db, clock):
    async with running(db, clock) as casino:
        promised = await an_open_round(casino)
    Path(f"{db}.run").write_text("")
    await assert_kept(db, clock, promised)


async def test_the_database_that_a_restore_replaced_is_a_copy_from_then_on(db, clock, caplog):
    async with running(db, clock) as casino:
        await back_up(db, backup := db.with_name("backup.db"))
        promised = await an_open_round(casino)
    (await restore(backup, db)).aside.replace(db)
    await assert_made_safe(db, clock, promised, caplog)


@pytest.mark.both_databases
async def test_a_state_over_an_hour_old_keeps_its_tables_and_loses_its_unplayed_secrets(
    db, clock, monkeypatch
):
    monkeypatch.setattr(runs, "PLAYERS_PER_STEP", 0)
    async with running(db, clock) as casino:
        await an_open_round(casino)
        await casino.tables.open(ask(channel=5), "roulette", lambda _: RouletteTable())
        promised, [with_a_bet, _] = await promises(casino), await casino.tables.listing(ask())
        clock.now += DAY  # In which nobody plays.
    clock.now += HOUR
    await assert_kept(db, clock, promised)
    clock.now += HOUR + 1
    async with running(db, clock) as casino:
        assert await promises(casino) & promised == {with_a_bet.seal}
        assert len(await casino.tables.listing(ask())) == 2
        assert (await casino.fair.proof(ask(), 1)).hash in promised


@pytest.mark.parametrize("moved", [False, True])
@pytest.mark.parametrize("name", ["backup.db", "casino.db.format-7"])
async def test_an_earlier_versions_backup_is_made_safe(clock, tmp_path, name, moved):
    released.write_format_7(db := tmp_path / "casino.db")
    sql(db, "VACUUM INTO ?", str(tmp_path / "backup.db"))
    clock.now = released.NOW
    assert await released_promises(db, clock) == (True, 7)
    backup = tmp_path / name
    if moved:
        await move(backup, backup := tmp_path / "moved.db")
    assert await released_promises(backup, clock) == (False, 0)


async def test_a_copy_from_before_the_upgrade_is_made_safe_when_it_is_put_back(db, clock, tmp_path):
    released.write_format_7(db)
    shutil.copy(db, before := tmp_path / "before.db")
    clock.now = released.NOW
    assert await released_promises(db, clock) == (True, 7)
    shutil.copyfile(before, db)
    assert await released_promises(db, clock) == (False, 0)


async def released_promises(db, clock):
    """Whether Ana's hash is the one that was promised, and how many tables are open."""
    async with running(db, clock) as casino:
        shown = await casino.fair.show(request := released.ask(released.ANA))
        tables = await casino.tables.listing(request)
    return shown.hash.startswith(released.PROMISED[released.ANA][0]), len(tables)


@pytest.mark.parametrize("damage", ["a byte of the schema", "its settings", "a row of the league"])
async def test_a_damaged_database_does_not_stop_a_restore(db, clock, tmp_path, damage):
    released.write_format_7(db)
    clock.now = released.NOW
    async with running(db, clock) as casino:
        await back_up(db, backup := tmp_path / "backup.db")
        await casino.moderation.ban(released.ask(released.ADMIN), released.ANA, 0)
    if damage == "a byte of the schema":
        db.write_bytes(db.read_bytes().replace(b"CREATE TABLE runs", b"CREATE T\x8cBLE runs"))
    elif damage == "its settings":
        sql(db, "UPDATE guilds SET settings = substr(settings, 2)")
    else:
        stack = (released.GUILD, released.MONDAY, 777, 1000, 0, 0, 0)
        sql(db, "INSERT INTO contest_stacks VALUES (?, ?, ?, ?, ?, ?, ?)", *stack)
    assert not (await restore(backup, db)).carried
    assert await released_promises(db, clock) == (False, 0)
    [(banned,)] = sql(db, "SELECT banned_until > 0 FROM players WHERE user_id = ?", released.ANA.id)
    assert banned == (damage != "a byte of the schema")


@pytest.mark.both_databases
async def test_a_move_keeps_every_promise_and_its_source_names_the_way_back(db, clock, tmp_path):
    async with running(db, clock) as casino:
        promised = await an_open_round(casino)
    await move(db, there := tmp_path / "there.db")
    for attempt in (Casino.open(db), move(db, tmp_path / "third.db")):
        with pytest.raises(UnusableDatabase) as refusal:
            await attempt
        assert f"bubkiss move {there} {db}" in str(refusal.value)
    await assert_kept(there, clock, promised)

    await move(there, db)
    await assert_kept(db, clock, promised)
    await back_up(there, last_resort := tmp_path / "backup.db")
    await restore(last_resort, there)
    async with running(there, clock) as casino:
        assert not await promises(casino) & promised


@pytest.mark.parametrize("copy", [back_up, shutil.copy])
async def test_a_move_does_not_make_an_original_of_a_copy(db, pg, clock, caplog, copy):
    async with running(db, clock) as casino:
        promised = await an_open_round(casino)
    file = db.with_name("copy.db")
    await back_up(db, file) if copy is back_up else copy(db, file)
    await move(file, pg)
    await assert_made_safe(pg, clock, promised, caplog)


@pytest.mark.both_databases
async def test_a_released_casino_is_moved_with_its_hashes(db, clock, tmp_path):
    await released.write_league(db)
    await move(db, there := tmp_path / "there.db")
    clock.now = released.NOW
    async with running(there, clock) as casino:
        shown = await casino.fair.show(released.ask(released.ANA))
        assert shown.hash.startswith(released.PROMISED[released.ANA][0])
        assert len(await casino.tables.listing(released.ask(released.ANA))) == 7


@pytest.mark.parametrize("how", ["a template", "a dump"])
async def test_so_is_a_copy_that_postgres_made(postgres, pg, clock, caplog, how):
    async with running(pg, clock) as casino:
        promised = await an_open_round(casino)
    if how == "a template":
        sql(postgres.address("postgres"), f"CREATE DATABASE {pg.name}b TEMPLATE {pg.name}")
        pg = postgres.address(f"{pg.name}b")
    else:
        dump = subprocess.check_output([programs() / "pg_dump", "-Fc", pg.url])
        subprocess.run([programs() / "pg_restore", "-c", "-d", pg.url], input=dump, check=True)
    await assert_made_safe(pg, clock, promised, caplog)


@pytest.mark.usefixtures("postgres")  # Which skips it where there is none.
async def test_so_is_a_promoted_replica_but_not_a_server_that_crashed(clock, caplog):
    with throwaway(durable=False) as server:
        async with running(db := server.new_database(), clock) as casino:
            promised = await an_open_round(casino)
        server.stop(crash=True)
        server.start()
        await assert_kept(db, clock, promised)

        [(folder,)] = sql(db, "SHOW data_directory")
        server.stop()
        Path(folder, "standby.signal").touch()
        server.start()
        assert sql(db, "SELECT pg_promote()") == [(True,)]
        await assert_made_safe(db, clock, promised, caplog)


async def test_each_process_makes_its_own_shards_safe_whatever_the_count_was(pg, clock):
    guilds = (2 << 22, 3 << 22)

    async def hashes(shards):
        async with running(pg, clock, claim=Claim(shards)) as casino:
            asked = (ask(guild=guild) for guild in guilds if shards.has(guild))
            return [(await casino.fair.show(request)).hash for request in asked]

    promised = await hashes(Shards((0,), 1))
    assert await hashes(Shards((0,), 2)) == promised[:1]
    sql(pg, "UPDATE runs SET place = 'elsewhere'")
    fresh = await hashes(Shards((0,), 2)) + await hashes(Shards((1,), 2))
    assert not set(fresh) & set(promised)
    assert sql(pg, "SELECT shard_count, shard FROM runs ORDER BY 2") == [(2, 0), (2, 1)]
    assert await hashes(Shards((0,), 1)) == fresh


@pytest.mark.parametrize("keeps_backups", [True, False])
async def test_postgres_is_copied_before_a_migration(pg, clock, tmp_path, keeps_backups):
    await released.write_postgres_format_1(pg)
    async with running(pg, clock, claim=Claim(keeps_backups=keeps_backups)):
        pass
    kept = tmp_path / f"bubkiss/{pg.name}.format-1"
    assert kept.exists() == keeps_backups
    if keeps_backups:
        assert sql(kept, "PRAGMA user_version") == [(7,)]  # Which the earlier version restores.
        bankrolls = "SELECT user_id, free + held FROM accounts ORDER BY 1"
        await restore(kept, restored := tmp_path / "restored.db")
        assert sql(restored, bankrolls) == sql(pg, bankrolls) != []


@pytest.mark.both_databases
async def test_the_copies_that_the_bot_made_go_after_thirty_days(db, clock, tmp_path):
    (tmp_path / "source").mkdir()
    released.write_format_7(source := tmp_path / "source/old.db")
    async with running(source, clock) as casino:
        await casino.upkeep.run(Retention())
    left = await move(source, db)
    assert [file.name for file in left] == ["old-2027-01-15.db", "old.db.format-7"]
    await back_up(db, by_hand := tmp_path / "by-hand.db")
    copies = [*left, (await restore(by_hand, db)).aside]
    for file in (*copies, by_hand):
        os.utime(file, (clock.now, clock.now))
    async with running(db, clock) as casino:
        for days, kept in ((29, True), (2, False)):
            clock.now += days * DAY
            await casino.upkeep.run(Retention())
            assert [file.exists() for file in copies] == [kept] * 3
    assert by_hand.exists()
    assert source.exists()


async def test_daily_backups_go_by_their_number_until_they_are_switched_off(casino, db, clock):
    await casino.upkeep.run(Retention())
    [daily] = (db.parent / "backups").iterdir()
    os.utime(daily, (clock.now, clock.now))
    clock.now += 31 * DAY
    for backups_kept, kept in ((60, True), (0, False)):
        await casino.upkeep.run(Retention(backups_kept=backups_kept))
        assert daily.exists() == kept


async def test_backups_go_on_without_shard_0_which_is_named(pg, clock, tmp_path, caplog):
    keep = Retention(backup_dir=tmp_path / "daily")
    async with running(pg, clock, claim=Claim(Shards((1,), 2))) as second:
        await second.upkeep.run(keep)
        assert len(list(keep.backup_dir.iterdir())) == 1
        assert "No process runs shard 0 of 2" in caplog.text
        assert second.upkeep.idle_shards == {0}
        async with running(pg, clock, claim=Claim(Shards((0,), 2))):
            await second.upkeep.run(keep)
            assert (second.upkeep.idle_shards, second.upkeep.last_backup) == (set(), None)
