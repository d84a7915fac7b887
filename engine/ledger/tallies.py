"""How a result adds to a player's running totals and to their visit."""

from typing import NamedTuple

from data.rows import Account, Result, Tally
from engine.games.catalogue import GAMES

MAX_TOTAL = 10**17
"""Running totals stop here, so that even their sum over all games fits in 64 bits."""


class Visit(NamedTuple):
    """A stretch of play, from a first round to `/quit` or the last chip."""

    won: int
    lost: int
    pushed: int
    points: int
    net: int
    initial: int
    final: int
    place: int = 0  # Their best in a tournament, or 0.

    @property
    def hands(self) -> int:
        return self.won + self.lost + self.pushed

    @property
    def other_chips(self) -> int:
        """Gifts, daily chips, adjustments: what did not come from play."""
        return self.final - self.initial - self.net


def _plus(total: int, change: int) -> int:
    return max(-MAX_TOTAL, min(MAX_TOTAL, total + change))


def _better(place: int, other: int) -> int:
    """0 stands for no place."""
    return min(place, other) if place and other else place or other


def _verdict(game: str, result: Result) -> tuple[int, int, int]:
    """Hands won, lost and pushed. A win that the cap swallowed is a win; a guess is no hand."""
    if not GAMES[game].for_chips:
        return 0, 0, 0
    if result.place and not result.stake:  # A free tournament pays nobody, so the place decides.
        return (1, 0, 0) if result.place == 1 else (0, 1, 0)
    if result.payout == result.stake:
        return 0, 0, 1
    return (1, 0, 0) if result.payout > result.stake else (0, 1, 0)


def add_to_tally(tally: Tally, result: Result) -> Tally:
    won, lost, pushed = _verdict(tally.game, result)
    return Tally(
        tally.season_id,
        tally.user_id,
        tally.game,
        won=tally.won + won,
        lost=tally.lost + lost,
        pushed=tally.pushed + pushed,
        net=_plus(tally.net, result.net),
        best_win=max(tally.best_win, result.net),
        points=_plus(tally.points, result.points),
        cashed=tally.cashed + 1 if result.place and result.payout else tally.cashed,
        firsts=tally.firsts + 1 if result.place == 1 else tally.firsts,
        best_place=_better(tally.best_place, result.place),
    )


def add_to_visit(account: Account, game: str, result: Result) -> Account:
    """Count a result that has not been paid yet, starting a visit if none is under way."""
    won, lost, pushed = _verdict(game, result)
    return account._replace(
        visit_start=account.total if account.visit_start is None else account.visit_start,
        visit_won=account.visit_won + won,
        visit_lost=account.visit_lost + lost,
        visit_pushed=account.visit_pushed + pushed,
        visit_net=_plus(account.visit_net, result.net),
        visit_points=_plus(account.visit_points, result.points),
        visit_place=_better(account.visit_place, result.place),
    )


def with_scores(account: Account, tallies: list[Tally]) -> Account:
    """The account with the season's board scores worked out from its tallies."""
    points = wins = winnings = best_win = 0
    for tally in tallies:
        points += tally.points
        wins += tally.won
        if GAMES[tally.game].against_house:  # Chips from other players could be a disguised gift.
            winnings += tally.net
            best_win = max(best_win, tally.best_win)
    return account._replace(points=points, wins=wins, winnings=winnings, best_win=best_win)


def visit_of(account: Account) -> Visit | None:
    if account.visit_start is None:
        return None
    return Visit(
        won=account.visit_won,
        lost=account.visit_lost,
        pushed=account.visit_pushed,
        points=account.visit_points,
        net=account.visit_net,
        initial=account.visit_start,
        final=account.total,
        place=account.visit_place,
    )


def without_visit(account: Account) -> Account:
    return account._replace(
        visit_start=None,
        visit_won=0,
        visit_lost=0,
        visit_pushed=0,
        visit_net=0,
        visit_points=0,
        visit_place=0,
    )
