"""How a hand fares against everything that a rival could hold, in tiers from the best down.

It depends on the cards alone, so it is worked out once for each street.
"""

from bisect import bisect
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import cycle, islice, pairwise
from typing import NamedTuple

from engine.games.cardroom.computer.starting import holdings, standing
from engine.games.cardroom.ranking import DECK, score
from engine.games.chance import Stream, shuffled

EDGES = (0, 0.01, 0.025, 0.05, 0.08, 0.12, 0.17, 0.23, 0.3, 0.38, 0.47, 0.57, 0.7, 0.85, 1)
TIERS = len(EDGES) - 1
_TIER_BEFORE_THE_FLOP = {hole: bisect(EDGES, standing(hole)) - 1 for hole in holdings()}
# By that tier, since a narrow range has few hands to average. Of the rest, every other is dealt.
_DEALS = (6, 5, 4, 3, 2, 1, 1)
_RUN_OUTS = {5: 500, 2: 141, 1: 46}  # By the cards to come.
_DRAW_RANKS_WITH = 0.3  # A good draw is played like a hand that this share of holdings beats.
_SUIT = (1 << 13) - 1
# The same shuffled decks serve every hand, as a sample of the boards that could come.
_SAMPLE = [DECK[at] for n in range(60) for at in shuffled(len(DECK), Stream("boards", "", n))]


class Matchups(NamedTuple):
    """By a rival's tier on this board, and then by their tier before the flop."""

    hands: list[list[int]]
    won: list[list[float]]  # This seat's shares of the pot against those hands, added up.


@lru_cache(maxsize=8)
def ranked(board: int) -> list[int]:
    """Every holding that the board leaves, the best first."""
    scores = {hole: score(hole | board) for hole in holdings() if not hole & board}
    if board.bit_count() < 5:
        drawing = sorted(scores.values(), reverse=True)[int(_DRAW_RANKS_WITH * len(scores))]
        if not _draws(board):
            scores |= {
                h: drawing for h, made in scores.items() if made < drawing and _draws(h | board)
            }
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _draws(cards: int) -> bool:
    """Four of a suit, or four in a row."""
    s, c, d, h = cards & _SUIT, cards >> 13 & _SUIT, cards >> 26 & _SUIT, cards >> 39
    ranks = s | c | d | h
    in_a_row = ranks & ranks >> 1 & ranks >> 2 & ranks >> 3
    return bool(in_a_row) or 4 in (s.bit_count(), c.bit_count(), d.bit_count(), h.bit_count())


def before_the_flop(hole: int) -> Matchups:
    """Suits matter only in being alike or not, which leaves 169 hands to work out."""
    first, second = (hole & -hole).bit_length() - 1, hole.bit_length() - 1
    low, high = sorted((first % 13, second % 13))
    return starting(1 << low | 1 << high + (0 if first // 13 == second // 13 else 13))


@cache
def starting(hole: int) -> Matchups:
    return _compare(hole, 0)


@lru_cache(maxsize=32)
def on_the_board(hole: int, board: int) -> Matchups:
    return _compare(hole, board)


def _compare(hole: int, board: int) -> Matchups:
    order = ranked(board) if board else holdings()
    run_outs = cycle([(full, score(hole | full)) for full in _run_outs(hole, board)])
    river, every_other = board.bit_count() == 5, cycle((2, 0))
    found = Matchups([[0] * TIERS for _ in range(TIERS)], [[0] * TIERS for _ in range(TIERS)])
    for hands, won, (start, end) in zip(*found, pairwise(EDGES), strict=True):
        for theirs in order[round(start * len(order)) : round(end * len(order))]:
            if theirs & hole:
                continue
            tier = _TIER_BEFORE_THE_FLOP[theirs]
            stands_for = 1 if tier < len(_DEALS) else next(every_other)
            if not stands_for:
                continue
            deals = left = 1 if river or stands_for > 1 else _DEALS[tier]
            halves = 0
            while left:
                full, mine = next(run_outs)
                if not full & theirs:
                    other = score(theirs | full)
                    halves += (mine > other) + (mine >= other)
                    left -= 1
            hands[tier] += stands_for
            won[tier] += stands_for * halves / (2 * deals)
    return found


def _run_outs(hole: int, board: int) -> Iterator[int]:
    if not (to_come := 5 - board.bit_count()):
        yield board
        return
    cards = (card for card in _SAMPLE if not card & (hole | board))
    for _ in range(_RUN_OUTS[to_come]):
        if (full := board | sum(islice(cards, to_come))).bit_count() == 5 and not full & hole:
            yield full  # It had no card twice, as it can where one deck meets the next.
