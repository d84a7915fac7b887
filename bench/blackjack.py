"""`python -m bench.blackjack`: the house edge under basic strategy, through the real rules."""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from math import sqrt

from engine.games.blackjack.rules import Deal, new_shoe
from engine.games.blackjack.strategy import best_move
from engine.games.chance import Stream

PLAYER, BET = 1, 2  # An even bet, so that no half chip is rounded.
CHUNK = 50_000
EXPECTED = (0.003, 0.004)


def play(seed: str, rounds: range) -> Counter[int]:
    """How often each net came up."""
    nets: Counter[int] = Counter()
    for number in rounds:
        shoe = new_shoe(Stream(seed, counter=number))
        deal = Deal.start({PLAYER: BET}, shoe)
        if deal.asked:
            deal = deal.insure(PLAYER, False, shoe)
        while not deal.over:
            deal = deal.play(best_move(deal.hand.cards, deal.dealer[0], deal.moves(BET)), shoe)
        nets[deal.payout(PLAYER) - deal.stake(PLAYER)] += 1
    return nets


def house_edge(nets: Counter[int]) -> tuple[float, float]:
    """The edge as a share of the opening bet, and its standard error."""
    hands = nets.total()
    mean = sum(net * times for net, times in nets.items()) / hands
    variance = sum((net - mean) ** 2 * times for net, times in nets.items()) / (hands - 1)
    return -mean / BET, sqrt(variance / hands) / BET


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=2_000_000)
    parser.add_argument("--seed", default="bubkiss")
    options = parser.parse_args()
    if options.hands < 2:
        parser.error("--hands must be at least 2")
    chunks = [range(n, min(n + CHUNK, options.hands)) for n in range(0, options.hands, CHUNK)]
    nets: Counter[int] = Counter()
    with ProcessPoolExecutor() as pool:
        for found in pool.map(play, [options.seed] * len(chunks), chunks):
            nets += found
            print(f"\r{nets.total():,} hands", end="", file=sys.stderr)
    edge, error = house_edge(nets)
    within = EXPECTED[0] - 3 * error <= edge <= EXPECTED[1] + 3 * error
    print(f"\nHouse edge {edge:.3%}, standard error {error:.3%}, over {nets.total():,} hands:")
    print(f"{'within' if within else 'NOT within'} three standard errors of 0.3% to 0.4%.")
    return 0 if within else 1


if __name__ == "__main__":
    sys.exit(main())
