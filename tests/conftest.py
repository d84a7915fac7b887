import gc
import logging
import os

import pytest
from hypothesis import settings

from bench.postgres import programs, throwaway
from bot.art import cache as studio
from engine.casino import Casino
from tests.floor import open_floor
from tests.house import Clock
from tests.rigging import Rigged

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Started last, one of these would keep a single worker busy for 20 to 110 s after the others.
LONGEST = (
    "test_three_kills_lose_and_double_nothing",
    "test_random_play",
    "test_ninety",
)


NO_POSTGRES = "PostgreSQL is not installed (there is no initdb)"


def pytest_generate_tests(metafunc):
    if "db" in metafunc.fixturenames and metafunc.definition.get_closest_marker("both_databases"):
        metafunc.parametrize("db", ["sqlite", "postgres"], indirect=True)


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    if number := sum(NO_POSTGRES in str(report.longrepr) for report in skipped):
        terminalreporter.write_line(f"Skipped {number} tests, because {NO_POSTGRES}.")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.name.startswith(LONGEST))


def pytest_collection_finish():
    """The collector as `bubkiss run` sets it. By default it takes 7% of the tests' own time."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """A slow machine must not turn a scene's pictures into text."""
    monkeypatch.setattr(studio, "BEHIND_SECONDS", 3600)


@pytest.fixture(scope="session")
def postgres():
    if not programs():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_POSTGRES)
    with throwaway(durable=False) as server:
        yield server


@pytest.fixture
def pg(postgres, tmp_path, monkeypatch):
    """An empty database, whose files go among the test's own."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    address = postgres.new_database()
    yield address
    postgres.drop(address)


@pytest.fixture
def db(request, tmp_path):
    if getattr(request, "param", "sqlite") == "postgres":
        return request.getfixturevalue("pg")
    return tmp_path / "casino.db"


@pytest.fixture
def no_logged_errors(caplog):
    yield
    records = caplog.get_records("call")
    assert [record.getMessage() for record in records if record.levelno >= logging.ERROR] == []


@pytest.fixture
async def floor(db, no_logged_errors):
    async with open_floor(db) as floor:
        yield floor


@pytest.fixture
def friends(floor):
    return [floor.join(name) for name in ("Ana", "Ben", "Cat")]


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def rigged():
    return Rigged()


@pytest.fixture
async def casino(db, clock, rigged):
    casino = await Casino.open(db, clock=clock, entropy=rigged)
    yield casino
    await casino.close()
