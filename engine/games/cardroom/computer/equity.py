"""How a hand fares at showdown, found by dealing the rest of it many times."""

from collections.abc import Iterator, Sequence
from itertools import chain, cycle

from engine.games.cardroom.computer.spot import Spot
from engine.games.cardroom.ranking import DECK, score
from engine.games.chance import Chance

_SCORES_PER_DECISION = 1000  # Shared among the players, so a full table takes no longer.


def showdowns(
    spot: Spot, ranges: Sequence[Sequence[int]], chance: Chance, deals: int
) -> Iterator[tuple[int, list[int]]]:
    """This seat's score and each rival's, deal after deal.

    Two rivals may be given the same card. Dealing again until narrow ranges fit together would
    take a time that has no bound.
    """
    to_come = 5 - spot.board.bit_count()
    picks = [[held[i] for i in chance.draw(len(held), deals)] for held in ranges]
    # Twice as many as the boards need, since cards already out are passed over.
    cards = chain((DECK[i] for i in chance.draw(len(DECK), 2 * to_come * deals)), cycle(DECK))
    for holes in zip(*picks, strict=True):
        board, out = spot.board, spot.board | spot.hole
        for hole in holes:
            out |= hole
        while board.bit_count() < 5:
            if not (card := next(cards)) & out:
                board |= card
                out |= card
        yield score(spot.hole | board), [score(hole | board) for hole in holes]


def equities(spot: Spot, ranges: Sequence[Sequence[int]], chance: Chance) -> list[float]:
    """This seat's share of a pot against the first rival, the first two, and so on."""
    won = [0.0] * len(ranges)
    deals = list(showdowns(spot, ranges, chance, _SCORES_PER_DECISION // (len(ranges) + 1)))
    for mine, theirs in deals:
        winners = 1
        for index, other in enumerate(theirs):
            if other > mine:
                break
            if other == mine:
                winners += 1
            won[index] += 1 / winners
    return [pots / len(deals) for pots in won]
