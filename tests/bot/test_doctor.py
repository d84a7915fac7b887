"""`bubkiss doctor`, with one thing broken at a time. Discord is the stand-in on 127.0.0.1."""

import os
import shutil
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from discord.http import Route

from bench import payloads, responses
from bench.faults import delay, refuse
from bench.postgres import PASSWORD
from bench.process import running
from bench.standin import TOKEN, Player, standing_in
from bot.client import Bubkiss
from bot.host.doctor import application
from bot.host.doctor.report import findings
from bot.version import VERSION
from data.shards import Shards
from engine.casino import Casino
from engine.database import Address, Claim, open_storage
from engine.games.slots import Slots
from engine.upkeep.housekeeping import Retention
from engine.words.durations import DAY
from tests.house import ask, dump, sql

ANA = Player(800_000_000_000_000_001)
DOCTOR = ("bot", "doctor")


@pytest.fixture(autouse=True)
async def discord(monkeypatch, tmp_path):
    """For every test here, so that no token can be sent anywhere else."""
    for name in [name for name in os.environ if name.startswith(("BUBKISS_", "DISCORD_"))]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    async with standing_in() as discord:
        monkeypatch.setattr(Route, "BASE", f"http://127.0.0.1:{discord.port}/api")
        monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
        yield discord


async def line(db, topic):
    """The verdict and the words of each line on that topic."""
    found = [f async for f in findings(db.url if isinstance(db, Address) else str(db))]
    assert [f for f in found if TOKEN in f.words or PASSWORD in f.words] == []
    return "\n".join(f"{f.verdict} {f.words}" for f in found if f.topic == topic)


async def played(db, days_ago=0, *, backed_up=False):
    casino = await Casino.open(db, clock=lambda: time.time() - days_ago * DAY)
    await casino.play(ask(), Slots())
    if backed_up:
        await casino.upkeep.run(Retention())
    await casino.close()


def files(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def answer(discord, path, body):
    async def instead(*_):
        return responses.ok(body)

    discord.script.add("GET", path, instead)


def disk_with(monkeypatch, free):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))


@pytest.mark.both_databases
async def test_it_works_beside_a_running_bot_and_only_looks(discord, db, capfd):
    async with running(discord, db) as bot:
        await bot.logged("Ready in")
        discord.served.clear()
        async with running(discord, db, DOCTOR) as doctor:
            assert (await doctor.ended(), doctor.log) == (0, "")
        assert [request.method for request in discord.served] == ["GET"] * 4
        assert len(discord.gateway.identified_at) == 1
        assert "Reels: " in payloads.text_of((await discord.slash(ANA, "slots")).body)
    report = capfd.readouterr().out
    assert report.startswith(f"Bubkiss {VERSION}")
    assert report.endswith("Nothing needs mending.\n")
    assert f"All {len(discord.commands)} are synced" in report
    [invite] = (word for word in report.split() if "oauth2/authorize" in word)
    assert invite in bot.log
    assert ("Every shard is being run" in report) is isinstance(db, Address)


async def test_it_exits_1_when_something_needs_mending(discord, db, capfd):
    async with running(discord, db, DOCTOR, DISCORD_TOKEN="not.the.token") as doctor:
        assert (await doctor.ended(), doctor.log) == (1, "")
    report = capfd.readouterr().out
    assert "MEND  Token       Discord did not accept DISCORD_TOKEN." in report
    assert report.endswith("1 to mend.\n")
    assert "not.the.token" not in report


@pytest.mark.both_databases
async def test_it_makes_nothing_before_the_first_start(db, tmp_path):
    db = db if isinstance(db, Address) else tmp_path / "new" / "casino.db"
    assert "has no casino yet" in await line(db, "Database")
    assert (await line(db, "Commands")).startswith("note They are not synced yet")
    assert files(tmp_path) == {}
    assert isinstance(db, Path) or dump(db) == []


@pytest.mark.both_databases
async def test_a_stopped_casino_is_left_as_it_was(db, tmp_path):
    await played(db)
    before = dump(db), files(tmp_path)
    assert "is in the current format" in await line(db, "Database")
    assert files(tmp_path) == before[1]
    assert dump(db) == before[0]


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("BUBKISS_BATCH_SIZE=0", "MEND BUBKISS_BATCH_SIZE: Input should be greater"),
        ("BUBKISS_SHARD_COUNT=2", "MEND Only PostgreSQL can be shared"),
        ("BUBKISS_BACKUP_KEPT=2", "Did you mean BUBKISS_BACKUPS_KEPT?"),
        ("BUBKISS_TOKEN=x", "Did you mean DISCORD_TOKEN?"),
        ("BUBKISS_ZZZ=1", "note BUBKISS_ZZZ is not a setting"),
        ("BUBKISS_RATE_LIMIT=3", "ok From "),
    ],
)
async def test_settings(db, setting, words):
    Path(".env").touch(0o600)
    Path(".env").write_text(setting)
    assert words in await line(db, "Settings")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
async def test_a_token_that_other_users_can_read(db):
    Path(".env").touch()
    Path(".env").chmod(0o644)
    assert "chmod 600" in await line(db, "Settings")


async def test_a_file_that_is_not_a_casino_does_not_hide_the_rest(db):
    db.write_text("A shopping list. " * 100)
    assert (await line(db, "Database")).startswith(f"MEND {db} is not a Bubkiss database")
    assert (await line(db, "Token")).startswith("ok")
    assert "Comparing them takes the database" in await line(db, "Commands")


@pytest.mark.both_databases
async def test_a_moved_casino_and_a_newer_format(db):
    await played(db)
    sql(db, "INSERT INTO meta VALUES ('moved_to', 'elsewhere.db')")
    assert (await line(db, "Database")).startswith("MEND")
    assert "was moved to elsewhere.db" in await line(db, "Database")
    newer = (
        "UPDATE bubkiss_format SET version" if isinstance(db, Address) else "PRAGMA user_version"
    )
    sql(db, f"{newer} = 99")
    assert "written by a newer Bubkiss" in await line(db, "Database")


async def test_an_older_format_is_not_migrated_and_needs_room_for_a_copy(db, tmp_path, monkeypatch):
    with closing(sqlite3.connect(db)) as old:
        old.executescript((Path(__file__).parents[1] / "data" / "format_7.sql").read_text())
    before = files(tmp_path)
    assert "is in format 7. The next `bubkiss run` migrates it" in await line(db, "Database")
    assert files(tmp_path) == before
    disk_with(monkeypatch, 100 * 10**6)
    assert "with the copy that is made before a migration" in await line(db, "Room")


async def test_a_server_that_refuses(postgres):
    assert "does not exist" in await line(postgres.address("missing"), "Database")


async def test_a_full_disk(db, monkeypatch):
    await played(db)
    assert (await line(db, "Room")).startswith("ok")
    disk_with(monkeypatch, 1000)
    assert "has only 0.0 MB free" in await line(db, "Room")
    assert (await line(db, "Backups")).startswith("MEND The next needs up to")


async def test_folders_that_cannot_be_written_to(db, tmp_path, monkeypatch):
    (tmp_path / "backups").touch()
    assert (await line(db, "Backups")).startswith(f"MEND {tmp_path / 'backups'} is not a folder")
    monkeypatch.setattr(os, "access", lambda *_: False)  # The tests may be run as root.
    assert (await line(db, "Room")).startswith("MEND This user may not write to")


@pytest.mark.both_databases
async def test_a_backup_is_overdue_only_if_a_bot_has_run_since(db):
    await played(db, days_ago=3, backed_up=True)
    assert (await line(db, "Backups")).startswith("note The newest")
    await played(db)
    assert "One is overdue" in await line(db, "Backups")
    await played(db, backed_up=True)
    assert (await line(db, "Backups")).startswith("ok The newest")


async def test_backups_that_were_never_made_are_unbalanced_or_are_off(db, tmp_path, monkeypatch):
    await played(db, days_ago=3)
    assert (await line(db, "Backups")).startswith("note There is none")
    await played(db)
    assert (await line(db, "Backups")).startswith("MEND There is none")
    (tmp_path / "backups").mkdir()
    yesterday = datetime.now(UTC) - timedelta(1)
    (tmp_path / "backups" / f"casino-{yesterday:%Y-%m-%d}.db.unbalanced").touch()
    assert (await line(db, "Backups")).startswith("MEND The books do not balance")
    monkeypatch.setenv("BUBKISS_BACKUPS_KEPT", "0")
    assert (await line(db, "Backups")).startswith("note None is made")


async def test_shards(pg, monkeypatch):
    assert await line(pg, "Shards") == "note No bot is running on this database."
    first = await open_storage(pg, claim=Claim(Shards((0, 2), 4)))
    assert (await line(pg, "Shards")).startswith("MEND No process runs shard 1,3 of 4")
    second = await open_storage(pg, claim=Claim(Shards((1, 3), 4)))
    assert await line(pg, "Shards") == "ok All 4 are being run."
    monkeypatch.setenv("BUBKISS_SHARD_COUNT", "8")
    assert (await line(pg, "Shards")).startswith("MEND BUBKISS_SHARD_COUNT is 8")
    await first.close()
    await second.close()


@pytest.mark.parametrize(("token", "words"), [("", "is not set"), ("é", "has characters")])
async def test_without_a_token_discord_is_not_asked(discord, db, monkeypatch, token, words):
    monkeypatch.setenv("DISCORD_TOKEN", token)
    assert (await line(db, "Token")).startswith(f"MEND DISCORD_TOKEN {words}")
    assert await line(db, "Database")
    assert not discord.served


@pytest.mark.parametrize(
    ("switch", "topic", "words"),
    [
        ({}, "Access", "ok Only the application's owner"),
        ({"bot_public": True}, "Access", "note Anyone can invite the bot"),
        ({"bot_require_code_grant": True}, "Access", "MEND The invite link cannot add the bot"),
        ({"interactions_endpoint_url": "https://a.example"}, "Endpoint", "MEND Discord sends"),
    ],
)
async def test_the_applications_switches(discord, db, switch, topic, words):
    answer(discord, "oauth2/applications/@me", payloads.application() | switch)
    assert (await line(db, topic)).startswith(words)


async def test_commands_that_another_program_has_replaced(discord, db):
    async with Bubkiss(db) as bot:
        await bot.login(TOKEN)
        await bot.close_casino()
    assert (await line(db, "Commands")).startswith("ok All")
    discord.replace_commands([c | {"description": "Another bot's"} for c in discord.commands])
    assert (await line(db, "Commands")).startswith("MEND They are not synced")


@pytest.mark.parametrize(
    ("left", "shards", "verdict"), [(990, 1, "ok"), (40, 1, "MEND"), (600, 700, "MEND")]
)
async def test_sessions_left_today(discord, db, left, shards, verdict):
    limit = {"total": 1000, "remaining": left, "reset_after": 7_000_000, "max_concurrency": 1}
    answer(discord, "gateway/bot", {"url": "", "shards": shards, "session_start_limit": limit})
    assert (await line(db, "Sessions")).startswith(f"{verdict} {left} of today's 1,000")


@pytest.mark.parametrize(
    ("path", "mishap", "words"),
    [
        ("users/@me", refuse(503), "It could not be reached (HTTP 503"),
        ("gateway/bot", refuse(403), "It refused a request (HTTP 403"),
    ],
)
async def test_discord_fails(discord, db, path, mishap, words):
    discord.script.add("GET", path, mishap)
    assert (await line(db, "Discord")).startswith(f"MEND {words}")


async def test_discord_is_silent(discord, db, monkeypatch):
    monkeypatch.setattr(application, "PATIENCE_SECONDS", 0.05)
    discord.script.add("GET", "users/@me", delay(60))
    assert "It could not be reached (TimeoutError)" in await line(db, "Discord")
