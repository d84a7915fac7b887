"""A letter is neither forgotten nor told twice, whatever happens while the mail is being read."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from data.sql.records import SqlRecords
from engine.ledger.notices import ChipsMoved, decode
from engine.words.errors import Unavailable
from tests.house import ANA, GUILD, ask, sql

PRIZE = ChipsMoved("prize", 50, 150, 0)


@pytest.fixture
async def mailbox(casino):
    """With one letter for Ana."""
    await casino.bank.daily(ask(ANA))
    await casino.mailbox.keep(GUILD, ANA.id, PRIZE)
    return casino.mailbox


def notices(letters):
    return [decode(letter.notice) for letter in letters]


@asynccontextmanager
async def slowly_collecting(mailbox):
    """A `collect` that has read the real rows, and goes no further until the block ends."""
    read, has_read, go_on = SqlRecords.letters, asyncio.Event(), asyncio.Event()

    async def read_and_wait(records, *member):
        letters = await read(records, *member)
        has_read.set()
        await go_on.wait()
        return letters

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SqlRecords, "letters", read_and_wait)
        collecting = asyncio.create_task(mailbox.collect(ask(ANA)))
        await asyncio.wait_for(has_read.wait(), 20)
    try:
        yield collecting
    finally:
        go_on.set()


async def test_mail_that_could_not_be_read_is_still_waiting(mailbox, db):
    sql(db, "ALTER TABLE mail RENAME TO mislaid")
    with pytest.raises(Unavailable):
        await mailbox.collect(ask(ANA))
    sql(db, "ALTER TABLE mislaid RENAME TO mail")

    assert mailbox.has_mail(GUILD, ANA.id)
    assert notices(await mailbox.collect(ask(ANA))) == [PRIZE]
    assert not mailbox.has_mail(GUILD, ANA.id)


@pytest.mark.both_databases
async def test_a_letter_that_is_delivered_during_a_read_does_not_come_back(mailbox, db):
    on_its_way = await mailbox.collect(ask(ANA))
    assert notices(on_its_way) == [PRIZE]
    async with slowly_collecting(mailbox) as second:
        await mailbox.delivered(on_its_way)
        assert sql(db, "SELECT * FROM mail") == []
    assert await second == []


@pytest.mark.both_databases
async def test_a_letter_that_is_collected_during_a_read_is_not_handed_out_again(mailbox):
    async with slowly_collecting(mailbox) as slower:
        assert notices(await mailbox.collect(ask(ANA))) == [PRIZE]
    assert await slower == []
