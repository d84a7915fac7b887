"""What an earlier release stored, or posted, still works."""

import asyncio
import json
import sqlite3
from contextlib import closing
from pathlib import Path

from engine.casino import Casino
from engine.games.kinds.terms import Move
from engine.ledger.notices import decode
from engine.request import Person
from tests.house import ask, exported, run_out_the_clock, sql
from tests.rigging import ball

GUILD, ANA = 1456074443980800022, Person(1456074443980800028, "Ana")
BEN, CAT, HOLDEM = Person(ANA.id + 1, "Ben"), Person(ANA.id + 2, "Cat"), 5
FIRST_TABLES = ("roulette", "craps", "poker", "guess", "blackjack", "holdem")


def write_format_1(db):
    with closing(sqlite3.connect(db)) as old:
        old.executescript(Path(__file__).with_name("format_1.sql").read_text(encoding="utf-8"))


async def test_a_format_1_database_opens_whole(db):
    write_format_1(db)
    casino = await Casino.open(db)
    try:
        assert await casino.check() == []
        assert f"{ANA.id},Ana,1038,53,0,2,1,1,0,-2" in await exported(casino, GUILD)
        settings = await casino.settings(ask(ANA, GUILD))
        assert (settings.max_bet, settings.pictures, "slots" in settings.games) == (
            500,
            False,
            False,
        )
        assert (await casino.fair.show(ask(ANA, GUILD))).seed == "lucky"

        resumed = []
        casino.display.on_change = resumed.append
        await casino.running.resuming.every_table()
        assert {view.game for view in resumed if not view.closed} == set(FIRST_TABLES)
        looks = (
            casino.tables.look(ask(ANA, GUILD), v.id) for v in resumed if "look" in str(v.options)
        )
        assert [
            "Dealt" in str(text) or "Your cards" in str(text)
            for text in await asyncio.gather(*looks)
        ] == [True] * 2
        assert sql(db, "SELECT sum(held) FROM seats") == [(167,)]
    finally:
        await casino.close()


async def test_the_rounds_that_format_1_left_open_play_to_their_end(db):
    write_format_1(db)
    casino = await Casino.open(db)
    try:
        await casino.running.resuming.every_table()
        fold, raised = Move("fold"), Move("raise", words=("4",))
        for person, move in ((BEN, fold), (CAT, raised), (ANA, fold)):
            await casino.tables.move(ask(person, GUILD), HOLDEM, move, None)
        assert "You have $43" in str(await casino.tables.look(ask(CAT, GUILD), HOLDEM))
        for table_id in range(1, len(FIRST_TABLES) + 1):
            for _ in range(50):
                await run_out_the_clock(casino, table_id, GUILD)
        assert sql(db, "SELECT sum(held) FROM seats") == [(0,)]
        assert await casino.check() == []
    finally:
        await casino.close()


async def test_a_report_that_format_1_had_yet_to_deliver_still_arrives(db):
    visit = {"won": 0, "lost": 2, "pushed": 1, "points": 0, "net": -9, "initial": 9, "final": 0}
    write_format_1(db)
    sql(db, "UPDATE players SET report = ? WHERE user_id = ?", json.dumps(visit), ANA.id)
    casino = await Casino.open(db)
    try:
        assert casino.mailbox.has_mail(GUILD, ANA.id)
        [letter] = await casino.mailbox.collect(ask(ANA, GUILD))
        assert decode(letter.notice).visit._asdict() == visit | {"place": 0}
        assert not casino.mailbox.has_mail(GUILD, ANA.id)
    finally:
        await casino.close()


async def test_posted_buttons_keep_their_meaning(floor):
    ana = floor.join("Ana")
    floor.stack(ball(1))
    table = await floor.open("roulette")
    for custom_id, answer in {
        "again:1:10:roulette:red": "Net change this game: +10",
        "again:1:0:guess:die:6:4": "Your guess: 4",
        "again:1:5:slots": "Reels",
        "hand:1:2:blackjack": "Dealer",
        "board:1:wins:roulette:1:0": "1 win",
        "help:holdem": "no rake",
        "rebuy": "A rebuy is for",
        "move:1:0:join:": "▫️ Ana",
    }.items():
        (await ana.press_id(table, custom_id)).says(answer)


async def test_a_button_that_is_no_longer_posted_has_its_table_drawn_afresh(floor):
    ana, table = floor.join("Ana"), await floor.open("holdem")
    for custom_id in ("gone:1", "ask:1:0:bet:buy_in"):
        floor.env.backend.get_message(floor.channel.id, table.id).embeds.clear()
        await ana.press_id(table, custom_id)
        floor.messages(public=False)[-1].says("no longer does anything")
        floor.table().says("Waiting for two players")
