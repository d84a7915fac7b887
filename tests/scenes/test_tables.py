"""Friends at each table, round after round."""

import pytest

from data.rows import MAX_CHIPS
from engine.games.craps import table as craps
from engine.games.poker.table import split, strength
from tests.rigging import ball, dice, hands
from tests.scenes.positions import everyone, start


async def test_roulette(floor, friends):
    ana, ben, cat = friends
    floor.stack(ball(17), ball(2), ball(0))
    table = await floor.open("roulette")
    await ana.fill(table, "Other bet", amount="10", on="red")
    await ana.fill(table, "Other bet", amount="1", on="17")
    await ben.slash("table bet", amount="half", on="black")
    await cat.press(table, "Join")
    table.says("Ana **$11** · red, 17", "Ben **$50** · black", "Cat", "Waiting for bets", ":R>")
    (await ana.slash("balance")).says("Bankroll: $89", "At tables: $11")
    await start(friends, table)
    table.says("17 red", "Ana **+45**", "Ben **-50**")

    await ana.press(table, "Repeat bet")
    (await ana.press(table, "Repeat bet")).refuses("already have")
    (await cat.press(table, "Repeat bet")).refuses("no earlier bet")
    await cat.fill(table, "Other bet", amount="5", on="low")
    await floor.wait(30)
    table.says("2 black", "Ana **-11**", "Cat **+5**", "Last numbers: 2 17")
    assert "Ben" not in table.text

    await cat.press(table, "Leave")
    await ana.press(table, "Repeat bet")
    await start([ana], table, "Leave")
    table.says("0 green", "Nobody is seated")
    assert [await friend.chips() for friend in friends] == [123, 50, 105]
    (await ana.slash("stats")).says("3 hands: 1 won, 2 lost")
    (await ana.slash("leaderboard", game="roulette")).says("`#1` Ana · **$23**")


async def test_craps(floor, friends):
    ana, ben, cat = friends
    floor.stack(dice(2, 4), dice(6, 6), dice(3, 4), dice(6, 6))
    table = await floor.open("craps")
    await ana.fill(table, "Other bet", amount="10", on="pass")
    await ben.fill(table, "Other bet", amount="20", on="Don’t Pass")
    await cat.fill(table, "Other bet", amount="5", on="field")
    (await ben.press(table, "Roll")).refuses("Only the shooter")
    await start([ana], table, "Roll")
    table.says("Rolled 2 + 4 = 6", "Point: 6", "Cat **-5**", "Ana **$10** · shooter")

    (await cat.slash("table bet", amount="5", on="pass")).refuses("too late")
    await cat.press(table, "Repeat bet")
    await ana.press(table, "Roll")
    table.says("Rolled 6 and 6", "Cat **+15** · field pays 3:1 on 12")
    await ana.press(table, "Roll")
    table.says("Seven out", "Ana **-10**", "Ben **+20**", "Ben · shooter")

    for friend in (ana, ben):
        await friend.press(table, "Repeat bet")
    table.says("Waiting for the first roll: Cat")
    await start([cat], table)
    table.says("Craps 12", "Ana **-10**", "Ben **0**", "Ben · shooter")
    assert [await friend.chips() for friend in friends] == [80, 120, 110]


def test_the_field_pays():
    paid = [craps.payout("field", 1, total, None) for total in range(2, 13)]
    assert paid == [3, 2, 2, 0, 0, 0, 0, 2, 2, 2, 4]


async def test_poker(floor, friends):
    ana, ben, cat = friends
    floor.stack(
        hands("9 9 2 1", "3 3 8 8", "7 7 7 1"),
        hands("5 5 2 1", "1 2 5 5", "9 9 9 9"),
        hands("1 2 3 4"),
    )
    table = await floor.open("poker", ante="5")

    async def deal():
        await start(friends, table, "Join", "Ready")

    await deal()
    assert await ana.held() == 10
    assert (await ben.press(table, "My cards")).says("Dealt: 3 3 8 8", "Two pair").private
    (await floor.admin.press(table, "My cards")).refuses("not at this table")
    assert (await ana.press(table, "Stay")).says("chose to stay").private
    (await ana.press(table, "Fold")).refuses("already chosen")
    await ben.press(table, "Stay")
    await cat.press(table, "Fold")
    table.says("Ben wins · Two pair takes $25", "Ana **-10**", "Ben **+15**", "Cat **-5** · Folded")
    assert "7 7 7 1" not in table.text
    assert "Secret" not in table.text

    await deal()
    await ana.press(table, "Stay")
    await ben.press(table, "Stay")
    await floor.wait(30)
    table.says("Pair splits $25", "Ana **+3**", "Ben **+2**", "Cat **-5**")

    await everyone(friends, table, "Join")
    await floor.wait(30)
    table.says("Waiting for stay or fold: 3 players")
    await floor.wait(30)
    table.says("Nobody stayed", "Ana **0**")
    assert [await friend.chips() for friend in friends] == [93, 117, 90]
    (await ben.slash("leaderboard", board="winnings")).says("Nobody is here")
    (await ben.slash("leaderboard", game="table poker")).says("`#1` Ben · **$17**")


def test_poker_hands_rank_by_what_makes_them_and_then_by_the_rest():
    best_first = [(2, 2, 2, 1), (1, 1, 1, 9), (6, 7, 8, 9), (9, 9, 1, 1), (8, 8, 7, 7)]
    best_first += [(3, 3, 2, 1), (2, 2, 9, 8), (2, 2, 9, 7), (9, 3, 2, 1), (8, 7, 6, 4)]
    assert sorted(set(best_first), key=strength, reverse=True) == best_first
    assert split(23, [7, 8, 9]) == {7: 8, 8: 8, 9: 7}


async def test_a_guessing_match(floor, friends):
    ana, ben, _ = friends
    floor.stack([3, 12], [0, 0])
    table = await floor.open("guess", game="card", rounds=2)
    await start(friends, table, "Join", "Ready")
    assert (await ana.fill(table, "Guess", suit="h", rank="k")).says("king of hearts").private
    (await ben.fill(table, "Guess", suit="h", rank="14")).refuses("1 to 13")
    await ben.fill(table, "Guess", suit="h", rank="2")
    await floor.wait(30)
    table.says("Draw 1 of 2: king of hearts", "Ana **8 points**", "Ben **2 points**")

    await ana.fill(table, "Guess", suit="c", rank="2")
    await ben.fill(table, "Guess", suit="s", rank="a")
    table.says("Waiting for guesses: Cat")
    await floor.wait(30)
    table.says("Final scores", "Ben · 10 points, winner", "Ana · 8 points\n", "Cat · 0 points")
    (await ben.slash("stats")).says("Points: 10", "0 hands")


@pytest.mark.parametrize(
    ("game", "options", "why"),
    [
        ("guess", {"game": "coin", "rounds": 11}, "1 to 10"),
        ("guess", {"game": "die", "faces": 0}, "1 to 1,000,000,000"),
        ("poker", {"ante": "51"}, "between $1 and $50"),
    ],
)
async def test_an_impossible_table_does_not_open(floor, game, options, why):
    (await floor.admin.slash(f"table {game}", **options)).refuses(why)
    assert floor.messages() == []


async def test_a_typed_bet_finds_its_table_or_asks(floor):
    ana = floor.join("Ana")
    (await ana.slash("table bet", amount="5")).refuses("Open one")
    for game, options in (("roulette", {}), ("craps", {}), ("poker", {"ante": "5"})):
        await floor.open(game, **options)
    (await ana.slash("table bet", amount="5", on="red")).says("$5 on red")
    (await ana.slash("table bet", amount="5")).refuses("Bet on red")
    (await floor.admin.slash("table bet", amount="5")).refuses("`craps` or `poker`")
    (await ana.slash("table bet", amount="5", on="red", game="poker")).refuses("Leave out `on`")
    (await ana.slash("table bet", amount="6", game="poker")).refuses("ante at this table is $5")
    (await ana.slash("table bet", amount="5", game="poker")).says("$10 held")
    (await ana.slash("table leave")).refuses("`roulette` or `poker`")
    (await ana.slash("table leave", game="poker")).says("left")
    assert await ana.held() == 5
    (await ana.slash("table list")).says("Roulette", "Craps", f"/{floor.channel.id})")


async def test_asking_again_moves_the_table_down(floor):
    first = await floor.open("roulette")
    await floor.join("Ana").fill(first, "Other bet", amount="10", on="red")
    second = await floor.open("roulette")
    assert [message.id for message in floor.messages()] == [second.id] != [first.id]
    second.says("Ana **$10**")


async def test_a_stake_is_held_and_outside_chips_do_not_disturb_it(floor, friends):
    ana, ben, _ = friends
    floor.stack(ball(0))
    table = await floor.open("roulette")
    await ana.fill(table, "Other bet", amount="all", on="red")
    await ben.fill(table, "Other bet", amount="50", on="red")
    (await ana.slash("poker", bet="1")).refuses("$0 free")
    (await ana.slash("rebuy")).refuses("counting chips at tables")
    (await floor.admin.slash("admin reset", player=ana)).refuses("$100 at a table")
    await floor.admin.slash("admin adjust", player=ben, amount="+1")
    await floor.wait(30)
    assert (await ana.chips(), await ben.chips()) == (0, 51)

    await floor.restart()
    await ana.slash("help")
    [report] = ana.followups
    assert "Rebuy" in report.says("Out of chips", "You lost: $100").buttons
    await ana.slash("help")
    assert ana.followups == []


async def test_a_win_past_the_cap_does_not_stop_the_others_being_paid(floor):
    rich, ben = await floor.welcome("Rich", MAX_CHIPS - 10), floor.join("Ben")
    floor.stack(ball(7))
    table = await floor.open("roulette")
    for player in (rich, ben):
        await player.fill(table, "Other bet", amount="10", on="7")
    await floor.wait(30)
    table.says("✅ Rich **+10** (paid to the cap)", "Ben **+350**")
    assert await rich.chips() == MAX_CHIPS


async def test_a_round_keeps_the_settings_it_started_with(floor, friends):
    ana, ben, _ = friends
    await floor.set("max_bet", 50)
    await floor.set("turn_seconds", 60)
    table = await floor.open("roulette")
    await ana.fill(table, "Other bet", amount="40", on="red")
    (await ana.fill(table, "Other bet", amount="11", on="7")).refuses("between $1 and $10")
    await floor.set("max_bet", 5)
    await ben.fill(table, "Other bet", amount="40", on="red")
    await floor.wait(59)
    assert await ben.held() == 40
    await floor.wait(1)
    (await ben.press(table, "Repeat bet")).refuses("between $1 and $5")


async def test_closing_returns_bets_not_in_play_and_lets_a_round_finish(floor, friends):
    ana, ben, _ = friends
    floor.stack(dice(2, 2), dice(1, 3))
    wheel, table = await floor.open("roulette"), await floor.open("craps")
    await ben.fill(wheel, "Other bet", amount="10", on="red")
    await ana.fill(table, "Other bet", amount="10", on="pass")
    await start([ana], table, "Roll")
    await ben.slash("table bet", amount="10", on="field")

    (await floor.admin.slash("admin close")).says("Roulette: closed", "Craps: closes after")
    assert (await ben.chips(), await ana.held()) == (100, 10)
    (await ben.slash("table bet", amount="10", on="field")).refuses("closes after this round")
    await ana.press(table, "Roll")
    assert table.says("Point made", "has closed").moves == []
    assert await ana.chips() == 110


async def test_nothing_of_an_old_season_pays_into_the_new(floor, friends):
    ana, ben, _ = friends
    there = floor.join("Zoe", channel=floor.env.create_guild().create_text_channel("other"))
    floor.stack(dice(2, 2))
    table, other_table = await floor.open("craps"), await floor.open("roulette", by=there)
    await ana.fill(table, "Other bet", amount="40", on="pass")
    await there.fill(other_table, "Other bet", amount="30", on="red")
    await start([ana], table, "Roll")
    roll = table.button("Roll")

    await floor.confirm("admin reset")
    (await ana.press_id(table, roll)).refuses("has closed")
    assert (await ana.chips(), await ana.held(), await there.held()) == (100, 0, 30)

    await ben.fill(await floor.open("roulette"), "Other bet", amount="10", on="red")
    await floor.confirm("admin undo")
    assert [(await p.chips(), await p.held()) for p in (ana, ben)] == [(100, 0), (100, 0)]


async def test_a_closed_match_ends_with_its_draw_and_a_break_starts_no_new_one(floor, friends):
    ana, ben, cat = friends
    table = await floor.open("guess", game="coin", rounds=10)
    await start(friends, table, "Join", "Ready")
    await floor.confirm("break", by=cat, duration="1h")
    (await cat.press(table, "Heads")).refuses("on a break")
    (await cat.slash("table guess", game="coin")).refuses("on a break")
    await floor.admin.slash("admin close")
    for friend in (ana, ben):
        await friend.press(table, "Heads")
    table.says("Draw 1 of 10", "has closed")


async def test_an_idle_table_closes_when_its_game_is_switched_off(floor, friends):
    ana, *_ = friends
    idle, busy = await floor.open("holdem"), await floor.open("roulette")
    await ana.press(idle, "Join")
    await ana.slash("table bet", amount="10", on="red")
    await floor.set("games", "slots")
    idle.says("has closed")
    assert await ana.held() == 10
    listed = (await ana.slash("table list")).says("Roulette")
    assert "hold'em" not in listed.text
    await floor.wait(30)
    busy.says("Round 1", "has closed")
