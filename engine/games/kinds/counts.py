"""What a poker hand adds to one seat's statistics. docs/poker-statistics.md defines each count."""

from enum import StrEnum
from typing import NamedTuple

PER_BIG_BLIND = 1000


class Mode(StrEnum):
    """What a hand was played for. The values are stored."""

    CASH = "cash"
    TOURNAMENT = "tournament"  # Or a duel.
    PRACTICE = "practice"


class Counts(NamedTuple):
    hands: int = 0
    walks: int = 0
    vpip: int = 0
    pfr: int = 0
    three_bet_chances: int = 0
    three_bets: int = 0
    bets: int = 0  # And raises. Like `calls`, from the flop on.
    calls: int = 0
    flops: int = 0
    showdowns: int = 0
    showdowns_won: int = 0
    all_ins: int = 0  # Showdowns whose betting was over before the river came.
    unvalued: int = 0  # The all-ins that `worth` still has at what they paid.
    chips: int = 0  # Won or lost, if they were a bankroll's.
    net: int = 0  # In thousandths of a big blind, as is `worth`.
    worth: int = 0  # The net, with each all-in at what it would pay on average.
