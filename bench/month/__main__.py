"""`python -m bench.month [SERVERS]` prints who leads what. It fails if a week goes to an idler."""

import asyncio
import random
import sys
from collections import Counter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from bench.month.crowd import KINDS, SPARES, Server
from data.rows import MAX_CHIPS
from engine.admin.configuring import PRESETS
from engine.casino import Casino
from engine.fairness.entropy import SeededEntropy
from engine.players.boards import BoardChoice
from engine.words.durations import DAY

SERVERS, DAYS = 10, 28
MONDAY = 20_458 * DAY


def _shares(kinds: Counter[str]) -> str:
    return ", ".join(f"{kind} {number}" for kind, number in kinds.most_common())


async def _top(server: Server, board: str) -> list[tuple[int, int]]:
    page = await server.casino.boards.page(server.ask(), BoardChoice(board))
    return [(line.user_id, line.score) for line in page.standings]


async def month(db: Path, preset: str, count: int) -> bool:
    now = MONDAY
    casino = await Casino.open(db, clock=lambda: now, entropy=SeededEntropy(1))
    await casino.running.stop()  # No clock is waited for.
    servers = [Server(casino, n + 1, MONDAY, random.Random(n)) for n in range(count)]
    leaders: list[list[int]] = []
    capped_on: dict[int, int] = {}
    try:
        for server in servers:
            await casino.configuring.set_up(server.ask(), PRESETS[preset])
        for day in range(DAYS):
            await asyncio.gather(*(server.play_a_day(day) for server in servers))
            now += DAY
            await casino.calendar.run()
            firsts = [(await _top(server, "bankroll"))[0] for server in servers]
            leaders.append([user_id for user_id, _ in firsts])
            capped_on = {n: day + 1 for n, f in enumerate(firsts) if f[1] == MAX_CHIPS} | capped_on

        print(f"{preset}: {count} servers, {DAYS} days")
        first_capped = f", first on day {median(capped_on.values()):.0f}" if capped_on else ""
        print(f"  servers in which someone reached the cap: {len(capped_on)}{first_capped}")
        for board in "bankroll", "winnings":
            tops = [[s.kinds[user_id] for user_id, _ in await _top(s, board)] for s in servers]
            print(f"  leads on {board}: {_shares(Counter(top[0] for top in tops))}")
            print(f"    in its top ten: {_shares(Counter(kind for top in tops for kind in top))}")
        changes = [
            sum(leaders[day][n] != leaders[day - 1][n] for day in range(14, DAYS))
            for n in range(count)
        ]
        print(f"  changes of the bankroll's lead after day 14: median {median(changes):.0f}")
        won: Counter[str] = Counter()
        first_weeks = 0
        for server in servers:
            weeks, _ = await casino.contest.champions(server.ask())
            for week in weeks:
                for user_id in map(int, week.names):
                    won[kind := server.kinds[user_id]] += 1
                    joined = MONDAY // DAY + server.joins_on(user_id)
                    first_weeks += kind == "late joiner" and week.monday == joined
        print(f"  weeks won or shared, of {count * DAYS // 7}: {_shares(won)}")
        print(
            f"  late joiners who won their first week: {first_weeks}"
            f" of {count * KINDS['late joiner']}"
        )
        differences = await casino.check()
        print(f"  differences in the books: {len(differences)}", flush=True)
        return not (differences or won["claimer"])
    finally:
        await casino.close()


def main(count: int = SERVERS) -> int:
    print(f"Each server has: {_shares(Counter(KINDS))}; and the exploiter {SPARES} new accounts")
    with TemporaryDirectory() as folder:
        sound = [asyncio.run(month(Path(folder, name), name, count)) for name in PRESETS]
    return 0 if all(sound) else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
