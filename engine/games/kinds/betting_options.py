"""A betting window's controls: buttons that bet, a menu, and a row that ends with `Details`."""

from functools import cache, lru_cache

from engine.games.kinds.table import JOIN, LEAVE, READY
from engine.games.kinds.terms import Option, Tone
from engine.words.amounts import Limits
from engine.words.text import Chips, Text

ACROSS = 3
USUAL_STAKE = 10
STAKES_OFFERED = 7
_ROUND_SUMS = sorted({step * 10**power for step in (1, 5, 25) for power in range(12)})

REPEAT = Option("repeat", Text("Repeat bet"), tone=Tone.QUIET)
TAKE_BACK = Option("take", Text("Take back"), tone=Tone.QUIET)
GO = READY._replace(tone=Tone.GO)
MORE = Text("More bets, stake, take back…")


def tap(spot: str, label: Text) -> Option:
    """A bet without an amount, which is the player's stake."""
    return Option("bet", label, spot)


@cache
def any_amount(*asks: str) -> Option:
    return Option("bet", Text("Other bet…"), asks=("amount", *asks), tone=Tone.QUIET)


def within(limits: Limits, chips: int) -> int:
    return max(limits.min_bet, min(chips, limits.max_bet or chips))


def _stakes(limits: Limits) -> list[Option]:
    sums = sorted({within(limits, chips) for chips in _ROUND_SUMS})[:STAKES_OFFERED]
    return [Option("stake", Text("Stake {chips}", chips=Chips(n)), str(n)) for n in sums]


@lru_cache(maxsize=256)  # They are the same after nearly every move, and at most tables.
def laid_out(
    limits: Limits,
    taps: tuple[Option, ...],
    listed: tuple[Option, ...],
    last_row: tuple[Option, Option],
    prompt: Text = MORE,
) -> tuple[Option, ...]:
    """`taps` are buttons and `listed` lead the menu, which also takes whatever has no button.

    Nothing in the menu opens a form, since one that is dismissed would leave its option dead.
    """
    first = (*taps, REPEAT, TAKE_BACK)
    across = max(len(taps), ACROSS)  # What follows the taps joins a row that has room.
    menu = (*first[across:], *listed, *_stakes(limits), JOIN, LEAVE)
    return (
        *first[:across],
        *(option._replace(row=1, menu=prompt) for option in menu),
        *(option._replace(row=2) for option in last_row),
    )
