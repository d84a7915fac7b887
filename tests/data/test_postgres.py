"""What only PostgreSQL has: addresses, shards, standbys and a connection that can break."""

import asyncio
import socket
import sqlite3
import time
from contextlib import AsyncExitStack, closing

import pytest

from bench.postgres import PASSWORD, throwaway
from bench.relay import COMMITTED, LOADED, SAVED, relayed
from data.needs import Needs
from data.postgres import contact, lease, schema, writer
from data.postgres.address import parse_address
from data.postgres.connection import Connection
from data.postgres.dialect import translate
from data.rows import TABLE_OF, Receipt
from data.shards import Shards
from data.sqlite import schema as file_schema
from data.storage import StorageError, Unconfirmed, UnusableDatabase
from engine.database import Claim, locate, open_storage
from tests.data.test_both_stores import put
from tests.house import sql

EVEN, ODD = Shards((0,), 2), Shards((1,), 2)
OF_ODD = 1 << 22


@pytest.fixture(autouse=True)
def quickly(monkeypatch):
    monkeypatch.setattr(lease, "POLL_SECONDS", 0.02)
    monkeypatch.setattr(lease, "GRACE_SECONDS", 0.02)
    monkeypatch.setattr(writer, "TICK_SECONDS", 0.02)


@pytest.fixture
async def opened(pg):
    async with AsyncExitStack() as stack:

        async def opened(claim=None, address=pg):
            store = await open_storage(address, claim=claim)
            stack.push_async_callback(store.close)
            return store

        yield opened


@pytest.fixture
async def relay(postgres):
    async with relayed(postgres.port) as relay:
        yield relay


@pytest.fixture
def far(postgres, pg, relay):
    return postgres.address(pg.name, relay.port)


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.01)


async def standby(opened, shards, address=None):
    """Gives its claim, and the task that ends when it has taken over."""
    claim = Claim(shards)
    opening = asyncio.create_task(opened(claim, *filter(None, [address])))
    await until(lambda: claim.waiting or opening.done())
    assert not opening.done()
    return claim, opening


def receipts(db):
    return [id_ for (id_,) in sql(db, "SELECT id FROM receipts ORDER BY id")]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("postgresql://ana:s3cret@db:5433/casino", "postgresql://ana@db:5433/casino"),
        (" postgres://ana:s3cret%40@[::1],b:1/c?sslmode=require", "postgres://ana@[::1],b:1/c"),
        ("postgresql:///casino?host=/run/postgresql&password=s3cret", "postgresql:///casino"),
    ],
)
def test_an_address_is_shown_without_its_password(text, shown):
    address = locate(text)
    assert (str(address), address.url) == (shown, text.strip())
    assert "s3cret" not in repr(address)


@pytest.mark.parametrize(
    "text",
    [
        *(f"postgresql://ana:s3cret{sign}s3cret@db/casino" for sign in "@/?#"),
        "postgresql://ana:12/s3cret@db/casino",
        "postgresql://ana:s3cret",
        "postgresql:/ana:s3cret@db/casino",
        "postgresql+asyncpg://ana:s3cret@db/casino",
        "mysql://ana:s3cret@db/casino",
        "host=db password=s3cret",
        "postgresql//ana:s3cret@db/casino",
        "postgresql://ana@db/casino&password=s3cret",
    ],
)
def test_an_address_that_cannot_be_read_is_refused_and_not_repeated(text):
    with pytest.raises(ValueError, match="in the form postgresql://user") as refusal:
        locate(text)
    assert "s3cret" not in str(refusal.value)


def test_only_parameters_are_numbered_and_each_has_its_own_type():
    assert translate("SELECT ':a ? {}', :b, :a, :b", {"a": "x", "b": 1, "unused": None}) == (
        "SELECT ':a ? {}', $1::bigint, $2::text, $1::bigint",
        [1, "x"],
    )


async def test_both_databases_have_the_same_columns_in_the_order_of_their_rows(opened, pg):
    await opened()
    with closing(sqlite3.connect(":memory:")) as file:
        file.executescript("".join(file_schema.MIGRATIONS))
        theirs = file.execute(
            'SELECT t.name, c.name, c."notnull" OR c.pk FROM sqlite_schema t,'
            " pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'"
            " ORDER BY t.name, c.cid"
        ).fetchall()
    ours = sql(
        pg,
        "SELECT table_name, column_name, is_nullable = 'NO' FROM information_schema.columns"
        " WHERE table_schema = 'public' AND table_name NOT IN"
        " ('bubkiss_format', 'writers', 'last_ids', 'turns') ORDER BY table_name, ordinal_position",
    )
    assert ours == theirs
    for kind, table in TABLE_OF.items():
        assert [c for t, c, _ in ours if t == table][-len(kind._fields) :] == list(kind._fields)


async def test_commits_are_durable_whatever_the_database_prefers(opened, pg):
    sql(pg, f"ALTER DATABASE {pg.name} SET synchronous_commit = off")
    store = await opened()
    [(setting,)] = await store.edit(lambda editor: editor._db.fetch("SHOW synchronous_commit"))
    assert setting == "on"


async def test_a_foreign_database_or_a_newer_format_is_refused_untouched(pg):
    sql(pg, "CREATE TABLE recipes (name text)")
    with pytest.raises(UnusableDatabase, match=r"not a Bubkiss database .*recipes"):
        await open_storage(pg, claim=Claim())
    assert sql(pg, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == [("recipes",)]

    sql(pg, "DROP TABLE recipes")
    with pytest.raises(UnusableDatabase, match="no casino"):
        await open_storage(pg, upgrade=False)
    await (await open_storage(pg)).close()
    sql(pg, "UPDATE bubkiss_format SET version = 999")
    with pytest.raises(UnusableDatabase, match="newer Bubkiss"):
        await open_storage(pg, claim=Claim())
    assert sql(pg, "SELECT count(*) FROM writers") == [(1,)]


async def test_a_server_that_cannot_be_reached_is_named_without_the_password(postgres, pg):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address, cause, may_pass in (
            (postgres.address(pg.name, closed.getsockname()[1]), "Connect call failed", True),
            (postgres.address("missing"), "does not exist", False),
            (parse_address(pg.url.replace(PASSWORD, f"{PASSWORD}x")), "authentication", False),
            (parse_address(f"{pg.url}?sslmode=verify-full"), "root certificate", False),
            (parse_address(f"{pg.url}?sslmode={PASSWORD}"), "an option", False),
        ):
            with pytest.raises(UnusableDatabase, match=cause) as refusal:
                await open_storage(address, claim=Claim())
            assert refusal.value.may_pass is may_pass
            assert PASSWORD not in str(refusal.value)


async def test_a_migration_waits_for_every_process_and_applies_whole_or_not_at_all(
    opened, pg, monkeypatch
):
    old = await opened(Claim(EVEN))
    await put(old, Receipt(1, 0))
    released, good = list(schema.MIGRATIONS), "ALTER TABLE meta ADD extra bigint;"
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, good, "DROP TABLE nothing_here;"])
    _, opening = await standby(opened, ODD)
    await old.close()
    with pytest.raises(UnusableDatabase, match="nothing_here"):
        await opening

    monkeypatch.setattr(schema, "MIGRATIONS", [*released, good])
    await asyncio.gather(opened(Claim(EVEN)), opened(Claim(ODD)))
    assert sql(pg, "SELECT version FROM bubkiss_format") == [(len(released) + 1,)]
    assert receipts(pg) == [1]


async def test_a_process_writes_only_its_own_shards_and_the_count_is_one_for_all(opened, pg):
    even, odd = await opened(Claim(EVEN)), await opened(Claim(ODD))
    await odd.write(Needs(OF_ODD), lambda book: book.put(Receipt(1, 0)))
    with pytest.raises(ValueError, match="another process's shard"):
        await even.write(Needs(OF_ODD), lambda book: book.put(Receipt(2, 0)))
    for claim in (Claim(Shards((2,), 3)), Claim(), None):
        with pytest.raises(UnusableDatabase, match="a shard count of 2"):
            await opened(claim)
    assert receipts(pg) == [1]


async def test_a_standby_takes_all_of_its_shards_or_none(opened):
    second = await opened(Claim(Shards((1,), 2)))
    claim, opening = await standby(opened, Shards((0, 1), 2))
    first = await opened(Claim(Shards((0,), 2)))
    await second.close()
    await asyncio.sleep(0.1)
    assert claim.waiting
    await first.close()
    await put(await opening, Receipt(1, 0))
    assert not claim.waiting


async def test_a_standby_outlasts_its_own_connection(opened, far, relay):
    owner = await opened(Claim())
    claim, opening = await standby(opened, Claim().shards, far)
    for _ in range(2):
        relay.cut()
        await until(lambda: claim.cut_off)
        await until(lambda: not claim.cut_off)
    await owner.close()
    await put(await opening, Receipt(1, 0))


@pytest.mark.parametrize("kind", ["group", "edit"])
async def test_a_commit_whose_answer_is_lost_is_found_by_its_receipt(opened, far, relay, pg, kind):
    store, followed = await opened(address=far), []
    await put(store, Receipt(1, 0))

    def decide(book):
        book.put(Receipt(2, 0))
        return "made"

    async def script(editor):
        made = decide(book := await editor.load([Needs(1)]))
        await editor.save(book)
        return made

    relay.lose_answer(SAVED if kind == "group" else COMMITTED)
    writing = (
        store.write(Needs(1), decide, followed.append)
        if kind == "group"
        else store.edit(script, followed.append)
    )
    assert (await writing, followed, relay.sprung) == ("made", ["made"], 1)
    await put(store, Receipt(3, 0))
    assert receipts(pg) == [1, 2, 3]


async def test_a_commit_that_never_arrived_is_refused_and_a_lost_load_goes_unnoticed(
    opened, far, relay, pg
):
    store = await opened(address=far)
    await put(store, Receipt(1, 0))
    relay.lose_request_after(LOADED)
    with pytest.raises(StorageError) as refusal:
        await put(store, Receipt(2, 0))
    assert type(refusal.value) is StorageError
    relay.lose_answer(LOADED)
    await put(store, Receipt(3, 0))
    assert (receipts(pg), relay.sprung) == ([1, 3], 2)


@pytest.mark.parametrize("stopped", [False, True])
async def test_a_commit_in_doubt_waits_for_the_database_or_says_that_it_is_in_doubt(
    opened, far, relay, pg, monkeypatch, stopped
):
    monkeypatch.setattr(contact, "PATIENCE_SECONDS", 0.05)
    monkeypatch.setattr("data.postgres.connection.CONNECT_SECONDS", 0.5)
    store = await opened(address=far)
    await put(store)
    relay.lose_answer(SAVED, then_closed=True)
    in_doubt = asyncio.create_task(put(store, Receipt(1, 0)))
    await until(lambda: store.writes.failing)
    with pytest.raises(Unconfirmed):  # For all that it knows, a standby is playing this one.
        await put(store, Receipt(2, 0))
    assert not in_doubt.done()
    if stopped:
        store.stop_waiting()
        with pytest.raises(Unconfirmed):
            await in_doubt
    else:
        relay.is_open.set()
        await in_doubt
    assert receipts(pg) == [1]


async def test_a_reconnection_that_meets_silence_is_tried_again(opened, far, relay, monkeypatch):
    monkeypatch.setattr(lease, "CONNECT_SECONDS", 0.5)
    store = await opened(Claim(), far)
    relay.swallow_answer(b"SET\0")
    relay.cut()
    await until(lambda: relay.sprung and not store.writes.failing)
    await put(store, Receipt(1, 0))


async def test_a_silent_owner_is_replaced_and_can_never_write_again(
    opened, far, relay, pg, monkeypatch
):
    monkeypatch.setattr(contact, "PATIENCE_SECONDS", 0.05)
    old = await opened(claim := Claim(), far)
    _, opening = await standby(opened, claim.shards)
    relay.is_open.clear()
    held_up = asyncio.create_task(put(old, Receipt(1, 0)))
    await until(lambda: old.writes.failing)
    with monkeypatch.context() as shorter:
        shorter.setattr(lease, "SILENT_SECONDS", 0.5)
        new = await opening
    await put(new, Receipt(2, 0))
    await new.close()  # So its locks are free, but what the old one remembers is stale.

    relay.is_open.set()
    await asyncio.wait_for(claim.lost.wait(), 20)
    for attempt in (held_up, put(old, Receipt(3, 0))):
        with pytest.raises(Unconfirmed):
            await attempt
    assert receipts(pg) == [2]


async def test_a_database_that_has_lost_commits_is_noticed(opened, far, relay, pg, caplog):
    store = await opened(claim := Claim(), far)
    await put(store, Receipt(1, 0))
    sql(pg, "UPDATE writers SET commits = 0")
    relay.cut()
    await asyncio.wait_for(claim.lost.wait(), 20)
    assert "has lost commits" in caplog.text
    assert sql(pg, "SELECT place FROM runs") == [("a copy",)]


async def test_a_locked_table_is_given_up_on(opened, pg):
    store, other = await opened(), await Connection.open(pg, "other")
    await other.run("BEGIN; LOCK receipts")
    writes = [put(store, Receipt(n, 0)) for n in range(60)]
    refusals = await asyncio.gather(*writes, return_exceptions=True)
    await other.run("ROLLBACK")
    await other.close()
    assert ({type(refusal) for refusal in refusals}, store.writes.failures) == ({StorageError}, 1)
    await put(store, Receipt(99, 0))
    assert receipts(pg) == [99]


async def test_while_the_server_is_down_nothing_is_taken_and_then_it_all_goes_on(postgres):
    with throwaway(durable=False) as server:
        store = await open_storage(db := server.new_database(), claim=Claim())
        try:
            async with store.read() as records:
                await records.meta("a")
            server.stop(crash=True)
            with pytest.raises(StorageError) as refusal:
                await put(store, Receipt(1, 0))
            assert type(refusal.value) is StorageError
            assert store.writes.away_until > time.monotonic()
            server.start()
            await until(lambda: not store.writes.failing)
            await put(store, Receipt(2, 0))
            async with store.read() as records:
                assert (await records.load([Needs(1, receipt_id=2)])).get(Receipt, 2)
        finally:
            await store.close()
        assert receipts(db) == [2]
