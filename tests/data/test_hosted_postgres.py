"""PostgreSQL as hosted services give it: options, lesser roles, other schemas and poolers."""

import logging

import pytest

from bench.postgres import PASSWORD
from data.postgres import locks, schema
from data.postgres.address import parse_address
from data.postgres.connection import Connection
from data.rows import Receipt
from data.storage import UnusableDatabase
from engine.casino import Casino
from engine.database import Claim, open_storage, survey
from engine.games.slots import Slots
from tests.data.test_both_stores import put
from tests.house import ask, sql


async def refusal(address):
    """Of a kind that makes `bubkiss run` exit with 78, and not be restarted."""
    with pytest.raises(UnusableDatabase) as refused:
        await open_storage(address, claim=Claim())
    assert not refused.value.may_pass
    assert PASSWORD not in str(refused.value)
    return str(refused.value)


@pytest.fixture
def guest(pg):
    """A role that has been granted the database, and does not own it."""
    role = f"guest_of_{pg.name}"
    sql(pg, f"CREATE ROLE {role} LOGIN PASSWORD '{PASSWORD}'")
    sql(pg, f"GRANT ALL ON DATABASE {pg.name} TO {role}")
    sql(pg, "REVOKE CREATE ON SCHEMA public FROM PUBLIC")  # As it is from version 15 on.
    return parse_address(pg.url.replace("//bubkiss:", f"//{role}:"))


@pytest.mark.parametrize(
    "options",
    ["connect_timeout=10", "sslmode=prefer&channel_binding=prefer&keepalives_idle=30&"],
)
async def test_options_for_libpq_are_taken(pg, options):
    store = await open_storage(parse_address(f"{pg.url}?{options}"), claim=Claim())
    await put(store, Receipt(1, 0))
    await store.close()


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("channel_binding=require", "channel_binding, which Bubkiss's driver lacks. Remove it"),
        ("pgbouncer=true", "does not take the option pgbouncer. Remove it"),
        ("connect_timeout=soon", "whole seconds"),
    ],
)
async def test_an_option_that_cannot_work_is_named(pg, option, words):
    assert words in await refusal(parse_address(f"{pg.url}?{option}"))


async def test_jit_is_off_without_being_asked_for_at_the_start(pg):
    db = await Connection.open(pg, "test")
    [found] = await db.fetch("SELECT setting, source FROM pg_settings WHERE name = 'jit'")
    await db.close()
    assert tuple(found) == ("off", "session")  # PgBouncer refuses it in the opening packet.


async def test_a_role_that_does_not_own_the_database_is_told_a_cure_that_works(pg, guest, tmp_path):
    sql(pg, (await refusal(guest)).partition("run: ")[2])
    for _ in range(2):
        casino = await Casino.open(guest, claim=Claim())
        await casino.play(ask(), Slots())
        assert await casino.check() == []
        assert (await survey(guest)).running.ids == (0,)
        await casino.close()


async def test_a_role_that_does_not_own_the_tables_is_told_who_does(pg, guest, monkeypatch):
    await (await open_storage(pg)).close()
    assert "belong to the role bubkiss" in await refusal(guest)
    sql(pg, "GRANT ALL ON ALL TABLES IN SCHEMA public TO PUBLIC")
    await (await open_storage(guest)).close()
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "ALTER TABLE meta ADD x int;"])
    sql(pg, (await refusal(guest)).partition("run: ")[2])
    await (await open_storage(guest, claim=Claim(keeps_backups=False))).close()


async def test_a_database_with_other_schemas_is_refused_with_the_cure(pg):
    sql(pg, "CREATE SCHEMA auth")
    sql(pg, "CREATE TABLE auth.users (name text)")
    words = await refusal(pg)
    assert "auth.users" in words
    assert "CREATE DATABASE" in words


async def test_a_session_that_a_pooler_has_passed_on_is_not_ended(pg):
    old, new = await Connection.open(pg, "test"), await Connection.open(pg, "test")
    [backend] = await old.fetch(
        "SELECT pid, backend_start FROM pg_stat_activity WHERE pid = pg_backend_pid()"
    )
    await locks.sign(old, 1)
    await old.run("SELECT pg_advisory_unlock_all()")  # As a pooler does between clients.
    await locks.sign(old, 2)
    assert not await locks.end_signed(new, 1, *backend)
    assert await locks.end_signed(new, 2, *backend)
    await old.close()
    await new.close()


@pytest.mark.parametrize(
    ("keeps_backups", "words"), [(True, ".format-{}"), (False, "No copy is kept")]
)
async def test_a_migration_is_logged_with_its_copy(pg, monkeypatch, caplog, keeps_backups, words):
    caplog.set_level(logging.INFO)
    await (await open_storage(pg)).close()
    assert "Migrating" not in caplog.text
    version = len(schema.MIGRATIONS)
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "ALTER TABLE meta ADD x int;"])
    await (await open_storage(pg, claim=Claim(keeps_backups=keeps_backups))).close()
    assert f"Migrating {pg}" in caplog.text
    assert words.format(version) in caplog.text
