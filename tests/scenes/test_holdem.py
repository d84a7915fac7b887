import pytest

from data.rows import MAX_CHIPS
from tests.rigging import deck
from tests.scenes import positions
from tests.scenes.positions import everyone

DRY = "2c 7d 8h 3s Jc"
RUN_OUT = 9  # Seconds, from an all-in before the flop to the result.


async def sit(floor, stacks, *decks, **options):
    """The first player has the button."""
    floor.stack(*decks)
    table = await floor.open("holdem", **options)
    for player, chips in stacks.items():
        await player.slash("table bet", amount=str(chips))
    await floor.wait(8)
    return table


async def stacks(*players):
    return [await player.held() for player in players]


def pings(floor):
    return [m.stored.mention_user_ids for m in floor.messages() if not m.stored.embeds]


async def test_two_can_play_and_heads_up_the_button_is_the_small_blind(floor, friends):
    ana, ben, _ = friends
    floor.stack(deck("Ks Kh", "As Ah", board=DRY))
    table = await floor.open("holdem")
    (await ana.slash("table bet", amount="39")).refuses("between $40 and $100")
    await ana.slash("table bet", amount="all")
    table.says("Waiting for a second player")
    await ben.press(table, "Join ($40)")
    await floor.wait(8)
    table.says("👉 Ana **$99** · button, small blind $1", "Ben **$38** · big blind $2")
    await floor.wait(4)
    assert pings(floor) == []
    await floor.wait(1)
    assert pings(floor) == [[ana.id]]
    assert table.places == [
        ["Fold", "Call $1", "Raise $4"],
        ["All-in", "Pot $6", "Amount…"],
        ["My cards", "Join ($40)", "Details"],
    ]
    (await ben.press(table, "Call")).refuses("not your turn")
    (await ana.fill(table, "Amount…", amount="3")).refuses("between $4 and $100")
    await ana.fill(table, "Amount…", amount="5")
    await floor.wait(5)
    await floor.restart()
    await floor.wait(5)
    assert pings(floor) == [[ben.id]]
    await ben.press(table, "Call $3")

    table.says("👉 Ben", "Pot: **$10**", "`2🍀 7🔷 8♥️`")
    assert "Fold" not in table.buttons
    assert (await ana.press(table, "My cards")).says("`A♤ A♥️`", "One pair").private
    await ben.press(table, "Bet $5")
    await ana.press(table, "Call $5")
    await everyone([ben, ana] * 2, table, "Check")
    table.says("Ana wins · One pair: aces, jack kicker", "Ana **+10**", "`K♤ K♥️` One pair: kings")
    table.says("`A♤ A♥️` One pair: aces, jack kicker · wins pot $20")
    assert pings(floor) == []

    await floor.wait(8)
    table.says("👉 Ben **$29** · button")
    (await ana.slash("balance")).says("Bankroll: $0", "At tables: $110")
    (await ana.slash("stats")).says("Hold'em** 1 (1-0-0) · +10 · $10")


async def test_side_pots(floor, friends):
    """A first hand brings the stacks to 20, 62 and 100. They then rank in that order."""
    ana, ben, cat = friends
    floor.stack(deck("Ks Kh", "4s 5h", "2s 2h", board="Ac 7d 8h 9s Jc"))
    floor.stack(deck("Qs Qh", "As Ah", "Ks Kh", board=DRY))
    await floor.admin.slash("admin adjust", player=cat, amount="+2")
    table = await sit(floor, {ana: 40, ben: 40, cat: 100})
    await ana.fill(table, "Amount…", amount="20")
    await ben.press(table, "Call")
    await cat.press(table, "Fold")
    await everyone([ben, ana] * 3, table, "Check")
    await cat.slash("table bet", amount="2")
    assert await stacks(ana, ben, cat) == [20, 62, 100]

    await floor.wait(8)
    await ben.all_in(table)
    await everyone([cat, ana], table, "Call")
    await floor.wait(RUN_OUT)
    assert await stacks(ana, ben, cat) == [60, 84, 38]
    table.says("wins main pot: $60", "wins side pot 1: $84")


async def test_the_odd_chip_of_a_split_pot_goes_left_of_the_button(floor, friends):
    ana, ben, cat = friends
    table = await sit(floor, dict.fromkeys(friends, 50), deck("4s 4h", "As Kh", "Ah Ks", board=DRY))
    await ana.press(table, "Call")
    await ben.press(table, "Fold")
    await everyone([cat, *[cat, ana] * 3], table, "Check")
    table.says("$3 as a share of the pot", "$2 as a share of the pot", "Ben **-1** · Folded")
    assert await stacks(ana, ben, cat) == [50, 49, 51]
    assert "4♤" not in table.text


async def test_a_short_all_in_does_not_reopen_the_raising(floor, friends):
    ana, ben, cat = friends
    table = await sit(
        floor, {ana: 100, ben: 40, cat: 100}, deck("As Ah", "Ks Kh", "Qs Qh", board=DRY)
    )
    await ana.fill(table, "Amount…", amount="30")
    await ben.all_in(table)
    (await cat.fill(table, "Amount…", amount="67")).refuses("between $68 and")  # She is yet to act.
    await cat.press(table, "Call $38")
    assert table.moves[:3] == ["Fold", "Call $10", "My cards"]


async def test_nor_does_an_opening_all_in_of_less_than_a_blind(floor, friends):
    ana, ben, cat = friends
    table = await sit(
        floor, {ana: 40, ben: 100, cat: 100}, deck("As Ah", "Ks Kh", "Qs Qh", board=DRY)
    )
    await ana.fill(table, "Amount…", amount="39")
    await everyone([ben, cat], table, "Call")
    await everyone([ben, cat], table, "Check")
    await ana.all_in(table)
    assert table.moves[:3] == ["Fold", "Call $1", "My cards"]


async def test_a_leaver_checks_while_it_is_free_and_then_takes_their_stack(floor, friends):
    ana, ben, cat = friends
    table = await positions.holdem_street(1)(floor, friends)
    (await cat.slash("table leave")).says("after this round")
    await ben.press(table, "Check")
    table.says("Cat **$38** · big blind, checked, leaving", "👉 Ana")
    await ana.fill(table, "Amount…", amount="2")
    await ben.press(table, "Fold")
    assert (await cat.chips(), await stacks(ana, ben, cat)) == (98, [44, 38, 0])


async def test_two_timeouts_running_cash_a_player_out(floor, friends):
    ana, ben, _ = friends
    table = await sit(floor, {ana: 50, ben: 50}, *[deck("Ks Kh", "As Ah", board=DRY)] * 2)
    await floor.wait(30)
    table.says("Ana **-1** · Folded")
    await floor.wait(8)
    await ben.press(table, "Call")
    await floor.wait(30)
    await everyone([ben] * 3, table, "Check")
    table.says("Waiting for a second player")
    assert (await ana.chips(), await ana.held()) == (97, 0)


async def test_top_ups_and_sitting_out_wait_for_the_next_hand(floor, friends):
    ana, ben, cat = friends
    table = await positions.holdem_street(0)(floor, friends)
    await ana.slash("table bet", amount="10")
    panel = await ben.press(await ben.press(table, "My cards"), "Sit out")
    await cat.all_in(table)
    await ana.press(table, "Call $38")
    await ben.press(table, "Fold")
    await floor.wait(RUN_OUT)
    assert await stacks(ana, ben, cat) == [92, 38, 0]
    table.says("Ben **$38** · sitting out", "Waiting for a second player")
    await ben.press(panel, "Sit in")
    table.says("Waiting for the next hand")


async def test_a_pot_is_paid_only_up_to_the_cap(floor, friends):
    ana, ben, _ = friends
    await floor.admin.slash("admin adjust", player=ana, amount=f"={MAX_CHIPS - 5}")
    table = await sit(floor, {ana: 50, ben: 100}, deck("Ks Kh", "As Ah", board=DRY))
    await ana.all_in(table)
    await ben.press(table, "Call")
    await floor.wait(RUN_OUT)
    table.says("Ana **+5** (paid to the cap)")
    (await ana.press(table, "Details")).says("Ana **$55**")


async def test_nine_players_with_eight_pots_fit(floor):
    crowd = [await floor.welcome(f"{n}".center(32, "_"), "110b") for n in range(9)]
    buy_ins = {player: f"{90 + seat}b" for seat, player in enumerate(crowd)}
    pairs = [f"{rank}s {rank}h" for rank in "KQT98654A"]  # The shorter the stack, the better.
    table = await sit(floor, buy_ins, deck(*pairs, board="2c 2d 3h 7s Jc"), big_blind="1b")
    for player in crowd[3:] + crowd[:3]:
        await player.all_in(table)
    await floor.wait(RUN_OUT)
    assert table.text.count("`") == 2 * 10
    (await crowd[0].press(table, "Details")).says("main pot", "side pot 7")
    assert sum(await stacks(*crowd)) == sum(range(90, 99)) * 10**9


async def test_a_player_can_sit_back_in_during_a_hand(floor, friends):
    table = await positions.holdem_seated(floor, friends)
    panel = await friends[2].press(await friends[2].press(table, "My cards"), "Sit out")
    await floor.wait(8)
    await friends[2].press(panel, "Sit in")
    table.says("Cat **$40** · waits for the blind")


@pytest.mark.parametrize(
    ("blind", "moves", "pot"),
    [
        (400, ["Call $200", "Raise $800"], "Pot $1,200"),
        (1_000, ["Call 500", "Raise 2,000"], "Pot 3,000"),
        (20_000, ["Call 10,000", "▲ 40,000"], "Pot 60,000"),
    ],
)
async def test_large_bets_have_short_buttons_that_stay_in_their_row(floor, blind, moves, pot):
    await floor.set("max_bet", "none")
    players = [await floor.welcome(name, chips=50 * blind) for name in ("Ana", "Ben")]
    table = await floor.open("holdem", big_blind=str(blind))
    for player in players:
        await player.slash("table bet", amount="all")
    await floor.wait(8)
    assert table.places[:2] == [["Fold", *moves], ["All-in", pot, "Amount…"]]
