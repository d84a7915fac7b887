"""Players with one idea each, which any competent player should beat."""

from functools import partial

from bench.computers.match import Player
from engine.games.cardroom.computer import decide
from engine.games.cardroom.history import CALL, FOLD
from engine.games.cardroom.sight import Sight
from engine.games.chance import Chance

PREMIUM = {"AA", "KK", "QQ", "JJ", "TT", "AK", "AQ"}


def always_call(sight: Sight, chance: Chance) -> int:
    return CALL


def always_all_in(sight: Sight, chance: Chance) -> int:
    return sight.position.raises[1] if sight.position.raises else CALL


def always_min_raise(sight: Sight, chance: Chance) -> int:
    return sight.position.raises[0] if sight.position.raises else CALL


def premium_only(sight: Sight, chance: Chance) -> int:
    """Bets and raises the pot to the end with a premium hand, and puts in nothing with another."""
    position = sight.position
    ranks = "".join(card[0] for card in sight.hole)
    if ranks not in PREMIUM and ranks[::-1] not in PREMIUM:
        return FOLD if position.to_call else CALL
    if position.raises is None:
        return CALL
    least, most = position.raises
    return max(least, min(position.pot_raise(1, 1), most))


OPPONENTS: dict[str, Player] = {
    "always-call": always_call,
    "always-all-in": always_all_in,
    "always-min-raise": always_min_raise,
    "premium-only": premium_only,
    "easy": partial(decide, "easy"),
}
