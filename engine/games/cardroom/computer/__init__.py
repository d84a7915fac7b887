"""Computer opponents. A move depends on the seat's sight and its chance, and on nothing else."""

from engine.games.cardroom.computer import easy, sharp
from engine.games.cardroom.computer.spot import Spot
from engine.games.cardroom.sight import Sight
from engine.games.chance import Chance

_PLAYERS = {"easy": easy.decide, "sharp": sharp.decide}
LEVELS = tuple(_PLAYERS)


def decide(level: str, sight: Sight, chance: Chance) -> int:
    """FOLD, CALL, or a legal amount to raise to."""
    return _PLAYERS[level](Spot(sight), chance)
