import asyncio
import csv
import io

import pytest

from bot.delivery import members
from bot.locales.language import ENGLISH
from bot.locales.names import plain
from bot.locales.wording import render
from engine.admin.actions import Adjustment
from engine.request import Person
from engine.words.text import Name
from tests.house import exported
from tests.rigging import ball, dice


@pytest.mark.both_databases
async def test_ties_share_a_rank_across_pages(floor):
    for n in range(12):
        last = await floor.welcome(f"P{n}", {0: 900, 11: 1}.get(n, 500))
    board = (await last.slash("leaderboard")).says("`#1` P0", "`#2` P9", "Your rank: #12")
    (await last.press(board, "Next")).says("`#2` P10", "`#12` P11")
    assert (await floor.admin.press(board, "Previous")).says("`#1` P0").private


async def test_a_thousand_long_names_come_ten_a_page(floor):
    ana = await floor.welcome("Ana", 1)
    crowd = [floor.join(f"{n:03}".center(32, "_")) for n in range(1000)]
    await asyncio.gather(
        *(
            floor.bot.casino.admin.adjust(
                ana.request(), Person(p.id, p.name), Adjustment("=", 10**12 - n)
            )
            for n, p in enumerate(crowd)
        )
    )
    board = (await ana.slash("leaderboard")).says("Your rank: #1,001")
    assert board.text.count("`#") == 10


@pytest.mark.both_databases
async def test_each_board_ranks_by_its_own_score(floor):
    ana, ben = await floor.welcome("Ana", 9000), floor.join("Ben")
    floor.stack(dice(3, 4), dice(3, 4), ball(7), [0])
    await ana.slash("craps", bet="5")
    await ana.slash("craps", bet="5")
    await ben.slash("roulette", bet="1", on="7")
    await ben.slash("guess coin", side="heads")
    for options, first in [
        ({}, "Ana · **$9,010**"),
        ({"board": "winnings"}, "Ben · **$35**"),
        ({"board": "wins"}, "Ana · **2 wins**"),
        ({"board": "points"}, "Ben · **1 point**"),
        ({"board": "best win"}, "Ben · **$35**"),
        ({"board": "best win", "game": "craps"}, "Ana · **$5**"),
        ({"game": "craps"}, "Ana · **$10**"),
    ]:
        (await ana.slash("leaderboard", **options)).says(f"`#1` {first}")
    (await ana.slash("leaderboard", board="bankroll", game="craps")).refuses("no one game")


async def test_names_stay_text_everywhere(floor):
    names = {
        "_a_b_": r"\_a\_b\_",
        "@everyone": "@\u200beveryone",
        "[x](y)": r"\[x\](y)",
        "=1+1": "=1+1",
        "<@1> http://a.b": "\\<@\u200b1\\> http\\://a.b",
        "'); DROP TABLE ledger;--": "'); DROP TABLE ledger;--",
        "a\u202eb": "ab",
    }
    for name in names:
        await floor.welcome(name, 5)
    board = (await floor.admin.slash("leaderboard")).says(*(f"` {n} ·" for n in names.values()))
    assert not board.stored.mention_everyone
    assert board.stored.mention_user_ids == []

    sheet = csv.DictReader(io.StringIO(await exported(floor.bot.casino, floor.guild.id)))
    assert [row["name"] for row in sheet][:4] == ["_a_b_", "'@everyone", "[x](y)", "'=1+1"]


async def test_whoever_played_is_ranked_and_nobody_gets_a_medal_for_nothing(floor, friends):
    ana, ben, cat = friends
    floor.stack(ball(1), ball(2), ball(2), ball(2), [1])
    for player in (ana, ana, ben, cat):
        await player.slash("roulette", bet="5", on="red")
    await (guesser := floor.join("Guesser")).slash("guess coin", side="heads")
    await floor.welcome("Idler", 500)

    for options in ({"game": "roulette"}, {"board": "winnings"}):
        board = await ana.slash("leaderboard", **options)
        board.says("`#1` Ana · **$0**", "`#2` Ben · **-$5**", "`#2` Cat", "Your rank: #1")
        assert board.text.count("`#") == 3
        assert not set(board.text) & set("🥇🥈🥉")
    (await ben.slash("leaderboard", board="wins")).says("**1 win** 🥇", "Your rank: #2 with 0")
    (await guesser.slash("leaderboard", game="guess")).says("Your rank: #1 with 0 points")


async def test_the_bankroll_board_says_that_it_counts_chips_at_tables(floor):
    ana = await floor.welcome("Ana", 80)
    await ana.fill(await floor.open("roulette"), "Other bet", amount="30", on="red")
    (await ana.slash("leaderboard")).says("Ana · **$80**", "free chips plus chips at tables")


@pytest.mark.parametrize("blank", ["\u3164", "\u200b", "\u200d", "\u2800 \ufe0f", "\uffa0\u115f"])
async def test_a_name_that_cannot_be_seen_has_a_stand_in(floor, blank):
    nicknamed, nameless = floor.join("ana"), floor.join(blank)
    floor.env.backend.get_guild(floor.guild.id).members[nicknamed.id].nick = blank
    for player in (nicknamed, nameless):
        await player.slash("daily")
    (await nameless.slash("leaderboard")).says("` ana ·", "` someone ·")
    (await nameless.slash("balance")).says("someone")
    assert render(Name(blank), ENGLISH) == "someone"  # As it may have been stored.


@pytest.mark.parametrize("name", ["👩\u200d🚀", "é", "한", "a\u3164b", "❤️"])
def test_other_names_are_left_as_they_are(name):
    assert plain(name) == render(Name(name), ENGLISH) == name


@pytest.mark.parametrize("name", ["محمد", "דנה 7", "٤٢"])
async def test_a_right_to_left_name_is_fenced_in_on_boards_at_tables_and_in_the_log(floor, name):
    player, fenced = await floor.welcome(name, 1897), f"\u2068{name}\u2069"
    (await player.slash("leaderboard")).says(f"`#1` {fenced} · **$1,897**")
    (await floor.admin.slash("admin log")).says(f"`adjust` {fenced} · ")
    await player.fill(table := await floor.open("roulette"), "Other bet", amount="30", on="red")
    assert f"{fenced} **$30**" in table.text.replace(" · ", " ")


@pytest.mark.parametrize("most_lookups", [50, 2])
async def test_imported_ids_of_former_members_are_never_shown(
    floor, friends, monkeypatch, most_lookups
):
    monkeypatch.setattr(members, "MAX_LOOKUPS", most_lookups)
    ana, ben, _ = friends
    rows = [f"{400_000_000_000_000_000 + n * 7919},{9000 + n}" for n in range(300)]
    sheet = "\n".join(["id,balance", *rows, f"{ana.id},50", f"{ben.id},70"])
    await floor.confirm("admin import", file=("old.csv", sheet.encode()))
    since = len(floor.env.http_requests)
    if most_lookups == 2:
        for _ in range(2):
            (await ana.slash("leaderboard")).refuses("still checking")
    (await ana.slash("leaderboard")).says("`#1` Ben · **$70**", "`#2`")
    assert "someone" not in str(floor.public_payloads(since))
