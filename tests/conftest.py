import gc
import logging

import pytest
from hypothesis import settings

from bot.art import cache as studio
from engine.casino import Casino
from tests.floor import open_floor
from tests.house import Clock
from tests.rigging import Rigged

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Started last, one of these would keep a single worker busy for 20 to 110 s after the others.
LONGEST = ("test_three_kills_lose_and_double_nothing", "test_random_play", "test_ninety")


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


@pytest.fixture
def db(tmp_path):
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
