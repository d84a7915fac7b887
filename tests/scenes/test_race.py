from collections import Counter
from fractions import Fraction

from bot.art.render import render
from bot.games.race import Track
from engine.games.race import CHANCES, FINISH, draw_winner, multiple
from tests.floor import open_floor
from tests.rigging import Stacked
from tests.scenes.positions import everyone, start


def test_the_chances_are_as_stated_and_each_runner_returns_97_percent():
    winners = Counter(draw_winner(Stacked([ticket])) for ticket in range(30))
    assert list(winners.items()) == list(enumerate((9, 6, 6, 4, 3, 2), start=1))
    assert {multiple(runner) * Fraction(winners[runner], 30) for runner in CHANCES} == {
        Fraction(97, 100)
    }


async def backed(floor, friends):
    floor.stack([21])  # Runner 4.
    table = await floor.open("race")
    for friend, runner, amount in zip(friends, "441", ("10", "1", "50"), strict=True):
        await friend.fill(table, "Other bet", amount=amount, on=runner)
    return table


async def test_a_race_takes_three_edits_and_pays_rounded_down(floor, friends):
    table = await backed(floor, friends)
    assert list(table.buttons)[:6] == [
        *("#1 3.23×", "#2 4.85×", "#3 4.85×", "#4 7.27×", "#5 9.70×", "#6 14.55×")
    ]
    before = len(floor.env.http_requests)
    await floor.wait(33)
    table.says("They are running", "Ana **$10** · runner 4")
    await floor.wait(3)
    table.says("Runner 4 wins", "Ana **+62**", "Ben **+6**", "Cat **-50**")
    assert len(floor.env.http_requests) - before == 3
    (await friends[0].slash("history")).says("**+62** Race · Backed runner 4, which won\n")
    (await friends[2].slash("history")).says("Race · Backed runner 1, but runner 4 won\n")


async def test_a_player_backs_one_runner_and_none_once_they_are_off(floor, friends):
    ana = friends[0]
    table = await backed(floor, friends)
    (await ana.press(table, "#2")).refuses("backed runner 4")
    (await ana.slash("table bet", amount="5", on="7")).refuses("1 to 6")
    (await ana.slash("table bet", amount="5", on="Runner 4")).says("$15 on runner 4")
    await start(friends, table)
    (await ana.slash("table bet", amount="5", on="4")).refuses("too late")
    assert await ana.held() == 15


async def test_a_race_under_way_finishes_through_a_restart_a_leaver_and_a_closing(floor, friends):
    table = await backed(floor, friends)
    await start(friends, table)
    await friends[2].slash("table leave")
    await floor.admin.slash("admin close")
    await floor.restart(down_for=100)
    await floor.wait(6)
    table.says("Runner 4 wins", "Cat **-50**", "has closed")
    assert [await friend.chips() for friend in friends] == [162, 106, 50]


async def test_twenty_five_can_back_runners_and_repeat_their_bets(floor):
    crowd = [floor.join(f"{n:02}".center(32, "_")) for n in range(25)]
    table = await floor.open("race")
    for n, player in enumerate(crowd):
        await player.slash("table bet", amount="5", on=str(n % 6 + 1))
    (await floor.admin.press(table, "#1")).refuses("full")
    await floor.wait(36)
    await everyone(crowd, table, "Repeat")
    table.says("25 players · **$125** down · 25 ready")
    for n, player in enumerate(crowd):
        (await player.press(table, "Repeat")).refuses(f"$5 on runner {n % 6 + 1} down")


def test_the_picture_shows_where_each_runner_is():
    places = [tuple(12 if n == leader else 5 for n in range(6)) for leader in range(6)]
    assert len({render(Track(lengths, FINISH)) for lengths in places}) == 6


async def test_a_race_voided_by_a_reset_no_longer_shows_runners(db):
    async with open_floor(db, pictures=True) as floor:
        friends = [floor.join(name) for name in ("Ana", "Ben", "Cat")]
        table = await backed(floor, friends)
        await start(friends, table)
        assert table.stored.attachments
        await floor.admin.press(await floor.admin.slash("admin reset"), "Confirm")
        await floor.wait(1)
        assert not table.says("has closed").stored.attachments
