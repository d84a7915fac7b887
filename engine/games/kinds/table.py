"""What every table game has in common: seats, readiness, leaving and closing.

A game never moves chips. It says in `stakes` what each seat should be holding and in `ending` what
a round paid, and the frame (`engine.tables`) makes the ledger agree.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self, TypeVar

from engine.words.amounts import Amount
from engine.words.errors import Refusal, Stale
from engine.games.chance import Chance
from engine.games.kinds.terms import (
    Dealer,
    Ending,
    Felt,
    Move,
    Mover,
    Option,
    Panel,
    Retold,
    Tone,
    Wait,
    Why,
    is_computer,
)
from engine.words.text import (
    Text,
)

V = TypeVar("V")

JOIN = Option("join", Text("Join"), tone=Tone.GO)
READY = Option("ready", Text("Ready"))
LEAVE = Option("leave", Text("Leave"), tone=Tone.QUIET)
LOOK = Option("look", Text("My cards"), tone=Tone.QUIET)
FREE = "free"  # Marks a button that shows no price, and so takes no chips whenever it is pressed.
NOT_SEATED = Text("You are not at this table.")
NOT_YOUR_TURN = Text("It is not your turn.")
TWO_PLAYERS, SECOND_PLAYER = Text("Waiting for two players"), Text("Waiting for a second player")
EVERYONE_READY = Text("Waiting for everyone to be ready")
A_MOVE = Text("Waiting for a move")


class Full(Refusal):
    """No seat is free. `offer` is another way to play: its action names a control."""

    def __init__(self, text: Text, offer: Option | None = None) -> None:
        super().__init__(text)
        self.offer = offer


def including(players: tuple[int, ...], player: int) -> tuple[int, ...]:
    return players if player in players else (*players, player)


def excluding(players: tuple[int, ...], *gone: int) -> tuple[int, ...]:
    return tuple(player for player in players if player not in gone)


def omitting(values: Mapping[int, V], player: int) -> dict[int, V]:
    return {key: value for key, value in values.items() if key != player}


def not_now() -> Stale:
    return Stale(Text("That cannot be done just now. The table shows what it is waiting for."))


@dataclass(frozen=True, kw_only=True)
class Table(ABC):
    """The fields are stored, so they are added with defaults and never renamed."""

    key: ClassVar[str]
    counts_as: ClassVar[str]  # The entry in `GAMES` that its rounds count under.
    max_players: ClassVar[int]
    solo: ClassVar[bool] = False  # See `SoloHand`.
    hosted: ClassVar[bool] = False  # See `HostedTable`.
    middle: ClassVar[Text] = Text("Board")  # What the cards that are nobody's are called.
    # These start something new, so they face today's settings. Other moves finish what was begun.
    opening_moves: ClassVar[tuple[str, ...]] = ("join", "bet", "repeat", "ready")
    timeless_moves: ClassVar[tuple[str, ...]] = ("join", "bet")  # Their buttons never go stale.
    unchecked_moves: ClassVar[tuple[str, ...]] = ()  # These are no play, so no break bars them.
    refunding_moves: ClassVar[tuple[str, ...]] = ()  # These ask for chips back, so that is no news.
    secret_moves: ClassVar[tuple[str, ...]] = ()  # These are answered in private.
    private_looks: ClassVar[tuple[str, ...]] = ("look",)  # No move: they only ask for `private`.
    takes_chips: ClassVar[bool] = True
    deals_cards: ClassVar[bool] = False
    seals_deck: ClassVar[bool] = False  # Folded cards stay hidden, so the secret is never shown.
    keeps_stacks: ClassVar[bool] = False  # Winnings stay on the table.
    # It plays with chips of its own, outside `stakes`: no round touches a bankroll, tally or board.
    own_chips: ClassVar[bool] = False
    has_panels: ClassVar[bool] = False  # See `panel`.
    patience_seconds: ClassVar[int] = 0  # For a message that cannot be shown, if not the usual.
    why_closed: ClassVar[Why] = Why.CLOSED  # What its players are told if it closes unplayed.

    # Names the decision. Raising it makes older buttons stale and restarts the clock.
    turn: int = 0
    players: tuple[int, ...] = ()
    ready: tuple[int, ...] = ()
    leaving: tuple[int, ...] = ()
    closing: bool = False
    ending: Ending | None = None  # Set by the step that finishes a round; the frame takes it.

    @abstractmethod
    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        """Any move but leaving. Whatever it refuses, it refuses before drawing."""

    @abstractmethod
    def proceed(self, dealer: Dealer) -> Self:
        """Do what needs nobody's say, such as starting a round that everyone is ready for."""

    @abstractmethod
    def timeout(self, dealer: Dealer) -> Self:
        """Play for whoever has let the clock run out."""

    @abstractmethod
    def stakes(self) -> Mapping[int, int]: ...

    @abstractmethod
    def wait(self) -> Wait: ...

    @abstractmethod
    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]: ...

    @abstractmethod
    def felt(self) -> Felt: ...

    @abstractmethod
    def private(self, mover: Mover, dealer: Dealer) -> Text:
        """Where a seated player stands, for their eyes only."""

    def panel(self, mover: Mover, dealer: Dealer) -> Panel:
        """In a game that has panels: a player's own, whether or not they are seated."""
        raise NotImplementedError

    @classmethod
    def retell(
        cls, stored: str, chance: Chance, people: Mapping[int, object], own_seat: int | None
    ) -> Retold:
        """In a game whose rounds leave a `Replay`: one of them, as this seat may see it."""
        raise NotImplementedError

    def once_closed(self) -> tuple[Option, ...]:
        """What a closed table offers. Each action names a control, and its word the arguments."""
        return ()

    def computer_moves(self, dealer: Dealer, chance: Chance) -> Iterator[int]:
        """While a computer is awaited: what the computers do next. The frame asks outside any
        transaction, with a chance that has nothing to do with the cards."""
        raise NotImplementedError

    def play_computers(self, moves: Sequence[int], dealer: Dealer) -> Self:
        raise NotImplementedError

    @property
    def people(self) -> tuple[int, ...]:
        return tuple(player for player in self.players if not is_computer(player))

    @property
    def named(self) -> tuple[int, ...]:
        """Everyone whom its state names. `forget` is asked about those who are not seated."""
        return self.people

    @property
    def needs(self) -> tuple[str, ...]:
        """The games that must be switched on for it."""
        return (self.counts_as,)

    def rival_of(self, player: int) -> int | None:
        """In a game for two, whose ledger keeps the pair's record."""
        return None

    @property
    def deserted(self) -> bool:
        """Whether only computers would play on, so that the table is to close at once."""
        return False

    @property
    def under_way(self) -> bool:
        """Whether something has been drawn that the stakes must now see through."""
        return False

    def in_round(self, player: int) -> bool:
        return player in self.stakes()

    @property
    def begun(self) -> bool:
        """Whether a round has started, even if only with a bet."""
        return self.under_way or any(map(self.in_round, self.players))

    def hides(self, move: Move) -> bool:
        """Whether the table does not show this move yet, so that it is confirmed in private."""
        return False

    def why_leaving(self, player: int) -> Why:
        return Why.LEFT

    def price(self, mover: Mover, amount: Amount) -> int:
        """In a game that takes chips: what a bet of this amount comes to."""
        raise NotImplementedError

    def open_spots(self) -> tuple[str, ...]:
        return ()

    def takes_bet(self, on: str) -> bool:
        """Whether `/table bet` with this `on` could be meant for this table."""
        return not on

    @staticmethod
    def sealed_deck(chance: Chance) -> list[int]:
        """In a game that seals its deck: the whole deck, from the top."""
        raise NotImplementedError

    @staticmethod
    def warm_up() -> None:
        """Slow set-up. The frame runs it in a thread before the first move."""

    def with_stack(self, player: int, chips: int) -> Self:
        """In a game that keeps stacks: this one was cut short by the bankroll cap."""
        raise NotImplementedError

    def unseat(self, player: int) -> Self:
        """A game extends this to forget all it knows of the player."""
        return replace(
            self,
            players=excluding(self.players, player),
            ready=excluding(self.ready, player),
            leaving=excluding(self.leaving, player),
        )

    def forget(self, player: int) -> Self:
        """For an erasure, in a game that remembers someone who has left."""
        return self

    def seats_taken(self) -> int:
        return len(self.players)

    def reopen(self, player: int, build: Callable[[], Self]) -> Self:
        """Someone has asked for a new table where this one is. `build` makes the one they meant.

        A game with options takes the new ones here, if no round or match would be disturbed.
        """
        return self

    def close(self) -> Self:
        return replace(self, closing=True)

    def seat(self, player: int) -> Self:
        if self.closing:
            raise Refusal(Text("This table closes after this round."))
        if player not in self.players and self.seats_taken() >= self.max_players:
            raise self._when_full()
        players, leaving = including(self.players, player), excluding(self.leaving, player)
        return replace(self, players=players, leaving=leaving)

    def _when_full(self) -> Full:
        return Full(
            Text(
                "This table is full: it seats {seats}. Wait for a seat, or open a second table"
                " in a thread or another channel.",
                seats=self.max_players,
            )
        )

    def set_ready(self, player: int) -> Self:
        return replace(self, ready=including(self.ready, player))

    def leave(self, player: int) -> Self:
        """Whatever they have in the round stays in it, and nobody waits for them to be ready."""
        if player not in self.players:
            raise Refusal(NOT_SEATED)
        if not self.in_round(player):
            return self.unseat(player)
        return replace(self.set_ready(player), leaving=including(self.leaving, player))

    def without_leavers(self) -> Self:
        table = self
        for player in self.leaving:
            if not table.in_round(player):
                table = table.unseat(player)
        return table

    def without_idlers(self) -> Self:
        """Whoever sat a window out in silence gives up their seat, so as not to slow the next."""
        table = self
        for player in excluding(self.unready, *self.stakes()):
            table = table.unseat(player)
        return table

    @property
    def unready(self) -> tuple[int, ...]:
        return excluding(self.players, *self.ready)

    def next_turn(self) -> Self:
        return replace(self, turn=self.turn + 1, ready=())

    def finish(self, ending: Ending) -> Self:
        return replace(self.next_turn(), ending=ending)
