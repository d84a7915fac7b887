"""Large servers' boards. Here a server counts as large from four players up."""

import asyncio
import random

import pytest

from data.records import BOARDS
from data.sql import boards
from data.sql.boards import Ranking
from engine.admin.actions import Adjustment
from engine.games.roulette.rules import Roulette
from engine.games.slots import Slots
from engine.players import board_cache
from engine.players.board_cache import KEPT_SECONDS
from engine.players.boards import BoardChoice
from engine.request import Person
from engine.words.amounts import Amount
from tests.house import GUILD, ask
from tests.rigging import ball

CROWD = [Person(800_000_000_000_000_100 + n, f"P{n}") for n in range(25)]
FIRST, LAST = CROWD[0], CROWD[-1]
WINS = BoardChoice("wins")


@pytest.fixture(autouse=True)
def scans(monkeypatch):
    monkeypatch.setattr(boards, "QUICK_PLAYERS", 3)
    scanned, everyone = [], Ranking.everyone

    async def counted(ranking):
        scanned.append(ranking.board)
        return await everyone(ranking)

    monkeypatch.setattr(Ranking, "everyone", counted)
    return scanned


@pytest.fixture
def win(casino, rigged):
    async def win(*people, times=1, guild=GUILD):
        for person in people * times:
            rigged.stack([0, 0, 0])
            await casino.play(ask(person, guild), Slots())

    return win


def shown(page):
    return [(line.rank, line.name, line.score) for line in page.standings]


async def test_a_small_server_is_never_behind(casino, win, scans):
    await win(*CROWD[:2])
    await casino.boards.page(ask(FIRST), WINS)
    await win(LAST, times=2)
    assert shown(await casino.boards.page(ask(FIRST), WINS))[0] == (1, "P24", 2)
    assert scans == []


async def test_the_caller_and_everyone_shown_have_their_newest_score(casino, win, scans):
    await win(*CROWD)
    await casino.boards.page(ask(FIRST), WINS)
    await win(CROWD[20], times=3)
    await win(LAST, times=2)
    await win(CROWD[5])

    page = await casino.boards.page(ask(LAST), WINS)
    assert shown(page)[:3] == [(1, "P24", 3), (2, "P5", 2), (3, "P0", 1)]
    assert page.caller == page.standings[0]
    last_page = await casino.boards.page(ask(LAST), WINS._replace(page=2))
    assert shown(last_page) == [(4, f"P{n}", 1) for n in (18, 19, 21, 22, 23)]
    assert last_page.caller.rank == 2  # P20's climb came to light on this page.
    assert scans == ["wins"]


@pytest.mark.parametrize("seconds", [KEPT_SECONDS, -3600])
async def test_a_board_is_read_again_after_a_few_seconds(casino, clock, win, seconds):
    await win(*CROWD)
    await casino.boards.page(ask(FIRST), WINS)
    await win(LAST)
    assert shown(await casino.boards.page(ask(FIRST), WINS))[0] == (1, "P0", 1)
    clock.now += seconds
    assert shown(await casino.boards.page(ask(FIRST), WINS))[0] == (1, "P24", 2)


@pytest.mark.both_databases
async def test_nobody_erased_reset_or_gone_comes_out_of_the_cache(casino, win, scans):
    await win(*CROWD)
    await casino.boards.page(ask(LAST), WINS)
    await casino.privacy.erase(ask(CROWD[0]))
    await casino.admin.reset_player(ask(), CROWD[1])
    await casino.membership.note(GUILD, {CROWD[2].id: None, CROWD[3].id: "Renamed"})
    page = await casino.boards.page(ask(CROWD[1]), WINS)
    assert [line.name for line in page.standings] == ["Renamed", *(p.name for p in CROWD[4:13])]
    assert page.caller is None
    assert scans == ["wins"]


async def test_a_reset_and_its_undo_each_show_their_own_season(casino, win):
    async def top():
        page = await casino.boards.page(ask(LAST), WINS)
        return page.season, page.standings[0].name, len(page.standings)

    await win(*CROWD)
    assert await top() == (1, "P0", 10)
    await casino.seasons.reset_server(ask(), 1)
    await win(*CROWD[20:])
    assert await top() == (2, "P20", 5)
    await casino.seasons.undo(ask(), 2)
    assert await top() == (1, "P0", 10)
    await casino.seasons.reset_server(ask(), 1)
    await win(*CROWD[10:14])
    assert await top() == (2, "P10", 4)


async def test_a_board_that_has_changed_throughout_is_read_again(casino, win, scans, monkeypatch):
    monkeypatch.setattr(board_cache, "MAX_READS", 1)
    await win(*CROWD)
    await casino.boards.page(ask(LAST), WINS)
    for person in CROWD[:-1]:
        await casino.admin.reset_player(ask(), person)
    assert shown(await casino.boards.page(ask(FIRST), WINS)) == [(1, "P24", 1)]
    assert scans == ["wins", "wins"]


@pytest.mark.both_databases
async def test_every_page_is_what_the_plain_queries_give(casino, monkeypatch):
    dice = random.Random(1)
    for person in dice.choices(CROWD, k=150):
        await casino.play(ask(person), Slots())
    await casino.membership.note(GUILD, {CROWD[7].id: None})
    choices = [
        BoardChoice(board, game, page=page)
        for board in BOARDS
        for game in ((None,) if board == "bankroll" else (None, "slots", "craps"))
        for page in (1, 0, 2, 3)
    ]
    for caller in CROWD[:4]:
        await casino.play(ask(caller), Slots())
        await casino.admin.adjust(ask(), caller, Adjustment("=", dice.randrange(50, 150)))
        pages = []
        for most in (3, 1000):
            monkeypatch.setattr(boards, "QUICK_PLAYERS", most)
            pages.append([await casino.boards.page(ask(caller), choice) for choice in choices])
        assert pages[0] == pages[1]


async def test_a_burst_of_cold_boards_scans_each_once_and_on_one_reader(
    casino, win, scans, monkeypatch
):
    await win(*CROWD)
    scanning, may_end, everyone = asyncio.Event(), asyncio.Event(), Ranking.everyone

    async def slow(ranking):
        scanning.set()
        await may_end.wait()
        return await everyone(ranking)

    monkeypatch.setattr(Ranking, "everyone", slow)
    burst = asyncio.gather(*(casino.boards.page(ask(), BoardChoice(b)) for b in BOARDS[1:] * 5))
    try:
        async with asyncio.timeout(10):
            await scanning.wait()
            assert (await casino.bank.status(ask(FIRST))).account.wins == 1
    finally:
        may_end.set()
        await burst
    assert sorted(scans) == sorted(BOARDS[1:])


async def test_the_cache_has_one_limit_over_all_servers(casino, win, monkeypatch):
    monkeypatch.setattr(board_cache, "MAX_LINES", 12)
    sizes = []
    for guild in range(1, 5):
        await win(*CROWD[:5], guild=guild)
        await casino.boards.page(ask(FIRST, guild), WINS)
        sizes.append(casino.boards._cache.size)
    assert sizes == [5, 10, 10, 10]


def test_the_halves_of_two_ids_are_not_taken_for_a_third():
    halves = 7 << 32 | 7
    order = board_cache.Order([7 << 32, 7, 7 << 32, halves], [4, 3, 2, 1])
    assert order._find(halves) == 3


@pytest.mark.parametrize("game", [None, "roulette"])
async def test_whoever_played_is_ranked_even_if_it_was_after_the_scan(casino, rigged, scans, game):
    async def spin(person, *numbers):
        for number in numbers:
            rigged.stack(ball(number))
            await casino.play(ask(person), Roulette("red"), Amount(5))

    for person in CROWD:
        await casino.bank.daily(ask(person))
    await spin(CROWD[0], 2)
    await spin(CROWD[1], 1, 2)
    choice = BoardChoice("winnings", game)
    assert shown(await casino.boards.page(ask(LAST), choice)) == [(1, "P1", 0), (2, "P0", -5)]
    await spin(LAST, 2, 1)
    page = await casino.boards.page(ask(LAST), choice)
    assert shown(page) == [(1, "P1", 0), (1, "P24", 0), (3, "P0", -5)]
    assert scans == ["winnings"]
