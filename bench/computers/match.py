"""One player against a table of another, with each deal played once from every seat."""

from collections.abc import Callable, Sequence
from functools import cache
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from engine.games.chance import Chance, Stream, shuffled
from engine.games.cards import DECK_SIZE, card_names
from engine.games.cardroom.rules import FOLD, Position, hole_positions, replay
from engine.games.cardroom.sight import Sight

Player = Callable[[Sight, Chance], int]

SMALL_BLIND, BIG_BLIND = 5, 10
STACK = 100 * BIG_BLIND


class Result(NamedTuple):
    rate: float  # Big blinds per 100 hands.
    error: float

    @property
    def z(self) -> float:
        return self.rate / self.error if self.error else 0.0


def play_set(hero: Player, opponent: Player, seats: int, seed: str, number: int) -> list[int]:
    """The hero's net from each seat of one deal. A seat keeps its cards and its chance."""
    deck = list(shuffled(DECK_SIZE, Stream(seed, "deck", number)))
    holes = [card_names(deck[i] for i in hole_positions(seat, seats)) for seat in range(seats)]
    blinds = (BIG_BLIND, SMALL_BLIND) if seats == 2 else (SMALL_BLIND, BIG_BLIND)
    blinds_by_seat = (*blinds, *[0] * (seats - 2))

    @cache  # The hands of a set often start alike.
    def after(actions: tuple[int, ...]) -> Position:
        return replay(deck, [STACK] * seats, BIG_BLIND, actions, blinds_by_seat)

    def net_from(hero_seat: int) -> int:
        actions: tuple[int, ...] = ()
        while (seat := (position := after(actions)).actor) is not None:
            player = hero if seat == hero_seat else opponent
            chance = Stream(seed, f"move {len(actions)}", number)
            action = player(Sight(holes[seat], BIG_BLIND, position), chance)
            if action == FOLD and seat == hero_seat:
                break  # The rest of the hand cannot change the hero's net.
            actions += (action,)
        return position.stacks[hero_seat] - STACK

    return [net_from(seat) for seat in range(seats)]


def summarise(sets: Sequence[Sequence[int]]) -> Result:
    """The hands of a set share their cards, so it is the sets that are independent."""
    rates = [100 * fmean(nets) / BIG_BLIND for nets in sets]
    return Result(fmean(rates), stdev(rates) / sqrt(len(rates)))
