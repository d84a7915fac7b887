import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

from data.rows import Receipt
from data.sqlite import schema
from data.sqlite.store import Store
from data.storage import StorageError, UnusableDatabase
from data.writer import MAX_GROUP, USUAL_GROUP
from tests.data.test_both_stores import put
from tests.house import sql


@pytest.fixture
async def store(db):
    store = await Store.open(db)
    yield store
    await store.close()


async def test_writes_are_durable(store):
    async def pragmas(db):
        return await db.execute_fetchall("SELECT * FROM pragma_journal_mode, pragma_synchronous")

    assert await store.write_alone(pragmas) == [("wal", 2)]


async def test_waiting_writes_share_one_commit(store):
    statements = await traced(store)
    await asyncio.gather(*(put(store, Receipt(n, 0)) for n in range(USUAL_GROUP)))
    assert statements.count("COMMIT") == 1


async def traced(store):
    """The statements that the writer runs from now on."""
    statements = []
    await store.write_alone(lambda db: db.set_trace_callback(statements.append))
    statements.clear()
    return statements


async def test_a_lock_is_waited_for_once_however_many_writes_are_queued(store, db):
    statements = await traced(store)
    with closing(sqlite3.connect(db, isolation_level=None)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        writes = [put(store, Receipt(n, 0)) for n in range(2 * MAX_GROUP + 1)]
        *refusals, emptied = await asyncio.gather(*writes, store.purge(), return_exceptions=True)
    assert ({type(refusal) for refusal in refusals}, emptied) == ({StorageError}, None)
    assert statements == ["BEGIN IMMEDIATE"]
    await put(store, Receipt(99, 0))
    assert sql(db, "SELECT id FROM receipts") == [(99,)]


async def test_the_writer_empties_the_log_once_for_all_who_ask(store, db):
    statements = await traced(store)
    first = asyncio.create_task(put(store, Receipt(1, 0)))
    leaver, *others = (asyncio.create_task(store.purge()) for _ in range(5))
    await asyncio.sleep(0)
    leaver.cancel()
    await asyncio.gather(first, *others)
    assert Path(f"{db}-wal").stat().st_size == 0
    assert statements.count("PRAGMA wal_checkpoint(TRUNCATE)") == 1

    await put(store, Receipt(2, 0))
    await store.purge()
    assert Path(f"{db}-wal").stat().st_size == 0


async def test_emptying_the_log_soon_gives_way_to_a_long_read(store, db):
    statements = await traced(store)
    async with store.reading_at_length() as reader:
        await reader.execute_fetchall("SELECT * FROM receipts")
        await asyncio.gather(put(store, Receipt(1, 0)), store.purge(), put(store, Receipt(2, 0)))
    assert [statement for statement in statements if statement.startswith("PRAGMA")] == [
        "PRAGMA busy_timeout = 200",
        "PRAGMA wal_checkpoint(TRUNCATE)",
        "PRAGMA busy_timeout = 1500",
    ]
    assert sql(db, "SELECT id FROM receipts") == [(1,), (2,)]
    assert not store.writes.failures


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"C:\My bots\b.db", "file:///C:/My%20bots/b.db"),
        (r"\\nas\backups\b.db", "file:////nas/backups/b.db"),
    ],
)
def test_a_windows_path_becomes_a_uri_without_a_host(path, uri):
    assert schema.uri_of(PureWindowsPath(path)) == uri


async def test_a_name_that_means_something_in_a_uri_is_only_a_name(tmp_path):
    path = tmp_path / "café #1 100%41.db"
    await (await Store.open(path)).close()
    assert await schema.version_of(path) == len(schema.MIGRATIONS)


async def make_newer(db):
    await (await Store.open(db)).close()
    sql(db, "PRAGMA user_version = 999")


async def make_foreign(db):
    sql(db, "CREATE TABLE recipes (name)")


async def make_text(db):
    db.write_text("user_id,bankroll\n1,100\n" * 50)


@pytest.mark.parametrize(
    ("make", "reason"),
    [(make_newer, "newer Bubkiss"), (make_foreign, "not a Bubkiss"), (make_text, "not a Bubkiss")],
)
async def test_a_file_that_is_not_ours_to_use_is_refused_untouched(db, make, reason):
    await make(db)
    before = db.read_bytes()
    with pytest.raises(UnusableDatabase, match=reason):
        await Store.open(db)
    assert db.read_bytes() == before


async def test_a_folder_is_refused(tmp_path):
    with pytest.raises(UnusableDatabase, match="is a folder"):
        await Store.open(tmp_path)


async def test_migrations_follow_a_backup_and_apply_together_or_not_at_all(store, db, monkeypatch):
    await put(store, Receipt(1, 0))
    await store.close()
    released, good = list(schema.MIGRATIONS), "ALTER TABLE receipts ADD extra INTEGER DEFAULT 7;"

    monkeypatch.setattr(schema, "MIGRATIONS", [*released, good, "DROP TABLE nothing_here;"])
    with pytest.raises(UnusableDatabase):
        await Store.open(db)
    assert sql(db, "SELECT * FROM receipts") == [(1, 0)]

    monkeypatch.setattr(schema, "MIGRATIONS", [*released, good])
    await (await Store.open(db)).close()
    assert sql(db, "SELECT * FROM receipts") == [(1, 0, 7)]
    assert sql(db, "PRAGMA user_version") == [(len(released) + 1,)]
    assert sql(f"{db}.format-{len(released)}", "SELECT * FROM receipts") == [(1, 0)]
