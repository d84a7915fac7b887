"""How long a tournament takes at ten seconds a decision: `python -m bench.tournaments [RUNS]`.

The real rules run on a simulated clock, without a database. Half of the seats play like the `easy`
computer and half like the `sharp` one.
"""

import sys
from dataclasses import replace
from statistics import quantiles

from engine.games.cardroom.computer import LEVELS, decide
from engine.games.cardroom.history import CALL, FOLD
from engine.games.chance import Stream
from engine.games.dealer import Dealer
from engine.games.kinds.terms import Move, Mover
from engine.games.tournament.field import Field
from engine.games.tournament.seating import Tables, draw_seats, in_play
from engine.games.tournament.structure import SPEEDS
from engine.games.tournament.table import TournamentTable

DECISION_SECONDS = 10
RUNS = 100
SIZES = {"turbo": (9, 90), "normal": (9, 90), "duel": (2,)}


def _step(table: TournamentTable, seed: int) -> TournamentTable:
    hand = table.hand
    secret = f"{seed} {table.number} {table.hands_dealt if hand else table.hands_dealt + 1}"
    if not (hand and hand.actor):
        return table.timeout(Dealer(secret))
    sight = hand.sight(table.deck(Dealer(secret)))
    action = decide(LEVELS[hand.actor % len(LEVELS)], sight, Stream(secret, counter=table.turn))
    move = Move({FOLD: "fold", CALL: "call"}.get(action, "raise"), words=(str(action),))
    return table.play(Mover(hand.actor, 0), move, Dealer(secret))


def minutes(speed: str, entrants: int, seed: int) -> float:
    players = range(1, entrants + 1)
    field = Field.begin(SPEEDS[speed], players, draw_seats(Stream(str(seed)), entrants))
    tables: Tables = {}
    due: dict[int, tuple[object, int]] = {}  # By table: what it waits for, and until when.
    now = 0
    while True:
        field, tables = field.direct(tables, now, "secret")
        if field.over:
            return now / 60
        tables = in_play(tables)
        due = {number: due[number] for number in tables if number in due}
        for number, table in tables.items():
            wait = table.wait()
            if due.get(number, (None, 0))[0] != (awaited := (table.turn, wait.pace)):
                due[number] = (awaited, now + (wait.seconds or DECISION_SECONDS))
        number = min(due, key=lambda number: due[number][1])
        now = min(due[number][1], field.due_at)
        if now == field.due_at:
            field = field.when_due()
        else:
            tables[number] = replace(_step(tables[number], seed), ending=None)


def main(runs: int = RUNS) -> None:
    for speed, sizes in SIZES.items():
        for entrants in sizes:
            count = runs if entrants < 10 else max(2, runs // 10)
            low, middle, high = quantiles([minutes(speed, entrants, n) for n in range(count)], n=4)
            print(
                f"{speed} ({SPEEDS[speed].stack:,} chips, {SPEEDS[speed].level_seconds} s levels),"
                f" {entrants} players, {count} runs: median {middle:.0f} min,"
                f" quartiles {low:.0f} and {high:.0f}; expected {SPEEDS[speed].minutes(entrants)}",
                flush=True,
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
