"""Every leaderboard of a server with 100,000 players, against a `/balance`."""

import asyncio
import json
import random
import sqlite3
import time
from collections.abc import Awaitable, Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from bench.load.population import SERVERS, player
from bench.load.rig import Rig, expect, progress, target
from bench.payloads import Json, text_of
from bench.standin import Answer, Player
from bot.ui.message import custom_id
from data.records import BOARDS
from engine.games.catalogue import GAMES
from engine.players.board_cache import KEPT_SECONDS
from engine.players.boards import PAGE_SIZE

PLAYERS = 100_000
LOOKS = 41
MOST = 5
CHOICES = [
    (board, game) for game in ("", *GAMES) for board in BOARDS if not game or board != "bankroll"
]

Ask = Callable[[Player], Awaitable[Answer]]

_SCORE_EVERYWHERE = """
    REPLACE INTO tallies SELECT season_id, user_id, game.value, 1 + abs(random() % 500), 0, 0,
        random() % 100000 | 1, 1 + abs(random() % 10000), 1 + abs(random() % 1000), 0, 0, 0
    FROM accounts CROSS JOIN json_each(?) game WHERE season_id = 1
"""


def score_everywhere(path: Path) -> None:
    """The worst case: all of the first server are on every board. No ledger rows back these."""
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(_SCORE_EVERYWHERE, [json.dumps(list(GAMES))])
        db.execute("UPDATE accounts SET points = 1 + abs(random() % 1000) WHERE season_id = 1")


def _anyone() -> Player:
    return player(SERVERS * random.randrange(PLAYERS))


async def look(ask: Ask, says: str = "Your rank") -> float:
    """The milliseconds that it takes a random one of the players."""
    answer = await ask(_anyone())
    expect(answer, says)
    await asyncio.sleep(0.01)  # Past the lookup of names that follows a board.
    return answer.seconds * 1e3


def _options(board: str, game: str) -> dict[str, str]:
    return {"board": board} | ({"game": game} if game else {})


def first_page(bot: Rig, board: str, game: str = "") -> Ask:
    return lambda caller: bot.discord.slash(caller, "leaderboard", **_options(board, game))


async def _all_at_once(bot: Rig, choices: list[tuple[str, str]]) -> float:
    """The milliseconds until the last board is shown. One that was deferred goes to the channel."""
    start, boards = time.perf_counter(), asyncio.Semaphore(0)
    seen: set[str] = set()

    def see(message: Json, _: int | None) -> None:
        if "Your rank" in text_of(message) and message["id"] not in seen:
            seen.add(message["id"])
            boards.release()

    bot.discord.on_shown = see
    for choice in choices:
        await bot.discord.send_slash(_anyone(), "leaderboard", **_options(*choice))
    async with asyncio.timeout(60):
        for _ in choices:
            await boards.acquire()
    return (time.perf_counter() - start) * 1e3


async def every_board(bot: Rig) -> None:
    """The three kinds of look take turns, so that a slow spell falls on all of them."""
    balance = partial(look, lambda caller: bot.discord.slash(caller, "balance"), "Bankroll")
    message = (await bot.discord.slash(player(0), "leaderboard")).body

    def any_page(board: str, game: str) -> Ask:
        page = random.randrange(PLAYERS // PAGE_SIZE)
        return lambda caller: bot.discord.press(
            caller, message, custom_id("board", caller.id, board, game, 1, page)
        )

    progress("leaderboards")
    print(f"      {'in ms':23}{'cold':>7}{'page 1':>8}{'any page':>10}{'balance':>9}")
    ratios, colds = {}, []
    for board, game in CHOICES:
        colds.append(
            max([await look(first_page(bot, board, game)), await look(any_page(board, game))])
        )
        looks = [
            (
                await look(first_page(bot, board, game)),
                await look(any_page(board, game)),
                await balance(),
            )
            for _ in range(LOOKS)
        ]
        first, deep, plain = map(median, zip(*looks, strict=True))
        name = f"{game} {board}".strip()
        ratios[name] = max(first, deep) / plain
        print(f"      {name:23}{colds[-1]:7.0f}{first:8.1f}{deep:10.1f}{plain:9.1f}", flush=True)
    slowest = max(ratios, key=ratios.__getitem__)
    found = f"{ratios[slowest]:.1f} ({slowest}); the median board is {median(ratios.values()):.1f}"
    target(f"the slowest board, at most {MOST} of a balance", found, ratios[slowest] <= MOST)
    print(f"      Cold: {median(colds):.0f} ms for the median board, {max(colds):.0f} ms at worst.")

    await asyncio.sleep(KEPT_SECONDS)
    burst = asyncio.create_task(_all_at_once(bot, CHOICES[:10] * 3))
    beside = []
    while not burst.done():
        beside.append(await balance())
    print(
        f"      Ten cold boards, each asked three times at once: {await burst:,.0f} ms."
        f" The slowest balance meanwhile: {max(beside):.0f} ms."
    )
