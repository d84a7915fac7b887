"""A poker night that runs itself. A scene begins on a Thursday, at midnight UTC."""

import json
import re
from datetime import datetime

import discord
import pytest

from engine.tables import limits
from engine.upkeep.restoring import back_up
from tests.house import dump, own_copy, sql
from tests.scenes.test_restoring import go_back_to

MINUTE, HOUR, DAY = 60, 3600, 86_400


async def add(floor, when="thursday 03:00", name="Club", by=None):
    screen = await (by or floor.admin).slash("night add", name=name, when=when, buy_in="10")
    return screen.says("Added")


def start_of(message):
    return int(re.search(r"<t:(\d+):f>", message.text)[1])


def now(floor):
    with floor.env.time_context():
        return int(floor.bot.casino.now())


async def until(floor, moment):
    await floor.wait(moment - now(floor))


def saying(floor, words, channel=None):
    return [message for message in floor.messages(channel) if words in message.text]


def notice(floor, channel=None):
    [found] = saying(floor, "Count yourself in", channel)
    return found


def lobby(floor):
    [found] = saying(floor, "🏆 Club")
    return found


def events(floor):
    found = floor.env.backend.get_guild(floor.guild.id).scheduled_events.values()
    coming = (event for event in found if event.status == 1)
    return [(e.name, datetime.fromisoformat(e.scheduled_start_time).timestamp()) for e in coming]


def pinged(floor, words):
    sent = [body for body in floor.public_payloads() if words in body.get("content", "")]
    return [
        {kind: [*map(int, ids)] for kind, ids in body["allowed_mentions"].items() if ids}
        for body in sent
    ]


async def confirm(floor, label):
    admin = floor.admin
    return await admin.press(await admin.press(await admin.slash("night list"), label), "Confirm")


async def edit(floor, name="Club", when="thursday 03:00", buy_in="10"):
    screen = await floor.admin.slash("night list")
    return await floor.admin.fill(screen, "Edit", name=name, when=when, price=buy_in)


@pytest.mark.both_databases
async def test_a_night_needs_nobody_and_does_each_thing_once(floor, friends):
    ana, ben, cat = friends
    role = floor.guild.create_role("Regulars")
    await floor.set("night_ping_role", "Regulars")
    start = start_of((await add(floor)).says("Times are UTC", "about 75 minutes"))
    for friend in friends:
        (await friend.press(notice(floor), "Count me in")).refuses("No chips are held")
    await cat.press(notice(floor), "Count me out")
    await floor.restart()
    notice(floor).says("**2 are in**: Ana, Ben")
    assert (events(floor), await ana.held()) == ([("Club", start)], 0)

    await until(floor, start - HOUR)
    await floor.restart()
    assert not saying(floor, "Count yourself in")
    assert pinged(floor, "take your seat.") == [{"users": [ana.id, ben.id], "roles": [role.id]}]
    (await ana.press(saying(floor, "take your seat.")[0], "Join ($10)")).refuses("$10 is held")
    await cat.press(lobby(floor), "Join")
    await until(floor, start - 5 * MINUTE)
    await floor.restart()
    assert pinged(floor, "and you are in") == [{"users": [ana.id, cat.id]}]

    await until(floor, start + 2)
    lobby(floor).says("Level 1", "2 of 2 left")
    assert events(floor) == [("Club", start + 7 * DAY)]
    await floor.confirm("tournament cancel")
    await until(floor, start + 5 * DAY)
    assert start_of(notice(floor)) == start + 7 * DAY
    assert "Ana" not in notice(floor).text


async def test_the_notice_and_the_event_follow_every_change(floor, friends):
    start = start_of(await add(floor))
    [event_id] = floor.env.backend.get_guild(floor.guild.id).scheduled_events
    await edit(floor, when="fri 8pm", buy_in="25")
    await edit(floor, "@everyone *late*", "fri 8pm", "25")
    start += DAY + 17 * HOUR
    notice(floor).says("$25", f"<t:{start}:f>", r"\*late\*")
    assert events(floor) == [("@everyone *late*", start)]
    assert [*floor.env.backend.get_guild(floor.guild.id).scheduled_events] == [event_id]

    await friends[0].press(notice(floor), "Count me in")
    assert start_of(await confirm(floor, "Skip one")) == start + 7 * DAY
    assert pinged(floor, "is called off. The next is") == [{}]
    await floor.set("timezone", "new york")
    assert start_of(await edit(floor, when="friday 20:00")) == start + 7 * DAY + 5 * HOUR
    assert events(floor) == [("Club", start + 7 * DAY + 5 * HOUR)]
    await floor.admin.press(await floor.admin.slash("night list"), "Undo skip")
    assert start_of(notice(floor)) == start + 5 * HOUR

    (await confirm(floor, "Remove")).says("removed")
    assert (events(floor), saying(floor, "Count yourself in")) == ([], [])
    (await floor.admin.slash("admin log")).says("night remove", "night unskip")
    await floor.wait(91 * DAY)
    assert sql(floor.db, "SELECT * FROM nights") == []


async def test_an_open_lobby_takes_options_but_not_a_new_price(floor, friends):
    ana = friends[0]
    screen = await add(floor, "today 00:30")
    await ana.press(lobby(floor), "Join")
    boxes = {"stack": "2000", "minutes": "5", "seats": "6 / 0", "entries": "0 / 0"}
    (await floor.admin.fill(screen, "Options", name="", **boxes)).says("Club", "about 30 minutes")
    lobby(floor).says("2,000 chips", "Ana")
    await edit(floor, when="today 00:30", buy_in="20")
    lobby(floor).says("$20", "2,000 chips", "Nobody has joined")
    assert (await ana.held(), pinged(floor, "take your seat.")) == (0, [{}, {"users": [ana.id]}])
    await floor.wait(31 * MINUTE)
    assert saying(floor, "Too few had joined")
    assert not floor.env.backend.get_guild(floor.guild.id).scheduled_events
    (await ana.slash("night list")).says("None is planned")


async def test_only_managers_plan_and_bad_plans_are_refused(floor, friends):
    ana, admin = friends[0], floor.admin
    (await ana.slash("night add", name="A", when="fri 8pm", buy_in="0")).refuses("Manage Server")
    screen = await add(floor)
    assert [*(await ana.slash("night list")).buttons] == ["Count me in"]
    for label in ("Edit", "Options", "Skip one", "Remove"):
        (await ana.press_id(notice(floor), screen.button(label))).refuses("Manage Server")
    await floor.set("max_bet", 50)
    for name, when, buy_in, why in (
        ("club", "fri 8pm", "0", "has that name"),
        (" ", "fri 8pm", "0", "a name"),
        ("B", "2020-01-01 20:00", "0", "still to come"),
        ("B", "9999-12-31 23:59", "0", "within a year"),
        ("B", "soon", "0", "`friday` `20:00`"),
        ("B", "fri 8pm", "51", "$50"),
    ):
        (await admin.slash("night add", name=name, when=when, buy_in=buy_in)).refuses(why)
    await floor.set("timezone", "utc")
    for number in range(9):
        assert "Times are UTC" not in (await add(floor, "sat 8pm", f"{number}" * 40)).text
    (await admin.slash("night add", name="B", when="fri 8pm", buy_in="0")).refuses("10 poker")
    (await ana.press(await ana.slash("night list"), "📅 Club")).says("Next:")


async def test_a_night_is_on_the_front_door_of_those_who_see_its_channel(floor, friends):
    ana, shut = friends[0], discord.PermissionOverwrite(view_channel=False)
    back_room = floor.guild.create_text_channel("back-room", overwrites={ana.actor: shut})
    await add(floor)
    await add(floor, name="Secret", by=floor.admin.at(back_room))
    screen = await ana.slash("play")
    assert "Secret" not in screen.text + (await ana.slash("night list")).text
    await ana.press(await ana.press(screen.says("📅 Club"), "📅 Club"), "Count me in")
    notice(floor).says("Ana")
    (await ana.slash("help", game="nights")).says("Count me in", "`UTC`")


@pytest.mark.parametrize("minutes_late", [14, 16])
async def test_an_outage_delays_a_night_or_calls_it_off(floor, minutes_late):
    start = start_of(await add(floor))
    await floor.restart(down_for=3 * HOUR + minutes_late * MINUTE)
    await floor.restart()
    if minutes_late < 15:
        lobby(floor).says(f"It starts <t:{start + 19 * MINUTE}:R>")
    else:
        [word] = saying(floor, "is called off")
        word.says("was not running", f"The next is on <t:{start + 7 * DAY}:f>")
        assert len(floor.env.backend.get_guild(floor.guild.id).scheduled_events) == 1


async def test_members_tournaments_never_block_a_night(floor, friends, monkeypatch):
    ana, ben, cat = friends
    await add(floor, "daily 02:00")
    await ana.slash("tournament create", buy_in="0")
    await floor.wait(HOUR)
    assert saying(floor, "made way for the poker night")
    await floor.confirm("tournament cancel")
    await floor.wait(5 * MINUTE)

    await ana.slash("tournament create", buy_in="5", starts_in="3 days")
    await ana.slash("tournament join")
    monkeypatch.setattr(limits, "MAX_PER_SERVER", 2)
    await floor.wait(DAY)
    for player in (ben, cat, *(floor.join(f"P{n}") for n in range(8))):
        (await player.slash("tournament join")).says("$10 is held")
    lobby(floor).says("10 entrants")
    (await ana.slash("tournament leave")).says("$5 is back")


async def test_a_night_is_played_beside_a_tournament_that_has_begun(floor, friends):
    ana, ben, cat = friends
    await ana.slash("tournament create", buy_in="5")
    for friend in (ana, ben):
        await friend.slash("tournament join")
    await ana.slash("tournament start")
    await add(floor, "today 00:01")
    for player in (cat, floor.join("Dan")):
        (await player.slash("tournament join")).says("$10 is held")
    await floor.wait(62)
    assert len(saying(floor, "2 of 2 left")) == 2
    (await cat.slash("tournament status")).says("Club", "Dan")
    assert "Club" not in (await ana.slash("tournament status")).says("Ben").text


async def test_tournament_hosts_can_be_managers_only(floor, friends):
    await floor.set("tournament_hosts", "managers")
    (await friends[0].slash("tournament create", buy_in="0")).refuses("only managers")
    await floor.set("timezone", "Europe/Berlin")
    midnight = now(floor) // DAY * DAY
    opened = await floor.admin.slash("tournament create", buy_in="0", starts_in="8pm")
    opened.says(f"It starts <t:{midnight + 19 * HOUR}:R>")
    (await friends[0].slash("tournament join")).says("You are in")


async def test_the_log_says_why_a_night_cannot_be_held(floor):
    admin, room = floor.admin, floor.guild.create_text_channel("room")
    start = start_of(await add(floor, "daily 03:00", by=admin.at(room)))
    await floor.set("games", "all but holdem")
    assert events(floor) == []
    await until(floor, start)
    (await admin.slash("admin log")).says("Club was called off", "switched off")
    await floor.set("games", "all")
    await until(floor, start + DAY - 2 * HOUR)
    floor.env.backend.delete_channel(room.id)
    await floor.wait(2 * HOUR)
    (await admin.slash("admin log")).says("Club cannot be held", "has been deleted")
    await admin.press(await admin.slash("night list"), "Move to this channel")
    assert start_of(notice(floor)) == start + 2 * DAY


async def test_what_discord_fails_to_take_is_sent_later(floor):
    floor.env.inject_error("POST", "/guilds/*", status=503, times=None)
    floor.env.inject_error("POST", "/channels/*", status=503, times=None)
    start = start_of(await add(floor))
    await floor.restart()
    floor.mend()
    await floor.wait(10 * MINUTE)
    assert (start_of(notice(floor)), events(floor)) == (start, [("Club", start)])


async def test_without_create_events_there_is_only_a_hint(floor):
    backend = floor.env.backend
    [role_id] = backend.get_member(floor.guild.id, floor.bot.user.id).role_ids
    may = discord.Permissions(backend.get_role(floor.guild.id, role_id).permissions)
    may.create_events = False
    backend.edit_role(floor.guild.id, role_id, {"permissions": may.value})
    await floor.env.settle()
    (await add(floor)).says("Create Events")
    assert events(floor) == []


@pytest.mark.both_databases
async def test_bans_erasure_and_export_cover_those_who_asked(floor, friends):
    ana, ben, cat = friends
    start = start_of(await add(floor))
    for friend in friends:
        await friend.press(notice(floor), "Count me in")
    assert len(json.loads(await own_copy(floor.bot.casino, ana.request()))["night_guests"]) == 1
    await floor.admin.slash("admin ban", player=ben)
    (await ben.press(notice(floor), "Count me in")).refuses("banned")
    await floor.confirm("privacy delete", by=cat)
    notice(floor).says("**1 is in**: Ana\n")
    assert (cat.id,) not in sql(floor.db, "SELECT user_id FROM night_guests")
    await until(floor, start - HOUR)
    assert pinged(floor, "take your seat.") == [{"users": [ana.id]}]


@pytest.mark.both_databases
async def test_a_reset_and_its_undo_open_the_lobby_again(floor, friends):
    await add(floor, "today 00:50")
    for command in ("admin reset", "admin undo"):
        await friends[0].press(lobby(floor), "Join")
        await floor.confirm(command)
        lobby(floor).says("Nobody has joined")


@pytest.mark.both_databases
async def test_a_restore_leaves_nights_as_they_were(floor, friends, tmp_path):
    await add(floor, name="Old")
    await back_up(floor.db, backup := tmp_path / "backup.db")
    await floor.wait(5)
    await confirm(floor, "Remove")
    start = start_of(await add(floor))
    await friends[0].press(notice(floor), "Count me in")
    assert (await go_back_to(backup, floor)).carried
    notice(floor).says("Club", "Ana")
    assert events(floor) == [("Club", start)]
    assert "Old" not in (await floor.admin.slash("night list")).text


@pytest.mark.both_databases
async def test_nights_go_with_their_server(floor, friends):
    await add(floor, "sat 8pm")
    await friends[0].press(notice(floor), "Count me in")
    sql(floor.db, "UPDATE nights SET schedule = 'never', stage = 4")
    assert len(await floor.bot.casino.check()) == 2
    sql(floor.db, "UPDATE nights SET schedule = 'saturday 20:00', stage = 1")
    sql(floor.db, "UPDATE guilds SET removed_at = 1")
    while await floor.bot.casino._ledger.store.edit(lambda records: records.drop_guild(2)):
        pass
    assert not [row for row in dump(floor.db) if row.startswith('INSERT INTO "night')]


@pytest.mark.parametrize("when", ["thursday 00:30", "today 00:30"])
async def test_a_latecomer_finds_the_game_in_play_under_night_list(floor, friends, when):
    ana, ben, cat = friends
    start = start_of(await add(floor, when))
    for friend in (ana, ben):
        await friend.slash("tournament join")
    await until(floor, start + 10)
    assert "in play" not in (await ana.slash("night list")).text
    screen = (await cat.slash("night list")).says("**Club** is in play")
    await cat.press(screen, "Join ($10)")
    lobby(floor).says("3 of 3 left")
