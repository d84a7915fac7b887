"""What the storage interface promises, on either database."""

import asyncio
import sqlite3

import asyncpg
import pytest

from data.needs import Needs
from data.rows import MAX_CHIPS, Account, Entry, Letter, Receipt
from data.storage import StorageError
from engine.database import Address, open_storage
from tests.house import sql

pytestmark = pytest.mark.both_databases


@pytest.fixture
async def store(db):
    store = await open_storage(db)
    yield store
    await store.close()


def put(store, *rows, then=None):
    def decide(book):
        for row in rows:
            book.put(row)
        if then:
            raise then

    return store.write(Needs(1), decide)


async def test_a_crash_or_a_rejected_row_does_not_spoil_its_group(store, db):
    outcomes = await asyncio.gather(
        put(store, Receipt(1, 0)),
        put(store, Receipt(2, 0), then=ZeroDivisionError()),
        put(store, Receipt(3, 0), Account(1, 1, free=MAX_CHIPS, held=1)),
        put(store, Receipt(4, 0)),
        return_exceptions=True,
    )
    rejection = asyncpg.CheckViolationError if isinstance(db, Address) else sqlite3.IntegrityError
    assert [type(o) for o in outcomes[1:3]] == [ZeroDivisionError, rejection]
    assert sql(db, "SELECT id FROM receipts") == [(1,), (4,)]


async def test_the_ledger_door_refuses_an_overdraft(store):
    overdraft = Entry(1, 1, 0, "round", free=-6)
    with pytest.raises(ValueError, match="-1 free"):
        await store.write(Needs(1), lambda book: book.post(Account(1, 1, free=5), overdraft))


async def test_a_cancelled_caller_leaves_no_open_transaction(store, db):
    caller = asyncio.create_task(put(store, Receipt(1, 0)))
    await asyncio.sleep(0)
    caller.cancel()
    await put(store, Receipt(2, 0))
    assert sql(db, "SELECT id FROM receipts") == [(1,), (2,)]


@pytest.mark.parametrize("groups", [(25, 1), (100, 100, 100, 50, 25, 25)])
async def test_waiting_writes_are_committed_in_groups_that_grow_with_the_queue(store, db, groups):
    await asyncio.gather(*(put(store, Receipt(n, 0)) for n in range(sum(groups))))
    assert (store.writes.actions, store.writes.commits) == (sum(groups), len(groups))
    assert sql(db, "SELECT count(*) FROM receipts") == [(sum(groups),)]


async def test_a_read_sees_one_state_throughout(store):
    async with store.read() as records:
        assert await records.meta("a") is None
        await store.edit(lambda editor: editor.set_meta("a", "'; DROP TABLE meta; -- :x ? {0}"))
        assert await records.meta("a") is None
    async with store.read() as records:
        assert await records.meta("a") == "'; DROP TABLE meta; -- :x ? {0}"


async def test_an_edit_that_fails_halfway_leaves_nothing(store, db):
    async def script(editor):
        await editor.set_meta("a", "1")
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        await store.edit(script)
    assert sql(db, "SELECT * FROM meta") == []


async def test_ids_go_on_past_dropped_rows_restarts_and_any_size_of_commit(db):
    def write_letters(book, how_many):
        for _ in range(how_many):
            book.put(Letter(book.next_id(Letter), 1, 1, 1, 0, "{}"))

    for how_many in (3, 2500, 1):
        store = await open_storage(db)
        sql(db, "DELETE FROM mail")
        await store.write(Needs(1), lambda book, n=how_many: write_letters(book, n))
        await store.close()
    assert sql(db, "SELECT id FROM mail") == [(2504,)]


async def test_turns_are_given_out_a_gap_apart(store):
    waits = [await store.take_turn(name, 1000) for name in "aaba"]
    assert [round(wait / 1000) for wait in waits] == [0, 1, 0, 2]


async def test_a_closed_store_refuses(store):
    await store.close()
    with pytest.raises(StorageError, match="closed"):
        await put(store, Receipt(1, 0))
    with pytest.raises(StorageError, match="closed"):
        async with store.read():
            pass
