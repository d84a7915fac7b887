"""Games that run tables of their own, as a tournament does.

The host is a table like any other: it has the message that people sign up at, holds the stakes and
pays the one round. Its tables play with chips of their own.
"""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from engine.games.dealer import Dealer
from engine.games.kinds.table import Table
from engine.games.kinds.terms import Mover, Option, Panel, Tone
from engine.words.text import Text

MY_SEAT = Option("seat", Text("My seat"), tone=Tone.QUIET, to_host=True)


@dataclass(frozen=True, kw_only=True)
class HostedTable(Table):
    """Its host alone seats and unseats people at it, and closes it."""

    own_chips = True

    number: int = 0  # Table 0 plays beside its host. Any other would like a thread.
    has_stalled: bool = False

    @property
    @abstractmethod
    def title(self) -> Text: ...

    def close(self) -> Self:
        return self

    def stalled(self) -> Self | None:
        """It has not been shown for too long. With None, its whole game is called off."""
        return None


@dataclass(frozen=True, kw_only=True)
class Host(Table):
    @property
    @abstractmethod
    def opener(self) -> int: ...

    @property
    @abstractmethod
    def hosted_tables(self) -> int:
        """The most that it will have at once."""

    @property
    def evening_of(self) -> tuple[int, str] | None:
        """The id and name of the poker night whose standings its places count in."""
        return None

    @abstractmethod
    def direct(
        self, tables: Mapping[int, Any], now: int, dealer: Dealer
    ) -> tuple[Self, Mapping[int, HostedTable]]:
        """Answer to whatever has happened, in the commit in which it did. Tables are by number.

        A new number opens a table, and one that is `closing` closes. The frame asks until nothing
        changes.
        """

    @abstractmethod
    def standing(self, player: int) -> Text:
        """Where anyone stands in it, seated or not."""

    def panel_of(self, player: int) -> Panel | None:
        """For one of its players who has no seat at any of its tables."""
        return None

    def options_of(self, player: int) -> tuple[Option, ...]:
        """What goes with their `standing`."""
        return ()

    def resumed(self) -> Self:
        """After a time in which nobody could move, as across a restart."""
        return self

    def on_leaving(self, player: int) -> Text:
        return self.standing(player)

    @property
    def is_scheduled(self) -> bool:
        """Whether it is on the server's own programme, which members' games cannot crowd out."""
        return False

    def private(self, mover: Mover, dealer: Dealer) -> Text:
        return self.standing(mover.id)

    def proceed(self, dealer: Dealer) -> Self:
        return self

    def close(self) -> Self:
        """The round is the whole game, and it ends in closing."""
        return self if self.under_way else super().close()


@dataclass(frozen=True, kw_only=True)
class Challenge(Host):
    """A game for two, which waits for the second to accept."""

    max_players = 2

    challenger: int
    challenged: int  # 0 once they have had their data erased.
    record: tuple[int, int] = (0, 0)  # The wins of each against the other, before this.
    answer: str = ""  # One of the four below.

    @property
    def opener(self) -> int:
        return self.challenger

    def rival_of(self, player: int) -> int:
        return self.challenged if player == self.challenger else self.challenger


ACCEPTED, DECLINED, WITHDRAWN, LAPSED = "accepted", "declined", "withdrawn", "lapsed"
CHALLENGE_SECONDS = 120
