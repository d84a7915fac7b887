"""A scene begins on Thursday 1 January 2026, at midnight."""

import json

import pytest

from engine.league import scoring
from engine.upkeep.housekeeping import Retention
from tests.house import sql
from tests.rigging import ball, hands

DAY = 86_400


async def leave_with(floor, player, change):
    """One round of roulette that moves their stack by this much."""
    floor.stack(ball(1 if change > 0 else 2))
    return await player.slash("contest play", game="roulette", bet=str(abs(change)), on="red")


def posts(floor, channel):
    return [message.text for message in floor.messages(channel)]


@pytest.fixture
async def news(floor):
    news = floor.guild.create_text_channel("news")
    floor.guild.create_role("Champion")
    for name, value in {
        "announce_channel": "news",
        "champion_role": "Champion",
        "contest_prize": 501,
    }.items():
        await floor.set(name, value)
    return news


async def test_a_day_is_ten_private_rounds_on_chips_that_no_bankroll_touches(floor, friends):
    ana, ben, _ = friends
    await floor.set("max_bet", 5)
    floor.stack(hands("1 1 2 2"), [3, 3, 3])
    played = await ana.slash("contest play", game="poker", bet="100")
    played.refuses("Won 400 · Two pair", "Contest chips: **1,400**", "9 rounds left")
    played = (await ana.slash("contest play", game="slots", bet="half")).says("**4,900**")
    (await ana.slash("contest play", game="craps", bet="4901")).refuses("between 1 and 4,900")
    (await ana.slash("contest play", game="roulette", bet="1")).refuses("Bet on red, black")
    (await ana.slash("contest play", game="slots", bet="1", on="red")).refuses("Leave out `on`")

    played = await leave_with(floor, ana, 10)
    again = played.button("Play again (10)")
    await ana.press_id(played, again)
    (await ana.press_id(played, again)).refuses("nothing was done")
    while any(label.startswith("Play again") for label in played.buttons):
        await ana.press(played, "Play again")
    played.says("That is your day")
    (await ana.slash("contest play", game="craps", bet="1")).refuses("Your day is played")
    assert sql(floor.db, "SELECT rounds FROM contest_stacks") == [(10,)]
    assert sql(floor.db, "SELECT * FROM ledger") == sql(floor.db, "SELECT * FROM tallies") == []
    assert floor.messages() == []

    seen = (await ben.slash("contest standings")).says("1 has played", "You have 1,000 contest")
    assert "Ana" not in seen.text
    await leave_with(floor, ben, -1000)
    (await ben.slash("contest play", game="craps", bet="1")).refuses("out of contest chips")
    await floor.wait(DAY)
    (await leave_with(floor, ben, 1)).says("**1,001**")


async def test_its_draws_verify(floor):
    ana = floor.join("Ana")
    await ana.slash("contest play", game="craps", bet="5")
    await ana.slash("fair reveal")
    (await ana.slash("fair verify", round=1)).says("Round 1 verifies")


def test_a_week_is_the_best_five_days_and_runs_from_monday():
    assert scoring.day_scores({1: 0, 2: 0, 3: 1000, 4: 36_000}) == {1: 1, 2: 1, 3: 3, 4: 4}
    week = scoring.WeekScores()
    for rivals_beaten in (6, 0, 5, 1, 4, 3, 2):
        week.add_day({1: 5} | dict.fromkeys(range(2, 2 + rivals_beaten), 0))
    assert week.totals()[1] == 7 + 6 + 5 + 4 + 3  # Neither the first five days, nor the last.
    monday = 20_458  # 5 January 2026.
    assert [scoring.week_of(monday + n) for n in (-1, 0, 6, 7)] == [
        monday - 7,
        monday,
        monday,
        monday + 7,
    ]


@pytest.mark.both_databases
async def test_days_and_weeks_are_announced_and_the_role_moves(floor, friends, news):
    ana, ben, cat = friends
    for player, change in ((ana, 500), (ben, 5), (cat, -5)):
        await leave_with(floor, player, change)
    await floor.wait(DAY)
    [day] = floor.messages(news)
    day.says("2026-01-01", "`#1` Ana · **1,500**", "`#2` Ben · **1,005**", "`#3` Cat · **995**")
    (await ben.press(day, "Standings")).refuses("Ana · **3 points**", "stack of 1,005 was #2 of 3")

    await floor.wait(3 * DAY)
    floor.messages(news)[-1].says("Ana wins the week", "Prize: $501")
    assert (ana.roles, await ana.chips()) == (["Champion"], 601)
    (await ana.slash("history")).says("**+501** Contest prize")
    assert "You won the week, and $501" in ana.told
    assert (await ana.status()).account.winnings == 0

    await floor.wait(7 * DAY)  # Nobody plays, so nobody wins.
    assert (len(floor.messages(news)), ana.roles) == (2, ["Champion"])
    for player in (ben, cat):
        await leave_with(floor, player, 1)
    await floor.restart(down_for=30 * DAY)
    await floor.restart()
    assert [text.splitlines()[0] for text in posts(floor, news)[2:]] == [
        "🏅 The contest's day",
        "🏅 Ben and Cat win the week",
    ]
    assert [player.roles for player in friends] == [[], ["Champion"], ["Champion"]]
    assert [await player.chips() for player in friends] == [601, 351, 350]
    (await ana.slash("contest champions")).says("**Ben and Cat** · 1 point · $501", "**Ana**")

    await floor.set("champion_role", "none")
    assert [player.roles for player in friends] == [[], [], []]
    assert sql(floor.db, "SELECT * FROM role_holders") == []


async def test_a_winner_is_told_even_where_nothing_is_announced_or_paid(floor, friends):
    await leave_with(floor, ana := friends[0], 1)
    await floor.wait(4 * DAY)
    await ana.slash("contest standings")
    assert "You won the week" in ana.told
    assert sql(floor.db, "SELECT * FROM accounts") == []


async def test_a_champion_who_already_had_the_role_keeps_it(floor, news):
    ana = floor.join("Ana", roles=[floor.guild.roles["Champion"]])
    ben = floor.join("Ben")
    for winner in (ana, ben):
        await leave_with(floor, winner, 1)
        await floor.wait(7 * DAY)
    assert [ana.roles, ben.roles] == [["Champion"], ["Champion"]]


async def test_switched_off_it_takes_no_play_and_gives_nothing(floor, friends, news):
    ana, _, _ = friends
    await leave_with(floor, ana, 1)
    await floor.set("contest", "off")
    (await leave_with(floor, ana, 1)).refuses("switched off")
    (await ana.slash("contest standings")).refuses("switched off")
    await floor.wait(7 * DAY)
    assert (posts(floor, news), ana.roles, await ana.chips()) == ([], [], 100)


async def test_an_announcement_waits_out_an_outage_but_not_a_closed_door(floor, friends, news):
    for status, code, posted in ((503, 0, 1), (403, 50013, 1)):
        await leave_with(floor, friends[0], 1)
        floor.env.inject_error("POST", "/channels/*", status=status, code=code, times=3)
        await floor.wait(DAY + 100)
        assert len(posts(floor, news)) == posted
    assert sql(floor.db, "SELECT * FROM mail WHERE errand") == []


async def test_a_result_whose_reply_is_lost_is_told_later(floor):
    ana = floor.join("Ana")
    floor.stack(ball(2))
    await ana.unanswered("contest play", game="roulette", bet="7", on="red")
    await ana.slash("balance")
    assert "Lost 7 · 2 black\nContest chips: **993**" in ana.told


async def test_a_reset_gives_no_second_stack_and_an_undo_drops_a_prize(floor, friends, news):
    ana, _, _ = friends
    await leave_with(floor, ana, -400)
    await floor.confirm("admin reset")
    (await leave_with(floor, ana, 1)).says("**601**")
    await floor.wait(4 * DAY)
    assert await ana.chips() == 601
    (await floor.admin.slash("admin undo")).says("1 contest prize")
    await floor.confirm("admin undo")
    assert (await ana.chips(), ana.roles) == (100, ["Champion"])
    assert "$" not in (await ana.slash("contest champions")).says("**Ana** · 1 point").text


@pytest.mark.both_databases
async def test_it_is_exported_erased_and_in_time_dropped(floor, friends, news):
    ana, ben, _ = friends
    for player, change in ((ana, 2), (ben, 1)):
        await leave_with(floor, player, change)
    await floor.wait(4 * DAY)
    await leave_with(floor, ana, -900)
    copy = json.loads(floor.file(await ana.slash("privacy export")))
    sizes = {"contest_stacks": 2, "contest_rounds": 2, "champions": 1, "role_holders": 1}
    assert {table: len(copy[table]) for table in sizes} == sizes
    assert [round_["drawn"] for round_ in copy["contest_rounds"]] == ["1", "2"]

    await floor.confirm("privacy delete", by=ana)
    for table in (*sizes, "rounds", "mail"):
        assert str(ana.id) not in str(sql(floor.db, f"SELECT * FROM {table}"))
    assert ana.roles == []
    (await leave_with(floor, ana, 1)).refuses("You erased your data today")
    (await ben.slash("contest champions")).says("no champion to show")

    await floor.wait(91 * DAY)
    await floor.bot.casino.upkeep.run(Retention(backups_kept=0))
    for table in ("contest_stacks", "contest_rounds", "rounds"):
        assert sql(floor.db, f"SELECT * FROM {table}") == []


@pytest.mark.parametrize(
    ("tampering", "undoing", "found"),
    [
        ("contest_stacks SET chips = 9", "contest_stacks SET chips = 1005", "stack is 9 after 1"),
        (
            "contest_stacks SET rounds = 2",
            "contest_stacks SET rounds = 1",
            "after 2 rounds; 1 stored",
        ),
        ("contest_rounds SET round_id = 9", "contest_rounds SET round_id = 2", "round is missing"),
        (
            "contest_stacks SET user_id = user_id + 9",
            "contest_stacks SET user_id = user_id - 9",
            "know",
        ),
        ("contest_days SET day = day + 1", "contest_days SET day = day - 1", "the day is missing"),
    ],
)
async def test_the_check_covers_it(floor, friends, tampering, undoing, found):
    await friends[0].slash("slots")
    await floor.wait(DAY)
    await leave_with(floor, friends[0], 5)
    sql(floor.db, f"UPDATE {tampering}")
    assert found in "\n".join(await floor.bot.casino.check())
    sql(floor.db, f"UPDATE {undoing}")


@pytest.mark.both_databases
async def test_an_erasure_changes_nobody_elses_score_and_only_a_ban_does(floor, friends):
    ana, ben, cat = friends
    spare = floor.join("Spare")
    for player, change in ((ben, 9), (cat, 5), (ana, 1), (spare, -1)):
        await leave_with(floor, player, change)
    await floor.wait(DAY)
    scores = ("Ben · **4 points**", "Ana · **2 points**")
    (await ana.slash("contest standings")).says(*scores, "Cat · **3 points**")
    await floor.confirm("privacy delete", by=cat)
    seen = (await ana.slash("contest standings")).says(*scores, "was #2 of 3")
    assert "Cat" not in seen.text
    assert "someone" not in seen.text

    await floor.admin.slash("admin ban", player=spare)
    scores = ("Ben · **3 points**", "Ana · **1 point**")
    (await ana.slash("contest standings")).says(*scores)
    await floor.confirm("privacy delete", by=spare)
    (await ana.slash("contest standings")).says(*scores)


async def test_the_best_who_is_still_a_member_wins(floor, friends, news):
    ana, ben, cat = friends
    for player, change in ((ana, 9), (ben, 5), (cat, 1)):
        await leave_with(floor, player, change)
    floor.guild.remove_member(ben.actor)
    await floor.bot.casino.membership.note(floor.guild.id, {ben.id: None})
    floor.guild.add_member(ben.actor.user)  # The bot does not hear of that.
    floor.guild.remove_member(ana.actor)
    await floor.wait(4 * DAY)
    assert "Ana" not in floor.messages(news)[-1].says("Ben wins the week", "`#1` Ben").text
    assert (ben.roles, await ben.chips(), await ana.chips()) == (["Champion"], 601, 100)


@pytest.mark.both_databases
async def test_whoever_is_champion_has_the_role(floor, friends):
    ana, _, _ = friends
    await leave_with(floor, ana, 1)
    await floor.wait(4 * DAY)
    for name in ("Champion", "Best"):
        floor.guild.create_role(name)
        await floor.set("champion_role", name)
        assert ana.roles == [name]

    async def has_it_after(command, **options):
        await floor.admin.slash(command, **options)
        return ana.roles == ["Best"]

    assert not await has_it_after("admin set", name="contest", value="off")
    assert await has_it_after("admin set", name="contest", value="on")
    assert not await has_it_after("admin ban", player=ana)
    assert await has_it_after("admin unban", player=ana)
    assert not await has_it_after("admin ban", player=ana, duration="2 hours")
    await floor.restart(down_for=3600)
    await floor.wait(3600)
    assert ana.roles == ["Best"]

    floor.guild.remove_member(ana.actor)
    floor.guild.add_member(ana.actor.user)
    assert ana.roles == []
    await ana.slash("balance")
    assert ana.roles == ["Best"]


async def test_an_earlier_champion_does_not_inherit_from_one_who_is_erased(floor, friends, news):
    ana, ben, _ = friends
    for winner in (ana, ben):
        await leave_with(floor, winner, 1)
        await floor.wait(7 * DAY)
    await floor.confirm("privacy delete", by=ben)
    for value in ("off", "on"):
        await floor.set("contest", value)
    assert [ana.roles, ben.roles] == [[], []]


async def test_the_admin_log_has_what_discord_refuses_and_the_role_is_tried_again(
    floor, friends, news
):
    ana, _, _ = friends
    await leave_with(floor, ana, 1)
    floor.env.backend.delete_channel(news.id)
    floor.env.inject_error("PUT", "/guilds/*/members/*/roles/*", status=403, code=50013, times=3)
    await floor.wait(4 * DAY + 2 * 3600)
    assert ana.roles == []
    log = await floor.admin.slash("admin log")
    log.says(f"I could not post in <#{news.id}>", "change `announce_channel`")
    assert log.text.count("I could not give") == 1
    await floor.wait(3600)
    assert ana.roles == ["Champion"]
    await ana.slash("balance")
    assert ana.told.count("A role could not be given") == 1


@pytest.mark.both_databases
async def test_the_check_covers_prizes_even_once_they_are_folded_away(floor, friends, news):
    await leave_with(floor, friends[0], 1)
    await floor.wait(4 * DAY)
    for _ in ("on the ledger", "folded"):
        await floor.assert_books_balance()
        sql(floor.db, "UPDATE champions SET prize = 500")
        [difference] = await floor.bot.casino.check()
        assert "show prizes of 500, the ledger paid 501" in difference
        sql(floor.db, "UPDATE champions SET prize = 501")
        await floor.wait(91 * DAY)
        await floor.bot.casino.upkeep.run(Retention(backups_kept=0))
    assert sql(floor.db, "SELECT * FROM ledger") == []
