"""Each known hand's chance of winning, with some of the board still to come.

It can take a few tenths of a second, so it is for a thread, and never for an action.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations

from engine.games.cardroom.ranking import DECK, card_set, score
from engine.games.chance import Stream
from engine.games.kinds.terms import Cards

SAMPLES = 5000  # Before the flop. The standard error is then at most 0.7 of a point.

Board = Sequence[int]  # A set of one card for each.


def chances(holes: Sequence[Cards], board: Cards) -> list[float]:
    """The share of a pot that each wins, on average. It is exact from the flop on."""
    [shares] = chances_by_pot(holes, board, [range(len(holes))])
    return shares


def chances_by_pot(
    holes: Sequence[Cards],
    board: Cards,
    pots: Sequence[Sequence[int]],
    pause: Callable[[], None] = lambda: None,
) -> list[list[float]]:
    """For each pot, given by the indexes of the hands that contest it, every hand's share.

    `pause` is called for each board, so that the thread can give way.
    """
    scorers, won, boards = list(map(_scorer, holes)), [[0.0] * len(holes) for _ in pots], 0
    for full in _boards(holes, board):
        pause()
        boards += 1
        scores = [scorer(full) for scorer in scorers]
        for rivals, shares in zip(pots, won, strict=True):
            best = max(scores[rival] for rival in rivals)
            winners = [rival for rival in rivals if scores[rival] == best]
            for winner in winners:
                shares[winner] += 1 / len(winners)
    return [[share / boards for share in shares] for shares in won]


def _boards(holes: Sequence[Cards], board: Cards) -> Iterator[Board]:
    """The sample depends on the cards alone, so the same hands always get the same figures."""
    dealt = [card_set([card]) for card in board]
    seen = sum(map(card_set, holes)) + sum(dealt)
    unseen = [card for card in DECK if not card & seen]
    if board:
        yield from ((*dealt, *rest) for rest in combinations(unseen, 5 - len(board)))
        return
    chance = Stream("odds", str(seen))
    draws = [chance.draw(len(unseen) - place, SAMPLES) for place in range(5)]
    for picks in zip(*draws, strict=True):
        for place, pick in enumerate(picks):
            unseen[place], unseen[place + pick] = unseen[place + pick], unseen[place]
        yield unseen[:5]


def _scorer(hole: Cards) -> Callable[[Board], int]:
    if len(hole) == 2:
        held = card_set(hole)
        return lambda board: score(held + sum(board))
    twos = [card_set(two) for two in combinations(hole, 2)]

    @cache
    def with_three(three: int) -> int:
        return max(score(two | three) for two in twos)

    return lambda board: max(with_three(a | b | c) for a, b, c in combinations(board, 3))
