"""Daily chips, gifts, history, breaks and the settings that govern play."""

import discord
import pytest

from data.rows import MAX_CHIPS
from tests.rigging import ball, shoe
from tests.scenes import positions
from tests.scenes.positions import start

HOUR, DAY = 3600, 86_400


async def test_daily_chips_come_once_per_utc_day_whatever_happens(floor):
    ana = floor.join("Ana")
    await floor.wait(23 * HOUR)
    (await ana.slash("daily")).says("Bankroll: $200")
    await floor.restart(down_for=HOUR / 2)
    await floor.confirm("admin reset")
    (await ana.slash("daily")).refuses(f"<t:{int(floor.env.now().timestamp()) + 1800}:R>")
    await floor.wait(HOUR / 2)
    (await ana.slash("daily")).says("Bankroll: $200")
    await floor.set("daily", 0)
    (await floor.admin.slash("daily")).refuses("switched off")


async def test_gifts_are_limited_and_delay_a_rebuy(floor):
    ana, ben = await floor.welcome("Ana", 1500), floor.join("Ben")
    robot = floor.join("Robot", user=floor.env.create_user("Robot", bot=True))
    for player, amount, why in [
        (ben, "-50", "between $1 and $1,000"),
        (ben, "0", "between $1"),
        (ben, "all", "gift limit"),
        (ana, "5", "yourself"),
        (robot, "5", "Bots"),
    ]:
        (await ana.slash("give", player=player, amount=amount)).refuses(why)
    (await ana.slash("give", player=ben, amount="max")).says("Gave $1,000", "Bankroll: $500")
    (await ana.slash("give", player=ben, amount="1")).refuses("today's gift limit")
    await floor.wait(DAY)
    await ana.slash("give", player=ben, amount="all")
    assert (await ana.chips(), await ben.chips()) == (0, 1600)
    await floor.wait(DAY - 1)
    (await ana.slash("rebuy")).refuses("gave a gift")
    await floor.wait(1)
    (await ana.slash("rebuy")).says("Bankroll: $100")
    await floor.set("gift_limit", 0)
    (await ben.slash("give", player=ana, amount="1")).refuses("switched off")


async def test_a_gift_is_whole_or_not_at_all_and_held_chips_cannot_be_given(floor):
    ana, rich = floor.join("Ana"), await floor.welcome("Rich", MAX_CHIPS - 5)
    (await ana.slash("give", player=rich, amount="6")).refuses("room for $5")
    assert (await ana.chips(), await rich.chips()) == (100, MAX_CHIPS - 5)
    await ana.fill(await floor.open("roulette"), "Other bet", amount="all", on="red")
    (await ana.slash("give", player=rich, amount="1")).refuses("no free chips")


async def test_funnelled_chips_are_not_winnings(floor):
    boss = floor.join("Boss")
    for n in range(5):
        await floor.join(f"Alt{n}").slash("give", player=boss, amount="all")
    (await boss.slash("leaderboard")).says("`#1` Boss · **$600**")
    (await boss.slash("leaderboard", board="winnings")).says("Nobody is here")


async def test_history_pages_and_shows_a_round_whose_table_was_never_updated(floor, friends):
    ana, ben, _ = friends
    for _ in range(9):
        await ben.slash("give", player=ana, amount="1")
    await positions.roulette_betting(floor, friends)
    floor.env.inject_error("PATCH", "*", status=403, code=50013, times=None)
    await floor.wait(30)
    history = (await ana.slash("history")).says(
        "**+10** Roulette · bet on red, and 1 red came", "Round 1", "**+1** Gift from Ben"
    )
    assert history.private
    (await ana.press(history, "Next")).says("**+100** Starting bankroll")


async def test_a_break_stops_all_play_and_nothing_lifts_it(floor):
    ana = floor.join("Ana")
    result, table = await ana.slash("slots"), await floor.open("roulette")
    for duration in ("59 minutes", "366 days", "soon", "1m"):
        (await ana.slash("break", duration=duration)).refuses("1 hour to 1 year")
    await floor.confirm("break", by=ana, duration="2 weeks")
    (await ana.press(result, "Play again")).refuses("on a break")
    (await ana.fill(table, "Other bet", amount="5", on="red")).refuses("on a break")

    await floor.confirm("break", by=ana, duration="1h")
    await floor.admin.slash("admin reset", player=ana)
    await floor.confirm("admin reset")
    await floor.confirm("privacy delete", by=ana)
    await floor.restart(down_for=14 * DAY - 1)
    for command, options in [
        ("guess coin", {"side": "h"}),
        ("blackjack", {"bet": "1"}),
        ("daily", {}),
    ]:
        (await ana.slash(command, **options)).refuses("on a break")
    await floor.wait(1)
    (await ana.slash("guess coin", side="h")).says("Coin")


async def test_a_break_lets_a_hand_finish_and_then_cashes_out(floor, friends):
    ana, ben, cat = friends
    table = await positions.holdem_street(0)(floor, friends)
    await floor.confirm("break", by=cat, duration="1 day")
    await cat.press(table, "Pot")
    await positions.everyone([ana, ben], table, "Fold")
    assert (await cat.chips(), await cat.held()) == (104, 0)


async def test_a_game_that_is_switched_off_refuses_commands_and_old_buttons(floor, friends):
    ana, ben, _ = friends
    result = await ana.slash("roulette", bet="1", on="red")
    table = await positions.roulette_betting(floor, friends)
    (await floor.set("games", "all but Roulette, table poker")).says("poker, slots, craps")
    (await ana.slash("roulette", bet="1", on="red")).refuses("switched off")
    (await ana.press(result, "Play again")).refuses("switched off")
    (await ben.fill(table, "Other bet", amount="5", on="red")).refuses("switched off")
    (await ana.slash("table poker", ante="1")).refuses("switched off")
    await floor.wait(30)
    table.says("1 red", "has closed")
    (await ana.slash("poker", bet="1")).says("Dealt")


async def test_a_cash_game_that_is_switched_off_deals_no_further_hand(floor, friends):
    table = await positions.holdem_seated(floor, friends)
    await floor.set("games", "slots")
    await floor.wait(8)
    table.says("has closed")
    assert [await friend.chips() for friend in friends] == [100, 100, 100]


async def test_play_is_kept_to_its_channels_and_their_threads(floor):
    lounge = floor.guild.create_text_channel("lounge")
    await floor.env.settle()
    ana = floor.join("Ana")
    result = await ana.slash("slots")
    await floor.set("channels", "#lounge")
    (await ana.slash("slots")).refuses(lounge.mention)
    floor.stack(shoe("2s 2h", dealer="9d 8d"))
    await ana.at(lounge).slash("blackjack", bet="1")
    (await ana.slash("blackjack", bet="1")).refuses(lounge.mention)
    (await ana.press(result, "Play again")).refuses(lounge.mention)
    (await ana.slash("balance")).says("Bankroll")
    floor.env.backend.create_thread(lounge.id, "side", ana.id)
    await floor.env.settle()
    for place in (lounge, lounge.threads[0]):
        (await ana.at(place).slash("slots")).says("Reels")
    (await floor.open("roulette", by=ana.at(lounge.threads[0]))).says("Waiting")
    await floor.set("channels", "all")
    (await ana.slash("slots")).says("Reels")


async def test_a_manager_role_can_run_the_casino_but_not_choose_managers(floor):
    role = floor.guild.create_role("Pit Boss")
    ana = floor.join("Ana", roles=[role])
    await floor.env.settle()
    floor.unhide_admin(ana)
    (await floor.set("manager_role", "@pit boss")).says("Integrations")
    (await floor.confirm("admin reset", by=ana)).says("Season 2")
    (await ana.slash("admin set", name="manager_role", value="none")).refuses("Manage Server")
    await floor.set("manager_role", "none")
    (await ana.slash("admin log")).refuses("Manage Server")


async def test_the_admin_log_is_mirrored(floor):
    audit = floor.guild.create_text_channel("audit")
    await floor.env.settle()
    offered = await floor.admin.actor.autocomplete(
        floor.channel, "admin set", "value", "aud", name="log_channel"
    )
    await floor.set("log_channel", offered[0]["value"])
    await floor.welcome("Ana", 5)
    floor.messages(audit)[-1].says("Admin", "adjust` Ana", "$100 → $5")
    floor.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    assert await (await floor.welcome("Ben", 7)).chips() == 7


@pytest.mark.parametrize(
    ("name", "value", "why"),
    [
        ("log_channel", "FOREIGN", "has no"),
        ("log_channel", "#shut", "Send Messages"),
        ("log_channel", "#casino #casino2", "Name one"),
        ("channels", "#casino #nowhere", "nowhere"),
        ("manager_role", "@everyone", "has no"),
        ("games", "chess", "`slots`"),
        ("turn_seconds", "4", "5 to 300"),
    ],
)
async def test_a_setting_must_name_something_usable_in_this_server(floor, name, value, why):
    foreign = floor.env.create_guild().create_text_channel("theirs")
    denied = {floor.bot.user: discord.PermissionOverwrite(send_messages=False)}
    floor.guild.create_text_channel("shut", overwrites=denied)
    floor.guild.create_text_channel("casino2")
    await floor.env.settle()
    value = value.replace("FOREIGN", foreign.mention)
    (await floor.admin.slash("admin set", name=name, value=value)).refuses(why)


async def test_a_leaver_is_edited_off_the_board_and_comes_back_as_they_were(floor):
    crowd = [await floor.welcome(f"P{n}", 1000 - n) for n in range(12)]
    first, last = crowd[0], crowd[-1]
    floor.guild.remove_member(first.actor)
    sent = len(floor.env.http_requests)
    board = (await last.slash("leaderboard")).says("`#1` P1", "`#10` P10", "Your rank: #11")
    assert "P0" in str(floor.env.http_requests[sent].json), "the reply must not wait for the lookup"
    assert "P0" not in board.text

    await floor.restart()
    back = floor.join("P0", user=first.actor.user)
    assert "P0" not in (await last.slash("leaderboard")).text
    await back.slash("help")
    (await last.slash("leaderboard")).says("`#1` P0 · **$1,000**")


async def test_a_push_at_a_table_is_in_history(floor):
    ana = floor.join("Ana")
    floor.stack(ball(1))
    table = await floor.open("roulette")
    for on in ("red", "black"):
        await ana.fill(table, "Other bet", amount="5", on=on)
    await start([ana], table)
    (await ana.slash("history")).says("**0** Roulette")
