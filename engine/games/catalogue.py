"""Every game. Settings, boards, tallies and proofs all derive from this list."""

from functools import lru_cache

from engine.games import (
    blackjack,
    cardroom,
    craps,
    duel,
    guess,
    hilo,
    omaha,
    poker,
    race,
    roulette,
    slots,
    tournament,
)
from engine.games.kinds.hand import SoloHand
from engine.games.kinds.table import Table
from engine.games.kinds.terms import MoveIs

CATALOGUE = (
    poker.GAME,
    roulette.GAME,
    slots.GAME,
    craps.GAME,
    guess.GAME,
    blackjack.GAME,
    poker.TABLE_GAME,
    cardroom.GAME,
    omaha.GAME,
    hilo.GAME,
    race.GAME,
    tournament.GAME,
    duel.GAME,
)

GAMES = {game.key: game for game in CATALOGUE}
TABLES: dict[str, type[Table]] = {
    table.key: table for game in CATALOGUE for table in (game.table, *game.more_tables) if table
}
HANDS: dict[str, type[SoloHand]] = {game.hand.key: game.hand for game in CATALOGUE if game.hand}
IN_CONTEST = {game.key: game.contest for game in CATALOGUE if game.contest}
RECIPES = {recipe.name: recipe for game in CATALOGUE for recipe in game.recipes}

HOSTS: dict[str, type[Table]] = {game.host.key: game.host for game in CATALOGUE if game.host}
_HOSTED = {game.hosted.key: game.hosted for game in CATALOGUE if game.hosted}
KINDS: dict[str, type[Table]] = {**HANDS, **TABLES, **HOSTS, **_HOSTED}


@lru_cache(maxsize=256)
def may_be(action: str, kind: MoveIs) -> bool:
    """Whether it is such a move at any table. For a press whose table has yet to be read."""
    return any(kind in table.moves.get(action, MoveIs.PLAIN) for table in KINDS.values())
