"""Who is dealt in, and who posts what: the dead-button rule of a card room.

The big blind moves on by one player each hand. The small blind and the button follow it by seat,
even onto one that has emptied, so nobody gains or loses a blind when someone comes or goes.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple


class Marks(NamedTuple):
    """Seat numbers."""

    button: int
    small: int
    big: int


class Lineup(NamedTuple):
    """One hand's players, from left of the button round to it."""

    players: tuple[int, ...]
    blinds: tuple[int, ...]  # Negative where a player posts to come in.
    marks: Marks
    dead_button: bool = False


def _clockwise(seats: Mapping[int, int], after: int) -> list[int]:
    return sorted(seats, key=lambda player: (seats[player] <= after, seats[player]))


def without_waiting(willing: Collection[int], regulars: Collection[int]) -> set[int]:
    """Those who were dealt the last hand, or everyone if that is too few for a game."""
    playing = {player for player in willing if player in regulars}
    return playing if len(playing) > 1 else set(willing)


def first_lineup(seats: Mapping[int, int], button: int, big_blind: int) -> Lineup:
    """`seats` has each player who is willing to play, and `button` is a seat that one has."""
    order = _clockwise(seats, button)
    if len(order) == 2:
        return _heads_up(seats, order[0], big_blind)
    blinds = (big_blind // 2, big_blind) + (0,) * (len(order) - 2)
    return Lineup(tuple(order), blinds, Marks(button, seats[order[0]], seats[order[1]]))


def next_lineup(
    seats: Mapping[int, int],
    last: Marks,
    big_blind: int,
    *,
    last_big: int,
    regulars: Collection[int],
    posting: Collection[int],
) -> Lineup:
    """`last_big` paid the last big blind, and may have come back to another seat since."""
    big = next(player for player in _clockwise(seats, last.big) if player != last_big)
    free = without_waiting(seats, regulars)
    dealt = {p: seat for p, seat in seats.items() if p == big or p in free or p in posting}
    if len(dealt) == 2:
        return _heads_up(dealt, big, big_blind)

    button, small = last.small, last.big
    unblinded = [p for p in _clockwise(dealt, small) if p != big and dealt[p] != small]
    order = _clockwise(dealt, button)
    if button == small or order[-1] not in unblinded:  # The blinds must not act last.
        button = dealt[unblinded[-1]]
        order = _clockwise(dealt, button)

    def blind(player: int) -> int:
        if player == big:
            return big_blind
        if player not in free:
            return -big_blind
        return big_blind // 2 if dealt[player] == small else 0

    marks = Marks(button, small, dealt[big])
    return Lineup(tuple(order), tuple(map(blind, order)), marks, dealt[order[-1]] != button)


def _heads_up(seats: Mapping[int, int], big: int, big_blind: int) -> Lineup:
    """The button is the small blind."""
    [small] = (player for player in seats if player != big)
    marks = Marks(seats[small], seats[small], seats[big])
    return Lineup((big, small), (big_blind, big_blind // 2), marks)
