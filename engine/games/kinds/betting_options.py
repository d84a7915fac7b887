"""A betting window's controls: buttons that bet, a menu, and a row that ends with `Verify`."""

from collections.abc import Sequence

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
MORE = Text("More bets, stake, take back…")
_OTHER_STAKE = Option("stake", Text("Another stake…"), asks=("stake",))


def tap(spot: str, label: Text) -> Option:
    """A bet without an amount, which is the player's stake."""
    return Option("bet", label, spot)


def any_amount(*asks: str) -> Option:
    return Option("bet", Text("Bet any amount…"), asks=("amount", *asks))


def within(limits: Limits, chips: int) -> int:
    return max(limits.min_bet, min(chips, limits.max_bet or chips))


def _stakes(limits: Limits) -> list[Option]:
    sums = sorted({within(limits, chips) for chips in _ROUND_SUMS})[:STAKES_OFFERED]
    return [Option("stake", Text("Stake {chips}", chips=Chips(n)), str(n)) for n in sums]


def laid_out(
    limits: Limits,
    taps: Sequence[Option],
    listed: Sequence[Option],
    *,
    prompt: Text = MORE,
    last_row: tuple[Option, Option] = (READY._replace(tone=Tone.GO), LEAVE),
) -> tuple[Option, ...]:
    """`taps` are buttons and `listed` lead the menu, which also takes whatever has no button."""
    first = (*taps, REPEAT, TAKE_BACK)
    across = len(taps) + (len(taps) < ACROSS)  # `Repeat bet` joins a row that has room.
    seating = [option for option in (JOIN, LEAVE) if option not in last_row]
    menu = (*first[across:], *listed, *_stakes(limits), _OTHER_STAKE, *seating)
    return (
        *first[:across],
        *(option._replace(row=1, menu=prompt) for option in menu),
        *(option._replace(row=2) for option in last_row),
    )
