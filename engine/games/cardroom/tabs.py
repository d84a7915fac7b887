"""A session's ledger: what each player has brought to a cash table, and taken from it."""

from collections.abc import Collection

from engine.games.kinds.cash import OTHERS, Tab
from engine.games.kinds.table import omitting

MAX_LINES = 25

Tabs = dict[int, Tab]


def adding(tabs: Tabs, player: int, *, bought: int = 0, cashed: int = 0) -> Tabs:
    """The line that has changed goes last, so the first is of whoever left longest ago."""
    had = tabs.get(player, Tab())
    return omitting(tabs, player) | {player: Tab(had.bought + bought, had.cashed + cashed)}


def unnamed(tabs: Tabs, player: int) -> Tabs:
    """Their sums stay, so that everyone else's still add up."""
    if player not in tabs:
        return tabs
    return adding(omitting(tabs, player), OTHERS, **tabs[player]._asdict())


def within_bounds(tabs: Tabs, seated: Collection[int]) -> Tabs:
    """A table that is open to all may never close."""
    if len(tabs) - (OTHERS in tabs) <= MAX_LINES:
        return tabs
    return unnamed(tabs, next(player for player in tabs if player not in (OTHERS, *seated)))
