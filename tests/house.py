"""For tests that call the casino directly."""

import sqlite3
import sys
from contextlib import asynccontextmanager, closing
from itertools import count

from bench.postgres import server_of
from engine.casino import Casino
from engine.database import Address
from engine.request import Person, Request
from engine.sheets import to_csv
from engine.tables.clocks import Due, Step

GUILD, CHANNEL = 900_000_000_000_000_001, 900_000_000_000_000_002
ANA, BEN, CAT = (
    Person(800_000_000_000_000_000 + n, name) for n, name in enumerate(("Ana", "Ben", "Cat"))
)
_ids = count(10**9)


class Clock:
    def __init__(self):
        self.now = 1_800_000_000

    def __call__(self):
        return self.now


def ask(person=ANA, guild=GUILD, channel=CHANNEL, admin=True):
    return Request(next(_ids), guild, channel, person, manages_guild=admin)


@asynccontextmanager
async def running(db, clock, **options):
    """A casino whose books have to balance at the end."""
    casino = await Casino.open(db, clock=clock, **options)
    try:
        yield casino
        assert await casino.check() == []
    finally:
        await casino.close()


async def run_out_the_clock(casino, table_id, guild=GUILD):
    await casino.running._tick(Due(Step.TIME_OUT, guild, table_id, turn=0, deadline=0))
    return await casino.tables.find(ask(guild=guild), table_id)


def sql(db, statement, *parameters):
    """Look at, or tamper with, the database from outside."""
    if isinstance(db, Address):
        return server_of(db).query(db, statement, *parameters)
    with closing(sqlite3.connect(db, isolation_level=None)) as connection:
        return connection.execute(statement, parameters).fetchall()


def dump(db):
    """A line for each row."""
    if isinstance(db, Address):
        tables = sql(db, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        rows = ((name, row) for (name,) in tables for row in sql(db, f"SELECT * FROM {name}"))
        return [f'INSERT INTO "{name}" VALUES{row}' for name, row in rows]
    with closing(sqlite3.connect(db)) as connection:
        return list(connection.iterdump())


async def own_copy(casino, request):
    """All that `/privacy export` gives, as one file."""
    async with casino.privacy.copy(request, sys.maxsize) as copy:
        return (await copy.file(0)).content


async def exported(casino, guild_id):
    return to_csv(await casino.transfers.rows(guild_id))
