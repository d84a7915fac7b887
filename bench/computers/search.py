"""Breeds the habit that does best against a player."""

from collections.abc import Sequence
from math import exp, log
from random import Random
from statistics import fmean

from bench.computers.family import ALL_IN, FAMILY, SIZES, Habit
from bench.computers.match import Player, Setting, play

PARENTS, CHILDREN = 8, 16


def search(hero: Player, setting: Setting, rounds: int, deals: int, seed: str) -> list[Habit]:
    """The best that was bred, and the average of the last parents, which evens out their luck.

    It starts from the family. Each round has new deals, and a habit is judged on all that it has
    played, against the others in the same round and with less credit for a short record.
    """
    random, field = Random(f"{seed} {setting}"), list(FAMILY.values())
    leads: dict[Habit, list[float]] = {}
    parents: list[Habit] = []
    for number in range(rounds):
        players = [habit.move for habit in field]
        costs = list(map(fmean, play(hero, players, setting, deals, f"{seed} search {number}")))
        par = fmean(costs[:PARENTS] if parents else sorted(costs)[:PARENTS])
        for habit, cost in zip(field, costs, strict=True):
            leads.setdefault(habit, []).append(par - cost)
        parents = sorted(field, key=lambda h: -sum(leads[h]) / (len(leads[h]) + 2))[:PARENTS]
        field = [*parents, *(_child(parents, random) for _ in range(CHILDREN))]
    bred = (habit for habit in parents if habit not in FAMILY.values())
    return [next(bred, parents[0]), _average(parents)]


def _child(parents: Sequence[Habit], random: Random) -> Habit:
    genes = []
    for name, *pair in zip(Habit._fields, *random.sample(parents, 2), strict=True):
        gene = random.choice(pair)
        if random.random() < 0.25:
            if name in SIZES:
                gene = min(ALL_IN, max(0.05, gene * exp(random.gauss(0, 0.5))))
            else:
                gene = min(1, max(0, gene + random.gauss(0, 0.04 + 0.3 * min(gene, 0.6))))
        genes.append(round(gene, 2))
    return Habit(*genes)


def _average(habits: Sequence[Habit]) -> Habit:
    genes = zip(Habit._fields, zip(*habits, strict=True), strict=True)
    means = (exp(fmean(map(log, each))) if name in SIZES else fmean(each) for name, each in genes)
    return Habit(*(round(mean, 2) for mean in means))
