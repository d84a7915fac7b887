"""Races, repeats, and a database or a Discord that fails."""

import sqlite3
from contextlib import closing

from tests.house import sql
from tests.rigging import ball


async def test_two_bets_at_once_cannot_overdraw(floor):
    ana = floor.join("Ana")
    floor.stack(ball(0))
    bets = [ana.slash_event("roulette", bet="80", on="red") for _ in range(2)]
    first, second = await floor.deliver(*bets)
    first.says("Bankroll: $20")
    second.refuses("between $1 and $20")


async def test_an_interaction_delivered_again_acts_once_even_after_a_restart(floor):
    ana = floor.join("Ana")
    floor.stack(ball(0), ball(0))
    bet = ana.slash_event("roulette", bet="10", on="red")
    await floor.deliver(bet, bet)
    await floor.restart()
    await floor.deliver(bet)
    assert await ana.chips() == 90
    assert len(floor.messages()) == 1


async def test_a_refused_bet_delivered_again_stays_refused(floor):
    ana = floor.join("Ana")
    bet = ana.slash_event("poker", bet="500")
    (await ana.deliver(bet)).refuses("between")
    await floor.admin.slash("admin adjust", player=ana, amount="=500")
    await ana.deliver(bet)
    assert sql(floor.db, "SELECT * FROM rounds") == []


async def test_a_lost_reply_neither_undoes_nor_repeats_the_round(floor):
    ana = floor.join("Ana")
    floor.stack(ball(1))
    floor.env.inject_error("POST", "/interactions/*/callback", status=500, times=2)
    await ana.actor.slash(floor.channel, "roulette", bet="10", on="red")
    assert await ana.chips() == 110


async def test_a_locked_database_takes_nothing_and_the_bot_carries_on(floor):
    ana = floor.join("Ana")
    with closing(sqlite3.connect(floor.db, isolation_level=None)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        (await ana.slash("poker", bet="10")).refuses("nothing was taken")
        (await ana.slash("balance")).says("Bankroll: $100")
    (await ana.slash("poker", bet="10")).says("Dealt")


async def test_a_full_disk_takes_nothing_and_the_bot_carries_on(floor):
    ana = await floor.welcome("Ana", 10_000)
    store = floor.bot.casino._ledger.store

    # SQLite's page limit fails a write with the very error that a full disk gives.
    await store.write_alone(lambda db: db.execute_fetchall("PRAGMA max_page_count = 1"))
    for _ in range(200):
        chips = await ana.chips()
        if (answer := await ana.slash("craps", bet="1")).private:
            break
    answer.refuses("nothing was taken")
    assert await ana.chips() == chips

    await store.write_alone(lambda db: db.execute_fetchall("PRAGMA max_page_count = 100000"))
    (await ana.slash("craps", bet="1")).says("First roll")


async def test_a_flood_is_slowed_for_that_player_alone(floor):
    await floor.restart(rate_limit=3)
    ana, ben = floor.join("Ana"), floor.join("Ben")
    for _ in range(3):
        result = (await ana.slash("slots")).says("Reels")
    (await ana.slash("slots")).refuses("3 actions in 10 seconds")
    (await ana.press(result, "Play again")).refuses("3 actions")
    (await ben.slash("slots")).says("Reels")
    await floor.wait(10)
    (await ana.slash("slots")).says("Reels")


async def test_commands_are_synced_only_when_they_have_changed(floor):
    def syncs():
        return sum(r.method == "PUT" and "commands" in r.path for r in floor.env.http_requests)

    await floor.restart()
    assert syncs() == 1
    floor.bot.tree.remove_command("slots")
    await floor.bot.tree.sync()  # As another version of the bot would.
    await floor.restart()
    assert syncs() == 3
    (await floor.join("Ana").slash("slots")).says("Reels")
