import asyncio
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from bench.postgres import PASSWORD
from bot.cli import app
from bot.host.config import Config
from engine.games.slots import Slots
from tests.house import ANA, GUILD, ask, exported, sql

ROOT = Path(__file__).parents[2]


@pytest.fixture
def bubkiss(tmp_path):
    def run(*arguments, typed="", **environment):
        inherited = {
            k: v for k, v in os.environ.items() if not k.startswith(("BUBKISS", "DISCORD"))
        }
        return subprocess.run(
            [sys.executable, "-m", "bot", *map(str, arguments)],
            input=typed,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=inherited | {"PYTHONPATH": str(ROOT)} | environment,
            timeout=120,
        )

    return run


def test_the_demo_plays_piped_lines_the_same_way_for_the_same_seed(bubkiss):
    typed = "/poker 10\npress Play again\nas bob\n/roulette 5 red\nwait 30\n/leaderboard best win\n"
    first, again, other = (bubkiss("demo", "--seed", seed, typed=typed) for seed in (1, 1, 2))
    assert (first.returncode, first.stderr) == (0, "")
    assert first.stdout.count("Dealt: ") == 2
    assert "Leaderboard · best win" in first.stdout
    assert first.stdout == again.stdout != other.stdout


def test_the_demo_answers_careless_lines_and_goes_on(bubkiss):
    typed = (
        "hello\n/pokr\n/poker\n/guess\n/guess die x 1\npress\nas dave\nwait soon\n/balance zed\n"
    )
    played = bubkiss("demo", typed=f"{typed}as bob\n/admin reset\n/slots")
    assert played.stdout.count("\n! ") == 10
    assert "Reels: " in played.stdout
    assert (played.returncode, played.stderr) == (0, "")


def test_a_demo_database_carries_on_where_it_stopped(bubkiss, db):
    for expected in ("$105", "$110"):
        assert expected in bubkiss("demo", "--db", db, typed="/admin adjust bob +5\n").stdout


async def test_check_and_export(bubkiss, casino, rigged, db):
    rigged.stack([0, 0, 0])
    await casino.play(ask(), Slots())
    assert bubkiss("export", "--guild", GUILD, BUBKISS_DB=str(db)).stdout.splitlines() == [
        "user_id,name,bankroll,at_tables,points,hands,won,lost,pushed,net",
        f"{ANA.id},Ana,125,0,0,1,1,0,0,25",
    ]
    assert "Nobody has played" in bubkiss("export", "--guild", 5, "--db", db).stderr
    assert bubkiss("check", "--db", db).returncode == 0
    sql(db, "UPDATE accounts SET free = 126")
    checked = bubkiss("check", "--db", db)
    assert checked.returncode == 1
    assert f"player {ANA.id}: the account has 126 free" in checked.stdout


@pytest.mark.parametrize(
    ("command", "environment", "advice"),
    [
        ("run", {}, "DISCORD_TOKEN is not set"),
        ("run", {"BUBKISS_BATCH_SIZE": "lots"}, "BUBKISS_BATCH_SIZE"),
        ("verify", {}, "Missing argument"),
        ("export", {}, "Missing option"),
        ("check", {"BUBKISS_DB": "missing.db"}, "no database at"),
    ],
)
def test_a_setup_problem_gets_advice_and_no_traceback(bubkiss, command, environment, advice):
    result = bubkiss(command, **environment)
    assert result.returncode != 0
    assert advice in result.stderr
    assert "Traceback" not in result.stderr


async def test_verify_needs_no_database(bubkiss, casino, tmp_path):
    played = await casino.play(ask(), Slots())
    secret = (await casino.fair.reveal(ask())).last_secret
    (tmp_path / "round.json").write_text((await casino.fair.proof(ask(), 1)).to_json())
    drawn = f"Drawn: {' '.join(map(str, played.detail))}"

    assert drawn in bubkiss("verify", "round.json").stdout
    assert drawn in bubkiss("verify", "slots", "--secret", secret.upper()).stdout
    wrong = bubkiss("verify", "round.json", "--hash", "0" * 64)
    assert (wrong.returncode, wrong.stderr[:8]) == (1, "MISMATCH")


async def test_a_careless_host_loses_nothing(bubkiss, casino, db, tmp_path):
    await casino.play(ask(), Slots())
    await casino.close()
    assert "real server" in bubkiss("demo", "--db", db, typed="/slots\n").stderr
    for command in (("backup", "b.db", "--db", db), ("check", "--db", "b.db")) * 2:
        assert bubkiss(*command).returncode == 0
    assert "not a backup" in bubkiss("backup", db, "--db", "b.db").stderr

    whole = db.read_bytes()
    db.write_bytes(whole[:8192] + b"\xff" * (len(whole) - 8192))
    checked = bubkiss("check", "--db", db)
    assert (checked.returncode != 0, "Traceback" in checked.stderr) == (True, False)
    restored = bubkiss("restore", "b.db", "--db", db)
    assert (restored.returncode, "It could not be read whole" in restored.stdout) == (0, True)
    assert sql(db, "SELECT count(*) FROM rounds") == [(1,)]


@pytest.mark.parametrize("released_format", [False, True])
async def test_a_backup_that_could_not_be_restored_fails_and_replaces_nothing(
    bubkiss, casino, db, tmp_path, released_format
):
    await casino.play(ask(), Slots())
    if released_format:
        with closing(sqlite3.connect(db := tmp_path / "released.db")) as old:
            old.executescript((ROOT / "tests/data/format_1.sql").read_text(encoding="utf-8"))
    sound = bubkiss("backup", "b.db", "--db", db)
    assert (sound.returncode, sound.stderr) == (0, "")

    sql(db, "UPDATE accounts SET free = free + 1")
    good = (tmp_path / "b.db").read_bytes()
    cooked = bubkiss("backup", "b.db", "--db", db)
    assert cooked.returncode == 1
    assert re.match(r"The books do not balance.* the account has \d+ free", cooked.stderr)
    assert (tmp_path / "b.db").read_bytes() == good
    assert sql(tmp_path / "b.db.unbalanced", "PRAGMA user_version") == sql(
        db, "PRAGMA user_version"
    )
    assert "do not balance" in bubkiss("restore", "b.db.unbalanced", "--db", "new.db").stderr


def test_the_systemd_unit_leaves_the_choice_of_database_to_the_variable(bubkiss):
    unit = (ROOT / "deploy/bubkiss.service").read_text()
    assert re.findall("^ExecStart=.*", unit, re.MULTILINE) == [
        "ExecStart=/opt/bubkiss/bin/bubkiss run"
    ]
    environment = dict(re.findall("^Environment=(.*)=(.*)", unit, re.MULTILINE))
    assert "no database at /var/lib/bubkiss/bubkiss.db" in bubkiss("check", **environment).stderr


def test_the_example_env_file_lists_every_setting():
    listed = re.findall(r"^#?([A-Z_]+)=", (ROOT / ".env.example").read_text(), re.MULTILINE)
    fields = Config.model_fields.items()
    assert listed == [field.validation_alias or f"BUBKISS_{name.upper()}" for name, field in fields]


async def test_every_tool_works_on_postgres_and_none_shows_the_password(
    casino, db, pg, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    await casino.play(ask(), Slots())
    sheet = await exported(casino, GUILD)
    await casino.close()
    for arguments, code, said in (
        (("move", db, pg.url), 0, f"Moved to {pg}."),
        (("check",), 0, "The books balance."),
        (("export", "--guild", GUILD), 0, sheet.splitlines()[1]),
        (("check", pg.url), 2, "Give it with --db"),
        (("backup", pg.url), 2, "A backup is a file."),
        (("backup", "copy.db"), 0, "Backed up"),
        (("restore", "copy.db"), 0, f"{pg.name}.replaced-"),
        (("restore", "copy.db"), 0, "have been carried over"),
    ):
        typed, environment = list(map(str, arguments)), {"BUBKISS_DB": pg.url}
        ran = await asyncio.to_thread(CliRunner().invoke, app, typed, env=environment)
        assert (ran.exit_code, said in ran.output) == (code, True), ran.output
        assert PASSWORD not in ran.output
