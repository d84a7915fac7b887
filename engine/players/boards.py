"""Leaderboards."""

import asyncio
from dataclasses import dataclass
from typing import NamedTuple

from data.records import Standing
from data.storage import Ranking
from engine.games.catalogue import GAMES
from engine.ledger.runner import Ledger
from engine.players.board_cache import BoardCache, Lines, Order
from engine.request import Person, Request
from engine.words.errors import Refusal
from engine.words.text import Code

PAGE_SIZE = 10
PODIUM = 3


class BoardChoice(NamedTuple):
    board: str | None = None
    game: str | None = None
    season: int | None = None
    page: int = 0


@dataclass(frozen=True)
class BoardPage:
    board: str
    game: str | None
    season: int
    page: int
    standings: list[Standing]
    has_more: bool
    caller: Standing | None


def _games_counted(board: str) -> tuple[str, ...] | None:
    """So that someone who has only guessed does not rank, with $0, above everyone who lost."""
    if board in ("winnings", "best win"):
        return tuple(key for key, game in GAMES.items() if game.for_chips and game.against_house)
    if board == "wins":
        return tuple(key for key, game in GAMES.items() if game.for_chips)
    return None


def _default_board(game: str | None) -> str:
    if game is None:
        return "bankroll"
    return "points" if game in GAMES and not GAMES[game].for_chips else "winnings"


async def _exact_lines(ranking: Ranking, skip: int, size: int, user: Person) -> Lines:
    found = await ranking.page(skip, size)
    caller = next((line for line in found if line.user_id == user.id), None)
    return Lines(found, caller or await ranking.standing(user.id, user.name))


class Boards:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._cache = BoardCache()
        self._scanning = asyncio.Lock()

    async def page(
        self, request: Request, choice: BoardChoice, lines: int = PAGE_SIZE
    ) -> BoardPage:
        """With more `lines`, it runs on into the pages that follow."""
        game = choice.game
        board = choice.board or _default_board(game)
        if board == "bankroll" and game:
            raise Refusal(
                "A bankroll belongs to no one game. Leave out {game}, or try {board}.",
                game=Code("game"),
                board=Code("winnings"),
            )
        if page := await self._page(request, choice, board, lines, may_scan=False):
            return page
        async with self._scanning:  # One scan at a time, and the rest wait without a reader.
            page = await self._page(request, choice, board, lines, may_scan=True)
        assert page, "a scan agrees with the transaction that it was made in"
        return page

    async def _page(
        self, request: Request, choice: BoardChoice, board: str, shown: int, *, may_scan: bool
    ) -> BoardPage | None:
        skip, size, user = choice.page * PAGE_SIZE, shown + 1, request.user
        async with self._ledger.read_for(request) as (draft, records):
            season = draft.season
            if choice.season is not None and choice.season != season.number:
                if not 1 <= choice.season < season.number:
                    raise Refusal("Choose a season from 1 to {last}.", last=season.number)
                season = (await records.seasons(request.guild_id))[choice.season - 1]
            ranking = records.ranking(
                request.guild_id, season.id, board, choice.game, _games_counted(board), draft.now
            )
            lines = None
            if await ranking.is_quick(skip):
                lines = await _exact_lines(ranking, skip, size, user)
            elif (order := self._cache.get(ranking, draft.now)) is not None:
                lines = await order.lines(ranking, skip, size, user.id)
            if not lines and may_scan:
                order = Order(*await ranking.everyone())
                lines = await order.lines(ranking, skip, size, user.id)
                self._cache.put(ranking, draft.now, order)
        if not lines:
            return None
        standings, has_more = lines.standings[:shown], len(lines.standings) > shown
        return BoardPage(
            board, choice.game, season.number, choice.page, standings, has_more, lines.caller
        )

    async def winners(self, request: Request, season_id: int) -> list[Standing]:
        """The three richest of those who played in a season, and all who tie with them."""
        async with self._ledger.read_for(request) as (draft, records):
            ranking = records.ranking(request.guild_id, season_id, "bankroll", now=draft.now)
            return await ranking.leaders(PODIUM)
