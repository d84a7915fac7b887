import pytest

from bench.blackjack import house_edge, play
from engine.games.blackjack.rules import total
from engine.games.blackjack.strategy import best_move
from tests.rigging import card_number, shoe
from tests.scenes import positions

ALL_MOVES = ["Hit", "Stand", "Double ($10)", "Split ($10)", "Surrender", "Hint"]


def cards(names):
    return tuple(map(card_number, names.split()))


def test_aces():
    assert total(cards("As Ah Ad 6c")) == (19, True)
    assert total(cards("As Ah Tc")) == (12, False)


RULES = {
    "blackjack pays 3:2": (10, "As Kh", "9s 7d", "", "", "+15"),
    "its half chip rounds down": (5, "As Kh", "9s 7d", "", "", "+7"),
    "two blackjacks push": (10, "As Kh", "Ts Ad", "", "", "0"),
    "the dealer peeks under a ten": (10, "5s 6h", "Ts Ad", "", "", "-10"),
    "the dealer stands on soft 17": (10, "Ts 8h", "6s Ad", "", "Stand", "+10"),
    "the dealer draws to 16": (10, "Ts 8h", "Td 6d", "3c", "Stand", "-10"),
    "the dealer busts": (10, "Ts 2h", "Td 6d", "6c", "Stand", "+10"),
    "equal totals push": (10, "Ts 8h", "Td 8d", "", "Stand", "0"),
    "a bust loses without the dealer drawing": (10, "Ts 6h", "Td 6d", "6c", "Hit", "-10"),
    "21 stands by itself": (10, "Ts 6h", "Td 9d", "5c", "Hit", "+10"),
    "a double gets one card": (10, "2s 3h", "Td 7d", "2c", "Double", "-20"),
    "a double wins double": (10, "6h 5d", "Ts 7c", "9s", "Double", "+20"),
    "a double after a split": (10, "8s 8h", "Td 7d", "3c Tc 9c", "Split,Double,Stand", "+30"),
    "any two ten-values split": (10, "Ks Th", "Td 9d", "9c 8c", "Split,Stand,Stand", "-10"),
    "split aces get one card": (10, "As Ah", "Td 7d", "Ac 5c", "Split", "-20"),
    "21 after a split is no blackjack": (10, "As Ah", "Td 7d", "Kc Qc", "Split", "+20"),
    "surrender loses half": (10, "Ts 6h", "Td 7d", "", "Surrender", "-5"),
    "and the odd chip": (5, "Ts 6h", "Td 7d", "", "Surrender", "-3"),
    "insurance pays 2:1": (10, "Ts 9h", "Ad Kd", "", "Insure", "0"),
    "insurance loses, and the hand goes on": (10, "Ts 9h", "Ad 7d", "", "Insure,Stand", "+5"),
    "its odd chip costs the player": (5, "Ts 9h", "Ad 7d", "", "Insure,Stand", "+2"),
    "an insured blackjack is even money": (10, "As Kh", "Ad Kd", "", "Insure", "+10"),
    "surrender is late": (10, "Ts 6h", "Ad Kd", "", "No insurance", "-10"),
}


async def test_every_rule(floor):
    for rule, (bet, hand, dealer, then, moves, net) in RULES.items():
        ana = floor.join(rule[:32])
        floor.stack(shoe(hand, dealer=dealer, then=then))
        table = await ana.slash("blackjack", bet=str(bet))
        await positions.everyone([ana], table, *filter(None, moves.split(",")))
        table.says(f"Net change this game: {net}", f"Bankroll: ${100 + int(net)}")
        assert table.moves == [f"Play again (${bet})"], rule


async def test_only_legal_moves_are_offered(floor):
    ana = floor.join("Ana")
    floor.stack(shoe("2s 2h", dealer="Td 7d", then="2c 2d 2s 2h 2c 2d 3c"))
    table = await ana.slash("blackjack", bet="10")
    assert table.moves == ALL_MOVES
    await ana.press(table, "Split")
    assert table.moves == ["Hit", "Stand", "Double ($10)", "Split ($10)", "Hint"]
    await positions.everyone([ana], table, "Split", "Split")
    assert table.moves == ["Hit", "Stand", "Double ($10)", "Hint"]
    await ana.press(table, "Hit")
    assert table.moves == ["Hit", "Stand", "Hint"]
    assert await ana.held() == 40
    await floor.wait(30)
    table.says("Net change this game: -40")


async def test_what_cannot_be_afforded_is_not_offered_or_allowed(floor):
    ana, ben = floor.join("Ana"), floor.join("Ben")
    floor.stack(shoe("5s 5h", dealer="Ad 7d"), shoe("5s 5h", dealer="6d 7d"))
    table = await ana.slash("blackjack", bet="all")
    assert table.moves == ["Hit", "Stand", "Surrender", "Hint"]

    table = await ben.slash("blackjack", bet="50")
    assert (await ben.press(table, "Hint")).says("**Double**").private
    await floor.admin.slash("admin adjust", player=ben, amount="-1")
    (await ben.press(table, "Double")).refuses("cannot double with $49 free")
    (await ben.press(table, "Hint")).says("**Hit**")


async def test_a_hand_is_its_owners_takes_one_card_per_turn_and_can_be_called_back(floor):
    ana = floor.join("Ana")
    floor.stack(shoe("2s 3h", dealer="Td 7d", then="4c Tc"), shoe("As Ks", dealer="2d 2c"))
    table = await ana.slash("blackjack", bet="10")
    (await floor.admin.press(table, "Hit")).refuses("someone else's")
    hit = table.button("Hit")
    _, second = await floor.deliver(ana.press_event(table, hit), ana.press_event(table, hit))
    second.refuses("moved on")

    elsewhere = ana.at(floor.guild.create_text_channel("elsewhere"))
    table = (await elsewhere.slash("blackjack", bet="50")).says("`2♤ 3♥️ 4🍀` 9", "Stake: $10")
    assert floor.messages() == []
    await floor.restart(down_for=100)
    await elsewhere.press(table, "Hit")
    await floor.wait(30)
    table.says("Bankroll: $110")
    (await elsewhere.press(table, "Play again")).says("Bankroll: $125")
    assert len(floor.messages(elsewhere.channel)) == 1


async def test_three_friends_at_a_table(floor, friends):
    ana, ben, cat = friends
    table = await positions.blackjack_insurance(floor, friends)
    (await ana.press(table, "No insurance")).refuses("not your turn")
    await positions.everyone([ben, cat], table, "No insurance")
    table.says("👉 Ana **$15**", "`A♤ ??`")
    (await ben.press(table, "Hit")).refuses("not your turn")
    await ben.press(table, "Leave")
    await ana.press(table, "Stand")
    await cat.press(table, "Double")
    table.says("Against 18: 2 hands won, 1 hand pushed", "Ana **+5**", "Ben **0**", "Cat **+20**")

    floor.stack(shoe("Ts 9s", "Ac Kc", dealer="Td Kd"))
    await positions.start([ana, cat], table, "Repeat bet")
    await ana.press(table, "Stand")
    assert [await friend.chips() for friend in friends] == [95, 100, 135]


async def test_seven_players_with_four_hands_each_fit(floor):
    crowd = [await floor.welcome(f"{n}".center(32, "_"), "900b") for n in range(7)]
    tens = [rank + suit for rank in "TJQK" for suit in "scdh"] * 4
    pairs = [f"{tens.pop()} {tens.pop()}" for _ in crowd]
    floor.stack(shoe(*pairs, dealer="9d 8d", then=" ".join(tens[:42])))
    table = await floor.open("blackjack")
    for player in crowd:
        await player.fill(table, "Other bet", amount="10b")
    (await floor.admin.press(table, "Join")).refuses("full")
    await floor.wait(30)
    for player in crowd:
        await positions.everyone([player], table, *["Split"] * 3, *["Stand"] * 4)
    assert table.text.count("+40,000,000,000") == 7


@pytest.mark.parametrize(
    ("hand", "row"),
    [  # Against 2 3 4 5 6 7 8 9 10 A. H hit, S stand, D double, P split, R surrender.
        ("5s 4h", "HDDDDHHHHH"),
        ("5s 5h", "DDDDDDDDHH"),
        ("6s 5h", "DDDDDDDDDH"),
        ("Ts 2h", "HHSSSHHHHH"),
        ("Ts 5h", "SSSSSHHHRH"),
        ("Ts 6h", "SSSSSHHRRR"),
        ("As 2h", "HHHDDHHHHH"),
        ("As 7h", "SDDDDSSHHH"),
        ("8s 8h", "PPPPPPPPPP"),
        ("9s 9h", "PPPPPSPPSS"),
        ("Ts Kh", "SSSSSSSSSS"),
    ],
)
def test_basic_strategy(hand, row):
    letters = {"hit": "H", "stand": "S", "double": "D", "split": "P", "surrender": "R"}
    pair = hand[0] == hand[3] or hand == "Ts Kh"
    moves = [move for move in letters if pair or move != "split"]
    ups = [card_number(f"{rank}c") for rank in "23456789TA"]
    assert "".join(letters[best_move(cards(hand), up, moves)] for up in ups) == row


def test_the_benchmark_measures_a_small_edge():
    nets = play("test", range(10_000))
    edge, error = house_edge(nets)
    assert 0.010 < error < 0.013
    assert abs(edge - 0.0035) < 3 * error
    # Paying naturals 1:1 moves the edge by only two of these errors, so they are counted apart.
    assert nets[3] == pytest.approx(453, abs=3 * 21)
