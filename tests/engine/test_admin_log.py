"""The admin log stores facts, and hands out words."""

import json

from engine.admin.actions import Adjustment
from engine.words.phrases import from_row
from tests.house import BEN, ask, own_copy, sql


async def logged(casino):
    lines, _ = await casino.admin_log.page(ask())
    entries = (line.entry for line in reversed(lines))
    return [(str(from_row(entry.before)), str(from_row(entry.after))) for entry in entries]


async def test_facts_are_stored_and_words_are_read(casino, db):
    await casino.configuring.set(ask(), "daily", "off")
    await casino.admin.reset_player(ask(), BEN)
    season = (await casino.seasons.preview_reset(ask())).season
    change, _ = await casino.seasons.reset_server(ask(), season.id)
    assert (change.former_season, change.season, str(change.after)) == (1, 2, "season 2")

    assert [json.loads(before) for (before,) in sql(db, "SELECT before FROM admin_log")] == [
        ["log.setting", "daily", 100],
        ["log.account", 100, 0, 0],
        ["log.season", 1],
    ]
    words = [("$100", "off"), ("$100, 0 hands, 0 points", "$100"), ("season 1", "season 2")]
    assert await logged(casino) == words
    copied = json.loads(await own_copy(casino, ask()))["admin_log"]
    assert [(entry["before"], entry["after"]) for entry in copied] == words


async def test_an_old_row_is_read_as_stored_until_it_is_erased(casino, db):
    await casino.admin.adjust(ask(), BEN, Adjustment("+", 5))
    sql(db, "UPDATE admin_log SET before = '<#1>', after = '{two}'")
    assert await logged(casino) == [("<#1>", "{two}")]
    await casino.privacy.erase(ask(BEN))
    assert await logged(casino) == [("erased", "erased")]
