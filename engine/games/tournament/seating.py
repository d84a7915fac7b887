"""Who sits at which table. A player is only ever moved from a table that is between hands."""

from collections.abc import Callable, Iterable, Sequence

from engine.games.chance import Chance, shuffled
from engine.games.frozen import replace
from engine.games.tournament.structure import Structure
from engine.games.tournament.table import Entrant, TournamentTable
from engine.games.tournament.wording import Gone

MAX_ENTRANTS = 90
MOVED = Gone(moved=True)
Tables = dict[int, TournamentTable]
"""By number."""


def draw_seats(chance: Chance, entrants: int) -> list[int]:
    """The entrants, counted from 0, in the order in which they are seated."""
    return list(shuffled(entrants, chance))


def in_play(tables: Tables) -> Tables:
    return {number: table for number, table in tables.items() if not table.closing}


def reseated(
    tables: Tables,
    arriving: Sequence[Entrant],
    structure: Structure,
    new_table: Callable[[int], TournamentTable],
) -> Tables:
    """As few tables as seat everyone, within one player of each other, as far as can be now.

    The last is always table 0.
    """
    tables = dict(tables)
    wanted = structure.tables_for(len(arriving) + sum(len(t.players) for t in tables.values()))
    if wanted == 1 and 0 not in tables:
        tables[0] = new_table(0)
    while len(tables) < wanted:
        number = max(tables, default=0) + 1
        tables[number] = new_table(number)

    def size(number: int) -> int:
        return len(tables[number].players)

    def between_hands() -> list[int]:
        return [number for number, table in in_play(tables).items() if not table.hand]

    def seat(entrants: Iterable[Entrant]) -> None:
        for entrant in entrants:
            number = 0 if wanted == 1 else min(in_play(tables), key=size)
            tables[number] = tables[number].with_entrant(entrant)

    def take(number: int, player: int) -> Entrant:
        entrant = tables[number].entrant(player)
        tables[number] = tables[number].without(player, MOVED)
        return entrant

    for number in sorted(between_hands(), key=lambda number: (size(number), -number)):
        if len(in_play(tables)) > wanted and (number or wanted > 1):
            leaving = [take(number, player) for player in tables[number].players]
            tables[number] = replace(tables[number], closing=True)
            seat(leaving)
    seat(arriving)
    while wanted > 1 and (idle := between_hands()):
        longest = max(idle, key=size)
        if size(longest) - min(map(size, in_play(tables))) < 2:
            break
        seat([take(longest, tables[longest].due_the_big_blind())])
    return tables
