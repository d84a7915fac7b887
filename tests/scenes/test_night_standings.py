"""A scene begins on Thursday 1 January 2026, at midnight. Four people score 20, 14, 12 and 10."""

import json
from dataclasses import replace

import discord
import pytest

from engine.games.kinds.terms import Move
from engine.games.tournament.lobby import Tournament
from engine.games.tournament.structure import Structure
from engine.upkeep.housekeeping import Retention
from engine.upkeep.restoring import back_up, move
from tests.floor import open_floor
from tests.house import dump, sql
from tests.scenes.test_contest import leave_with
from tests.scenes.test_restoring import go_back_to
from tests.scenes.test_shop import GRANTS, buy, edit

DAY = 86_400
FRIDAY, SUNDAY = "Friday", "Sunday"


async def id_of(floor, night):
    """It is planned for far ahead and in another channel, where it disturbs no scene."""
    if night not in (ids := vars(floor).setdefault("night_ids", {})):
        elsewhere = floor.admin.at(floor.guild.create_text_channel(night.lower()))
        await floor.env.settle()
        added = await elsewhere.slash("night add", name=night, when="2026-12-24 20:00", buy_in="0")
        ids[night] = int(added.button("Winner's role").split(":")[1])
    return ids[night]


async def open_night(floor, night, name, buy_in=0, computers=0):
    """The lobby of one of its evenings, without waiting for it."""
    night = night and await id_of(floor, night)

    def build(mover):
        lobby = Tournament.create(mover, buy_in, Structure(name=name), 0, computers)
        return replace(lobby, night=night)

    await floor.as_the_bot(floor.bot.casino.tables.open(floor.admin.request(), "tournament", build))


async def tell(floor, player, action):
    await floor.as_the_bot(
        floor.bot.casino.hosts.move(player.request(), "tournament", Move(action))
    )


async def begin(floor, players, night=FRIDAY, name="Friday", **terms):
    await open_night(floor, night, name, **terms)
    for player in players:
        await tell(floor, player, "join")
    await tell(floor, floor.admin, "start")


async def play(floor, *order, **terms):
    """They finish in this order, since all but the first give up their seats."""
    await begin(floor, order, **terms)
    for player in reversed(order[1:]):
        await tell(floor, player, "quit")
    await floor.wait(30)


def posted(floor):
    return [message for message in floor.messages() if "This night" in message.buttons]


def rows(message):
    return [
        line.replace("`", "").replace("*", "") for line in message.text.split("\n") if "`#" in line
    ]


async def table(player, **options):
    return rows(await player.slash("night standings", **options))


async def champions(player):
    return (await player.press(await player.slash("night standings"), "Champions")).text


async def role_menu(player, night=FRIDAY):
    control = f"night role:{await id_of(player.floor, night)}"
    return await player.press_id(await player.slash("night standings"), control)


async def offer(floor, *role, by=None, night=FRIDAY):
    by = by or floor.admin
    return await by.choose(await role_menu(by, night), await id_of(floor, night), *role)


@pytest.fixture
def four(floor, friends):
    return [*friends, floor.join("Dan")]


@pytest.fixture
async def shark(floor):
    role = floor.guild.create_role("Shark")
    (await offer(floor, role)).says(f"winner holds <@&{role.id}>")
    return role


@pytest.mark.both_databases
async def test_nights_add_up_and_each_is_posted_once(floor, four):
    ana, ben, cat, dan = four
    empty = (await ana.slash("night standings")).refuses("2026-Q1", "No night has been scored")
    (await ana.press(empty, "Past nights")).refuses("No poker night has been played")
    await play(floor, ana, ben, cat, dan, buy_in=10)
    await play(floor, dan, ben, ana, cat, night=SUNDAY, name="Sunday *cup*")
    await play(floor, cat, ben, ana)
    await play(floor, cat, ben, ana, dan, night=0)
    await floor.restart()

    _, second, third = posted(floor)
    assert rows(second) == [
        "#1 Ana · 32 +12",
        "#2 Dan · 30 +20",
        "#3 Ben · 28 +14",
        "#4 Cat · 22 +10",
    ]
    assert "+" not in third.says("It takes 4 people").text
    assert await table(ben) == ["#1 Ana · 32", "#2 Dan · 30", "#3 Ben · 28 ← you", "#4 Cat · 22"]
    assert [await player.chips() for player in four] == [130, 90, 90, 90]

    night = (await cat.press(second, "This night")).refuses("Sunday \\*cup\\*", "4 players")
    assert rows(night) == ["#1 Dan · 20", "#2 Ben · 14", "#3 Ana · 12", "#4 Cat · 10 ← you"]
    assert "Earlier" not in (await cat.press(night, "Earlier")).says("Friday").buttons
    await cat.press(night, "Later")
    assert rows(await cat.press(night, "Later")) == ["#1 Cat ← you", "#2 Ben", "#3 Ana"]
    (await ana.slash("night standings", season="soon")).refuses("no such season", "`2026-Q1`")


async def test_an_early_finish_counts_and_computers_do_not(floor, four, shark):
    await begin(floor, four, computers=2)
    await tell(floor, floor.admin, "finish")
    await floor.wait(30)
    assert sorted(row[:2] + row[-5:] for row in await table(floor.admin)) == ["#1 · 20"] * 4
    assert [player.roles for player in four] == [["Shark"]] * 4


async def test_a_post_that_was_lost_is_sent_after_a_restart(floor, four):
    await begin(floor, four)
    floor.env.inject_error("POST", "/channels/*/messages", status=503, times=None)
    await tell(floor, floor.admin, "finish")
    await floor.wait(30)
    assert posted(floor) == []
    await floor.restart()
    floor.mend()
    await floor.wait(600)
    assert len(posted(floor)) == 1


async def test_in_a_crowd_the_callers_own_row_is_shown(floor):
    crowd = [floor.join(f"P{n}") for n in range(1, 23)]
    await play(floor, *crowd)
    [post] = posted(floor)
    assert len(rows(post.says("…and 3 more players"))) == 19
    assert rows(await crowd[-1].press(post, "This night"))[-1] == "#22 P22 · 10 ← you"
    page = await crowd[-1].press(post, "Standings")
    assert (len(rows(page)), rows(page)[-1]) == (16, "#20 P22 · 10 ← you")
    assert len(rows(await crowd[-1].press(page, "Next"))) == 7
    (await floor.admin.slash("night standings")).says("You have no points")


@pytest.mark.both_databases
async def test_a_season_keeps_its_end_and_is_crowned_once(floor, four):
    ana, ben, cat, dan = four
    await floor.set("night_season", "month")
    await play(floor, ana, ben, cat, dan)
    await floor.set("night_season", "quarter")
    (await ana.slash("night standings")).says("2026-01")
    await floor.restart(down_for=31 * DAY)
    await play(floor, ben, cat, dan, ana)
    await floor.set("night_season", "month")
    await floor.wait(40 * DAY)
    assert (await table(dan))[0] == "#1 Ben · 20"
    assert "Ben" not in await champions(dan)
    await floor.wait(20 * DAY)

    (await dan.slash("night standings")).says("2026-04", "No night")
    assert "`2026-Q1` **Ben** · 20 points\n`2026-01` **Ana** · 20 points" in await champions(dan)
    found = await dan.actor.autocomplete(floor.channel, "night standings", "season", "q")
    assert [choice["value"] for choice in found] == ["2026-Q1"]
    (await dan.slash("night standings", season="2026 q1")).says("The season ended")
    await floor.admin.slash("admin ban", player=ben)
    await floor.restart(down_for=DAY)
    assert "2026-Q1" not in await champions(dan)


async def test_a_season_ends_at_the_servers_own_midnight(floor, four):
    await floor.set("timezone", "America/New_York")
    await play(floor, *four)
    posted(floor)[0].says("2025-Q4")
    sql(floor.db, "UPDATE guilds SET settings = '{}'")
    await floor.wait(5 * 3600 - 100)
    assert "Ana" not in await champions(floor.admin)
    await floor.wait(100)
    assert "`2025-Q4` **Ana**" in await champions(floor.admin)


async def test_a_ban_takes_a_player_out_and_a_leaver_is_not_crowned(floor, four):
    ana, ben, _, dan = four
    await play(floor, eve := floor.join("Eve"), *four)
    await floor.admin.slash("admin ban", player=eve)
    assert (await table(dan))[:2] == ["#1 Ana · 20", "#2 Ben · 14"]
    await floor.admin.slash("admin unban", player=eve)
    floor.guild.remove_member(eve.actor)
    await floor.wait(90 * DAY)
    assert (await table(ben, season="2026-Q1"))[0] == "#1 Ana · 16"
    assert "**Ana** · 16 points" in await champions(ana)


@pytest.mark.both_databases
async def test_an_erasure_moves_nobody_and_leaves_no_name(floor, four, shark):
    ana, ben, cat, dan = four
    for _ in range(2):
        await play(floor, ana, ben, cat, dan)
    copy = json.loads(floor.file(await ana.slash("privacy export")))
    assert [result["place"] for result in copy["night_results"]] == [1, 1]
    before = await table(floor.admin)
    await floor.confirm("privacy delete", by=ana)
    assert await table(floor.admin) == ["#1 someone · 40", *before[1:]]
    assert ana.roles == []
    await floor.assert_books_balance()

    await floor.restart(down_for=200 * DAY)
    await floor.bot.casino.upkeep.run(Retention(backups_kept=0))
    assert sql(floor.db, "SELECT * FROM results") == []
    assert (await table(floor.admin, season="2026-Q1"))[1:] == before[1:]
    assert "no champion" in await champions(ben)
    assert [line for line in dump(floor.db) if str(ana.id) in line or "Ana" in line] == []


@pytest.mark.both_databases
async def test_a_reset_an_undo_and_a_restore_take_back_only_chips(floor, four, shark, tmp_path):
    ana, ben, cat, dan = four
    await play(floor, ana, ben, cat, dan)
    await back_up(floor.db, backup := tmp_path / "backup.db")
    await floor.confirm("admin reset")
    await play(floor, ben, floor.join("Eve"), cat, dan, buy_in=10)
    await floor.confirm("admin undo")
    await floor.confirm("privacy delete", by=dan)
    await offer(floor, floor.guild.create_role("Whale"))
    await floor.wait(90 * DAY)
    before = await table(cat, season="2026-Q1"), await champions(cat), len(posted(floor))
    assert (before[0][0], ben.roles) == ("#1 Ben · 34", ["Whale"])

    assert (await go_back_to(backup, floor)).carried
    await floor.wait(3600)
    assert (await table(cat, season="2026-Q1"), await champions(cat), len(posted(floor))) == before
    assert (ana.roles, ben.roles, await ben.chips()) == ([], ["Whale"], 100)
    await play(floor, cat, ben, ana)
    assert (ben.roles, cat.roles) == ([], ["Whale"])


async def test_the_results_move_to_postgres(pg, floor, four, shark):
    await play(floor, *four)
    before = await table(floor.admin)
    await floor.bot.close_casino()
    await move(floor.db, pg)
    floor.db = pg
    await floor.restart()
    assert await table(floor.admin) == before
    assert sql(pg, "SELECT night_winner FROM role_holders") == [(True,)]


@pytest.mark.both_databases
async def test_they_go_with_the_rest_of_a_servers_data(floor, four, shark):
    await play(floor, *four)
    await floor.confirm("privacy delete", by=four[1])
    await floor.wait(90 * DAY)
    floor.env.backend.emit("GUILD_DELETE", {"id": str(floor.guild.id)})
    await floor.env.settle()
    await floor.wait(31 * DAY)
    await floor.bot.casino.upkeep.run(Retention(backups_kept=0))
    assert [line for line in dump(floor.db) if str(floor.guild.id) in line] == []


@pytest.mark.both_databases
async def test_the_check_finds_results_that_were_tampered_with(db):
    async with open_floor(db) as floor:
        await play(floor, *map(floor.join, "ABCD"))
        for change, complaint in (
            ("night_results SET place = 5 - place", "the tournament gave place 1"),
            ("played_nights SET entrants = 7 - entrants", "too few entrants"),
            ("night_seasons SET month = -month", "which is missing"),
            ("players SET user_id = -user_id", "has a row in a poker night"),
        ):
            sql(db, f"UPDATE {change}")
            assert complaint in "\n".join(await floor.bot.casino.check())
            sql(db, f"UPDATE {change}")  # Each is its own inverse.


@pytest.mark.both_databases
async def test_the_role_moves_to_each_winner_and_is_taken_back(floor, friends, shark):
    ana, ben, _ = friends
    await play(floor, ana, ben)
    await play(floor, ben, ana, night=SUNDAY)
    assert (ana.roles, ben.roles) == (["Shark"], [])
    await play(floor, ben, ana)
    assert (ana.roles, ben.roles) == ([], ["Shark"])
    await floor.admin.slash("admin ban", player=ben, duration="1 day")
    assert ben.roles == []
    await floor.wait(DAY + 5)
    assert ben.roles == ["Shark"]
    await floor.bot.http.remove_role(floor.guild.id, ben.id, shark.id)  # As if he had left.
    await floor.restart()
    await ben.slash("balance")
    assert ben.roles == ["Shark"]

    (await offer(floor)).says("Choose a role")
    assert ben.roles == []
    await offer(floor, shark)
    assert ben.roles == ["Shark"]
    remove = floor.bot.casino.nights.remove(floor.admin.request(), await id_of(floor, FRIDAY))
    await floor.as_the_bot(remove)
    assert (ben.roles, sql(floor.db, "SELECT * FROM role_holders")) == ([], [])
    (await role_menu(floor.admin)).says("has been removed")


@pytest.mark.parametrize("also", ["bought", "the contest's", "another night's", "given by hand"])
async def test_a_role_that_is_also_due_otherwise_is_not_taken(floor, friends, shark, also):
    ana, ben, _ = friends
    if also == "bought":
        await floor.admin.slash("admin shop add", role=shark, price="5")
        await buy(ana, "Shark")
    elif also == "the contest's":
        await floor.set("champion_role", "Shark")
        await leave_with(floor, ana, 1)
        await floor.wait(4 * DAY + 5)
    elif also == "another night's":
        await offer(floor, shark, night=SUNDAY)
        await play(floor, ana, ben, night=SUNDAY)
    else:
        await floor.bot.http.add_role(floor.guild.id, ana.id, shark.id)
    await play(floor, ana, ben)
    await play(floor, ben, ana)
    assert (ana.roles, ben.roles) == (["Shark"], ["Shark"])
    if also == "the contest's":
        await floor.set("champion_role", "none")
        assert (ana.roles, ben.roles) == ([], ["Shark"])


async def test_only_a_manager_who_outranks_a_harmless_role_can_choose_it(floor, friends, shark):
    ana, _, _ = friends
    (await role_menu(ana)).refuses("Manage Server")
    mod = floor.guild.create_role("Mod", permissions=discord.Permissions(kick_members=True))
    (await offer(floor, mod)).says("moderating", f"holds <@&{shark.id}>")
    junior = floor.join("Junior", admin=True)
    (await offer(floor, shark, by=junior, night=SUNDAY)).says("not below your own", "Choose a role")
    (await floor.admin.slash("admin set", name="manager_role", value="Shark")).refuses("or won")
    (await floor.admin.slash("admin log")).says("night role", f"<@&{shark.id}> for a night's")


@pytest.mark.parametrize(
    ("meanwhile", "logged", "in_the_end"),
    [
        ("refused", "I could not give", ["Shark"]),
        ("promoted", "moderating or managing", []),
        ("its chooser left", "no longer ranks above it", []),
    ],
)
async def test_the_grant_is_checked_again(floor, friends, shark, meanwhile, logged, in_the_end):
    ana, ben, _ = friends
    if meanwhile == "refused":
        floor.env.inject_error("PUT", GRANTS, status=403, code=50013)
    elif meanwhile == "promoted":
        edit(floor, shark.id, permissions=discord.Permissions(kick_members=True).value)
    else:
        floor.guild.remove_member(floor.admin.actor)
        floor.admin = floor.join("Heir", admin=True)
    await play(floor, ana, ben)
    assert ana.roles == []
    (await floor.admin.slash("admin log")).says(logged)
    await floor.wait(3700)
    assert ana.roles == in_the_end
    assert ("Choose a role" in (await role_menu(floor.admin)).text) == ("left" in meanwhile)
