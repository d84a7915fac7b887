import asyncio
import csv
import io

from engine.admin import Adjustment
from engine.request import Person
from tests.rigging import ball, dice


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

    sheet = csv.DictReader(io.StringIO(await floor.bot.casino.export(floor.guild.id)))
    assert [row["name"] for row in sheet][:4] == ["_a_b_", "'@everyone", "[x](y)", "'=1+1"]
