"""`python -m bench.crash [--rounds 100] [--seed N] [--postgres]`"""

import argparse
import asyncio
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bench import crash
from bench.crash.evidence import Evidence
from bench.crash.on_postgres import cluster_test, plan
from bench.crash.trial import crash_test
from bench.postgres import throwaway


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.crash", description=crash.__doc__)
    parser.add_argument("--rounds", type=int, default=100, help="how many kills or other mishaps")
    parser.add_argument(
        "--seed",
        type=int,
        default=random.randrange(10**6),
        help="fixes the plan of kills, but not the cards or the timing",
    )
    parser.add_argument("--postgres", action="store_true", help="two processes and standbys")
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be at least 1")
    print(f"Seed {args.seed}", flush=True)
    with TemporaryDirectory(prefix="bubkiss-crash-") as folder:
        trial: Evidence
        if args.postgres:
            with throwaway() as server:
                mishaps = plan(args.rounds, args.seed)
                trial = asyncio.run(cluster_test(server, Path(folder), mishaps, args.seed))
        else:
            trial = asyncio.run(crash_test(Path(folder, "casino.db"), args.rounds, args.seed))
    print(trial.summary())
    return 1 if trial.violations else 0


if __name__ == "__main__":
    sys.exit(main())
