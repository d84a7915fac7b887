"""Poker statistics through a restore, a move, a stop and a server's erasure."""

import threading

import pytest

from engine.games.cardroom import rules
from engine.upkeep.housekeeping import Retention
from engine.upkeep.restoring import back_up, move
from tests.house import sql
from tests.scenes.test_poker_stats import aces_are_cracked, counts, look
from tests.scenes.test_practice import deal, play_hands
from tests.scenes.test_privacy import DAY
from tests.scenes.test_restoring import go_back_to

EVERY_ROW = "SELECT * FROM hand_counts ORDER BY 1, 2, 3, 4, 5"


@pytest.mark.both_databases
async def test_a_restore_has_the_backups_counts_less_those_erased_since(floor, friends, tmp_path):
    ana, ben, _ = friends
    await aces_are_cracked(floor, *friends)
    await back_up(floor.db, backup := tmp_path / "backup.db")  # The all-in is still pending.
    before = await counts(ana)
    await play_hands(floor, ana, await deal(floor, ana, opponents=1), 1)
    await floor.confirm("privacy delete", by=ben)
    assert (await go_back_to(backup, floor)).carried
    assert (await counts(ana), await counts(ben)) == (before, {})


@pytest.mark.both_databases
async def test_a_move_keeps_gathered_counts_and_play_adds_to_them(floor, friends, tmp_path):
    ana = friends[0]
    await aces_are_cracked(floor, *friends)
    await floor.restart(down_for=100 * DAY, retention=Retention(backups_kept=0))
    await floor.wait(60)
    await floor.admin.slash("admin reset", player=ana)
    before = sql(floor.db, EVERY_ROW)
    await floor.bot.close_casino()
    await move(floor.db, there := tmp_path / "there.db")
    await move(there, floor.db)
    await floor.restart()
    assert sql(floor.db, EVERY_ROW) == sql(there, EVERY_ROW) == before != []
    await play_hands(floor, ana, await deal(floor, ana, opponents=1), 1)
    assert list(await counts(ana)) == [("holdem", "practice")]


@pytest.mark.both_databases
async def test_a_servers_erasure_takes_its_counts(floor, friends):
    await aces_are_cracked(floor, *friends)
    sql(floor.db, "UPDATE guilds SET removed_at = 1")
    sql(floor.db, "DELETE FROM seats")
    sql(floor.db, "DELETE FROM tables")
    await floor.as_the_bot(floor.bot.casino.upkeep.run(Retention(backups_kept=0)))
    assert sql(floor.db, EVERY_ROW) == []


async def test_no_thread_touches_the_hands_in_play(floor, friends, monkeypatch):
    threads = set()

    class Watched(dict):
        def pop(self, *key_and_default):
            threads.add(threading.current_thread())
            return super().pop(*key_and_default)

    monkeypatch.setattr(rules, "_in_play", Watched())
    await aces_are_cracked(floor, *friends)
    await counts(friends[0])
    for command in ("hand", "hands"):
        await friends[0].slash(command)
    assert threads == {threading.current_thread()}


async def test_hands_that_were_folded_before_any_count_are_not_denied(floor, friends):
    await aces_are_cracked(floor, *friends)
    for table in ("hands", "hand_counts"):
        sql(floor.db, f"DELETE FROM {table}")
    (await look(friends[0])).says("Hold'em · Cash games", "1 older hand is left out")
