"""Plays one poker hand from its deck, its deal and its actions.

PokerKit knows the rules. It takes half a second and 18 MB to import, so only a server that plays
poker loads it. Its state cannot be stored, so a restart replays each hand in play.
"""

from collections.abc import Sequence
from typing import Protocol

from engine.games.cardroom.history import Deal, History, Position
from engine.games.cards import card_names
from engine.games.dealer import Deck

MAX_KEPT, MAX_ENDED = 4096, 32


class _Betting(Protocol):
    actions: tuple[int, ...]

    def act(self, action: int) -> None: ...
    def position(self) -> Position: ...


_in_play: dict[tuple[Deck, Deal], _Betting] = {}
"""Unfinished hands as they were last replayed, so that the next action costs only itself."""
_just_ended: dict[tuple[Deck, Deal], _Betting] = {}
"""Computers think a hand through to its end a moment before their moves are played."""


def load_rules() -> None:
    from engine.games.cardroom import kit  # noqa: F401


def replay(deck: Deck, deal: Deal, actions: Sequence[int]) -> History:
    from engine.games.cardroom.kit import Betting

    hand = (deck, deal)
    betting = _in_play.pop(hand, None) or _just_ended.pop(hand, None)
    if not betting or betting.actions != tuple(actions[: len(betting.actions)]):
        betting = Betting(deck, deal)
    for action in actions[len(betting.actions) :]:
        betting.act(action)
    position = betting.position()
    kept, most = (_just_ended, MAX_ENDED) if position.actor is None else (_in_play, MAX_KEPT)
    if len(kept) >= most:
        del kept[next(iter(kept))]
    kept[hand] = betting
    return history_of(deck, deal, position)


def replay_apart(deck: Deck, deal: Deal, actions: Sequence[int]) -> History:
    """For a thread: it leaves the hands in play alone, which are the event loop's."""
    from engine.games.cardroom.kit import Betting

    betting = Betting(deck, deal)
    for action in actions:
        betting.act(action)
    return history_of(deck, deal, betting.position())


def history_of(deck: Deck, deal: Deal, position: Position) -> History:
    """For a hand whose position is already known."""
    seats = range(len(deal.stacks))
    holes = (card_names(deck[at] for at in deal.hole_positions(seat)) for seat in seats)
    return History(deal, tuple(holes), position)
