"""`/admin export` and `/admin import`."""

import asyncio
import json

from data.rows import MAX_CHIPS
from engine.games.slots import Slots
from engine.imports import MAX_BYTES, Balance, Balances
from tests.house import ask, sql


async def test_export_then_import_gives_the_same_bankrolls(floor):
    players = [await floor.welcome(*who) for who in (("=1+1", 5), ("Ben", MAX_CHIPS), ("Cat", 0))]
    await players[1].fill(await floor.open("roulette"), "Bet", amount="40", on="red")
    sheet = floor.file(await floor.admin.slash("admin export"))
    await floor.admin.slash("admin adjust", player=players[0], amount="+9")

    await floor.confirm("admin import", file=("bankrolls.csv", sheet))
    assert floor.file(await floor.admin.slash("admin export")) == sheet
    await floor.confirm("admin reset")
    await floor.confirm("admin import", file=("bankrolls.csv", sheet))
    assert [await player.chips() for player in players] == [5, MAX_CHIPS, 0]


async def test_the_preview_comes_first_and_imported_chips_are_not_winnings(floor):
    crowd = [floor.join(f"P{n}") for n in range(6)]
    users = [{"user_id": str(p.id), "total": 1000 * n - 1000} for n, p in enumerate(crowd)]
    file = ("top.json", json.dumps({"users": users, "total_pages": 3}).encode())
    preview = await floor.admin.slash("admin import", file=file, scale="0.1")
    assert preview.says("6 players", "$1,000", f"{crowd[5].id} · $400", "page", "⚠️").private
    assert sql(floor.db, "SELECT * FROM accounts") == []

    (await floor.admin.press(preview, "Confirm")).says("Imported 6 players with $1,000")
    (await floor.admin.slash("leaderboard")).says("`#1` P5 · **$400**")
    (await floor.admin.slash("leaderboard", board="winnings")).says("Nobody is here")
    (await floor.admin.slash("admin log")).says("`import`", "UnbelievaBoat")


async def test_a_bad_file_changes_nothing(floor):
    ana = floor.join("Ana")
    for content, why in [
        (f"id,balance\n{ana.id},5\n{ana.id},6\n".encode(), "3"),
        (b" " * (MAX_BYTES + 1), "10 MB"),
    ]:
        (await floor.admin.slash("admin import", file=("x.csv", content))).refuses(why)
    assert sql(floor.db, "SELECT * FROM ledger") == []


async def test_bets_that_arrive_during_a_large_import_are_all_played(casino):
    rows = [Balance(10**17 + n, f"p{n}", n) for n in range(20_000)]
    importing = casino.admin.import_balances(ask(), Balances("CSV", rows, []))
    _, *played = await asyncio.gather(importing, *(casino.play(ask(), Slots()) for _ in range(10)))
    assert [round_.result.round_id for round_ in played] == list(range(1, 11))
    assert await casino.check() == []
