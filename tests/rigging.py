"""Stacked chance: a test says what comes next, and the real rules draw it."""

from collections import deque

from engine.entropy import SeededEntropy
from engine.games import poker


class Stacked:
    def __init__(self, values):
        self._values = deque(values)

    def draw(self, sides, count=1):
        drawn = [self._values.popleft() for _ in range(count)]
        assert all(0 <= value < sides for value in drawn), f"{drawn} cannot come from {sides} sides"
        return drawn


class Rigged(SeededEntropy):
    """Each stack goes to the next secret that is drawn from, and stays with that secret."""

    def __init__(self, seed=0):
        super().__init__(seed)
        self.waiting = deque()
        self._stacks = {}

    def stack(self, *stacks):
        self.waiting.extend(stacks)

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
