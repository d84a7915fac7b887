"""The table benchmark times what it says it does."""

import math
import time

from bench.load.seated import Party, Record
from bench.load.tables import percentile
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
