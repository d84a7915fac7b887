"""Each known hand's chance of winning, with some of the board still to come.

It can take a few tenths of a second, so it is for a thread, and never for an action.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations

from engine.games.cardroom.ranking import DECK, card_set, score
from engine.games.chance import Stream
from engine.games.kinds.terms import Cards, Matchup

# Boards that are sampled before the flop. The standard error is at most 0.7 of a point, and 0.5
# for up to eight hole cards, which are quick enough to have twice as many.
SAMPLES = 5000
SAMPLES_AGAINST_STRANGERS = {2: 10_000, 4: 2500}  # By hole cards. At most 0.5 of a point, and 1.

Board = Sequence[int]  # A set of one card for each.
Pause = Callable[[], None]  # Called at every board. It may let other threads run, or raise.


def _go_on() -> None:
    pass


def chances_in(matchup: Matchup, pause: Pause = _go_on) -> list[float]:
    if matchup.strangers:
        return [_against_strangers(matchup, pause)]
    return chances(matchup.holes, matchup.board, pause)


def chances(holes: Sequence[Cards], board: Cards, pause: Pause = _go_on) -> list[float]:
    """The share of a pot that each wins, on average. It is exact from the flop on."""
    [shares] = chances_by_pot(holes, board, [range(len(holes))], pause)
    return shares


def chances_by_pot(
    holes: Sequence[Cards], board: Cards, pots: Sequence[Sequence[int]], pause: Pause = _go_on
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


def _against_strangers(matchup: Matchup, pause: Pause) -> float:
    """Their cards are sampled along with the board, on every street."""
    [hole], dealt = matchup.holes, [card_set([card]) for card in matchup.board]
    size, to_come, own, won = len(hole), 5 - len(dealt), _scorer(hole), 0.0
    drawn, samples = to_come + size * matchup.strangers, SAMPLES_AGAINST_STRANGERS[size]
    for cards in _sample(card_set(hole) + sum(dealt), drawn, samples):
        pause()
        board = (*dealt, *cards[:to_come])
        to_beat, winners = own(board), 1
        usable = [sum(board)] if size == 2 else list(map(sum, combinations(board, 3)))
        for at in range(to_come, drawn, size):
            twos = combinations(cards[at : at + size], 2)
            rival = max(score(a | b | rest) for a, b in twos for rest in usable)
            if rival > to_beat:
                break
            winners += rival == to_beat
        else:
            won += 1 / winners
    return won / samples


def _boards(holes: Sequence[Cards], board: Cards) -> Iterator[Board]:
    dealt = [card_set([card]) for card in board]
    seen = sum(map(card_set, holes)) + sum(dealt)
    if board:
        return ((*dealt, *rest) for rest in combinations(_unseen(seen), 5 - len(board)))
    return _sample(seen, 5, SAMPLES * (2 if seen.bit_count() <= 8 else 1))


def _unseen(seen: int) -> list[int]:
    return [card for card in DECK if not card & seen]


def _sample(seen: int, cards: int, samples: int) -> Iterator[list[int]]:
    """It depends on the cards alone, so the same hands always get the same figures."""
    chance, unseen = Stream("odds", str(seen)), _unseen(seen)
    draws = [chance.draw(len(unseen) - place, samples) for place in range(cards)]
    for picks in zip(*draws, strict=True):
        for place, pick in enumerate(picks):
            unseen[place], unseen[place + pick] = unseen[place + pick], unseen[place]
        yield unseen[:cards]


def _scorer(hole: Cards) -> Callable[[Board], int]:
    if len(hole) == 2:
        held = card_set(hole)
        return lambda board: score(held + sum(board))
    twos = [card_set(two) for two in combinations(hole, 2)]

    @cache
    def with_three(three: int) -> int:
        return max(score(two | three) for two in twos)

    return lambda board: max(with_three(a | b | c) for a, b, c in combinations(board, 3))
