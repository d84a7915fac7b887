"""What each rival may hold, going by what they have done in this hand and how often they do it."""

from collections.abc import Sequence
from itertools import pairwise
from operator import mul
from typing import NamedTuple

from engine.games.cardroom.computer.equity import EDGES, TIERS, before_the_flop, on_the_board
from engine.games.cardroom.computer.habits import CALLS, OVERBETS, RAISES, Story, expect
from engine.games.cardroom.computer.spot import Spot

_BLUFFING = 1.5  # Who raises a share of the time does so with that, to this power, of weak hands.
_SLOW_PLAY = 0.4  # Of the hands that are good enough to raise.
_LOOSE_CALLS = 0.08  # Of the hands that are bad enough to fold.
_OUTDRAWN = 0.18  # With each new card, this much of what the betting had shown no longer holds.


class Range(NamedTuple):
    """By tier, from the best hands down."""

    weights: list[float]  # They add up to 1.
    wins: list[float]  # This seat's share of the pot against each.

    @property
    def equity(self) -> float:
        return float(sum(map(mul, self.weights, self.wins)))

    def among_best(self, share: float) -> float:
        """How much of it is among the best so many of all hands."""
        found = 0.0
        for weight, (start, end) in zip(self.weights, pairwise(EDGES), strict=True):
            if share < end:
                return found + weight * (share - start) / (end - start)
            found += weight
        return 1.0

    def after(self, choice: int, shares: Sequence[float]) -> "Range":
        """What is left of it once they have made this choice, which they make so often."""
        weights = list(map(mul, self.weights, _likelihood(self.weights, choice, shares)))
        total = sum(weights)
        return Range([weight / total for weight in weights], self.wins)


def _likelihood(weights: Sequence[float], choice: int, shares: Sequence[float]) -> list[float]:
    """The best hands raise, with some bluffs, and the next best call. The rarer, the better."""
    raising = min(0.999, shares[OVERBETS] + (0 if choice == OVERBETS else shares[RAISES]))
    bluffs = raising**_BLUFFING
    value = (raising - bluffs) / (1 - bluffs)
    if choice == CALLS:
        staying = value + shares[CALLS] / (1 - bluffs)
        top, middle, bottom = max(_SLOW_PLAY, bluffs), 1.0, _LOOSE_CALLS
    else:
        staying, top, middle, bottom = 1.0, 1.0, bluffs + 1e-6, bluffs + 1e-6
    likelihood, above = [], 0.0
    for weight in weights:
        below = above + weight
        if below <= value:
            likelihood.append(top)
        elif above >= staying:
            likelihood.append(bottom)
        elif above >= value and below <= staying:
            likelihood.append(middle)
        else:  # The tier lies across a boundary.
            best, worst = max(0, value - above), max(0, below - staying)
            likelihood.append(middle + (best * (top - middle) + worst * (bottom - middle)) / weight)
        above = below
    return likelihood


def read_ranges(spot: Spot) -> tuple[dict[int, Range], Story]:
    """By seat, and the betting as it stands."""
    story = Story(spot.seats, spot.big_blind)
    choices: dict[int, list[tuple[int, int, Sequence[float]]]] = {s: [] for s in spot.rivals}
    for act, situation, choice in story.follow(spot.position.acts):
        if act.seat in choices:
            choices[act.seat].append((act.street, choice, expect(spot.notes[act.seat], situation)))
    story.reach_street(spot.street)

    start = before_the_flop(spot.hole)
    dealt = [start.hands[tier][tier] for tier in range(TIERS)]
    any_two = _range(dealt, [start.won[tier][tier] for tier in range(TIERS)])
    ranges = {}
    for seat, made in choices.items():
        held = any_two
        for street, choice, shares in made:
            held = held if street else held.after(choice, shares)
        if spot.board:
            odds = [w / max(1, hands) for w, hands in zip(held.weights, dealt, strict=True)]
            held = _since_the_flop(spot, odds, made)
        ranges[seat] = held
    return ranges, story


def _since_the_flop(
    spot: Spot, odds: Sequence[float], made: Sequence[tuple[int, int, Sequence[float]]]
) -> Range:
    """`odds` is how likely they are to have come this far with a hand of each starting tier."""
    hands, won = on_the_board(spot.hole, spot.board)
    held = flopped = _range(*([sum(map(mul, odds, row)) for row in rows] for rows in (hands, won)))
    for now in range(1, spot.street + 1):
        pairs = zip(held.weights, flopped.weights, strict=True)
        held = Range([a + _OUTDRAWN * (b - a) for a, b in pairs], held.wins)
        for street, choice, shares in made:
            held = held.after(choice, shares) if street == now else held
    return held


def _range(hands: Sequence[float], won: Sequence[float]) -> Range:
    total = sum(hands)
    wins = [w / n if n else 0.0 for w, n in zip(won, hands, strict=True)]
    return Range([n / total for n in hands], wins)
