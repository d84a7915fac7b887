"""Hold'em against computers."""

import json
import re
import sqlite3
from contextlib import closing

from engine.games.cardroom import computer_seats, practice
from engine.games.cardroom.history import CALL
from engine.words.text import Text
from tests.house import sql
from tests.scenes.test_privacy import mentions_of


async def deal(floor, player, **options):
    await player.slash("practice", **options)
    return floor.table()


async def play_hands(floor, player, table, hands):
    """Returns once so many are finished."""
    for _ in range(200):
        if len(sql(floor.db, "SELECT id FROM rounds")) >= hands:
            return
        if f"👉 {player.name}" in table.text:
            await player.press(table, "Check" if "Check" in table.buttons else "Call")
        else:
            await floor.wait(1)
    raise AssertionError(table.text)


async def test_practice_deals_at_once_and_touches_no_bankroll_tally_or_board(floor):
    ana = floor.join("Ana")
    table = (await deal(floor, ana)).says("Practice · easy", "Pot: **3**")
    assert "$" not in table.says("Computer 3").text
    assert "Your cards" in ana.told
    await play_hands(floor, ana, table, 2)
    await floor.restart()
    await play_hands(floor, ana, table, 4)
    for kept in ("accounts", "ledger", "tallies", "results", "seats WHERE held"):
        assert sql(floor.db, f"SELECT * FROM {kept}") == []
    (await ana.slash("hand")).says("Your cards", "🤖")
    (await ana.slash("fair verify", round=1)).says("verifies")
    (await ana.slash("privacy delete")).refuses("Leave it first")
    await ana.slash("table leave")
    await floor.confirm("privacy delete", by=ana)
    assert (mentions_of(floor, "Ana"), sql(floor.db, "SELECT id FROM rounds")) == ([], [])


async def test_computers_think_outside_any_transaction_and_share_an_edit(floor, monkeypatch):
    def call(level, sight, chance):
        with closing(sqlite3.connect(floor.db, timeout=0, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
        return CALL

    monkeypatch.setattr(computer_seats, "decide", call)
    table = await deal(floor, floor.join("Ana"), opponents=8, level="sharp")
    before = len(floor.env.http_requests)
    await floor.wait(1)
    assert table.says("👉 Ana").text.count("Computer") == 8
    table.says("Pot: **15**")
    assert len(floor.public_payloads(since=before)) == 1


async def test_the_table_stops_when_no_person_plays_and_offers_another_go(floor):
    ana = floor.join("Ana")
    table = await deal(floor, ana, opponents=2, level="sharp")
    await floor.wait(599)
    table.says("2 to call: Ana", "Take your time.")
    await floor.wait(2000)
    assert table.says("has closed").moves == ["Practice again"]
    assert len(sql(floor.db, "SELECT id FROM rounds")) <= 3
    await ana.press(table, "Practice again")
    assert floor.table().says("Practice · sharp", "Pot:").text.count("🤖") >= 2


async def test_computers_do_not_play_on_for_someone_who_sits_out(floor):
    ana = floor.join("Ana")
    table = await deal(floor, ana)
    await ana.press(await ana.press(table, "My cards"), "Sit out")
    await play_hands(floor, ana, table, 1)
    await floor.wait(100)
    table.says("Waiting for someone to sit in")
    assert len(sql(floor.db, "SELECT id FROM rounds")) == 1


async def test_a_friend_takes_a_computers_seat_at_a_full_table(floor, friends):
    ana, ben, _ = friends
    await floor.admin.slash("admin adjust", player=ben, amount="=0")
    table = await deal(floor, ana, opponents=8)
    await ben.press(table, "Join")
    await play_hands(floor, ana, table, 1)
    await floor.wait(6)
    (await ben.press(table, "My cards")).says("Your cards")
    assert (await ben.chips(), await ben.held()) == (0, 0)


async def test_alone_one_may_change_opponents_and_a_reset_or_setting_ends_it(floor):
    ana = floor.join("Ana")
    await deal(floor, ana)
    table = (await deal(floor, ana, opponents=1, level="sharp")).says("Practice · sharp")
    await floor.confirm("admin reset")
    table.says("has closed")
    await floor.set("games", "slots")
    (await ana.slash("practice")).refuses("off")


async def test_a_newcomers_panel_is_the_last_thing_on_their_screen(floor):
    ana = floor.join("Ana")
    await deal(floor, ana)
    welcome, panel = ana.followups
    welcome.says("Welcome")
    panel.says("Your cards")


def hint_in(message):
    return re.findall(r".*you win about \d+%.*", message.text)


async def test_a_hint_is_private_changes_nothing_and_is_the_same_all_turn(floor):
    ana = floor.join("Ana")
    table = await deal(floor, ana, opponents=2, level="sharp")
    panel = await ana.press(table, "My cards")
    places, before = panel.places, sql(floor.db, "SELECT state FROM tables")
    assert places[2:] == [["Sit out", "Leave", "Hint"]]

    [line] = hint_in(told := await ana.press(panel, "Hint"))
    assert told.private
    assert not hint_in(table)
    for _ in range(5):
        assert hint_in(await ana.press(ana.panel, "Hint")) == [line]
    assert (ana.panel.places, sql(floor.db, "SELECT state FROM tables")) == (places, before)
    await floor.restart()
    assert hint_in(await ana.press(ana.panel, "Hint")) == [line]

    await ana.press(ana.panel, "Call")
    assert not hint_in(ana.panel)
    assert ana.panel.places[2] == ["Sit out", "Leave", "[Hint]"]


async def test_a_hint_is_only_for_the_player_whose_turn_it_is_and_only_in_practice(floor, friends):
    ana, ben, _ = friends
    table = await deal(floor, ana, opponents=2)
    (await ben.press_id(table, f"hint:{table.table_id}")).refuses("It is not your turn.")

    cash = await floor.open("holdem", by=ana)
    await ana.press(cash, "Join")
    await ben.press(cash, "Join")
    assert "Hint" not in str(ben.panel.places)
    (await ben.press_id(cash, f"hint:{cash.table_id}")).refuses("cannot be done just now")


async def test_a_hint_is_worked_out_outside_any_transaction(floor, monkeypatch):
    def hint(sight, chance):
        with closing(sqlite3.connect(floor.db, timeout=0, isolation_level=None)) as other:
            other.execute("BEGIN IMMEDIATE")
        return Text("Check")

    monkeypatch.setattr(practice, "hint", hint)
    ana = floor.join("Ana")
    await deal(floor, ana, opponents=2)
    assert (await ana.press(ana.panel, "Hint")).text.startswith("Check")


async def test_what_sharp_has_seen_of_someone_is_in_their_copy_and_goes_with_them(floor, friends):
    def watched():
        [(state,)] = sql(floor.db, "SELECT state FROM tables")
        return json.loads(state)["table"]["notes"]

    ana, ben, _ = friends
    table = await deal(floor, ana, opponents=2, level="sharp")
    await ben.press(table, "Join")
    await play_hands(floor, ana, table, 1)
    await floor.restart()
    await ana.slash("privacy export")
    [sent] = (m for m in floor.messages(public=False) if m.stored.attachments)
    [kept] = json.loads(floor.file(sent))["remembered"]
    assert kept["habits"]["before the flop, unraised"]["did"]["check or call"] == 1
    assert str(ana.id) in watched()

    await ana.slash("table leave")
    assert str(ana.id) not in watched()
