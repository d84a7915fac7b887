"""The real `bubkiss run` process, against the stand-in on 127.0.0.1."""

import asyncio
import os
import signal
import sys
from pathlib import Path

import pytest

from bench.standin import TOKEN, standing_in
from tests.house import sql

ROOT = Path(__file__).parents[2]


@pytest.fixture
async def discord():
    async with standing_in() as discord:
        yield discord


@pytest.fixture
async def start(discord, db):
    started = []

    async def start(token=TOKEN):
        environment = {"DISCORD_TOKEN": token, "BUBKISS_DB": str(db), "PYTHONPATH": str(ROOT)}
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "bench.launch", str(discord.port), "bot", "run"),
            env=os.environ | environment,
            cwd=db.parent,
            stderr=asyncio.subprocess.PIPE,
        )
        started.append(process)
        return process

    yield start
    for process in started:
        if process.returncode is None:
            process.kill()
            await process.wait()


async def log_of(process):
    return (await asyncio.wait_for(process.communicate(), 60))[1].decode()


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these to another process")
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
async def test_it_plays_and_stops_cleanly(discord, start, db, stop):
    process = await start()
    await asyncio.wait_for(discord.connected.wait(), 60)
    answer = await discord.slash(5, "poker", bet="10")
    process.send_signal(stop)
    log = await log_of(process)

    assert process.returncode == 0
    assert "Dealt: " in answer["embeds"][0]["description"]
    assert not Path(f"{db}-wal").exists()
    assert sql(db, "SELECT stake FROM results") == [(10,)]
    assert str(db) in log
    assert "oauth2/authorize" in log
    assert "Traceback" not in log
    assert TOKEN not in log


async def test_a_bad_token_gets_the_steps_to_fix_it(start):
    process = await start("not.the.token")
    log = await log_of(process)
    assert process.returncode != 0
    assert "Reset Token" in log
    assert "Traceback" not in log
