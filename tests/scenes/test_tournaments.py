from dataclasses import replace

import discord
import pytest

from bot.delivery.render import rendered
from bot.locales.language import ENGLISH
from bot.ui import lobby as views
from engine.games.kinds.terms import Ending, Share
from engine.games.stored import Recap
from engine.games.tournament.prizes import by_place, ladder
from engine.words.text import NOTHING
from tests.floor import open_floor
from tests.house import sql
from tests.rigging import deck

BOARD = "Kd 9h 5s 3c Jc"


def in_order(entrants):
    return [0] * entrants


async def create(floor, players, by=None, **options):
    lobby = await (by or floor.admin).slash("tournament create", **{"buy_in": "10"} | options)
    for player in players:
        await player.press(lobby, "Join")
    return lobby


async def begun(floor, players, *decks, **options):
    """Seated in order of signing up, with the first on the button, and the first hand dealt."""
    floor.stack(in_order(len(players)), *decks)
    lobby = await create(floor, players, **options)
    await floor.admin.press(lobby, "Start")
    await floor.wait(15)
    return lobby, floor.table()


async def all_in(floor, table, first, *callers):
    await first.all_in(table)
    for player in callers:
        await player.press(table, "Call")
    await floor.wait(9)


async def test_an_evening_from_sign_up_to_prizes(floor, friends):
    ana, ben, cat = friends
    floor.stack(in_order(3), deck("2c 7d", "2h 7s", "As Ah", board=BOARD))
    lobby = await ana.slash("tournament create", buy_in="10", speed="turbo")
    lobby.says("Buy-in: **$10**", "about 30 minutes", "Nobody has joined yet")
    (await ana.press(lobby, "Start")).refuses("Nobody has joined")
    await ana.press(lobby, "Join ($10)")
    (await ana.press(lobby, "Join")).refuses("already in")
    (await ana.press(lobby, "Start")).refuses("It takes two")
    (await ben.slash("tournament join")).says("You are in, and $10 is held")
    await cat.press(lobby, "Join")
    (await cat.slash("tournament leave")).says("$10 is back")
    await cat.press(lobby, "Join")
    lobby.says("**3 entrants**: Ana, Ben, Cat", "#1\u00a0$30")
    (await ben.slash("tournament start")).refuses("Only whoever created it")

    await ana.press(lobby, "Start")
    table, call = floor.table(), floor.messages()[-1]
    lobby.says("**Level 1** · Blinds 50/100", "3 of 3 left", f"/{floor.channel.id}): Ana, Ben, Cat")
    call.says(f"<@{ana.id}>, <@{ben.id}>, <@{cat.id}>: take your seat at [Tournament table]")
    (await ana.slash("tournament cancel")).refuses("only a manager")

    await floor.wait(15)
    (await ana.press(call, "My cards")).says("Your cards: `A", "Ana **2,000**")
    (await ben.slash("tournament status")).says("one of 3 left", "Ana · **2,000**", "Your seat")
    assert (await ana.chips(), await ana.held()) == (90, 10)
    await all_in(floor, table, ana, ben, cat)

    ana.panel.says("You have won!")
    result = floor.table().says(
        "Ana wins the tournament", "#1\u00a0Ana · prize **$30**", "#2\u00a0Ben · lost"
    )
    result.says("#2\u00a0Cat · lost $10")
    assert result.id > table.id
    assert [await player.chips() for player in friends] == [120, 90, 90]
    (await ana.slash("stats")).says("**Tournament** 1 played, 1 cashed, 1 won · +20", "1 hand")
    (await ben.slash("stats")).says("1 played, 0 cashed, 0 won · -10")
    assert (await ana.status()).account.winnings == 0
    (await ben.slash("history")).says("**-10** Tournament · #2 of 3")
    (await ben.slash("hand")).says("Your cards: `2")
    (await ben.press(result, "Another tournament")).says("$10", "levels of 5 min")


async def test_an_absent_player_is_folded_at_once_until_they_are_back(floor, friends):
    ana, ben, cat = friends
    _, table = await begun(floor, friends)
    await cat.slash("tournament leave")
    assert "your stake stays in. You are away" in cat.told
    await ana.press(table, "Call")
    await ben.press(table, "Call")
    table.says("Cat **4,900** · away, big blind, folded", "Board")

    for seconds in (30 + 60, 30):  # His time bank is spent on the first.
        await floor.wait(seconds)
        await ana.press(table, "Check")
    table.says("Ana wins", "Ben **4,900** · away")
    (await ana.press(table, "I'm back")).refuses("You were not away")
    await ben.press(table, "I'm back")
    await floor.wait(6)
    table.says("👉 Ben", "Cat **4,850** · away, small blind")


async def test_a_new_level_applies_from_the_next_hand_and_a_restart_does_not_move_it(
    floor, friends
):
    ana, ben, _ = friends
    await floor.set("turn_seconds", 300)
    lobby, table = await begun(floor, friends, speed="turbo")
    await floor.wait(260)
    await floor.restart(down_for=10)
    await floor.wait(16)
    lobby.says("**Level 2** · Blinds 75/150")
    table.says("Blinds: 50/100", "Next hand: 75/150")
    await ana.press(table, "Fold")
    await ben.press(table, "Fold")
    await floor.wait(6)
    table.says("Blinds: 75/150")


async def test_one_rebuy_each_and_a_last_chance_to_take_it(floor, friends):
    ana, ben, cat = friends
    ben_wins, ben_again = deck("As Ah", "2c 7d", board=BOARD), deck("2c 7d", "As Ah", board=BOARD)
    lobby, table = await begun(floor, [ana, ben], ben_wins, ben_again, rebuys=True)
    await all_in(floor, table, ana, ben)
    lobby.says("unless someone rebuys")
    (await ben.press(lobby, "Rebuy")).refuses("You still have chips")
    (await cat.press(table, "Rebuy")).refuses("not in this tournament")
    await floor.wait(80)
    await floor.restart(down_for=100)
    await floor.wait(80)
    panel = await ana.press(table, "My cards")
    rebuy = panel.says("You are out, unless you rebuy").button("Rebuy ($10)")
    (await ana.press_id(panel, rebuy)).says("You have 5,000 at this table")
    (await ana.press_id(panel, rebuy)).refuses("You still have chips")
    assert (await ana.chips(), await ana.held()) == (80, 20)
    lobby.says("#1\u00a0$30")

    await floor.wait(6)
    await all_in(floor, table, ben, ana)  # Whoever comes to a table is next for the big blind.
    floor.table().says("wins the tournament", "Ben · prize **$30**", "Ana · lost $20")
    assert [await ana.chips(), await ben.chips()] == [80, 120]


@pytest.mark.parametrize(
    ("how", "why"),
    [
        ("too few", "Too few had joined"),
        ("down", "was not running when it was due"),
        ("unstarted", "Nobody started it"),
        ("cancel", "It was cancelled"),
        ("off", "Every buy-in has gone back"),
    ],
)
async def test_a_tournament_that_never_begins_returns_every_buy_in(floor, friends, how, why):
    ana, ben, _ = friends
    timed = {} if how == "unstarted" else {"starts_in": "2 days"}
    await create(floor, [ana] if how == "too few" else [ana, ben], by=ben, **timed)
    if how == "cancel":
        (await ana.slash("tournament cancel")).refuses("Only whoever created it")
        await floor.confirm("tournament cancel", by=ben)
    elif how == "off":
        await floor.set("games", "all but holdem")
    elif how == "down":
        await floor.restart(down_for=2 * 86_400 + 1000)
    await floor.wait(2 * 86_400)
    floor.table().says("called off", why)
    assert [await ana.chips(), await ben.chips()] == [100, 100]
    await ana.slash("balance")
    assert "$10 went back to your bankroll" in ana.told


async def test_it_starts_by_itself_on_time_whatever_restarts_come_between(floor, friends):
    await create(floor, friends, starts_in="1 week")
    (await friends[0].slash("tournament create", buy_in="5")).says("already has", "**$10**")
    await floor.restart(down_for=86_400)
    await floor.wait(6 * 86_400 - 5)
    floor.table().says("It starts")
    await floor.wait(6)
    assert any("Waiting for the first hand" in message.text for message in floor.messages())


@pytest.mark.parametrize("how", ["tournament cancel", "admin reset"])
async def test_play_can_be_stopped_only_with_every_buy_in_returned(floor, friends, how):
    ana, _, _ = friends
    _, table = await begun(floor, friends)
    (await floor.admin.slash("admin close")).says("plays on to its end")
    await floor.set("games", "none")
    await floor.confirm("break", by=ana, duration="1h")
    await ana.press(table, "Call")
    table.says("called 100")
    (await ana.slash("privacy delete")).refuses("until it ends")
    await floor.confirm(how)
    table.says("called off, and every stake has gone back")
    assert any("called off" in message.text for message in floor.messages())
    assert sql(floor.db, "SELECT DISTINCT free, held FROM accounts") == [(100, 0)]
    if how == "tournament cancel":
        (await floor.admin.slash("admin log")).says("cancel tournament", "called off")


async def test_what_cannot_be_created_is_refused_by_cause(floor):
    ana = floor.join("Ana")
    await floor.set("max_bet", 50)
    for options, why in (
        ({"buy_in": "51"}, "between $1 and $50, or 0"),
        ({"buy_in": "half"}, "a whole number"),
        ({"buy_in": "5", "computers": 2}, "only in a free game"),
        ({"buy_in": "5", "starts_in": "8 days"}, "1 minute to 7 days"),
    ):
        (await ana.slash("tournament create", **options)).refuses(why)
    (await ana.slash("tournament join")).refuses("none is open here")
    assert sql(floor.db, "SELECT * FROM tables") == []


async def test_computers_do_not_play_on_once_every_person_is_out(floor):
    ana = floor.join("Ana")
    lobby = await create(floor, [ana], by=ana, buy_in="0", computers=2, speed="turbo")
    lobby.says("**Free**", "Ana, 2 computers")
    await ana.press(lobby, "Start")
    await ana.slash("tournament leave")
    await floor.wait(3600)
    floor.table().says("wins the tournament", "Ana")
    assert await ana.chips() == 100
    (await ana.slash("stats")).says("1 played, 0 cashed")


def threads(floor):
    return [c for c in floor.env.backend.channels.values() if c.is_thread]


async def test_several_tables_get_a_thread_each_and_the_last_plays_in_the_channel(floor):
    players = [floor.join(f"P{n}") for n in range(10)]
    first_hand = deck("As Ah", "2c 7d", "3d 8s", "4d 8c", "6d Ts", board=BOARD)
    floor.stack(in_order(10), first_hand)
    lobby = await create(floor, players)
    await floor.admin.press(lobby, "Start")
    one, two = threads(floor)
    assert [one.name, two.name] == ["Table 1", "Table 2"]
    lobby.says(f"/{one.id}): P0, P2, P4, P6, P8", f"/{two.id}): P1, P3, P5, P7, P9")
    floor.messages(two)[-1].says(f"<@{players[1].id}>", "take your seat at [Table 2]")

    await floor.wait(15)
    table, other = floor.table(one), floor.table(two)
    for n in (6, 8, 0):
        await players[n].press(table, "Fold")
    await all_in(floor, table, players[2], players[4])
    table.says("has closed", "P4 · **-5,000**")
    (await players[4].press(table, "My seat")).says("#10")
    final = floor.table().says("Final table", "Waiting for players from another table")
    floor.messages(one)[-1].says(
        f"<@{players[0].id}>", "moved to [Final table]", f"/{floor.channel.id})"
    )
    (await players[0].press(table, "My seat")).says("one of 9 left", f"/{floor.channel.id})")

    for n in (7, 9, 1, 3):
        await players[n].press(other, "Fold")
    await floor.wait(15)
    final.says("Pot: ", "P1", "P2")


@pytest.mark.parametrize("mishap", ["no permission", "refused", "deleted"])
async def test_without_a_thread_a_table_shares_the_channel(db, no_logged_errors, mishap):
    async with open_floor(db) as floor:
        barred = discord.PermissionOverwrite(attach_files=False, create_public_threads=False)
        channel = floor.channel
        if mishap == "no permission":
            channel = floor.guild.create_text_channel("bare", overwrites={floor.bot.user: barred})
        elif mishap == "refused":
            floor.env.inject_error("POST", "/channels/*/threads", status=400, code=160006, times=2)
        ana = floor.join("Ana", channel=channel)
        lobby = await create(floor, [ana], by=ana, buy_in="0", computers=9)
        await ana.press(lobby, "Start")
        if mishap == "deleted":
            for thread in threads(floor):
                await floor.bot.http.delete_channel(thread.id)
            await floor.wait(15)
        for title in ("Table 1", "Table 2"):
            assert sum(f"♦️ {title}" in m.text for m in floor.messages(channel)) == 1
            lobby.says(f"[{title}](", f"/{channel.id})")
        assert any("take your seat" in message.text for message in floor.messages(channel))


async def test_a_rebuy_cannot_be_kept_back_until_the_others_are_out(floor, friends):
    ana, ben, cat = friends
    await floor.set("turn_seconds", 300)
    ben_wins = deck("As Ah", "3d 8s", "2c 7d", board=BOARD)
    lobby, table = await begun(floor, friends, ben_wins, rebuys=True)
    await ana.all_in(table)
    await ben.press(table, "Call")
    await cat.press(table, "Fold")
    await floor.wait(9)
    rebuy = lobby.button("Rebuy")
    await floor.wait(91)
    (await ana.press_id(lobby, rebuy)).refuses("too late to rebuy")
    (await ana.press(lobby, "My seat")).says("You are out, #3 of 3 so far")


async def test_a_channel_that_refuses_for_a_while_costs_no_level_and_no_tournament(floor, friends):
    await floor.set("turn_seconds", 300)
    lobby = await create(floor, friends, speed="turbo", starts_in="20 min")
    await floor.wait(1000)  # The last press's token has run out.
    for method in ("POST", "PATCH"):
        floor.env.inject_error(method, "/channels/*", status=403, code=50013, times=None)
    await floor.wait(200 + 601)
    floor.mend()
    await floor.wait(45)
    lobby.says("**Level 3**", "3 of 3 left")
    assert any("first hand" in m.text or "Pot:" in m.text for m in floor.messages())


async def test_after_a_long_stop_the_players_are_called_again(floor, friends):
    await begun(floor, friends)
    for down_for, calls in ((100, 1), (3000, 2)):
        await floor.restart(down_for=down_for)
        assert sum("take your seat" in message.text for message in floor.messages()) == calls


async def test_commands_that_change_a_tournament_stay_in_its_channel(floor, friends):
    ana, ben, _ = friends
    lobby = await create(floor, [ana, ben], by=ana)
    elsewhere = ana.at(floor.guild.create_text_channel("other"))
    for command in ("start", "cancel"):
        (await elsewhere.slash(f"tournament {command}")).refuses(f"one in <#{floor.channel.id}>")
    (await elsewhere.slash("tournament status")).says("You are in")

    await floor.confirm("break", by=ben, duration="1h")
    await ana.press(lobby, "Start")
    lobby.says("**1 entrant**: Ana")
    assert await ben.chips() == 100


async def test_a_call_to_the_tables_outlasts_an_outage_and_a_restart(floor, friends):
    lobby = await create(floor, friends)
    floor.env.inject_error("POST", "/channels/*/messages", status=503, times=None)
    await floor.admin.press(lobby, "Start")
    await floor.wait(400)
    await floor.restart()
    floor.mend()
    await floor.wait(2)
    assert sum("take your seat" in message.text for message in floor.messages()) == 1
    floor.table().says("Waiting for the first hand")
    assert sql(floor.db, "SELECT * FROM mail WHERE errand") == []


async def test_ninety_of_the_longest_names_fit_the_lobby_and_the_result(floor):
    await floor.set("starting_bankroll", "1b")
    players = [floor.join("*" * 32) for _ in range(90)]
    lobby = await create(floor, players, buy_in="1b")
    (await floor.admin.press(lobby, "Join")).refuses("full: it seats 90")
    await floor.admin.press(lobby, "Start")
    lobby.says("90 of 90 left")

    host = (await floor.bot.casino.hosts.status(floor.admin.request(), "tournament")).host
    prizes = by_place({p.id: n for n, p in enumerate(players, start=1)}, ladder(90, 90 * 10**9))
    shares = (
        Share(p.id, 10**9, prizes[p.id], place=n, winner=n == 1) for n, p in enumerate(players, 1)
    )
    recap = Recap(1, Ending(NOTHING, "seats:90", (), tuple(shares)), {}, "")
    said = rendered(views.message(replace(host, recap=recap, closed=True)), ENGLISH)
    [result] = map(discord.Embed.from_dict, said.embeds)
    assert "#90" in result.description
    assert len(result.description) <= 4096


async def test_a_full_cash_table_offers_a_tournament(floor):
    table = await floor.open("holdem")
    for n in range(9):
        await floor.join(f"P{n}").press(table, "Join")
    tenth = floor.join("Tenth")
    full = (await tenth.press(table, "Join")).refuses("open a second table", "seats up to 90")
    (await tenth.press(full, "Open a $40 tournament")).says("Buy-in: **$40**")
