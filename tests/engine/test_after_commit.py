"""What follows a commit happens once, whatever has become of the caller."""

import asyncio

import pytest

from data.needs import Needs
from data.rows import Receipt
from engine.games.slots import Slots
from engine.words.amounts import Amount
from tests.engine.test_upkeep import bet_at_a_table
from tests.house import ANA, BEN, GUILD, ask, sql


async def abandon(casino, call):
    """Cancel a call while its write is waiting, and let the write end."""
    task = asyncio.create_task(call)
    await asyncio.sleep(0)
    task.cancel()
    with pytest.raises(asyncio.CancelledError):
        await task
    await casino.remember("after", "it")


async def test_a_change_is_announced_and_a_refusal_is_not(casino, no_logged_errors):
    await casino.configuring.set(ask(), "log_channel", "5")
    woken = []
    casino.errands.watch(woken.append)
    await abandon(casino, casino.configuring.set(ask(admin=False), "daily", "5"))
    await abandon(casino, casino.configuring.set(ask(), "daily", "7"))
    assert woken == [GUILD]
    copies = [errand.task.entry.action for errand in await casino.errands.due(GUILD)]
    assert copies == ["set log_channel", "set daily"]


async def test_mail_is_due(casino):
    await abandon(casino, casino.play(ask(), Slots(), Amount(1)))
    assert casino.mailbox.has_mail(GUILD, ANA.id)


async def test_someone_who_left_is_welcomed_back_to_the_boards(casino):
    await casino.bank.daily(ask(BEN))
    await abandon(casino, casino.membership.note(GUILD, {BEN.id: None}))
    commits = casino.writes.commits
    await casino.membership.note_present(GUILD, BEN.id)
    assert casino.writes.commits == commits + 1


async def test_a_reset_shows_each_table_closed_once(casino):
    await bet_at_a_table(casino, ANA)
    season, views = (await casino.seasons.preview_reset(ask())).season, []
    casino.display.on_change = views.append
    await abandon(casino, casino.seasons.reset_server(ask(), season.id))
    assert [view.closed for view in views] == [True]


async def test_an_erasure_goes_on_to_its_end(casino, db):
    await casino.bank.daily(ask())
    await abandon(casino, casino.privacy.erase(ask()))
    async with asyncio.timeout(10):
        while casino._ledger.store.jobs:
            await asyncio.sleep(0.01)
    assert sql(db, "SELECT * FROM ledger") == []


async def test_a_caller_cancelled_between_the_commit_and_waking(casino):
    store, followed = casino._ledger.store, []

    def write(number, then):
        put = store.write(Needs(GUILD), lambda book: book.put(Receipt(number, 0)), then)
        return asyncio.create_task(put)

    first = write(1, lambda _: second.cancel())
    second = write(2, followed.append)
    await asyncio.wait([first, second])
    assert second.cancelled()
    assert followed == [None]
