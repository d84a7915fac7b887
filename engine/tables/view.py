"""All that leaves the engine about a table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from engine.games.kinds.terms import Felt, Option, Panel, Wait
from engine.settings import Settings
from engine.games.stored import Recap, Thread
from engine.words.text import NOTHING, Text


class Whereabouts(NamedTuple):
    """Where one of a host's tables is, and who is at it."""

    id: int
    title: Text
    channel_id: int
    message_id: int
    thread: Thread
    players: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class TableView:
    """It is public: no secret and no hidden card is in it."""

    id: int
    guild_id: int
    channel_id: int
    parent_id: int
    message_id: int
    ping_id: int
    game: str  # The table's key.
    tally: str  # The key of the game that it counts as.
    owner_id: int
    revision: int  # Rises with every change, so the newest view can be told.
    turn: int
    deadline: int
    hand_in_play: bool
    closing: bool
    closed: bool
    wait: Wait
    felt: Felt
    options: tuple[Option, ...]
    opening_bet: int
    ready: tuple[int, ...]
    leaving: tuple[int, ...]
    recap: Recap | None
    seal: str
    names: Mapping[int, str]
    settings: Settings
    solo: bool = False  # A solo hand, which is `owner_id`'s, and not a shared table.
    seconds: int = 0  # The time allowed, if this change has started the clock afresh.
    own_chips: bool = False
    has_panels: bool = False
    seated: tuple[int, ...] = ()
    needs: tuple[str, ...] = ()
    patience_seconds: int = 0
    host_id: int = 0
    # Of a hosted table.
    title: Text = NOTHING
    thread: Thread = Thread.NONE
    # Of a host.
    opener_id: int = 0
    tables_needed: int = 1  # With itself.
    tables: tuple[Whereabouts, ...] = ()
    news_at: int = 0  # A message from before this moment is posted afresh.

    @property
    def hosted(self) -> bool:
        return self.host_id not in (0, self.id)


@dataclass(frozen=True, slots=True)
class SeatView:
    """For one player's eyes only."""

    table: TableView
    user_id: int
    panel: Panel
    seated: bool
