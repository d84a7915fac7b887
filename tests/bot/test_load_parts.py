"""The benchmark's long jobs, at a small size. Each part raises an error if its job was not done."""

from functools import partial

import pytest

from bench.load import bystander
from bench.load.economy import economy
from bench.load.heavy import heavy
from bench.load.population import add_rounds, populate
from bench.load.resets import resets
from bench.load.weeks import week_in_play

PARTS = {
    "/admin undo with 25 seats": partial(resets, tables=1),
    "an export of 20 players": partial(heavy, rounds=20, players=20),
    "/admin economy of 20 players": partial(economy, players=20),
    "50 more looks": partial(week_in_play, players=60),
}


@pytest.mark.parametrize("last_job", PARTS)
async def test_a_part_runs_to_its_last_job(last_job, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(bystander, "PATIENCE_SECONDS", 60)

    await PARTS[last_job](tmp_path)

    assert last_job in capsys.readouterr().out


async def test_made_up_history_is_not_taken_for_results_that_nobody_saw(tmp_path):
    await populate(db := tmp_path / "full.db", accounts=10, now=1)
    add_rounds(db, 0, rounds=5, now=1)

    assert bystander.stored(db, "SELECT shown_through FROM runs") == 45
