"""Real `bubkiss run` processes on PostgreSQL, against the stand-in."""

import asyncio
import time

import pytest

from bench.cluster import clustered
from bench.crash import writers
from bench.messages import is_private
from bench.payloads import buttons_of, text_of
from bench.postgres import PASSWORD, throwaway
from bench.process import BUBKISS, running
from bench.relay import SAVED, relayed
from bench.standin import Player, standing_in
from bot.delivery.routes import Allowance
from bot.host.config import SetupProblem, load_config
from engine.casino import Casino
from engine.games.slots import Slots
from engine.words.errors import Unavailable
from tests.house import ask, sql

ANA = Player(800_000_000_000_000_001)
URL = "postgresql://ana:s3cret@127.0.0.1/casino"


async def test_a_standby_takes_over_a_table_and_its_buttons(pg):
    async with clustered(1) as cluster:
        discord, ana = cluster.discord, cluster.player(ANA.id, 0)
        owner = await cluster.start(pg, 0)
        await cluster.answers(0)
        table = await (await discord.send_slash(ana, "table roulette")).shown("Nobody is seated")
        await discord.slash(ana, "table bet", amount="7", on="black")
        standby = await cluster.start(pg, 0)
        assert cluster.owners(0) == [owner]
        await owner.kill()
        await standby.logged("Ready in")
        message = discord.messages[int(table.message["id"])]
        await discord.press(ana, message, buttons_of(message)["Take back"])
    assert sql(pg, "SELECT free, held FROM accounts WHERE user_id = ?", ana.id) == [(100, 0)]
    assert sql(pg, "SELECT held FROM ledger WHERE held != 0 ORDER BY id") == [(7,), (-7,)]


async def test_a_write_without_the_lock_or_between_anothers_is_a_violation(postgres, pg):
    casino = await Casino.open(pg)
    writers.watch(postgres, pg, total=1)
    await casino.play(ask(), Slots())
    assert list(writers.overlaps(writers.changes(postgres, pg))) == []
    sql(pg, "UPDATE players SET name = 'Eve'")
    await casino.play(ask(), Slots())
    await casino.close()
    unlocked, interleaved = writers.overlaps(writers.changes(postgres, pg))
    assert "without its shard's lock" in unlocked
    assert "before and after another" in interleaved


async def test_players_are_told_the_truth_as_the_database_comes_and_goes(postgres):
    with throwaway(durable=False) as server:
        db = server.new_database()
        async with (
            relayed(server.port) as relay,
            standing_in() as discord,
            running(discord, server.address(db.name, relay.port)) as bot,
        ):
            relay.lose_answer(b"BEGIN\0")  # Its first read, as it starts.
            await bot.connected()
            await discord.slash(ANA, "poker", bet="1")
            await asyncio.sleep(0.5)  # Its welcome is a commit too.
            relay.lose_answer(SAVED)
            assert "Dealt: " in text_of((await discord.slash(ANA, "poker", bet="2")).body)
            assert relay.sprung == 2

            server.stop()
            refusal = (await discord.slash(ANA, "poker", bet="3")).body
            assert is_private(refusal)
            assert "its records" in text_of(refusal)
            server.start()
            async with asyncio.timeout(20):
                while bot.log.count("The database is back") < 2:
                    await asyncio.sleep(0.05)
            assert "Dealt: " in text_of((await discord.slash(ANA, "poker", bet="4")).body)
            bot.handle.terminate()
            assert await bot.ended() == 0
        assert sql(db, "SELECT stake FROM results ORDER BY round_id") == [(1,), (2,), (4,)]
    assert f"Database: postgresql://bubkiss@127.0.0.1:{relay.port}/" in bot.log
    assert [text for text in (PASSWORD, "Traceback") if text in bot.log] == []


async def test_one_process_syncs_and_another_count_is_refused(pg):
    async with clustered(2) as cluster:
        both = await asyncio.gather(cluster.start(pg, 0), cluster.start(pg, 1))
        async with running(cluster.discord, pg, (*BUBKISS, "--shard-count", "3")) as third:
            assert await third.ended() == 78
        await asyncio.gather(cluster.answers(0), cluster.answers(1))
    assert sum(process.log.count("Synced") for process in both) == 1
    assert "a shard count of 2" in third.log


@pytest.mark.parametrize(
    ("shards", "count", "ids"),
    [("0-3", 8, (0, 1, 2, 3)), (" 6, 0 - 1,1", 8, (0, 1, 6)), (None, 2, (0, 1))],
)
def test_shards_are_numbers_and_ranges(shards, count, ids):
    assert load_config(db=URL, shards=shards, shard_count=count).own_shards() == (ids, count)


@pytest.mark.parametrize(
    ("db", "shards", "count", "cause"),
    [
        ("file.db", "0", 2, "With SQLite"),
        ("file.db", None, 1, "With SQLite"),
        (URL, "0", None, "needs --shard-count"),
        (URL, "0-8", 8, "no shard 8"),
        *((URL, text, 8, "numbers and ranges") for text in ("3-1", "a", "1,", "-1", "9" * 5000)),
        (URL.replace("s3cret", "s3cret/s3cret"), None, None, "BUBKISS_DB: The address"),
    ],
)
def test_settings_that_cannot_work_are_refused_by_cause(db, shards, count, cause):
    with pytest.raises(SetupProblem, match=cause) as refusal:
        load_config(db=db, shards=shards, shard_count=count).own_shards()
    assert "s3cret" not in str(refusal.value)


@pytest.mark.parametrize(("share", "last_at"), [(1, 1), (1 / 3, 5), (1 / 90, 178)])
async def test_each_process_keeps_to_its_share_of_the_requests(monkeypatch, share, last_at):
    waits = []

    async def note(seconds):
        waits.append(seconds)

    with monkeypatch.context() as patch:
        patch.setattr(time, "monotonic", lambda: 0)
        patch.setattr(asyncio, "sleep", note)
        allowance = Allowance(share)
        for _ in range(90):
            await allowance.wait()
    assert waits[-1] == pytest.approx(last_at)


async def test_the_allowance_says_when_a_share_of_it_is_in_use(monkeypatch):
    now = 0
    with monkeypatch.context() as patch:
        patch.setattr(time, "monotonic", lambda: now)
        allowance, room = Allowance(1), []
        for requests in (21, 1, 23):
            for _ in range(requests):
                await allowance.wait()
            room.append((allowance.has_room(0.5), allowance.has_room()))
        now = 1
        room.append((allowance.has_room(0.5), allowance.has_room()))
    assert room == [(True, True), (False, True), (False, False), (True, True)]


async def test_a_command_that_fails_after_its_commit_does_not_say_that_nothing_was_taken(
    floor, monkeypatch
):
    play = Casino.play

    async def then_fail(*arguments):
        await play(*arguments)
        raise Unavailable

    monkeypatch.setattr(Casino, "play", then_fail)
    refusal = await floor.join("Ana").slash("slots")
    assert "nothing was taken" not in refusal.says("cannot tell you how that ended").text
