"""The real `bubkiss run` process, against the stand-in on 127.0.0.1."""

import os
import shutil
import signal
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import aiohttp
import pytest

from bench import responses
from bench.faults import refuse
from bench.payloads import text_of
from bench.process import running
from bench.standin import TOKEN, Player, standing_in
from bot.version import VERSION
from data.storage import UnusableDatabase
from engine.upkeep.restoring import back_up, restore
from tests.house import sql

ANA = Player(800_000_000_000_000_001)


@pytest.fixture
async def discord():
    async with standing_in() as discord:
        yield discord


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these to another process")
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
async def test_it_plays_and_stops_cleanly_and_its_log_holds_no_secret(discord, db, stop):
    async with running(discord, db) as bot:
        await bot.connected()
        assert "Dealt: " in text_of((await discord.slash(ANA, "poker", bet="10")).body)
        bot.handle.send_signal(stop)
        assert await bot.ended() == 0

    assert not Path(f"{db}-wal").exists()
    assert sql(db, "SELECT stake FROM results") == [(10,)]
    assert str(db) in bot.log
    assert f"Bubkiss {VERSION}" in bot.log
    assert "WARNING" not in bot.log
    assert "oauth2/authorize" in bot.log
    assert "Traceback" not in bot.log
    [secrets] = sql(db, "SELECT secret, next_secret FROM players")
    assert [text for text in (TOKEN, "token-", *secrets) if text in bot.log] == []


async def test_a_migration_names_its_copy_in_the_log(discord, db):
    with closing(sqlite3.connect(db)) as old:
        old.executescript((Path(__file__).parents[1] / "data" / "format_7.sql").read_text())
    async with running(discord, db) as bot:
        await bot.logged(f"Migrating {db}. It is kept as it was in {db}.format-7")


async def test_a_bad_token_gets_the_steps_to_fix_it(discord, db):
    async with running(discord, db, DISCORD_TOKEN="not.the.token") as bot:
        assert await bot.ended() == 78
    assert "Reset Token" in bot.log
    assert "Traceback" not in bot.log


async def test_a_running_bot_can_be_backed_up_but_not_doubled_or_restored_over(
    discord, db, tmp_path
):
    copy = tmp_path / "copy.db"
    async with running(discord, db) as first:
        await first.connected()
        await discord.slash(ANA, "poker", bet="10")
        await back_up(db, copy)
        async with running(discord, db) as second:
            assert await second.ended() == 78
        assert "in use by another Bubkiss" in second.log
        with pytest.raises(UnusableDatabase, match="in use"):
            await restore(copy, db)
        await discord.slash(ANA, "poker", bet="5")
    await restore(copy, db)  # It was killed, and so left its log and its lock file behind.
    assert sql(db, "SELECT stake FROM results") == [(10,)]


async def test_commands_replaced_under_the_same_ids_are_synced_again(discord, db):
    async def start_syncs():
        async with running(discord, db) as bot:
            await bot.logged("Invite the bot")
        return "Synced" in bot.log

    assert [await start_syncs(), await start_syncs()] == [True, False]
    ours = {command["id"]: command["description"] for command in discord.commands}
    discord.replace_commands([c | {"description": "Another bot's"} for c in discord.commands])
    assert await start_syncs()
    assert {command["id"]: command["description"] for command in discord.commands} == ours


async def refuse_a_description(*_):
    errors = {"0": {"description": {"_errors": [{"code": "TOO_LONG", "message": "Too long."}]}}}
    return responses.ok({"code": 50035, "message": "Invalid Form Body", "errors": errors}, 400)


@pytest.mark.parametrize(
    ("mishap", "exit_code", "words"),
    [
        (refuse_a_description, 78, "description: Too long."),
        (refuse(400, 30034), 1, "refused the bot (HTTP 400, code 30034): refused by the stand-in"),
        (refuse(503), 1, "Could not reach Discord (HTTP 503"),
    ],
)
async def test_a_failed_sync_gives_its_reason(discord, db, mishap, exit_code, words):
    discord.script.add("PUT", "applications/*/commands", mishap)
    async with running(discord, db) as bot:
        assert await bot.ended() == exit_code
    assert words in bot.log
    assert "Traceback" not in bot.log


@pytest.mark.parametrize(("close_code", "exit_code"), [(4011, 1), (4004, 78), (4013, 78)])
async def test_it_asks_for_a_restart_only_if_that_would_help(discord, db, close_code, exit_code):
    async with running(discord, db) as bot:
        await bot.connected()
        await discord.gateway.drop_connections(close_code)
        assert await bot.ended() == exit_code
    assert f"code {close_code}" in bot.log
    assert "Traceback" not in bot.log


@pytest.mark.parametrize(("copied", "stakes"), [([""], [(10,)]), (["", "-wal"], [(10,), (5,)])])
async def test_files_copied_after_a_crash_are_restored_with_no_old_secret_live(
    discord, db, tmp_path, copied, stakes
):
    async with running(discord, db) as bot:
        await bot.connected()
        await discord.slash(ANA, "poker", bet="10")
        sql(db, "PRAGMA wal_checkpoint(TRUNCATE)")
        [(secret,)] = sql(db, "SELECT secret FROM players")
        await discord.slash(ANA, "poker", bet="5")
        assert secret in text_of((await discord.slash(ANA, "fair reveal")).body)
    for suffix in copied:
        shutil.copy(f"{db}{suffix}", tmp_path / f"copy.db{suffix}")

    await restore(tmp_path / "copy.db", moved := tmp_path / "moved.db")
    assert sql(moved, "SELECT stake FROM results ORDER BY stake DESC") == stakes
    assert secret not in sql(moved, "SELECT secret, next_secret FROM players")[0]


async def test_one_process_serves_every_shard(db):
    guilds = {n << 22: [n] for n in (1000, 1001)}
    async with standing_in(guilds, shards=2) as discord, running(discord, db) as bot:
        await bot.connected()
        for guild_id, [channel_id] in guilds.items():
            answer = await discord.slash(Player(ANA.id, guild_id, channel_id), "slots")
            assert "Reels: " in text_of(answer.body)


async def test_health_and_metrics(discord, db):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    async with (
        running(discord, db, BUBKISS_METRICS_PORT=str(port)) as bot,
        aiohttp.ClientSession(f"http://127.0.0.1:{port}") as http,
    ):
        await bot.logged("Ready in 1 server")
        await discord.slash(ANA, "slots")
        assert (await http.get("/healthz")).status == 200
        with closing(sqlite3.connect(db, isolation_level=None)) as other_program:
            other_program.execute("BEGIN IMMEDIATE")
            await discord.slash(ANA, "slots")
            await bot.logged("The database refused")  # The first answer may be a deferral.
        assert (await http.get("/healthz")).status == 503
        metrics = (await (await http.get("/metrics")).text()).splitlines()
    assert f"on 127.0.0.1:{port}" in bot.log
    assert f'bubkiss_build_info{{version="{VERSION}"}} 1.0' in metrics
    assert "bubkiss_interactions_total 2.0" in metrics
    assert "bubkiss_write_failures_total 1.0" in metrics
