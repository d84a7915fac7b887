"""Hold'em against computers."""

import sqlite3
from contextlib import closing

from engine.games.cardroom import computer_seats
from engine.games.cardroom.history import CALL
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
