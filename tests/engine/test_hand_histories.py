"""The file of hands: read back by two parsers, and its names."""

import random
import re
from collections import Counter

import pytest

from bench import hand_counter
from bench import hand_histories as bench
from engine.fairness.entropy import Entropy
from engine.games.cardroom import pokerstars
from engine.games.cardroom.history import Forced
from engine.games.tournament.structure import LAST_LEVEL, big_blind
from engine.players import hand_histories
from engine.players.screen_names import screen_name, told_apart
from engine.words.errors import Refusal
from tests.house import ask


@pytest.fixture
def rigged():
    return Entropy()


def hands_in(files):
    return [text for file in files for text in hand_counter.split(file.content.decode())]


async def test_random_hands_are_read_back_to_the_same_stacks_and_pots(casino):
    played = bench.play_many(60)
    rng = random.Random(1)
    played += [bench.play(rng, plain=False) for _ in range(80)]
    await bench.store(casino._ledger, played)
    files = await bench.export(casino._ledger, file_bytes=170_000)

    assert len(files) == 2
    assert files[1].hands > hand_histories.PAGE
    assert all(len(file.content) <= 170_000 for file in files)
    for text, each in zip(hands_in(files), played, strict=True):
        assert list(bench.faults(text, each)) == [], text
    assert await bench.miscounts(casino._ledger, files) == []
    assert await bench.miscounts(casino._ledger, files[1:]) != []
    seen = Counter(feature for each in played for feature in bench.features(each))
    wanted = (*Forced, "omaha", "side pots", "split pots", "mucks", "shown afterwards")
    assert min(seen[feature] for feature in (*wanted, "tournament", "short big blind")) >= 2


async def test_an_export_that_runs_out_of_time_gives_the_newest_hands(casino, monkeypatch):
    monkeypatch.setattr(hand_histories, "PAGE", 2)
    monkeypatch.setattr(hand_histories, "MAX_SECONDS", 0)
    await bench.store(casino._ledger, bench.play_many(4))
    files = await bench.export(casino._ledger)
    assert [file.hands for file in files] == [2, 2]
    assert [hand_counter.read(text).number for text in hands_in(files)] == [1, 2, 3, 4]


async def test_an_export_takes_a_slot_and_refuses_what_it_cannot_do(casino):
    await bench.store(casino._ledger, bench.play_many(1))
    export, request = casino.hand_histories.export, ask(bench.HERO, guild=bench.GUILD)
    for days, size, why in ((0, 9999, "from 1 to 3,650"), (3651, 9999, "from 1"), (1, 9, "large")):
        with pytest.raises(Refusal, match=why):
            await export(request, days, size).__aenter__()
    async with export(request, 1, 9999):
        with pytest.raises(Refusal, match="already have an export"):
            await export(request, 1, 9999).__aenter__()


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("Ana", "Ana"),
        ("Betsy River", "Betsy_River"),
        ("Zoë Жанна 李", "Zoë_Жанна_李"),
        ("नमस्ते", "नमस्ते"),
        ("a\nb\u2028c: (1)", "a_b_c_1"),
        ("Ben: folds", "Ben"),
        ("*** FLOP ***", "Player"),
        ("🤖 Ｃomputer", "Player"),
        ("", "Player"),
        ("x" * 32, "x" * 14),
    ],
)
def test_a_name_is_one_word_with_its_owners_tag(name, written):
    assert screen_name(1, name) == f"{written}_6b86b"


def test_namesakes_are_told_apart_even_if_their_tags_are_alike():
    by_name = {}
    for id_ in range(10_000):
        if (twin := by_name.setdefault(screen_name(id_, "Ana"), id_)) != id_:
            break
    names = {0: screen_name(twin, "Ana"), 3: screen_name(id_, "ana"), 4: screen_name(1, "Ana")}
    assert [re.sub("_.{5}", "", name) for name in told_apart(names).values()] == [
        *("Ana_1", "ana_4", "Ana")
    ]


def test_a_level_is_known_by_its_blind():
    levels = list(range(1, LAST_LEVEL + 1))
    assert [pokerstars.level_of(big_blind(level)) for level in levels] == levels
