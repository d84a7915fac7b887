"""How a hand of hold'em ends, and `/hand`."""

import pytest

from engine.games.cardroom.naming import made_hand, named
from engine.upkeep.housekeeping import Retention
from tests.house import sql
from tests.scenes import positions
from tests.scenes.positions import everyone
from tests.scenes.test_privacy import DAY, mentions_of


async def ben_folds_and_ana_beats_cat(floor, friends):
    ana, ben, cat = friends
    table = await positions.holdem_street(1)(floor, friends)
    await ben.press(table, "Check")
    await cat.fill(table, "Amount…", amount="2")
    await ana.press(table, "Call")
    await ben.press(table, "Fold")
    assert "called" not in table.text  # A new street.
    await everyone([cat, ana] * 2, table, "Check")
    return table


async def every_step(player, replay):
    """The text of each, from the first."""
    steps = [(await player.press(replay, "⏮")).text]
    while "▶" in replay.buttons:
        steps.append((await player.press(replay, "▶")).text)
    return steps


async def test_an_all_in_shows_the_hands_and_then_the_board_street_by_street(floor, friends):
    ana, ben, cat = friends
    table = await positions.holdem_seated(floor, friends)
    await floor.wait(8)
    await ana.all_in(table)
    await ben.press(table, "Fold")
    await cat.press(table, "Call")
    table.says("`A♤ A♥️`", "`Q♤ Q♥️`", "Pot: **$81**", "Here comes the flop")
    assert not {"Board", "K♤", "wins"} & set(table.text.replace("`", " ").replace(":", "").split())
    await floor.wait(3)
    table.says("`2🍀 7🔷 8♥️`", "Here comes the turn")
    await floor.restart()
    await floor.wait(3)
    table.says("`2🍀 7🔷 8♥️ 3♤`", "Here comes the river")
    assert await ana.held() == 40
    await floor.wait(3)
    table.says("Ana wins · One pair: aces, jack kicker", "wins pot $81")


async def test_the_pot_counts_the_winners_matched_chips(floor, friends):
    ana, ben, cat = friends
    table = await positions.holdem_seated(floor, friends)
    await floor.wait(8)
    await ana.press(table, "Fold")
    await ben.fill(table, "Amount…", amount="10")
    await cat.fill(table, "Amount…", amount="30")
    await ben.press(table, "Fold")
    table.says("Cat **+10**", "wins pot $20")


@pytest.mark.parametrize(
    ("holes", "board", "words"),
    [
        (["Ks 4d"], "Kh 4c As 9d 2c", "Two pair: kings and fours, ace kicker"),
        (["As 2d"], "3h 4c 5s Kd Kc", "Straight: five high"),
        (["Ks Qd", "Kd Jd"], "Kh Ac 7s 4d 2c", "One pair: kings, ace-queen kickers"),
        (["Qh 2h", "Jh 3h"], "Ah 9h 5h 4d 8c", "Flush: ace-queen high"),
        (["9s 9d"], "9h 4c 4s Kd 2c", "Full house: nines full of fours"),
        (["As Ks"], "Qs Js Ts 2d 2c", "Royal flush"),
    ],
)
def test_a_hand_is_named_as_far_as_it_takes_to_tell_it_apart(holes, board, words):
    made = [made_hand(tuple(hole.split()), tuple(board.split())) for hole in holes]
    assert str(named(made[0], made)) == words


async def test_a_replay_has_the_callers_cards_and_the_shown_ones_only(floor, friends):
    ana, ben, _ = friends
    (await ben.slash("hand")).refuses("no hand to replay")
    await ben_folds_and_ana_beats_cat(floor, friends)
    own = await ben.slash("hand")
    assert own.private
    own.says("Your cards: `K♤ K♥️`", "Ben · **-2** · Folded")
    for other in (ana, floor.admin):
        replay = (await other.slash("hand", round=1)).says("`A♤ A♥️`", "`Q♤ Q♥️`", "wins pot $10")
        assert "K♤" not in replay.text
    (await ana.slash("hand", round=2)).refuses("no round 2")
    await ana.slash("slots")
    (await ana.slash("hand", round=2)).refuses("has no replay")


async def test_another_servers_hand_is_not_replayed(floor, friends):
    await ben_folds_and_ana_beats_cat(floor, friends)
    elsewhere = floor.env.create_guild().create_text_channel("casino")
    await floor.env.settle()
    (await floor.join("Dan", channel=elsewhere).slash("hand", round=1)).refuses("no round 1")


@pytest.mark.both_databases
async def test_hands_are_copied_erased_and_let_go(floor, friends):
    ana, ben, _ = friends
    table = await ben_folds_and_ana_beats_cat(floor, friends)
    copy = floor.file(await ben.slash("privacy export")).decode()
    assert '"hands"' in copy
    assert sql(floor.db, "SELECT secret FROM rounds")[0][0] not in copy

    await ben.slash("table leave")
    await floor.confirm("privacy delete", by=ben)
    assert (mentions_of(floor, "Ben"), len(mentions_of(floor, ben.id))) == ([], 1)
    assert "Ben" not in table.text
    replay = (await ana.slash("hand")).says("Seat 1 · **-2** · Folded")
    assert "Ben" not in "".join(await every_step(ana, replay))

    await floor.admin.slash("admin close")
    await floor.restart(down_for=100 * DAY, retention=Retention(backups_kept=0))
    await floor.wait(60)
    assert sql(floor.db, "SELECT * FROM hands") == []
