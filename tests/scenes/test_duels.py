import pytest

from tests.house import sql
from tests.rigging import deck, dice, hands

HEADS, TAILS = [0], [1]


@pytest.mark.both_databases
async def test_the_winner_takes_both_stakes_and_the_pair_keeps_a_record(floor, friends):
    ana, ben, cat = friends
    floor.stack(TAILS)
    duel = await ana.slash("duel", player=ben, amount="30")
    duel.says(f"<@{ben.id}>, you are challenged", "**$30** each", "Waiting for Ben")
    assert floor.public_payloads()[-1]["allowed_mentions"]["users"] == [str(ben.id)]
    assert (await ana.chips(), await ana.held()) == (70, 30)

    for meddler in (ana, cat):
        for label in ("Accept", "Decline"):
            (await meddler.press(duel, label)).refuses("Only the one who is challenged")
    accept = duel.button("Accept")
    await ben.press(duel, "Accept ($30)")
    duel.says("Ben wins · Tails", "Ana **-30**", "Ben **+30**", "Their record: Ana 0, Ben 1")
    (await ben.press_id(duel, accept)).refuses("nothing was done")
    assert [await ana.chips(), await ben.chips(), await ana.held()] == [70, 130, 0]

    (await cat.press(duel, "Rematch")).refuses("for the two who played")
    floor.stack(HEADS)
    again = await ben.press(duel, "Rematch ($30)")
    again.says(f"<@{ana.id}>", "Their record: Ben 1, Ana 0")
    (await ana.press(duel, "Rematch")).refuses("They have already challenged you")
    await ana.press(again, "Accept")
    again.says("Ben wins · Heads", "Their record: Ben 2, Ana 0")
    assert (await ben.status()).account.winnings == 0

    await floor.admin.slash("admin reset", player=ana)
    assert "record" not in (await ben.press(again, "Rematch")).text


@pytest.mark.parametrize(
    ("game", "drawn", "told"),
    [
        ("dice", dice(3, 4, 6, 1, 5, 4, 2, 2), "9 beats 4, after 1 tie"),
        ("poker", hands("1 2 3 9", "9 3 2 1") + hands("5 5 1 2", "9 8 7 1"), "Pair, after 1 tie"),
    ],
)
async def test_a_tie_is_played_again(floor, friends, game, drawn, told):
    ana, ben, _ = friends
    floor.stack(drawn)
    duel = await ana.slash("duel", player=ben, amount="all", game=game)
    await ben.press(duel, "Accept")
    duel.says(f"Ana wins · {told}")
    assert [await ana.chips(), await ben.chips()] == [200, 0]
    assert "Out of chips" in ben.told


@pytest.mark.parametrize("game", ["coin", "dice", "poker"])
async def test_a_duel_verifies_against_the_hash_on_its_challenge(floor, friends, game):
    ana, ben, _ = friends
    duel = await ana.slash("duel", player=ben, amount="5", game=game)
    seal = duel.button("Verify").split(":")[-1]
    await ben.press(duel, "Accept")
    (await ana.press(duel, "Verify")).says("verifies", seal)


async def test_nobody_is_pestered(floor, friends):
    ana, ben, cat = friends
    duel = await ana.slash("duel", player=ben, amount="10")
    (await ana.slash("duel", player=cat, amount="10")).refuses("You have a challenge out")
    (await ben.press(duel, "Withdraw")).refuses("Only the challenger")
    await ana.press(duel, "Withdraw")
    duel.says("withdrawn", "No chips changed hands")
    (await ana.slash("duel", player=ben, amount="10")).refuses("Ben did not take up")

    await floor.wait(600)
    await ben.press(duel := await ana.slash("duel", player=ben, amount="10"), "Decline")
    duel.says("declined")
    assert await ana.chips() == 100
    await floor.restart(down_for=3000)
    (await ana.slash("duel", player=ben, amount="1")).refuses("Ben did not take up")
    await floor.confirm("privacy delete", by=ana)
    await ana.slash("daily")
    (await ana.slash("duel", player=ben, amount="1")).refuses("Ben did not take up")
    await cat.press(await ana.slash("duel", player=cat, amount="1"), "Decline")

    await ana.press(await ben.slash("duel", player=ana, amount="1"), "Accept")
    (await ana.slash("duel", player=ben, amount="1")).says("you are challenged")


async def test_an_unanswered_challenge_lapses_after_two_minutes_even_past_a_restart(floor, friends):
    ana, ben, _ = friends
    duel = await ana.slash("duel", player=ben, amount="10")
    await floor.restart(down_for=500)
    await floor.wait(119)
    assert await ana.held() == 10
    await floor.wait(2)
    duel.says("not answered in time")
    assert await ana.chips() == 100
    assert sql(floor.db, "SELECT user_id FROM accounts") == [(ana.id,)]


async def test_a_challenge_whose_answer_is_lost_still_pings(floor, friends):
    ana, ben, _ = friends
    await ana.unanswered("duel", player=ben, amount="10")
    floor.table().says(f"<@{ben.id}>, you are challenged")
    assert floor.public_payloads()[-1]["allowed_mentions"]["users"] == [str(ben.id)]


async def test_limits_breaks_and_switched_off_games_apply(floor, friends):
    ana, ben, cat = friends
    (await ana.slash("duel", player=ana, amount="5")).refuses("cannot challenge yourself")
    await floor.set("max_bet", 20)
    (await ana.slash("duel", player=ben, amount="21")).refuses("Bet between $1 and $20")
    await floor.set("games", "all but holdem")
    (await ana.slash("duel", player=ben, amount="5", game="holdem")).refuses("is switched off")

    await floor.confirm("break", by=cat, duration="1h")
    (await ana.slash("duel", player=cat, amount="5")).refuses("not taking challenges")
    (await cat.slash("duel", player=ana, amount="5")).refuses("on a break")

    duel = await ana.slash("duel", player=ben, amount="20")
    await floor.admin.slash("admin adjust", player=ben, amount="=19")
    (await ben.press(duel, "Accept")).refuses("That costs $20, and you have $19 free")
    await floor.admin.slash("admin adjust", player=ben, amount="=50")
    await floor.confirm("break", by=ana, duration="1h")
    await ben.press(duel, "Accept")
    assert [await ana.chips(), await ben.chips()] == [100, 50]

    duel = await ben.slash("duel", player=floor.admin, amount="20")
    await floor.set("games", "all but duel")
    duel.says("called off")
    assert await ben.chips() == 50


async def test_an_erasure_takes_a_player_out_of_challenges_waits_and_records(floor, friends):
    ana, ben, cat = friends
    played = await ana.slash("duel", player=ben, amount="10")
    await ben.press(played, "Accept")
    await ben.press(await cat.slash("duel", player=ben, amount="10"), "Decline")
    assert b"challenge_waits" in floor.file(await cat.slash("privacy export"))
    duel = await ana.slash("duel", player=ben, amount="10")
    (await ana.slash("privacy delete")).refuses("You are in a tournament or a duel")

    await floor.confirm("privacy delete", by=ben)
    assert duel.text == "⚔️ Ana against someone\nIt was called off.\nNo chips changed hands."
    assert await ana.held() == 0
    for table in ("challenge_waits", "ledger", "tables", "seats", "mail"):
        assert str(ben.id) not in str(sql(floor.db, f"SELECT * FROM {table}"))
    (await ana.press(played, "Rematch")).refuses("not taking challenges")


async def test_heads_up_holdem_is_played_to_the_last_chip(floor, friends):
    ana, ben, _ = friends
    floor.stack([0, 0], deck("As Ah", "7c 2d", board="Kd 9h 5s 3c Jc"))
    duel = await ana.slash("duel", player=ben, amount="40", game="holdem")
    await ben.press(duel, "Accept")
    table, call = floor.table(), floor.messages()[-1]
    duel.says("In play at [Duel table](", f"/{floor.channel.id})")
    call.says(f"<@{ana.id}>, <@{ben.id}>: take your seat")
    assert [await ana.held(), await ben.held()] == [40, 40]

    await floor.wait(15)
    await ana.all_in(table)
    await floor.restart()
    await ben.press(table, "Call")
    await floor.wait(10)
    floor.table().says("Ben wins · Heads-up hold'em", "Their record: Ana 0, Ben 1")
    assert [await ana.chips(), await ben.chips()] == [60, 140]
    assert sql(floor.db, "SELECT * FROM tables") == []


async def test_a_challenge_that_is_ignored_starts_a_wait_too(floor, friends):
    ana, ben, _ = friends
    await ana.slash("duel", player=ben, amount="5")
    await floor.wait(120 + 3599)
    (await ana.slash("duel", player=ben, amount="5")).refuses("did not take up your last")
    await floor.wait(1)
    (await ana.slash("duel", player=ben, amount="5")).says("you are challenged")


async def test_only_a_member_can_be_challenged_or_given_chips(floor, friends):
    ana, ben, _ = friends
    floor.stack(HEADS)
    duel = await ben.press(await ana.slash("duel", player=ben, amount="5"), "Accept")
    floor.guild.remove_member(ben.actor)
    for command in ("duel", "give"):
        (await ana.slash(command, player=ben.actor.user, amount="5")).refuses("not in this server")
    (await ana.press(duel, "Rematch")).refuses("not in this server")
    assert (await ana.chips(), await ana.held()) == (105, 0)

    await floor.admin.slash("admin adjust", player=ben.actor.user, amount="+1")
    assert sql(floor.db, "SELECT name FROM players WHERE away") == [("Ben",)]
