"""What only some tables can do. A table inherits each that it has, and the frame asks which."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from engine.games.chance import Chance
from engine.games.dealer import Dealer, Deck
from engine.games.kinds.table import Table
from engine.games.kinds.terms import Cards, Matchup, Mover, Panel, Share
from engine.words.amounts import Amount
from engine.words.text import Text


@dataclass(frozen=True, kw_only=True)
class TakesBets(Table):
    """`/table bet` can be meant for it."""

    @abstractmethod
    def price(self, mover: Mover, amount: Amount) -> int:
        """What a bet of this amount comes to."""


@dataclass(frozen=True, kw_only=True)
class SealsDeck(Table):
    """Folded cards stay hidden, so its secret is never shown, and each card is proved by itself."""

    deals_cards = True

    @staticmethod
    @abstractmethod
    def shuffle(chance: Chance) -> Iterable[int]: ...

    @classmethod
    def deck(cls, dealer: Dealer) -> Deck:
        return dealer.deck(cls.shuffle)

    def warm_up(self, dealer: Dealer) -> None:
        dealer.seal_of(self.deck(dealer))


@dataclass(frozen=True, kw_only=True)
class ShowsCards(Table):
    """After a round, a player may show what they held, with a move that is `SHOWS`."""

    @abstractmethod
    def once_shown(self, share: Share, board: Cards) -> Share:
        """Their part in that round, with the cards. It is asked of the table before the move."""


@dataclass(frozen=True, kw_only=True)
class RunsOut(Table):
    """With the hands face up and cards to come, its felt has a `matchup`."""

    @abstractmethod
    def matchups_to_come(self) -> list[Matchup]:
        """Those that its felt will have next. They hold cards that nobody may see yet."""


@dataclass(frozen=True, kw_only=True)
class HasPanels(Table):
    """Each player can keep a private message open, which follows the play."""

    @abstractmethod
    def panel(self, mover: Mover, dealer: Dealer) -> Panel:
        """A player's own, whether or not they are seated."""


@dataclass(frozen=True, kw_only=True)
class GivesHints(Table):
    @abstractmethod
    def hint(self, player: int, dealer: Dealer, chance: Chance) -> Text:
        """Advice on their turn. The frame asks outside any transaction, with one chance a turn."""


@dataclass(frozen=True, kw_only=True)
class SeatsComputers(Table):
    @abstractmethod
    def computer_moves(self, dealer: Dealer, chance: Chance) -> Iterator[int]:
        """What the computers do next, while one is awaited.

        The frame asks outside any transaction, with a chance that has nothing to do with the cards.
        """

    @abstractmethod
    def play_computers(self, moves: Sequence[int], dealer: Dealer) -> Self: ...

    @property
    def deserted(self) -> bool:
        """Whether only computers would play on, so that the table is to close at once."""
        return False
