"""Who is dealt in, and who posts what: the dead-button rule of a card room.

The big blind moves on by one player each hand. The small blind and the button follow it by seat,
even onto one that has emptied, so nobody gains or loses a blind when someone comes or goes.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from engine.games.cardroom.history import Forced, ForcedBet


class Marks(NamedTuple):
    """Seat numbers."""

    button: int
    small: int
    big: int


class Lineup(NamedTuple):
    """One hand's players, from left of the button round to it."""

    players: tuple[int, ...]
    forced_bets: tuple[ForcedBet, ...]
    marks: Marks
    dead_button: bool = False

    @property
    def big(self) -> int:
        """The player who pays the big blind."""
        return next(self.players[b.seat] for b in self.forced_bets if b.kind is Forced.BIG_BLIND)


def _owed(kinds: Iterable[Forced | None], big_blind: int) -> tuple[ForcedBet, ...]:
    """`kinds` is by seat."""
    return tuple(
        ForcedBet(seat, kind, big_blind // 2 if kind is Forced.SMALL_BLIND else big_blind)
        for seat, kind in enumerate(kinds)
        if kind
    )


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
    blinds = _owed((Forced.SMALL_BLIND, Forced.BIG_BLIND), big_blind)
    return Lineup(tuple(order), blinds, Marks(button, seats[order[0]], seats[order[1]]))


def next_lineup(
    seats: Mapping[int, int],
    last: Marks,
    big_blind: int,
    *,
    last_big: int,
    regulars: Collection[int],
    posting: Collection[int],
    owing: Collection[int] = (),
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

    def blind(player: int) -> Forced | None:
        if player == big:
            return Forced.BIG_BLIND
        if player not in free:
            return Forced.POST
        return Forced.SMALL_BLIND if dealt[player] == small else None

    marks = Marks(button, small, dealt[big])
    blinds = _owed(map(blind, order), big_blind)
    blinds += tuple(
        ForcedBet(seat, Forced.DEAD_BLIND, big_blind // 2)
        for seat, player in enumerate(order)
        if player in owing and blind(player) is Forced.POST
    )
    return Lineup(tuple(order), blinds, marks, dealt[order[-1]] != button)


def antes(lineup: Lineup, each: int, big_blind_pays: int) -> tuple[ForcedBet, ...]:
    if big_blind_pays:
        return (ForcedBet(lineup.players.index(lineup.big), Forced.BIG_ANTE, big_blind_pays),)
    return tuple(ForcedBet(seat, Forced.ANTE, each) for seat in range(len(lineup.players)) if each)


def straddle(lineup: Lineup, willing: Collection[int], chips: int) -> tuple[ForcedBet, ...]:
    """Only the player after the big blind may, and not if they are posting a blind already."""
    seat = (lineup.players.index(lineup.big) + 1) % len(lineup.players)
    if lineup.players[seat] not in willing or any(b.seat == seat for b in lineup.forced_bets):
        return ()
    return (ForcedBet(seat, Forced.STRADDLE, chips),)


def passed_over(seat: int, last: Marks, now: Marks) -> bool:
    """Whether a blind has just come to this seat, or gone by it."""
    if last.big < now.big:
        return last.big <= seat <= now.big
    return seat >= last.big or seat <= now.big


def _heads_up(seats: Mapping[int, int], big: int, big_blind: int) -> Lineup:
    """The button is the small blind."""
    [small] = (player for player in seats if player != big)
    marks = Marks(seats[small], seats[small], seats[big])
    return Lineup((big, small), _owed((Forced.BIG_BLIND, Forced.SMALL_BLIND), big_blind), marks)
