"""Counts a stored hand for the statistics, by replaying it."""

from collections.abc import Callable

from engine.games.cardroom.counting import count_and_value
from engine.games.cardroom.retelling import recall
from engine.games.kinds.counts import Counts
from engine.games.kinds.game import KeptHand


def recount(hand: KeptHand, pause: Callable[[], None]) -> list[Counts]:
    kept, history = recall(hand)
    return count_and_value(history, pause, own_chips=kept.own_chips)
