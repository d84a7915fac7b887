"""A cash game: winnings stay on the table, it keeps a ledger, and it may be for guests only."""

from abc import abstractmethod
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from engine.games.kinds.table import Table
from engine.words.errors import Refusal
from engine.words.text import Text, User

MAX_GUESTS = 25  # With the opener. A member menu takes no more.
OTHERS = 0  # The ledger's line for those who left long ago, or have had their data erased.


class Party(NamedTuple):
    """Who runs a table, and who may sit at it. It is stored."""

    opener: int = 0
    guests: tuple[int, ...] | None = None  # With the opener. None at a table that is open to all.
    paused: bool = False
    bust_opener: int = 0  # They lost their seat with their stack, and get the table back with one.
    vacated: bool = False  # The opener left with nobody to hand it to, so the next to sit has it.

    @property
    def is_private(self) -> bool:
        return self.guests is not None

    def admits(self, player: int) -> bool:
        return self.guests is None or player in self.guests

    def not_invited(self) -> Refusal:
        if not self.opener:
            return Refusal("This table is private.")
        return Refusal("This table is private. {host} can invite you.", host=User(self.opener))


class Tab(NamedTuple):
    """One player's line in a session's ledger. It is stored."""

    bought: int = 0
    cashed: int = 0


class Standing(NamedTuple):
    """A tab as it is shown."""

    player: int
    bought: int
    cashed: int
    stack: int  # As the hand in play began, with any top-up.

    @property
    def net(self) -> int:
        return self.cashed + self.stack - self.bought


Choices = tuple[tuple[Text, str], ...]
"""Each label and value of a menu."""


class RulesForm(NamedTuple):
    """For each box: what it holds to begin with, and what it offers, unless it is typed in."""

    filled: tuple[str, ...]
    menus: tuple[Choices, ...]


@dataclass(frozen=True, kw_only=True)
class CashGame(Table):
    party: Party = Party()  # noqa: RUF009
    tabs: dict[int, Tab] = field(default_factory=dict)

    @abstractmethod
    def capped(self, player: int, chips: int) -> Self:
        """The frame calls this when the bankroll cap has cut a stack down to so many chips."""

    @abstractmethod
    def handed_on(self) -> Self:
        """The frame calls this when a break or a ban keeps an opener who has no seat away."""

    @abstractmethod
    def terms(self) -> tuple[Text, ...]:
        """Its stakes and its house rules."""

    @abstractmethod
    def rules_form(self) -> RulesForm:
        """Its boxes are the words of the move `rules`."""

    @property
    def insiders(self) -> set[int]:
        """Of a private table: its guests, and anyone removed who is finishing a hand."""
        return {*self.party.guests, *self.players} if self.party.guests is not None else set()

    def is_open_to(self, player: int) -> bool:
        return self.party.admits(player) or player in self.players

    def ledger(self) -> list[Standing]:
        """From the biggest winner down. The nets come to nothing."""
        stacks = self.stakes()
        lines = (Standing(p, *tab, stacks.get(p, 0)) for p, tab in self.tabs.items())
        return sorted(lines, key=lambda line: (line.player == OTHERS, -line.net))
