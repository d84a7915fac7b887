"""Computer opponents. A move depends on the seat's sight and its chance, and on nothing else."""

from engine.fairness.chance import Chance
from engine.games.holdem.computer import easy, sharp
from engine.games.holdem.computer.spot import Spot
from engine.games.holdem.sight import Sight

_PLAYERS = {"easy": easy.decide, "sharp": sharp.decide}
LEVELS = tuple(_PLAYERS)


def decide(level: str, sight: Sight, chance: Chance) -> int:
    """FOLD, CALL, or a legal amount to raise to."""
    return _PLAYERS[level](Spot(sight), chance)
