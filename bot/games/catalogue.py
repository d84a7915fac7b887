"""Every game's look. `/help`, the welcome and `/fair verify` derive from it."""

from bot.games import (
    blackjack,
    craps,
    duel,
    guess,
    hilo,
    holdem,
    omaha,
    poker,
    race,
    roulette,
    slots,
    tournament,
)
from bot.ui.looks import Looks

_IN_ORDER = (
    poker.LOOK,
    roulette.LOOK,
    slots.LOOK,
    craps.LOOK,
    guess.LOOK,
    blackjack.LOOK,
    poker.TABLE_LOOK,
    holdem.LOOK,
    omaha.LOOK,
    hilo.LOOK,
    race.LOOK,
    tournament.LOOK,
    duel.LOOK,
)
LOOKS: Looks = {look.game.key: look for look in _IN_ORDER}
