"""A restore takes back chips and nothing else. A scene begins on a Thursday, at midnight."""

import pytest

from engine.casino import Casino
from engine.games.slots import Slots
from engine.upkeep.restoring import back_up, restore
from tests.house import dump, sql
from tests.scenes.test_contest import DAY, leave_with, news, posts  # noqa: F401
from tests.scenes.test_shop import buy, vip  # noqa: F401

pytestmark = pytest.mark.both_databases


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup.db"


async def go_back_to(backup, floor):
    await floor.bot.close_casino()
    done = await restore(backup, floor.db)
    await floor.restart()
    return done


async def test_breaks_bans_erasures_and_settings_stay(floor, friends, backup):
    ana, ben, _ = friends
    carol, dee, newcomer = (
        await floor.welcome("Caroline", 900),
        floor.join("Dee"),
        floor.join("Eve"),
    )
    await leave_with(floor, carol, 1)
    await floor.admin.slash("admin ban", player=dee)
    await back_up(floor.db, backup)

    await floor.admin.slash("admin adjust", player=ana, amount="=5000")
    for player in (ana, newcomer):
        await floor.confirm("break", by=player, duration="1 year")
    await floor.admin.slash("admin ban", player=ben, reason="spare accounts")
    await floor.admin.slash("admin unban", player=dee)
    await floor.confirm("privacy delete", by=carol)
    await floor.set("max_bet", 7)
    assert (await go_back_to(backup, floor)).carried

    assert await ana.chips() == 100
    for player in (ana, newcomer):
        (await player.slash("slots")).refuses("You are on a break")
    (await ben.slash("slots")).refuses("banned")
    (await dee.slash("poker", bet="8")).refuses("$7")
    (await dee.slash("slots")).says("Reels")
    assert "Caroline" not in "".join(dump(floor.db))
    assert sql(floor.db, "SELECT user_id FROM contest_stacks") == [(-1,)]
    (await floor.admin.slash("admin log")).says("restored a backup", "spare accounts")


async def test_a_role_bought_since_stays_paid_for_and_still_expires(floor, friends, vip, backup):  # noqa: F811
    ana, ben, cat = friends
    await floor.admin.slash("admin adjust", player=cat, amount="=10")
    await buy(ana)
    await back_up(floor.db, backup)
    await floor.admin.slash("admin adjust", player=cat, amount="=500")
    for player in (ben, cat):
        await buy(player)
    await go_back_to(backup, floor)
    assert [await player.chips() for player in friends] == [70, 70, 0]
    assert [player.roles for player in friends] == [["VIP"]] * 3
    await floor.wait(2 * DAY)
    assert [player.roles for player in friends] == [[]] * 3


@pytest.mark.parametrize("erased", [False, True])
async def test_a_week_is_crowned_once(floor, friends, news, backup, erased):  # noqa: F811
    ana, ben, cat = friends
    await leave_with(floor, ana, 1)
    await floor.wait(DAY)
    await leave_with(floor, ben, 5)
    await back_up(floor.db, backup)
    for player, change in ((ben, 5), (cat, 1)):
        await leave_with(floor, player, change)
    await floor.wait(3 * DAY)
    await leave_with(floor, cat, -400)
    assert "Ben wins the week" in (announced := posts(floor, news))[-1]
    if erased:
        await floor.confirm("privacy delete", by=ben)

    await go_back_to(backup, floor)
    await floor.wait(3600)
    assert posts(floor, news) == announced
    assert [player.roles for player in friends] == [[], [] if erased else ["Champion"], []]
    (await ben.slash("balance")).says("$0" if erased else "$601")
    assert await ana.chips() == 100
    (await ana.slash("contest champions")).says(
        "no champion" if erased else "**Ben** · 2 points · $501"
    )
    (await leave_with(floor, cat, 1)).says("**601**", "8 rounds left")


async def test_an_empty_database_that_was_run_by_mistake_lifts_no_ban(
    floor, friends, backup, tmp_path
):
    ana, ben, _ = friends
    await floor.set("max_bet", 7)
    await floor.admin.slash("admin ban", player=ana)
    await floor.welcome("Dee", 900)
    await back_up(floor.db, backup)
    mistake = await Casino.open(empty := tmp_path / "empty.db")
    for player in (ana, ben):
        await mistake.play(player.request(), Slots())
    await mistake.close()

    await restore(backup, empty)
    for query in ("guilds", "accounts ORDER BY user_id", "players WHERE banned_until > 0"):
        assert sql(empty, f"SELECT * FROM {query}") == sql(backup, f"SELECT * FROM {query}")


async def test_an_older_database_does_not_bring_a_lifted_ban_back(floor, friends, backup, tmp_path):
    await floor.admin.slash("admin ban", player=friends[0])
    await back_up(floor.db, older := tmp_path / "older.db")
    await floor.admin.slash("admin unban", player=friends[0])
    await back_up(floor.db, backup)
    await go_back_to(older, floor)
    await restore(backup, older)
    for db in (floor.db, older):
        assert sql(db, "SELECT max(banned_until) FROM players") == [(0,)]


async def test_a_ban_that_was_lifted_before_an_erasure_stays_lifted(floor, friends, backup):
    ana = friends[0]
    await floor.admin.slash("admin ban", player=ana)
    await back_up(floor.db, backup)
    await floor.admin.slash("admin unban", player=ana)
    await floor.confirm("privacy delete", by=ana)
    await go_back_to(backup, floor)
    assert sql(floor.db, "SELECT max(banned_until) FROM players") == [(0,)]


async def test_what_was_logged_after_an_erasure_is_not_erased(floor, friends, backup):
    ana = friends[0]
    await back_up(floor.db, backup)
    await floor.confirm("privacy delete", by=ana)
    await floor.admin.slash("admin ban", player=ana, reason="spare accounts")
    await go_back_to(backup, floor)
    (await floor.admin.slash("admin log")).says("spare accounts")


async def test_a_stack_that_went_with_a_ban_and_an_erasure_stays_gone(floor, friends, backup):
    ana, ben, _ = friends
    await leave_with(floor, ana, -5)
    await leave_with(floor, ben, 5)
    await floor.wait(DAY)
    await back_up(floor.db, backup)
    await floor.admin.slash("admin ban", player=ana)
    await floor.confirm("privacy delete", by=ana)
    await floor.admin.slash("admin unban", player=ana)
    await go_back_to(backup, floor)
    assert sql(floor.db, "SELECT user_id FROM contest_stacks") == [(ben.id,)]


async def test_a_role_whose_purchase_was_undone_since_is_given_again(floor, friends, vip, backup):  # noqa: F811
    ana = friends[0]
    await floor.confirm("admin reset")
    await buy(ana)
    await back_up(floor.db, backup)
    await floor.confirm("admin undo")
    assert ana.roles == []
    await go_back_to(backup, floor)
    await floor.wait(60)
    assert (ana.roles, await ana.chips()) == (["VIP"], 70)


async def test_the_shop_loses_only_what_was_taken_out_of_it(floor, backup, tmp_path):
    kept, removed = (floor.guild.create_role(name) for name in ("Kept", "Removed"))
    for role in (kept, removed):
        await floor.admin.slash("admin shop add", role=role, price="30")
    await back_up(floor.db, backup)
    await floor.wait(5)
    await floor.admin.slash("admin shop remove", role=removed)
    sql(floor.db, "DELETE FROM shop_items")  # As in a database that was started by mistake.
    await go_back_to(backup, floor)
    assert sql(floor.db, "SELECT role_id FROM shop_items") == [(kept.id,)]


async def test_an_older_database_does_not_bring_an_erased_player_back(floor, backup, tmp_path):
    carol = await floor.welcome("Caroline", 900)
    await leave_with(floor, carol, 1)
    await back_up(floor.db, older := tmp_path / "older.db")
    await floor.confirm("privacy delete", by=carol)
    await back_up(floor.db, backup)
    await restore(backup, older)
    assert "Caroline" not in "".join(dump(older))
    assert sql(older, "SELECT user_id FROM contest_stacks") == [(-1,)]
