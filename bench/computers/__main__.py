"""`python -m bench.computers`: whether any habit beats `sharp`, and the CPU that it takes."""

import argparse
import gc
import sys
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import fmean
from time import thread_time
from typing import NamedTuple

from bench.computers.family import FAMILY, Habit
from bench.computers.match import Player, Result, Setting, play, summarise
from bench.computers.opponents import OPPONENTS
from bench.computers.search import search
from engine.games.cardroom.computer import decide, equity
from engine.games.cardroom.sight import Sight
from engine.games.chance import Chance

LOSING_Z, WINNING_Z = -2.0, 3.0  # It may lose to no habit, and must beat each of `OPPONENTS`.
MOST_MS = 20.0
ROUNDS = 6
CLOSEST = 2  # So many of the family are measured again, with the winners of the search.


class Deals(NamedTuple):
    search: int  # In each round.
    family: int
    closest: int
    timed: int


DEALS = {  # Short stacks swing less, so they need fewer.
    Setting(2, 100): Deals(200, 1000, 3000, 100),
    Setting(2, 20): Deals(80, 400, 1400, 50),
    Setting(6, 100): Deals(60, 250, 800, 30),
    Setting(6, 20): Deals(50, 200, 600, 30),
}

sharp = partial(decide, "sharp")


def run(setting: Setting, seed: str, effort: float) -> tuple[list[str], bool]:
    """The report on one setting, and whether it met the targets."""
    deals = Deals(*(max(2, round(effort * count)) for count in DEALS[setting]))

    def measure(field: Mapping[str, Player], count: int, stage: str) -> dict[str, Result]:
        nets = play(sharp, list(field.values()), setting, count, f"{seed} {stage}")
        results = zip(field, (summarise(each, setting.seats) for each in nets), strict=True)
        return dict(sorted(results, key=lambda named: named[1].rate))

    bred = search(sharp, setting, ROUNDS, deals.search, seed)
    winners = dict(zip(("search-best", "search-average"), bred, strict=True))
    family = measure(_players(FAMILY) | OPPONENTS, deals.family, "family")
    simple = {name: family.pop(name) for name in OPPONENTS}
    closest = {name: FAMILY[name] for name in list(family)[:CLOSEST]}
    again = measure(_players(winners | closest), deals.closest, "closest")
    spent = _milliseconds(setting, deals.timed, seed)

    lines = [f"\n{setting.seats} seats, {setting.blinds} big blinds"]
    lines += _table("The family", family, LOSING_Z)
    lines += _table("The closest, on new deals", again, LOSING_Z)
    lines += _table("One idea each", simple, WINNING_Z)
    lines += [f"{name}: {_describe(habit)}" for name, habit in winners.items()]
    slow = "  MISS" if max(spent) > MOST_MS else ""
    lines += [f"A decision took {fmean(spent):.1f} ms of CPU, and {max(spent):.1f} at worst.{slow}"]
    return lines, not any(line.endswith("MISS") for line in lines)


def _players(habits: Mapping[str, Habit]) -> dict[str, Player]:
    return {name: habit.move for name, habit in habits.items()}


def _table(title: str, results: Mapping[str, Result], least_z: float) -> list[str]:
    return [f"{title:<28}  Hands   bb/100     SE      z"] + [
        f"  {name:<26}{result.hands:>7,} {result.rate:>+8.1f} {result.error:>6.1f}"
        f" {result.z:>6.1f}{'' if result.z > least_z else '  MISS'}"
        for name, result in results.items()
    ]


def _describe(habit: Habit) -> str:
    return " ".join(f"{name}={value:g}" for name, value in habit._asdict().items())


def _milliseconds(setting: Setting, deals: int, seed: str) -> list[float]:
    """With nothing yet worked out about the cards. The faster of two tries leaves out stalls."""
    spent = []

    def timed(sight: Sight, chance: Chance) -> int:
        tries = []
        for _ in range(2):
            for cached in (equity.ranked, equity.on_the_board, equity.starting):
                cached.cache_clear()
            start = thread_time()
            action = sharp(sight, chance)
            tries.append(1000 * (thread_time() - start))
        spent.append(min(tries))
        return action

    gc.freeze()  # Or a sweep of all that is loaded is charged to whichever decision it falls in.
    play(timed, [FAMILY["loose-aggressive"].move], setting, deals, f"{seed} timed")
    return spent


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seats", nargs="+", type=int, choices=(2, 6), default=(2, 6))
    parser.add_argument("--blinds", nargs="+", type=int, choices=(20, 100), default=(100, 20))
    parser.add_argument("--effort", type=float, default=1, help="multiplies the number of deals")
    parser.add_argument("--jobs", type=int, choices=range(1, 5), default=2, help="cores to use")
    parser.add_argument("--seed", default="held-out", help="tune on any but the default")
    options = parser.parse_args()

    settings = [Setting(seats, blinds) for seats in options.seats for blinds in options.blinds]
    job, met = partial(run, seed=options.seed, effort=options.effort), []
    with ProcessPoolExecutor(options.jobs) as pool:
        for lines, passed in (pool.map if options.jobs > 1 else map)(job, settings):
            print(*lines, sep="\n", flush=True)
            met.append(passed)
    print(f"\n{sum(met)} of {len(met)} settings met every target.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
