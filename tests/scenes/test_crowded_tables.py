"""What a full table shows, and how everyone still learns their own part."""

from bench.crash.shown import results_in
from tests.floor import open_floor
from tests.rigging import ball


async def spun(floor, players):
    """Everyone has lost a different sum on black, but the first, who has won on red."""
    crowd = [floor.join(f"Player {n:02}") for n in range(players)]
    floor.stack(ball(1))
    table = await floor.open("roulette", by=crowd[0])
    for n, player in enumerate(crowd):
        await player.slash("table bet", amount=str(5 + n), on="black" if n else "red")
    await floor.wait(30)
    return crowd, table


async def test_the_result_is_lowest_and_stakes_are_behind_details(db):
    async with open_floor(db, pictures=True) as floor:
        crowd, table = await spun(floor, 3)
        assert table.stored.attachments
        await crowd[1].press(table, "Red")
        assert not crowd[1].told
        [embed] = table.handle.embeds
        assert embed.description.splitlines()[-4:] == [
            "🏁 **1 red**",
            "✅ Player 00 · **+5** · red",
            "❌ Player 01 · **-6** · black",
            "❌ Player 02 · **-7** · black",
        ]
        assert "$6 a tap" not in table.text
        assert not table.stored.attachments  # The wheel has made room for the bets.
        assert (await crowd[2].press(table, "Details")).says("$6 on red · $6 a tap").private


async def test_a_crowd_is_summed_up_and_each_gets_their_own_result(floor):
    crowd, table = await spun(floor, 25)
    table.says("**1 red**", "✅ Player 00 · **+5**", "❌ 24 players · **-420**")
    losses = (f"Player {n:02} · **-{5 + n}**" for n in range(1, 25))
    details = await floor.admin.details(table)
    assert [loss for loss in losses if loss not in details] == []
    await crowd[7].slash("balance")
    assert "-12" in crowd[7].told


async def test_the_crash_test_reads_a_result_that_shares_its_tables_embed(floor):
    _, table = await spun(floor, 25)
    [embed] = table.handle.embeds
    [shown] = results_in({"embeds": [embed.to_dict()]})
    assert (shown.round_id, shown.headline) == (1, "1 red")


async def test_a_bet_that_is_only_counted_is_confirmed_in_private(floor):
    crowd, table = await spun(floor, 25)
    for player in crowd[:-1]:
        await player.press(table, "Red")
    await crowd[-1].press(table, "Red")
    assert "You have $29 on red down." in crowd[-1].told
    table.says("25 players · **$425** down")


async def test_a_stake_that_is_not_shown_is_confirmed_in_private(floor):
    crowd, table = await spun(floor, 25)
    await crowd[3].press(table, "Stake $25")
    assert "A tap bets $25." in crowd[3].told
    assert "$25 a tap" not in table.text
