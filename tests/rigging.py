"""Stacked chance: a test says what comes next, and the real rules draw it."""

from collections import deque

from engine.fairness.entropy import SeededEntropy
from engine.games.cards import RANKS, SUITS, card_name
from engine.games.dealer import Dealer
from engine.games.poker import rules as poker


class Stacked:
    def __init__(self, values):
        self._values = deque(values)

    def draw(self, sides, count=1):
        drawn = [self._values.popleft() for _ in range(count)]
        assert all(0 <= value < sides for value in drawn), f"{drawn} cannot come from {sides} sides"
        return drawn


class Reshuffling(Dealer):
    """A table seals its deck before a test has stacked it."""

    def deck(self, shuffle):
        return tuple(shuffle(self.chance()))


class Rigged(SeededEntropy):
    """Each stack goes to the next secret that is drawn from, and stays with that secret."""

    def __init__(self, seed=0):
        super().__init__(seed)
        self.waiting = deque()
        self._stacks = {}

    def stack(self, *stacks):
        self.waiting.extend(stacks)

    def dealer(self, secret, seed=""):
        return Reshuffling(secret, seed, self.chance)

    def chance(self, secret, seed="", counter=0):
        key = (secret, seed, counter)
        if key not in self._stacks and self.waiting:
            self._stacks[key] = self.waiting.popleft()
        return Stacked(self._stacks[key]) if key in self._stacks else super().chance(*key)


def hands(*texts):
    """The swaps that bring these four-card hands to the top of a new deck."""
    deck, swaps = poker.init_deck(), []
    for top, value in enumerate(map(int, " ".join(texts).split())):
        found = deck.index(value, top)
        deck[top], deck[found] = deck[found], deck[top]
        swaps += [top, found]
    return swaps + [0] * (2 * poker.SWAPS - len(swaps))


def ball(number):
    return [number]


def dice(*faces):
    return [face - 1 for face in faces]


def _on_top(names, size, length):
    """The Fisher-Yates draws that put these cards first."""
    deck, draws = list(range(size)), []
    for top, name in enumerate(names):
        found = next(at for at in range(top, size) if card_name(deck[at]) == name)
        deck[top], deck[found] = deck[found], deck[top]
        draws.append(found - top)
    return draws + [0] * (length - len(draws))


def shoe(*hands, dealer, then=""):
    """A blackjack shoe. Drawing more than `then` holds fails the test."""
    dealt = [hand.split() for hand in (*hands, dealer)]
    names = [card for round_ in zip(*dealt, strict=True) for card in round_] + then.split()
    return _on_top(names, 312, len(names))


def deck(*holes, board):
    """A hold'em deck. The first hole cards go to the left of the button, the last to the button."""
    dealt = [card for round_ in zip(*map(str.split, holes), strict=True) for card in round_]
    *flop, turn, river = board.split()
    spare = (name for name in map(card_name, range(52)) if name not in [*dealt, *board.split()])
    return _on_top([*dealt, next(spare), *flop, next(spare), turn, next(spare), river], 52, 52)


def card_number(name: str) -> int:
    return RANKS.index(name[0]) + len(RANKS) * SUITS.index(name[1])
