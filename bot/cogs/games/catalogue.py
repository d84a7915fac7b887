"""Every game's look. The commands, `/help`, the welcome and `/fair verify` derive from it."""

from bot.cogs.base import CasinoCog
from bot.cogs.games import (
    blackjack,
    craps,
    duel,
    guess,
    hilo,
    holdem,
    poker,
    race,
    roulette,
    slots,
    tournament,
)
from bot.cogs.rounds import RoundPlay
from bot.cogs.tables import TablePlay

CATALOGUE = (
    poker.LOOK,
    roulette.LOOK,
    slots.LOOK,
    craps.LOOK,
    guess.LOOK,
    blackjack.LOOK,
    poker.TABLE_LOOK,
    holdem.LOOK,
    hilo.LOOK,
    race.LOOK,
    tournament.LOOK,
    duel.LOOK,
)


def _cog(name: str, base: type[CasinoCog]) -> type[CasinoCog]:
    """One cog with every game's commands, since a group such as `/table` can have only one."""
    parts = (part for look in CATALOGUE for part in look.commands if issubclass(part, base))
    return type(name, tuple(parts), {"__module__": __name__})


GameCommands = _cog("GameCommands", RoundPlay)
TableCommands = _cog("TableCommands", TablePlay)
