import pytest

from bot.version import VERSION
from data.rows import MAX_CHIPS
from tests.house import sql
from tests.rigging import ball, dice, hands


async def test_the_reference_game(floor):
    ana = floor.join("Ana")
    for bet in ("101", "0"):
        (await ana.slash("poker", bet=bet)).refuses("between $1 and $100")
    for bet, dealt, in_order, rank, net, bankroll in [
        (2, "1 1 2 2", "2 2 1 1", "Two pair", "+44", 144),
        (20, "9 1 9 7", "9 9 7 1", "Pair", "+20", 164),
        (100, "5 7 1 9", "9 7 5 1", "Bubkiss", "-100", 64),
        (64, "8 2 6 9", "9 8 6 2", "Bubkiss", "-64", 0),
    ]:
        floor.stack(hands(dealt))
        result = await ana.slash("poker", bet=str(bet))
        result.says(f"Dealt: {dealt}", f"Sorted: {in_order}", rank, f"Net change this game: {net}")
        result.says(f"Bankroll: ${bankroll}")
        (await ana.slash("balance")).says(f"Bankroll: ${bankroll}")
    result.says("Out of chips", "Hands played: 4", "Won: 2", "Lost: 2", "You lost: $100")
    result.says("Final bankroll: $0", "Initial bankroll: $100")
    (await ana.press(result, "Rebuy")).says("Bankroll: $100")


async def test_the_balanced_paytable_pushes_a_pair(floor):
    ana = floor.join("Ana")
    (await ana.slash("help", game="poker")).says("436.15%", "/admin set poker_payouts balanced")
    (await floor.admin.slash("admin settings")).says("225 hands", "poker_payouts balanced")
    await floor.set("poker_payouts", "Balanced")
    floor.stack(hands("9 1 9 7"), hands("4 4 4 4"))
    (await ana.slash("poker", bet="10")).says("Push", "Net change this game: 0")
    (await ana.slash("poker", bet="10")).says("Net change this game: +5,000", "Bankroll: $5,100")
    (await ana.slash("help", game="poker")).says("97.54%", "500:1")


@pytest.mark.parametrize(
    ("on", "number", "shown", "net"),
    [
        ("Red", 17, "17 red", "+10"),
        ("black", 0, "0 green", "-10"),
        ("0", 0, "0 green", "+350"),
        ("13 - 24", 24, "24 black", "+20"),
        ("high", 18, "18 black", "-10"),
    ],
)
async def test_roulette(floor, on, number, shown, net):
    floor.stack(ball(number))
    result = await floor.join("Ana").slash("roulette", bet="10", on=on)
    result.says(shown, f"Net change this game: {net}")


async def test_a_slots_push_is_neither_a_win_nor_a_loss(floor):
    ana = floor.join("Ana")
    floor.stack([1, 1, 1], [1, 2, 1], [0, 1, 2])
    for net in ("+25", "0", "-5"):
        (await ana.slash("slots")).says(f"Net change this game: {net}")
    (await ana.slash("stats")).says(
        "3 hands: 1 won, 1 lost, 1 pushed", "Net +20", "**Slots** 3 (1-1-1) · +20 · $25"
    )


async def test_slots_need_five_chips_whatever_the_limits(floor):
    ana, ben = await floor.welcome("Ana", 4), floor.join("Ben")
    await floor.set("min_bet", 10)
    (await ana.slash("slots")).refuses("costs $5", "$4")
    (await ben.slash("slots")).says("Reels")


async def test_craps_shows_only_the_first_total(floor):
    ana = floor.join("Ana")
    floor.stack(dice(2, 4, 6, 5, 3, 3), dice(5, 6), dice(6, 6), dice(2, 2, 3, 4))
    made = await ana.slash("craps", bet="10")
    made.says("First roll: 2 + 4 = 6", "Then: `6 5`, `3 3`\n", "Net change this game: +10")
    for call in ("Won $10 · Natural 11", "Lost $10 · Craps 12", "Lost $10 · Seven out"):
        (await ana.slash("craps", bet="10")).says(call)


async def test_guesses_earn_points_and_are_not_hands(floor):
    ana = await floor.welcome("Ana", 0)
    floor.stack([0], [19], [3, 11])
    (await ana.slash("guess coin", side="h")).says("Coin: heads", "Points: 1")
    (await ana.slash("guess die", faces=20, guess=20)).says("Points earned: 10", "Points: 11")
    card = await ana.slash("guess card", suit="spades", rank="q")
    card.says("Card: queen of hearts", "Points earned: 6", "Points: 17")
    (await ana.slash("quit")).says("Hands played: 0", "Points earned: 17", "You broke even")


@pytest.mark.parametrize(
    ("command", "options", "reason"),
    [
        ("roulette", {"bet": "5", "on": "37"}, "0 to 36"),
        ("guess die", {"faces": 6, "guess": 7}, "1 to 6"),
        ("guess die", {"faces": 0, "guess": 0}, "1 to 1,000,000,000"),
        ("guess card", {"suit": "hearts", "rank": "14"}, "1 to 13"),
        ("guess coin", {"side": "edge"}, "heads or tails"),
        ("craps", {"bet": "-50"}, "between $1 and $100"),
        ("poker", {"bet": "1,5"}, "ambiguous"),
    ],
)
async def test_an_impossible_choice_changes_nothing_and_uses_no_draw(
    floor, command, options, reason
):
    floor.stack([0])
    (await floor.join("Ana").slash(command, **options)).refuses(reason)
    assert len(floor.rigged.waiting) == 1
    assert sql(floor.db, "SELECT * FROM accounts") == []


async def test_a_win_past_the_cap_is_paid_up_to_it_and_is_still_a_win(floor):
    ana = await floor.welcome("Ana", MAX_CHIPS - 10)
    floor.stack(ball(7), ball(7))
    result = await ana.slash("roulette", bet="10", on="7")
    result.says("Won $350", "Net change this game: +10", "$340 did not fit")
    (await ana.press(result, "Play again")).says("Bankroll: $1,000,000,000,000")
    (await ana.slash("stats")).says("2 hands: 2 won")
    assert sql(floor.db, "SELECT free FROM ledger WHERE reason = 'cap'") == [(-340,), (-350,)]


async def test_play_again_outlives_a_restart_and_plays_for_whoever_presses(floor):
    ana, ben = floor.join("Ana"), floor.join("Ben")
    floor.stack(ball(1), ball(2), ball(3))
    result = await ana.slash("roulette", bet="half", on="red")
    await floor.restart()
    await floor.wait(3600)

    (await ben.press(result, "Play again ($50)")).says("Ben", "Bankroll: $50")
    result.says("Ana", "Bankroll: $150")
    assert (await ana.press(result, "Play again ($50)")).says("Bankroll: $200").id == result.id


async def test_the_welcome_comes_once(floor):
    await floor.set("starting_bankroll", "1k")
    ana = floor.join("Ana")
    await ana.slash("slots")
    [welcome] = ana.followups
    assert welcome.says("Welcome", "$1,000").private
    await floor.restart()
    await ana.slash("slots")
    assert ana.followups == []


async def test_amounts_and_choices_autocomplete(floor):
    ana = await floor.welcome("Ana", 101)

    async def offered(command, option, typed):
        found = await ana.actor.autocomplete(floor.channel, command, option, typed)
        return [choice["name"] for choice in found]

    assert await offered("poker", "bet", "h") == ["half ($50)"]
    assert await offered("poker", "bet", "1") == ["$1", "$10"]
    assert await offered("poker", "bet", "x" * 500) == []
    assert (await offered("roulette", "on", "1"))[0] == "1"
    assert (await offered("guess card", "rank", "1"))[0] == "1"
    assert len(await offered("roulette", "on", "")) == 25


async def test_every_page_of_the_guide_opens(floor):
    ana = floor.join("Ana")
    guide = (await ana.slash("help")).says(f"Version {VERSION}")
    pages = {label: (await ana.pick(guide, label)).text for label in guide.menu}
    assert len(set(pages.values())) == len(pages)
    assert "Odd is red, even is black" in pages["Roulette"]
    assert "244/495" in pages["Craps"]
    assert "93.75%" in pages["Slots"]
