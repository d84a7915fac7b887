"""A table's clock runs only on what was shown, and its message lives within Discord's allowance."""

import sqlite3
from contextlib import closing, contextmanager

import pytest

from engine.tables import limits
from engine.upkeep.housekeeping import Retention
from tests.house import sql
from tests.rigging import shoe
from tests.scenes import positions
from tests.scenes.positions import POSITIONS, everyone

DAY = 86_400


def fail_edits(floor, status=503, code=0):
    floor.env.inject_error("PATCH", "*", status=status, code=code, times=None)


def rounds(floor):
    return len(sql(floor.db, "SELECT id FROM rounds"))


def pings(floor):
    return [message for message in floor.messages() if not message.stored.embeds]


@contextmanager
def locked(floor):
    with closing(sqlite3.connect(floor.db, isolation_level=None)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        yield


async def unseen_hand(floor, friends, **fault):
    """The clock deals a hand of hold'em that the table's message does not show."""
    table = await positions.holdem_seated(floor, friends)
    fail_edits(floor, **fault)
    await floor.wait(8)
    return table.says("the next hand")


async def test_nobody_is_timed_out_on_an_unseen_hand_and_then_gets_a_whole_turn(floor, friends):
    table = await unseen_hand(floor, friends)
    await floor.wait(200)
    floor.mend()
    await floor.wait(1)  # The tries are 45 seconds apart by now, and one is due.
    table.says("👉 Ana", f"<t:{int(floor.env.now().timestamp()) + 30}:R>")
    await floor.wait(29)
    table.says("👉 Ana")
    await floor.wait(1)
    table.says("👉 Ben")


@pytest.mark.parametrize("action", ["ready", "sit", "leave", "look"])
async def test_any_press_draws_the_newest_state(floor, friends, action):
    table = await unseen_hand(floor, friends, status=403, code=50013)
    await floor.wait(100)
    await friends[2].press_id(table, table.released(action))
    table.says("to call: Ana", "👉 Ana")
    refusals = [message for message in floor.messages(public=False) if "moved on" in message.text]
    assert len(refusals) == (action == "ready")


async def test_a_secret_move_draws_a_table_that_is_behind(floor, friends):
    ana, ben, _ = friends
    table = await positions.poker_dealt(floor, friends)
    fail_edits(floor)
    (await ben.press(table, "Stay")).says("You chose to stay")
    assert table.text.count("has chosen") == 1
    await ana.press(table, "My cards")
    assert table.text.count("has chosen") == 2
    assert "Dealt: 9 9 2 1" in ana.told
    assert "9 9 2 1" not in table.text


@pytest.mark.parametrize("reach", POSITIONS)
async def test_after_five_minutes_unseen_the_round_plays_out_and_all_are_told(
    floor, friends, reach
):
    table = await reach(floor, friends)
    fail_edits(floor, 403, 50013)
    floor.env.inject_error("POST", "/channels/*", status=403, code=50013, times=None)
    seated = [friend for friend in friends if friend.name in table.text]
    held, played = [await friend.held() for friend in friends], rounds(floor)
    await floor.restart()
    asked = floor.bot_requests()
    await floor.wait(299)
    assert ([await friend.held() for friend in friends], rounds(floor)) == (held, played)

    await floor.wait(1)
    assert [await friend.held() for friend in friends] == [0, 0, 0]
    assert floor.bot_requests() == asked
    for friend in seated:
        await friend.slash("balance")
        assert "could not go on for five minutes" in friend.told
    await friends[0].press_id(table, table.released("leave"))
    assert table.says("has closed").moves == []
    assert sql(floor.db, "SELECT id FROM tables") == []


async def test_the_next_press_shows_how_a_table_ended_and_takes_its_ping_down(floor, friends):
    table = await positions.holdem_street(0)(floor, friends)
    await floor.wait(5)
    assert len(pings(floor)) == 1
    for method in ("PATCH", "DELETE"):
        floor.env.inject_error(method, "*", status=403, code=50013, times=None)
    floor.env.inject_error("POST", "*", status=403, code=50013, times=None)
    await floor.wait(900)
    await floor.restart()
    floor.mend()
    await friends[0].press(table.says("Check or bet"), "Check")
    floor.table().says("has closed", "Ana wins · One pair", "Ana **+4**")
    await floor.wait(1)
    assert pings(floor) == []


async def test_a_closed_table_that_nobody_presses_is_dropped_after_a_week(floor, friends):
    await unseen_hand(floor, friends, status=403, code=50013)
    floor.env.inject_error("POST", "/channels/*", status=403, code=50013, times=None)
    await floor.wait(300)
    for days, kept in ((6, 1), (2, 0)):
        await floor.restart(down_for=days * DAY, retention=Retention(backups_kept=0))
        await floor.wait(60)
        assert len(sql(floor.db, "SELECT DISTINCT table_id FROM seats")) == kept


async def test_a_turn_in_which_the_database_refused_a_move_starts_again(floor):
    ana = floor.join("Ana")
    floor.stack(shoe("Ts 2s", dealer="Th 9h"))
    hand = await ana.slash("blackjack", bet="10")
    with locked(floor):
        (await ana.press(hand, "Hit")).refuses("nothing was taken")
    await floor.wait(59)
    hand.says("Your move")
    await floor.wait(1)
    hand.says("Lost $10")


async def test_a_clock_that_finds_the_database_locked_gives_a_fresh_turn(floor, friends):
    table = await positions.roulette_betting(floor, friends)
    with locked(floor):
        await floor.wait(30)
    await floor.wait(39)
    assert rounds(floor) == 0
    await floor.wait(1)
    table.says("1 red")


async def test_a_database_locked_while_tables_resume_costs_nobody_a_turn(floor, friends):
    table = await positions.blackjack_turns(floor, friends)
    await floor.bot.close_casino()
    await floor.wait(600)
    with locked(floor):
        await floor.restart()
    await floor.wait(39)
    table.says("👉 Cat")
    await floor.wait(1)
    table.says("Against 18")


async def test_a_table_needs_no_access_to_its_channel(floor, friends):
    floor.env.inject_error("*", "/channels/*", status=403, code=50001, times=None)
    table = await positions.roulette_betting(floor, friends)
    await floor.wait(30)
    table.says("1 red")


async def test_a_table_that_cannot_be_posted_is_not_there(floor):
    ana = floor.join("Ana")
    floor.env.inject_error("*", "/channels/*", status=403, code=50001, times=None)
    await ana.unanswered("table roulette")
    (await ana.slash("table bet", amount="50", on="red")).refuses("No such table")
    assert sql(floor.db, "SELECT id FROM tables") == []


@pytest.mark.parametrize(("status", "code"), [(403, 50001), (503, 0)])
async def test_a_hand_that_cannot_be_posted_takes_no_chips(floor, status, code):
    ana = floor.join("Ana")
    floor.stack(shoe("Ts 2s", dealer="Th 9h"))
    floor.env.inject_error("POST", "/interactions/*", status=503, times=2)
    floor.env.inject_error("*", "/channels/*", status=status, code=code, times=None)
    await ana.actor.slash(floor.channel, "blackjack", bet="50")
    await floor.wait(300)
    (await ana.slash("balance")).says("Bankroll: $100")
    assert "$50 went back" in ana.told


async def test_a_button_that_opens_a_form_draws_a_table_that_has_moved_on(floor, friends):
    table = await positions.roulette_betting(floor, friends)
    fail_edits(floor)
    await floor.wait(30)
    await friends[0].press(table, "Other bet")
    table.says("1 red")
    assert "had moved on" in friends[0].told


async def test_a_database_that_keeps_failing_holds_a_turn_for_five_minutes_only(floor, friends):
    table = await positions.blackjack_turns(floor, friends)
    for _ in range(11):
        table.says("👉 Cat")
        floor.bot.casino.writes.failures += 1  # A real one takes the lock's 1.5 seconds.
        await floor.wait(30)
    table.says("Against 18", "has closed")


async def test_a_table_out_of_reach_takes_no_typed_bet_until_it_is_asked_for_again(floor):
    ana = floor.join("Ana")
    await floor.open("roulette")
    floor.env.inject_error("*", "/channels/*", status=403, code=50001, times=None)
    await floor.restart()
    (await ana.slash("table bet", amount="50", on="red")).refuses("nothing was taken")
    table = await floor.open("roulette")
    await ana.slash("table bet", amount="50", on="red")
    table.says("Ana **$50**")


async def test_holdem_by_button_costs_none_of_the_bots_requests(floor, friends):
    table = await positions.holdem_seated(floor, friends)
    await floor.wait(8)
    for friend, label in zip(friends, ("Call", "Call", "Check"), strict=True):
        await floor.wait(6)
        assert [ping.stored.mention_user_ids for ping in pings(floor)] == [[friend.id]]
        await friend.press(table, label)
        assert pings(floor) == []
    await floor.wait(30 + 60)  # Ben has chips in the pot, so his time bank runs too.
    table.says("👉 Cat")
    assert floor.bot_requests() == 0


async def test_the_channel_takes_over_when_the_last_token_runs_out(floor, friends):
    table = await floor.open("roulette")
    for minute in range(1, 17):
        await floor.wait(60)
        await friends[0].slash("table bet", amount="1", on="red")
        table.says("Ana **$1**")
        assert bool(floor.bot_requests()) == (minute >= 15)
    used = floor.bot_requests()
    await everyone(friends, table, "Join")
    await floor.wait(30)
    assert floor.bot_requests() == used


async def test_there_are_limits_to_the_tables_of_a_player_and_of_a_server(floor, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PER_PLAYER", 2)
    monkeypatch.setattr(limits, "MAX_PER_SERVER", 3)
    ana, ben = floor.join("Ana"), floor.join("Ben")
    for game in ("roulette", "craps", "craps"):
        await floor.open(game, by=ana)
    (await ana.slash("table holdem")).refuses("One player may have 2 tables open")
    await floor.open("holdem", by=ben)
    await floor.restart()
    (await ben.slash("table blackjack")).refuses("A server may have 3 tables")
    await floor.wait(180)
    await floor.open("blackjack", by=ana)


async def test_a_tournaments_tables_count_against_both_limits(floor, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PER_SERVER", 26)
    ana, ben = floor.join("Ana"), floor.join("Ben")
    rooms = [floor.guild.create_text_channel(f"room{n}") for n in range(4)]

    def create(by, room, computers):
        return by.at(rooms[room]).slash("tournament create", buy_in="0", computers=computers)

    for room in range(2):  # Each is a lobby and ten tables.
        (await create(ana, room, 89)).says("89 entrants")
    await floor.restart()
    (await create(ana, 2, 19)).refuses("One player may have 25 tables open")
    (await create(ben, 2, 28)).refuses("A server may have 26 tables open")
    lobby = await create(ana, 2, 18)
    (await ben.at(rooms[2]).press(lobby, "Join")).refuses("That would take another table")
    await floor.confirm("tournament cancel", by=ana.at(rooms[0]))
    (await ben.at(rooms[2]).press(lobby, "Join")).says("Ben")


@pytest.mark.both_databases
async def test_clocks_hold_for_as_long_as_the_gateway_is_down(floor, friends):
    table = await positions.blackjack_turns(floor, friends)
    await floor.wait(20)
    shard = floor.bot.get_shard(0)
    await floor.as_the_bot(shard.disconnect())
    await floor.wait(1800)
    await floor.as_the_bot(shard.connect())
    await floor.wait(29)
    table.says("👉 Cat")
    await floor.wait(1)
    table.says("Against 18")
