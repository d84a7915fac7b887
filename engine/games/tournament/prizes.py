"""How a tournament's prize pool is shared out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction

from engine.games.splitting import split

_PERCENTS = {1: (100,), 2: (65, 35), 3: (50, 30, 20)}


def places_paid(entrants: int, chosen: int = 0) -> int:
    if chosen:
        return max(1, min(chosen, entrants))
    if entrants >= 20:
        return (entrants + 3) // 6
    return 3 if entrants >= 8 else 2 if entrants >= 5 else 1


def ladder(entrants: int, pool: int, chosen: int = 0) -> list[int]:
    """From first place down. Each is rounded down, and the winner has the odd chips."""
    places = places_paid(entrants, chosen)
    weights = [Fraction(2, 2 * place + 1) for place in range(1, places + 1)]
    if places in _PERCENTS and (chosen or entrants < 20):
        weights = list(map(Fraction, _PERCENTS[places]))
    _, *rest = (int(pool * weight / sum(weights)) for weight in weights)
    return [pool - sum(rest), *rest]


def by_place(places: Mapping[int, int], prizes: Sequence[int]) -> dict[int, int]:
    """By player. Those who tie share the prizes of the places they fill, odd chips one each."""
    won: dict[int, int] = {}
    for place in set(places.values()):
        tied = [player for player in places if places[player] == place]
        won |= split(sum(prizes[place - 1 : place - 1 + len(tied)]), tied)
    return won


def icm_values(stacks: Mapping[int, int], prizes: Sequence[int]) -> dict[int, Fraction]:
    """What each stack is worth, if each place in turn goes to a random chip among those left."""
    worth = dict.fromkeys(stacks, Fraction(0))
    chances = {frozenset(stacks): Fraction(1)}  # That exactly these have yet to be placed.
    for prize in prizes[: len(stacks)]:
        next_chances: defaultdict[frozenset[int], Fraction] = defaultdict(Fraction)
        for left, chance in chances.items():
            chips = sum(stacks[player] for player in left)
            for player in left:
                takes_it = chance * stacks[player] / chips
                worth[player] += takes_it * prize
                next_chances[left - {player}] += takes_it
        chances = next_chances
    return worth


def by_icm(stacks: Mapping[int, int], prizes: Sequence[int]) -> dict[int, int]:
    """In whole chips. The odd ones go to those who lost most in being rounded down."""
    worth = icm_values(stacks, prizes)
    won = {player: int(value) for player, value in worth.items()}
    odd = sum(prizes[: len(stacks)]) - sum(won.values())
    for player in sorted(won, key=lambda p: (won[p] - worth[p], -stacks[p]))[:odd]:
        won[player] += 1
    return won
