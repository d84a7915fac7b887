"""What a picture costs to draw and send: `python -m bench.pictures`.

Sprites are warm and no finished picture is reused. Each picture is timed three times and the
middle one kept, so that "worst" is the dearest picture and not a hiccup of the machine.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from random import Random
from statistics import median
from time import thread_time

from bot.art import pictures
from bot.art.pictures import Cards, Picture, SeatPicture
from bot.art.render import render

SOLO_MS, SOLO_KB, TABLE_MS = 5, 40, 15
DECK = [rank + suit for rank in "23456789TJQKA" for suit in "shdc"]
NAMES = ("Ana", "Bartholomew", "Chidi", "Dee", "Emeka_99", "Fatima", "Gus", "Hana", "Ivo")


@dataclass(frozen=True, slots=True)
class Row:
    kind: str
    median_ms: float
    worst_ms: float
    largest_kb: float
    within_budget: bool


def _cards(rng: Random, least: int, most: int) -> Cards:
    return tuple(rng.sample(DECK, rng.randint(least, most)))


def _chips(rng: Random) -> str:
    return f"${rng.randrange(10 ** rng.randint(2, 7)):,}"


def _four_cards(rng: Random) -> Picture:
    values = sorted(rng.choices(range(1, 10), k=4), reverse=True)
    return pictures.FourCards(tuple(values), tuple({v for v in values if values.count(v) > 1}))


def _die(rng: Random) -> Picture:
    faces = rng.choice((6, 20, 100, 10**9))
    return pictures.Die(faces, rng.randint(1, faces))


def _blackjack(rng: Random) -> Picture:
    hands = tuple(_cards(rng, 2, 4) for _ in range(rng.choice((1, 1, 1, 1, 1, 2, 2, 4))))
    dealer = rng.choice(((rng.choice(DECK), "??"), _cards(rng, 2, 5)))
    return pictures.BlackjackFelt(dealer, SeatPicture(rng.choice(NAMES), _chips(rng), hands))


def _holdem(rng: Random) -> Picture:
    seats = tuple(
        SeatPicture(name, _chips(rng), (_cards(rng, 2, 2),), won=place == 0)
        for place, name in enumerate(rng.sample(NAMES, 2))
    )
    return pictures.HoldemFelt(_cards(rng, 0, 5), _chips(rng), seats)


def _chart(rng: Random) -> Picture:
    walk = accumulate(rng.randint(-300, 320) for _ in range(rng.randint(2, 200)))
    return pictures.Chart(
        tuple((1_700_000_000 + 9000 * step, abs(2000 + net)) for step, net in enumerate(walk))
    )


SOLOS: dict[str, Callable[[Random], Picture]] = {
    "four cards": _four_cards,
    "reels": lambda rng: pictures.Reels(
        tuple(rng.choices(("cherry", "lemon", "bell", "seven"), k=3))
    ),
    "wheel": lambda rng: pictures.Wheel(rng.randrange(37)),
    "dice": lambda rng: pictures.Dice(
        (rng.randint(1, 6), rng.randint(1, 6)), rng.choice((None, 4, 6, 9, 10))
    ),
    "coin": lambda rng: pictures.Coin(rng.choice(("heads", "tails"))),
    "die": _die,
    "one card": lambda rng: pictures.OneCard(rng.choice(DECK)),
    "blackjack": _blackjack,
    "own cards": lambda rng: pictures.Strip(_cards(rng, 2, 2)),
    "chart": _chart,
}
TABLES: dict[str, Callable[[Random], Picture]] = {
    "board": lambda rng: pictures.Strip(_cards(rng, 0, 5), 5),
    "hold'em result": _holdem,
}


def _cpu_ms(picture: Picture) -> float:
    start = thread_time()
    render(picture)
    return (thread_time() - start) * 1000


def measure(samples: int = 60, seed: int = 1) -> list[Row]:
    rows = []
    for kind, make in (SOLOS | TABLES).items():
        rng = Random(seed)
        batch = [make(rng) for _ in range(samples)]
        kb = max(len(render(picture)) for picture in batch) / 1000  # Also warms the sprites.
        passes = [[_cpu_ms(picture) for picture in batch] for _ in range(3)]
        times = [median(runs) for runs in zip(*passes, strict=True)]
        worst = max(times)
        within = worst <= TABLE_MS if kind in TABLES else worst <= SOLO_MS and kb <= SOLO_KB
        rows.append(Row(kind, median(times), worst, kb, within))
    return rows


def main() -> None:
    print(f"{'Picture':<22}{'Median ms':>10}{'Worst ms':>10}{'Largest KB':>12}  Budget")
    for row in measure():
        print(
            f"{row.kind:<22}{row.median_ms:>10.1f}{row.worst_ms:>10.1f}{row.largest_kb:>12.1f}"
            f"  {'within' if row.within_budget else 'OVER'}"
        )


if __name__ == "__main__":
    main()
