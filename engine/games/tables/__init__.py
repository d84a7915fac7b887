"""The shared games, each a pure state machine on the frame in `base`."""

from engine.games.tables.base import Table
from engine.games.tables.blackjack import BlackjackTable
from engine.games.tables.craps import CrapsTable
from engine.games.tables.guess import GuessTable
from engine.games.tables.holdem import HoldemTable
from engine.games.tables.poker import PokerTable
from engine.games.tables.roulette import RouletteTable

TABLES: dict[str, type[Table]] = {
    table.key: table
    for table in (RouletteTable, CrapsTable, PokerTable, GuessTable, BlackjackTable, HoldemTable)
}
