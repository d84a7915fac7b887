"""One player against a table of another, with each deal played once from every seat."""

from collections.abc import Callable, Sequence
from functools import cache
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from engine.games.cardroom.blinds import first_lineup
from engine.games.cardroom.history import FOLD, Deal, Position
from engine.games.cardroom.rules import replay
from engine.games.cardroom.sight import Sight
from engine.games.cards import DECK_SIZE
from engine.games.chance import Chance, Stream, shuffled

Player = Callable[[Sight, Chance], int]

BIG_BLIND = 10
STACK = 100 * BIG_BLIND


class Result(NamedTuple):
    rate: float  # Big blinds per 100 hands.
    error: float

    @property
    def z(self) -> float:
        return self.rate / self.error if self.error else 0.0


def play_set(hero: Player, opponent: Player, seats: int, seed: str, number: int) -> list[int]:
    """The hero's net from each seat of one deal. A seat keeps its cards and its chance."""
    deck = tuple(shuffled(DECK_SIZE, Stream(seed, "deck", number)))
    lineup = first_lineup({seat: seat for seat in range(seats)}, seats - 1, BIG_BLIND)
    deal = Deal("holdem", (STACK,) * seats, BIG_BLIND, lineup.forced_bets)
    holes = replay(deck, deal, ()).holes

    @cache  # The hands of a set often start alike.
    def after(actions: tuple[int, ...]) -> Position:
        return replay(deck, deal, actions).position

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
