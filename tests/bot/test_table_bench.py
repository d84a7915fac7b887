"""The table benchmark times what it says it does."""

import math
import time
from itertools import count

import pytest

from bench.load.seated import Party, Record
from bench.load.tables import most_held, percentile
from bench.payloads import message


def table(turn, deadline):
    return message(1, 1) | {
        "embeds": [{"description": f"Play goes on <t:{deadline}:R>"}],
        "components": [{"components": [{"label": "Ready", "custom_id": f"move:7:{turn}:ready:"}]}],
    }


def test_a_timer_is_timed_from_its_deadline_and_only_if_it_ran_out():
    record, now = Record(), int(time.time())
    party = Party(None, record, "roulette", [], idle=True)
    party.see(table(1, now + 600))
    party.see(table(2, now - 100))
    party.see(table(2, now - 100))
    assert record.changes == []
    party.see(table(3, now + 600))
    [change] = record.changes
    assert change.made_at == now - 100
    assert change.seconds >= 100
    assert party.timer.seconds == math.inf


def test_changes_that_are_never_shown_reach_the_percentile():
    assert percentile([1] * 99 + [math.inf], 0.99) == 1
    assert percentile([1] * 98 + [math.inf] * 2, 0.99) == math.inf
    assert percentile([], 0.99) == math.inf


def test_a_race_that_is_running_is_still_known_by_its_id():
    party = Party(None, Record(), "race", [], idle=True)
    party.see(table(1, 600))
    party.see(table(2, 603) | {"components": []})
    assert party.table_id == 7


@pytest.mark.parametrize(
    ("holds", "first", "slow_tries", "most"),
    [(520, 300, (), 500), (520, 800, (), 500), (520, 300, (1, 3, 6), 500), (50, 200, (), 0)],
)
async def test_the_most_tables_are_found_despite_a_slow_spell(holds, first, slow_tries, most):
    tries = count(1)

    async def is_held(tables):
        return next(tries) not in slow_tries and tables <= holds

    assert await most_held(is_held, first, 100) == most
