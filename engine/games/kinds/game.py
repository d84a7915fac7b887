"""What a game declares about itself, once."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from engine.games.chance import Chance
from engine.games.dealer import Dealer
from engine.games.kinds.counts import Counts
from engine.games.kinds.hand import SoloHand
from engine.games.kinds.host import Host, HostedTable
from engine.games.kinds.retold import Retold
from engine.games.kinds.solo import SoloGame
from engine.games.kinds.table import Table
from engine.games.kinds.terms import Matchup
from engine.words.errors import Refusal
from engine.words.text import NOTHING, Code, Text, spaced


class Recipe(NamedTuple):
    """How one kind of round draws, so that it can be drawn again. The name is stored."""

    name: str
    draw: Callable[[Chance, int], Iterable[int]] | None  # None for a deck that is sealed.
    most: int = 0  # If a round's recipe is `name:N`, the largest N. `draw` is handed the N.
    words: Callable[[list[int]], str] = spaced  # The numbers in English, for the command line.


class InContest(NamedTuple):
    """How a solo game is set up for `/contest play`."""

    build: Callable[..., SoloGame[Any]]  # With `spots`, it is given the one that was typed.
    spots: tuple[str, ...] = ()

    def game(self, on: str) -> SoloGame[Any]:
        if self.spots:
            return self.build(on)
        if on:
            raise Refusal("That game takes only a bet. Leave out {on}.", on=Code("on"))
        return self.build()


class KeptHand(NamedTuple):
    """A finished round that can be replayed."""

    record: str  # That of its `Replay`.
    dealer: Dealer
    volunteered: tuple[int, ...] = ()  # The seats that showed their cards afterwards.


class Sitting(NamedTuple):
    """What a hand history says that the hand's own record does not."""

    round_id: int
    time: str
    table_id: int
    host_id: int
    names: Mapping[int, str]  # By seat, but for computers and those who have been erased.
    own_seat: int


class Game(NamedTuple):
    title: Text
    for_chips: bool = True
    against_house: bool = True
    middle: Text = Text("Board")  # What the cards that are nobody's are called.
    short: Text = NOTHING  # For where the title would not fit.
    key: str = ""  # What tallies, boards and the `games` setting call it. It is stored.
    recipes: tuple[Recipe, ...] = ()
    # The ways to play it: any of the three.
    solo: type[SoloGame[Any]] | None = None
    hand: type[SoloHand] | None = None
    table: type[Table] | None = None
    more_tables: tuple[type[Table], ...] = ()  # Opened by commands of their own, not by `/table`.
    host: type[Host] | None = None  # It has commands of its own, too.
    hosted: type[HostedTable] | None = None
    gives_places: bool = False
    contest: InContest | None = None
    # For statistics, by seat. It runs on a thread, and often calls the pause that it is given.
    recount: Callable[[KeptHand, Callable[[], None]], list[Counts]] | None = None
    # For `/hands`: the hand as trackers read it. It is called on a thread.
    write_hand: Callable[[KeptHand, Sitting], str] | None = None
    # Slow set-up, which the frame runs on a thread before the first move.
    warm_up: Callable[[], None] | None = None
    # For `/hand`: given also each seat's name, and the asker's seat.
    retell: Callable[[KeptHand, Mapping[int, object], int | None], Retold] | None = None
    # Each hand's chance of winning. It runs on a thread, and calls its second argument often.
    chances: Callable[[Matchup, Callable[[], None]], Sequence[float]] | None = None
    # What its proof opens, in place of the round's `drawn`, once more cards have been shown.
    public_cards: Callable[[KeptHand], tuple[int, ...]] | None = None
