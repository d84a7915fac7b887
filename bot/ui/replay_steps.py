"""Cuts a retold hand into steps, each of which fits a phone's screen."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from engine.games.kinds.retold import Deed, Outcome, Retold, Spot, Street
from engine.games.kinds.terms import Matchup

LINES, RESULT_LINES = 13, 11  # The first is for a step's board, seats and moves together.
FELT_LINES = 2  # By how much the picture of two players is taller than a row of cards.
LEAST_MOVES = 3
WIDE_STACK = 1000  # From this figure on, a stack leaves its line no room for cards and a chance.


class Step(NamedTuple):
    """Where the hand stands, and the moves that follow."""

    street: Street
    spot: Spot
    deeds: Sequence[Deed]
    matchup: Matchup | None
    has_stacks: bool = True
    has_hands: bool = True


class Result(NamedTuple):
    outcomes: Sequence[Outcome]


def steps(told: Retold) -> list[Step]:
    return [step for street in told.streets for step in _steps_of(told, street)]


def results(told: Retold) -> list[Result]:
    left, pages = told.result, list[Result]()
    while left or not pages:
        count = _fitting([1 + 2 * each.has_cards + each.pots_won for each in left], RESULT_LINES)
        pages.append(Result(left[:count]))
        left = left[count:]
    return pages


def _steps_of(told: Retold, street: Street) -> Iterator[Step]:
    """Where many hands are known, they have a step to themselves, and the moves keep the stacks."""
    left, start = street.deeds, street.start
    lines = LINES - bool(street.board)
    crowded = lines - _seat_lines(told, start) < LEAST_MOVES
    if crowded or not left:
        yield Step(street, start, (), told.matchup(street, start), has_stacks=not crowded)
    while left:
        spot = left[0].before
        room = lines - _seat_lines(told, spot) - FELT_LINES * (len(spot.live) == 2)
        has_hands = room >= LEAST_MOVES
        room = room if has_hands else lines - len(spot.live)
        count = _fitting([1 + deed.all_in for deed in left[:LINES]], room)
        matchup = told.matchup(street, spot) if has_hands else None
        yield Step(street, spot, left[:count], matchup, has_hands=has_hands)
        left = left[count:]


def _seat_lines(told: Retold, spot: Spot) -> int:
    wide = (len(told.known[s]) > 2 or spot.stacks[s] >= WIDE_STACK for s in told.known_at(spot))
    return len(spot.live) + sum(wide)


def _fitting(lines: Sequence[int], room: int) -> int:
    """How many of the first go into so many lines. One always does."""
    return max(1, sum(total <= room for total in accumulate(lines)))
