"""A message says what really happens, and a button takes no more than it shows."""

import asyncio
import json
import re

import pytest

from engine.games.chance import fingerprint
from engine.games.kinds.table import FREE
from engine.games.kinds.terms import Move
from engine.games.roulette.table import RouletteTable
from engine.upkeep.restoring import back_up, restore
from engine.words.errors import Refusal
from tests import verifier
from tests.house import GUILD, ask, own_copy, sql
from tests.rigging import ball, dice, hands, shoe
from tests.scenes import positions
from tests.scenes.positions import everyone

HEX = re.compile(r"[0-9a-f]{64}")
DAY = 86_400


async def test_a_join_without_a_price_takes_nothing_after_the_showdown(floor, friends):
    dan = floor.join("Dan")
    table = await positions.poker_dealt(floor, friends)
    unpriced = table.button("Join")
    await everyone(friends[1:], table, "Fold")
    (await dan.press_id(table, unpriced)).says("▫️ Dan")
    assert await dan.held() == 0
    await dan.press(table, "Join ($10)")
    assert await dan.held() == 10


async def test_sit_in_buys_nobody_in(floor, friends):
    dan = floor.join("Dan")
    table = await positions.holdem_street(0)(floor, friends)
    (await dan.press_id(table, table.released("join", FREE))).refuses("Press Join to play")


async def test_a_hand_of_ones_own_gets_advice_that_works(floor):
    ana = floor.join("Ana")
    floor.stack(shoe("Ts 2s", dealer="Th 9h"))
    hand = await ana.slash("blackjack", bet="10")
    for command in ("quit", "table leave", "privacy delete"):
        refusal = (await ana.slash(command)).refuses("Finish your hand", "`/blackjack`")
        assert "/table leave" not in refusal.text
    stand = hand.button("Stand")
    await ana.press(hand, "Stand")
    again = (await ana.press_id(hand, stand)).refuses("hand is over")
    assert "gone back" not in again.text


async def test_a_gift_says_what_it_costs_and_both_sides_see_who_until_one_is_erased(floor):
    ana, ben = floor.join("Ana"), floor.join("B*n")
    tomorrow = int(floor.env.now().timestamp()) + DAY
    (await ana.slash("give", player=ben, amount="1")).says(f"next rebuy is <t:{tomorrow}:R>")
    (await ana.slash("history")).says("**-1** Gift to B\\*n\nBankroll $99")
    (await ben.slash("history")).says("**+1** Gift from Ana\nBankroll $101")
    await floor.confirm("privacy delete", by=ana)
    (await ben.slash("history")).says("**+1** Gift\nBankroll $101")
    assert sql(floor.db, "SELECT 1 FROM ledger WHERE other_id") == []


async def test_a_shorter_break_confirms_the_end_that_holds(floor):
    ana = floor.join("Ana")
    end = int(floor.env.now().timestamp()) + 7 * DAY
    await floor.confirm("break", by=ana, duration="1 week")
    question = (await ana.slash("break", duration="1h")).says("changes nothing", f"<t:{end}:f>")
    (await ana.press(question, "Confirm")).says(f"<t:{end}:R>")


async def test_history_is_a_statement_across_pages_and_seasons(floor):
    ana = floor.join("Ana")
    floor.stack(dice(1, 1), shoe("As Ks", dealer="9h 7h"), *[ball(1)] * 10)
    await ana.slash("craps", bet="5")
    await ana.slash("blackjack", bet="10")
    await floor.confirm("admin reset")
    for _ in range(10):
        await ana.slash("roulette", bet="2", on="red")
    first = await ana.slash("history")
    assert re.findall(r"Bankroll \$(\d+)", first.text) == [str(n) for n in range(120, 100, -2)]
    (await ana.press(first, "Next")).says(
        "**+100** Starting bankroll\nBankroll $100",
        "**+15** Blackjack · Natural 21\nStaked $10 · Bankroll $110",
        "**-5** Craps · Rolled 2\nStaked $5 · Bankroll $95",
    )


async def test_stats_has_the_season_and_then_a_line_a_game(floor):
    ana = floor.join("Ana")
    floor.stack(ball(1), ball(2), hands("9 1 9 7"), [0])
    for bet in ("30", "10"):
        await ana.slash("roulette", bet=bet, on="red")
    await ana.slash("poker", bet="5")
    await ana.slash("guess coin", side="h")
    (await ana.slash("stats")).says(
        "**Season 1** · Net +25\n3 hands: 2 won, 1 lost, 0 pushed\n"
        "**Poker** 1 (1-0-0) · +5 · $5\n**Roulette** 2 (1-1-0) · +20 · $30\n**Guessing** 1 point\n"
        "**This visit**"
    )


async def test_the_steps_of_the_guide_verify_a_round(floor):
    ana = floor.join("Ana")
    steps = re.findall(
        r"^\d\. (?:.*?</(fair \w+):)?", (await ana.slash("help", game="fair")).text, re.M
    )
    options = {"fair seed": {"value": "mine"}, "fair verify": {"round": 1}}
    answers = {s: await ana.slash(s or "slots", **options.get(s, {})) for s in steps}
    answers["fair verify"].says("Round 1 verifies", HEX.findall(answers["fair show"].text)[0])


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("slots", {}),
        ("craps", {"bet": "1"}),
        ("poker", {"bet": "1"}),
        ("guess coin", {"side": "h"}),
        ("guess card", {"suit": "clubs", "rank": "2"}),
    ],
)
async def test_verify_shows_a_round_as_it_was_shown(floor, command, options):
    ana = floor.join("Ana")
    result = (await ana.slash(command, **options)).stored.embeds[0]
    await ana.slash("fair reveal")
    answer = await ana.slash("fair verify", round=1)
    answer.says(result["description"].splitlines()[0], result["footer"]["text"].split(" · ")[0])
    title = result["title"].replace("Craps ", "Rolled ")  # The game's name stands just above.
    assert (f"Ana: {title}" if "·" in title else "point") in answer.text


async def test_a_blackjack_hand_is_fixed_by_a_hash_shown_before_it_and_the_players_seed(floor):
    ana, hashes = floor.join("Ana"), []
    for round_id in (1, 2):
        hashes.append(HEX.findall((await ana.slash("fair show")).text)[2])
        (await ana.slash("blackjack", bet="500")).refuses("between")
        await ana.slash("fair seed", value=f"seed {round_id}")
        hand = await ana.slash("blackjack", bet="1")
        [(secret,)] = sql(floor.db, "SELECT secret FROM tables") or [("disclosed",)]
        await ana.slash("fair seed", value="too late for this hand")
        await ana.slash("fair reveal")
        assert secret not in ana.told + floor.file(await ana.slash("privacy export")).decode()
        await floor.restart()
        await floor.wait(60)
        hand.says("Net change")
        proof = json.loads(floor.file(await ana.slash("fair verify", round=round_id)))
        assert (fingerprint(proof["secret"]), proof["seed"]) == (hashes[-1], f"seed {round_id}")
        assert verifier.verifies(proof)
    assert len(set(hashes)) == 2


async def test_the_next_hands_secret_is_never_copied_and_a_restore_retires_it(casino, db, tmp_path):
    await casino.fair.show(ask())
    [(secret,)] = sql(db, "SELECT hand_secret FROM players")
    assert secret.encode() not in await own_copy(casino, ask())
    await back_up(db, tmp_path / "copy.db")
    await casino.close()
    await restore(tmp_path / "copy.db", db)
    assert sql(db, "SELECT hand_secret FROM players") == [("",)]


async def test_a_table_of_another_server_in_the_same_batch_is_out_of_reach(casino):
    view, _ = await casino.tables.open(ask(), "roulette", lambda _: RouletteTable())
    _, elsewhere = await asyncio.gather(
        casino.tables.move(ask(), view.id, Move("join"), None),
        casino.tables.leave(ask(guild=GUILD + 1), None),
        return_exceptions=True,
    )
    assert isinstance(elsewhere, Refusal)
