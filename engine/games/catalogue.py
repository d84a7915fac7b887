"""Every game. Settings, boards, tallies and proofs all derive from this list."""

from engine.games import blackjack
from engine.games import craps
from engine.games import duel
from engine.games import guess
from engine.games import hilo
from engine.games import cardroom as holdem
from engine.games import poker
from engine.games import race
from engine.games import roulette
from engine.games import slots
from engine.games import tournament
from engine.games.kinds.hand import SoloHand
from engine.games.kinds.table import Table

CATALOGUE = (
    poker.GAME,
    roulette.GAME,
    slots.GAME,
    craps.GAME,
    guess.GAME,
    blackjack.GAME,
    poker.TABLE_GAME,
    holdem.GAME,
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

# For a press whose table has yet to be read.
_ALL = (*TABLES.values(), *HANDS.values(), *HOSTS.values())
OPENING_MOVES = tuple(dict.fromkeys(move for kind in _ALL for move in kind.opening_moves))
PRIVATE_LOOKS = tuple(dict.fromkeys(look for kind in _ALL for look in kind.private_looks))
