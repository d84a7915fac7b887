import ast
import asyncio
import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest

from engine.fairness import proofs
from engine.fairness.recipes import SEALED, redraw
from engine.games.catalogue import RECIPES, TABLES
from engine.games.chance import Stream, fingerprint
from engine.games.craps.rules import Craps
from engine.games.dealer import Dealer
from engine.games.guess.rules import Guess, Prop
from engine.games.kinds.terms import Move, Pace
from engine.games.poker.rules import Poker
from engine.games.roulette.rules import Roulette
from engine.games.seals import seal
from engine.games.slots import Slots
from engine.words.amounts import Amount
from engine.words.errors import Refusal
from tests import verifier
from tests.house import ANA, BEN, ask, run_out_the_clock, sql
from tests.scenes import positions

IDLE_MOVES = ("leave", "look", "hint", "sit", "raise", "stake", "take")
HEX = re.compile(r"[0-9a-f]{64}")
SOLO = [Poker(), Roulette("red"), Slots(), Craps()]
SOLO += [Guess(Prop("coin"), (1,)), Guess(Prop("die", 10**9), (1,)), Guess(Prop("card"), (1, 1))]
OPENINGS = {
    "poker": {"ante": 1},
    "guess": {"prop": Prop("coin"), "draws": 10},
    "holdem": {"big_blind": 2},
}


async def test_a_round_verifies_against_the_hash_shown_before_it_once_its_secret_is_retired(floor):
    ana = floor.join("Ana")
    _, next_hash, _ = HEX.findall((await ana.slash("fair show")).text)
    assert HEX.findall((await ana.slash("fair seed", value="my *seed*")).text)[0] == next_hash
    dealt = re.search("Dealt: (.*)", (await ana.slash("poker", bet="1")).text)[1]
    (await ana.slash("fair verify", round=1)).refuses("once you run `/fair reveal`")
    (await floor.admin.slash("fair verify", round=1)).refuses("its player")

    secret = HEX.findall((await ana.slash("fair reveal")).text)[3]
    assert fingerprint(secret) == next_hash
    answer = (await ana.slash("fair verify", round=1)).says(
        "verifies", "Four-card poker", "Ana: ", f"Dealt: {dealt}", "says how to check", next_hash
    )
    assert verifier.verifies(json.loads(floor.file(answer)))
    sql(floor.db, "UPDATE rounds SET drawn = '1 1 1 1'")
    (await ana.slash("fair verify", round=1)).says("does not verify")

    stranger = floor.join("Zoe", channel=floor.env.create_guild().create_text_channel("other"))
    (await stranger.slash("fair verify", round=1)).refuses("no round 1")
    (await ana.slash("fair seed", value="x" * 65)).refuses("1 to 64")


async def test_a_used_up_batch_retires_and_nothing_revives_a_secret(floor):
    await floor.restart(batch_size=2)
    ana = floor.join("Ana")
    await ana.slash("slots")
    await floor.confirm("admin reset")
    await floor.restart(batch_size=100)
    await ana.slash("slots")
    await floor.confirm("admin undo")
    await ana.slash("slots")
    (first, n1), (second, n2), (third, n3) = sql(floor.db, "SELECT secret, counter FROM rounds")
    assert (first == second != third, n1, n2, n3) == (True, 0, 1, 0)
    assert third not in (await ana.slash("fair show")).says(first, "fixed 100 rounds").text


async def test_a_poker_tables_proof_opens_only_the_cards_that_were_shown(floor, friends):
    table = await positions.poker_dealt(floor, friends)
    [shown_before] = HEX.findall((await friends[1].press(table, "Details")).text)
    table.says(f"Hash {shown_before[:12]}…")
    await floor.wait(30)
    behind_the_button = (await friends[2].press(table, "Details")).says("Round 1 verifies")
    assert len(HEX.findall(behind_the_button.says(shown_before, "or the next").text)) == 2
    answer = (await friends[1].slash("fair verify", round=1)).says(
        "Cards shown: `9 9 2 1`\n", shown_before
    )
    proof = json.loads(floor.file(answer))
    assert (proof["drawn"], len(proof["salts"])) == ([0, 9, 1, 9, 2, 2, 3, 1], 4)
    assert sql(floor.db, "SELECT secret FROM rounds")[0][0] not in f"{proof}{answer.text}"


async def play_table(casino, game, rounds, chooser):
    """Random legal moves. Returns the hash that was on show before each round."""
    view, _ = await casino.tables.open(
        ask(), game, lambda _: TABLES[game](**OPENINGS.get(game, {}))
    )
    shown = {}
    while len(shown) < rounds:
        offered = [o for o in view.options if o.action not in IDLE_MOVES]
        option, before = chooser.choice(offered), view.seal
        words = (option.word or ("red" if game == "roulette" else ""),)
        try:
            move = Move(option.action, Amount(1), words)
            if view.wait.pace is Pace.PAUSE:
                view = await run_out_the_clock(casino, view.id)
            else:
                mover = ask(chooser.choice([ANA, BEN]))
                view = (await casino.tables.move(mover, view.id, move, None)).view
        except Refusal:
            continue
        if view.recap:
            shown.setdefault(view.recap.round_id, before)
    return shown


def altered(proof):
    drawn = proof["drawn"]
    if not drawn:
        return proof | {"card_hashes": proof["card_hashes"][::-1]}
    return proof | {"drawn": [*drawn[:-1], drawn[-1] + 1]}


async def test_an_independent_verifier_agrees_on_a_thousand_rounds_and_catches_any_change(casino):
    await casino.configuring.set(ask(), "starting_bankroll", "1m")
    await casino.fair.reseed(ask(), "grüße: 🎲")
    await asyncio.gather(*(casino.play(ask(), game, Amount(1)) for game in SOLO * 124))
    await casino.fair.reveal(ask())
    shown = {}
    for game in ("roulette", "craps", "poker", "guess", "blackjack", "holdem"):
        shown |= await play_table(casino, game, 22, random.Random(1))

    recipes = Counter()
    for round_id in range(1, 1001):
        text = (await casino.fair.proof(ask(), round_id)).to_json()
        proof = json.loads(text)
        recipes[proof["recipe"].partition(":")[0]] += 1
        assert shown.get(round_id, proof["hash"]) == proof["hash"]
        assert verifier.verifies(proof)
        assert not verifier.verifies(altered(proof))
        assert proofs.verify(proofs.read_proof(text.encode())) == (proof["hash"], proof["drawn"])
        with pytest.raises(Refusal, match="MISMATCH"):
            proofs.verify(proofs.make_proof(altered(proof)))
    assert len(recipes) == 11


@pytest.mark.parametrize("name", [name for name in RECIPES if name not in SEALED])
def test_the_verifier_agrees_on_every_recipe(name):
    recipe = f"{name}:{min(RECIPES[name].most, 20)}" if RECIPES[name].most else name
    for counter in range(50):
        ours = redraw(recipe, Stream("ab" * 32, "seed", counter))
        assert ours == verifier.redraw(recipe, "ab" * 32, "seed", counter)


def test_the_verifier_imports_nothing_of_ours():
    nodes = list(ast.walk(ast.parse(Path(verifier.__file__).read_text(encoding="utf-8"))))
    imported = {n.module for n in nodes if isinstance(n, ast.ImportFrom)}
    imported |= {alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names}
    assert imported
    assert not {name.split(".")[0] for name in imported} & {"bot", "engine", "data", "tests"}


def test_the_published_vectors_hold():
    page = (Path(__file__).parents[2] / "docs" / "fairness.md").read_text(encoding="utf-8")
    secret = "0" * 63 + "1"
    vectors = re.findall(r"^\| `([^`]+)` \| ([\d ]+) \|(?: `(\w+)` \|)?$", page, re.MULTILINE)
    assert len(vectors) == len(RECIPES)
    for recipe, numbers, hash_ in vectors:
        if hash_:
            deck = list(SEALED[recipe].deck(Dealer(secret)))
            assert seal(secret, deck) == hash_ == verifier.deck_hash(secret, deck)
            ours, theirs = deck[:4], verifier.sealed_deck(recipe, secret)[:4]
        else:
            ours = redraw(recipe, Stream(secret, "lucky", 7))
            theirs = verifier.redraw(recipe, secret, "lucky", 7)
        assert ours == theirs == [int(number) for number in numbers.split()]
