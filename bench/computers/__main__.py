"""`python -m bench.computers`: whether `sharp` beats each opponent, and the CPU that it takes."""

import argparse
import gc
import sys
from statistics import fmean
from time import thread_time

from bench.computers.match import Player, play_set, summarise
from bench.computers.opponents import OPPONENTS
from engine.games.cardroom.computer import decide
from engine.games.cardroom.rules import load_rules
from engine.games.cardroom.sight import Sight
from engine.games.chance import Chance

LEAST_Z = 3
MOST_MS = 20
SETS = {  # By seats. A match gets more where the edge is small beside the swings.
    2: {
        "always-call": 300,
        "always-all-in": 12_000,
        "always-min-raise": 500,
        "premium-only": 2000,
        "easy": 2000,
    },
    6: {
        "always-call": 200,
        "always-all-in": 2000,
        "always-min-raise": 300,
        "premium-only": 10_000,
        "easy": 800,
    },
}


class Timed:
    """A player, and the CPU that each of its decisions took."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self.spent_ms: list[float] = []

    def __call__(self, sight: Sight, chance: Chance) -> int:
        start = thread_time()
        action = self._player(sight, chance)
        self.spent_ms.append(1000 * (thread_time() - start))
        return action


def run_match(name: str, seats: int, sets: int, seed: str) -> bool:
    """Prints the match's row, and says whether it met the targets."""
    sharp = Timed(lambda sight, chance: decide("sharp", sight, chance))
    opponent = Timed(OPPONENTS[name])
    match_seed = f"{seed} {name} {seats}"
    result = summarise([play_set(sharp, opponent, seats, match_seed, n) for n in range(sets)])
    met = result.z > LEAST_Z and max(sharp.spent_ms + opponent.spent_ms) <= MOST_MS
    print(
        f"{seats:>5}  {name:<16} {sets * seats:>7,} {result.rate:>+8.1f} {result.error:>7.1f}"
        f" {result.z:>5.1f} {_cpu(sharp):>12} {_cpu(opponent):>12}  {'' if met else 'MISS'}",
        flush=True,
    )
    return met


def _cpu(player: Timed) -> str:
    return f"{fmean(player.spent_ms):.1f} / {max(player.spent_ms):.1f}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", nargs="+", choices=OPPONENTS, default=list(OPPONENTS))
    parser.add_argument("--seats", nargs="+", type=int, choices=SETS, default=list(SETS))
    parser.add_argument("--sets", type=int, help="mirrored sets in each match")
    parser.add_argument("--seed", default="held-out", help="tune on any but the default")
    options = parser.parse_args()
    if options.sets is not None and options.sets < 2:
        parser.error("--sets must be at least 2")

    load_rules()
    gc.freeze()  # Or a sweep of PokerKit's tables is charged to whichever decision it falls in.
    print("CPU is in ms for a decision, mean / worst.")
    print("Seats  Opponent           Hands   bb/100      SE     z    Sharp CPU Opponent CPU")
    met = [
        run_match(name, seats, options.sets or SETS[seats][name], options.seed)
        for seats in options.seats
        for name in options.against
    ]
    print(f"{sum(met)} of {len(met)} matches had z over {LEAST_Z} and no move over {MOST_MS} ms.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
