"""What every table game has in common: seats, readiness, leaving and closing.

A game never moves chips. It says in `stakes` what each seat should be holding and in `ending` what
a round paid, and the frame (`engine.tables`) makes the ledger agree. What only some games can do is
in `capabilities`.
"""

from abc import ABCMeta, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import filterfalse
from typing import ClassVar, Self, TypeVar

from engine.games.dealer import Dealer
from engine.games.frozen import replace
from engine.games.kinds.terms import (
    Ending,
    Felt,
    Move,
    MoveIs,
    Mover,
    Option,
    Tone,
    Wait,
    Why,
    is_computer,
)
from engine.words.errors import Refusal, Stale
from engine.words.text import Text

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
    return tuple(filterfalse(gone.__contains__, players))


def omitting(values: Mapping[int, V], player: int) -> dict[int, V]:
    return {key: value for key, value in values.items() if key != player}


def not_now() -> Stale:
    return Stale("That cannot be done just now. The table shows what it is waiting for.")


class _Abstract(ABCMeta):
    """The frame asks what a table can do about forty times a move, and `ABCMeta` is slow to say."""

    __instancecheck__ = type.__instancecheck__
    __subclasscheck__ = type.__subclasscheck__


@dataclass(frozen=True, kw_only=True)
class Table(metaclass=_Abstract):
    """The fields are stored, so they are added with defaults and never renamed."""

    key: ClassVar[str]
    counts_as: ClassVar[str]  # The entry in `GAMES` that its rounds count under.
    max_players: ClassVar[int]
    moves: ClassVar[Mapping[str, MoveIs]] = {  # Any other is `PLAIN`.
        "join": MoveIs.OPENING | MoveIs.TIMELESS,
        "bet": MoveIs.OPENING | MoveIs.TIMELESS,
        "repeat": MoveIs.OPENING,
        "ready": MoveIs.OPENING,
        "look": MoveIs.LOOK,
    }
    deals_cards: ClassVar[bool] = False
    # It plays with chips of its own, outside `stakes`: no round touches a bankroll, tally or board.
    own_chips: ClassVar[bool] = False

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

    def kind_of(self, action: str) -> MoveIs:
        return self.moves.get(action, MoveIs.PLAIN)

    def warm_up(self, dealer: Dealer) -> None:
        """After a restart: work out whatever is kept in memory from one move to the next."""

    def once_closed(self) -> tuple[Option, ...]:
        """What a closed table offers. Each action names a control, and its word the arguments."""
        return ()

    @property
    def people(self) -> tuple[int, ...]:
        return tuple(filterfalse(is_computer, self.players))

    @property
    def named(self) -> tuple[int, ...]:
        """Everyone whom its state names. `forget` is asked about those who are not seated."""
        return self.people

    @property
    def needs(self) -> tuple[str, ...]:
        """The games that must be switched on for it."""
        return (self.counts_as,)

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

    def unseat(self, player: int) -> Self:
        """A game extends this to forget all it knows of the player."""
        return replace(
            self,
            players=excluding(self.players, player),
            ready=excluding(self.ready, player),
            leaving=excluding(self.leaving, player),
        )

    def remembered(self, player: int) -> dict[str, object]:
        """For a player's copy of their data: what they chose, and that outlasts their seat."""
        return {}

    def forget(self, player: int) -> Self:
        """For an erasure, in a game that remembers someone who has left."""
        return self

    @property
    def seats_in_all(self) -> int:
        return self.max_players

    @property
    def announces_its_end(self) -> bool:
        """Whether its last message is posted afresh, where everyone is looking."""
        return False

    def seats_taken(self) -> int:
        return len(self.players)

    def is_open_to(self, player: int) -> bool:
        """Whether their command to open such a table here means this one."""
        return True

    def reopen(self, player: int, build: Callable[[], Self]) -> Self:
        """Someone has asked for a new table where this one is. `build` makes the one they meant.

        A game with options takes the new ones here, if no round or match would be disturbed.
        """
        return self

    def close(self) -> Self:
        return replace(self, closing=True)

    def seat(self, player: int) -> Self:
        if self.closing:
            raise Refusal("This table closes after this round.")
        if player not in self.players and self.seats_taken() >= self.seats_in_all:
            raise self._when_full()
        players, leaving = including(self.players, player), excluding(self.leaving, player)
        return replace(self, players=players, leaving=leaving)

    def _when_full(self) -> Full:
        return Full(
            Text(
                "This table is full: it seats {seats}. Wait for a seat, or open a second table"
                " in a thread or another channel.",
                seats=self.seats_in_all,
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

    def next_turn(self) -> Self:
        return replace(self, turn=self.turn + 1, ready=())

    def finish(self, ending: Ending) -> Self:
        return replace(self.next_turn(), ending=ending)
