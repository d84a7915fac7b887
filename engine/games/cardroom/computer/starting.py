"""Starting hands from best to worst, and what share of them is worth playing from where."""

from functools import cache
from itertools import combinations

SHORT_BLINDS = 12  # With no more than this, a raise is all in.
_OPENING_SHARES = (0.55, 0.45, 0.30, 0.23, 0.19, 0.16, 0.14, 0.12)  # With 1 to 8 still to act.
_HEADS_UP_SHARE = 0.8
_ACE = 14


@cache
def holdings() -> tuple[int, ...]:
    """All 1,326 sets of two cards, the best first."""
    ordered = sorted(combinations(range(52), 2), key=_merit, reverse=True)
    return tuple(1 << first | 1 << second for first, second in ordered)


def standing(hole: int) -> float:
    """The share of starting hands ahead of this one: 0 for aces, nearly 1 for three-deuce."""
    return _places()[hole] / len(holdings())


@cache
def _places() -> dict[int, int]:
    return {hole: place for place, hole in enumerate(holdings())}


def opening_share(to_act: int, seats: int) -> float:
    """What to raise first in, with this many players still to have their say."""
    return _HEADS_UP_SHARE if seats == 2 else _OPENING_SHARES[max(to_act, 1) - 1]


def pushing_share(to_act: int, blinds: float) -> float:
    """What to go all in with, first in: more as the stack shrinks and as fewer can call."""
    return min(1.0, 1.8 / (max(to_act, 1) ** 0.75 * blinds**0.5))


def _merit(cards: tuple[int, int]) -> tuple[int, int, int]:
    """A point count for high cards, pairs, suits and straights. The ranks break its ties."""
    first, second = cards
    low, high = sorted((first % 13 + 2, second % 13 + 2))
    if low == high:
        return 31 + 2 * high, high, low
    points = 2 * high + low + max(0, 4 - (high - low))
    if high == _ACE:
        points += 2
    if first // 13 == second // 13:
        points += 4
    return points, high, low
