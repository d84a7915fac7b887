import pytest

from engine.upkeep.housekeeping import Retention
from tests.house import sql
from tests.rigging import ball, deck

DAY = 86_400


async def assert_banned(floor, player, friend):
    for command, options in (
        ("slots", {}),
        ("guess coin", {"side": "heads"}),
        ("blackjack", {"bet": "1"}),
        ("practice", {}),
        ("tournament create", {"buy_in": "0"}),
        ("contest play", {"game": "craps", "bet": "1"}),
        ("duel", {"player": friend, "amount": "1"}),
        ("give", {"player": friend, "amount": "1"}),
        ("daily", {}),
        ("rebuy", {}),
    ):
        (await player.slash(command, **options)).refuses("An admin has banned you")
    (await friend.slash("give", player=player, amount="1")).refuses("not taking gifts")
    (await friend.slash("duel", player=player, amount="1")).refuses("not taking challenges")


@pytest.mark.both_databases
async def test_a_ban_outlives_a_reset_an_undo_and_an_erasure(floor, friends):
    ana, ben, _ = friends
    floor.unhide_admin(ben)
    (await ben.slash("admin ban", player=ana)).refuses("Manage Server")
    (await floor.admin.slash("admin ban", player=ana, reason="spare accounts")).says(
        "Ana is banned:"
    )
    (await floor.admin.slash("admin log")).says("not banned → banned", "spare accounts")
    await floor.admin.slash("admin reset", player=ana)
    await floor.confirm("admin reset")
    await floor.confirm("admin undo")
    (await floor.confirm("privacy delete", by=ana)).says("for as long as your ban")
    await floor.wait(40 * DAY)
    await floor.bot.casino.upkeep.run(Retention(backups_kept=0))
    await assert_banned(floor, ana, ben)
    (await ana.slash("privacy policy")).says("A ban is not lifted")

    (await floor.admin.slash("admin unban", player=ana)).says("Ana can play again")
    (await floor.admin.slash("admin unban", player=ana)).refuses("not banned")
    (await ana.slash("slots")).says("Net change")


async def test_the_banned_are_off_every_board_until_the_ban_ends(floor, friends):
    ana, ben, _ = friends
    for player, number in ((ana, 1), (ben, 2)):
        floor.stack(ball(number), ball(number))
        await player.slash("roulette", bet="10", on="red")
        await player.slash("contest play", game="roulette", bet="10", on="red")
    await floor.wait(DAY)
    await floor.admin.slash("admin ban", player=ana, duration="1 week")
    for options in ({}, {"board": "winnings"}, {"game": "roulette"}):
        board = (await ben.slash("leaderboard", **options)).says("Your rank: #1")
        assert "Ana" not in board.text
    (await ana.slash("leaderboard")).says("You are not on this board")
    assert "Ana" not in (await ben.slash("contest standings")).text

    await floor.wait(7 * DAY)
    (await ben.slash("contest champions")).says("**Ben**")
    (await ben.slash("leaderboard")).says("`#1` Ana")
    (await ana.slash("daily")).says("on the house")


async def test_banning_a_spare_account_takes_away_the_points_that_it_fed(floor, friends):
    ana, _, spare = friends
    floor.stack(ball(1), ball(2))
    for player in (ana, spare):
        await player.slash("contest play", game="roulette", bet="all", on="red")
    await floor.wait(DAY)
    (await ana.slash("contest standings")).says("Ana · **2 points**")
    await floor.admin.slash("admin ban", player=spare)
    (await spare.slash("contest standings")).says("Ana · **1 point**", "has banned you")


async def test_a_banned_holder_of_the_manager_role_cannot_lift_it(floor):
    pit = floor.join("Pit", roles=[floor.guild.create_role("Pit")])
    floor.unhide_admin(pit)
    await floor.set("manager_role", "Pit")
    await pit.slash("admin ban", player=floor.admin)
    await floor.admin.slash("admin ban", player=pit)
    (await pit.slash("admin unban", player=pit)).refuses("has banned you")
    (await floor.admin.slash("admin unban", player=floor.admin)).says("can play again")


async def test_a_ban_takes_a_seat_after_the_round_and_a_tournaments_moves_at_once(floor, friends):
    ana, ben, _ = friends
    floor.stack([0, 0])
    lobby = await ben.slash("tournament create", buy_in="5")
    for player in (ana, ben):
        await player.press(lobby, "Join")
    await ben.press(lobby, "Start")
    await floor.wait(15)
    table, cash = floor.table(), await floor.open("holdem")
    await ana.press(cash, "Join")

    await floor.admin.slash("admin ban", player=ana)
    (await ana.press(table, "Call")).refuses("banned you")
    await ben.press(cash, "Join")
    await ana.slash("balance")
    assert "You were banned, so you lost your seat" in ana.told
    assert await ana.held() == 5


async def test_new_accounts_play_but_get_no_free_chips_gifts_or_contest(floor):
    old = floor.join("Old")
    await floor.wait(20 * DAY)
    new = floor.join("New")
    await floor.set("min_account_days", 10)
    await floor.admin.slash("admin adjust", player=new, amount="=0")
    for command, options in (
        ("daily", {}),
        ("rebuy", {}),
        ("give", {"player": old, "amount": "1"}),
        ("contest play", {"game": "craps", "bet": "1"}),
    ):
        (await new.slash(command, **options)).refuses("accounts that are 10 days old")
    (await old.slash("give", player=new, amount="1")).refuses("too new to take gifts")
    (await new.slash("guess coin", side="h")).says("Points")
    await floor.wait(10 * DAY + 1)
    (await old.slash("give", player=new, amount="1")).says("Gave $1")
    (await new.slash("daily")).says("on the house")


@pytest.mark.both_databases
async def test_an_admin_sees_whom_a_players_chips_came_from_and_went_to(floor, friends):
    ana, ben, cat = friends
    await ben.slash("give", player=ana, amount="7")
    await ana.slash("give", player=cat, amount="3")
    floor.stack([0])
    await cat.press(await ana.slash("duel", player=cat, amount="20"), "Accept")
    floor.stack(deck("2c 7d", "2h 8s", "As Ah", board="Kd 9h 5s 3c Jc"))
    table = await floor.open("holdem")
    for player in friends:
        await player.press(table, "Join")
    await floor.wait(8)
    await ana.all_in(table)
    await ben.press(table, "Call")
    await cat.press(table, "Fold")
    await floor.wait(9)
    await floor.admin.slash("admin close")

    report = (await floor.admin.slash("admin player", player=ana)).refuses(
        "**Gained from**\nBen · gifts $7, tables $40\nCat · tables $2, duels $20",
        "**Lost to**\nCat · gifts $3",
    )
    history = report.button("History")
    (await floor.admin.press(report, "History")).says("Gift from Ben", "Duel")
    (await ben.press_id(report, history)).refuses("Manage Server")

    await floor.confirm("privacy delete", by=ben)
    (await floor.admin.slash("admin player", player=ana)).says(
        "Erased players · gifts $7, tables $40"
    )
    await floor.admin.slash("admin player", player=floor.join("Dee"))
    assert sql(floor.db, "SELECT name FROM players WHERE name = 'Dee'") == []


async def test_a_ban_stops_a_player_running_their_own_tournament(floor, friends):
    ana, ben, cat = friends
    lobby = await ana.slash("tournament create", buy_in="10")
    for player in (ben, cat):
        await player.press(lobby, "Join")
    await floor.admin.slash("admin ban", player=ana)
    (await ana.press(lobby, "Start")).refuses("banned")
    for command in ("start", "cancel"):
        (await ana.slash(f"tournament {command}")).refuses("banned")
    await floor.admin.press(lobby, "Start")
    lobby.says("Level 1")
