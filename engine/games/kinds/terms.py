"""The words that table games and the frame speak to each other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, IntFlag, StrEnum, auto
from typing import NamedTuple

from engine.games.kinds.counts import Counts
from engine.words.amounts import Amount, Limits
from engine.words.phrases import Phrase
from engine.words.text import NOTHING, Moment, Text

Cards = tuple[str, ...]
HIDDEN = "??"
RETURN_MINUTES = 30


def is_computer(player: int) -> bool:
    """Computers count down from -1. They have no name, account or seat in the database."""
    return player < 0


def computer_name(player: int) -> Text:
    return Text("🤖 Computer {number}", number=-player)


class Move(NamedTuple):
    action: str
    amount: Amount | None = None
    words: tuple[str, ...] = ()
    turn: int | None = None  # That of its button or form. The frame fills it in.

    @property
    def typed(self) -> str:
        """Its one word, as it came: joining would lose the language that it was typed in."""
        given = [word for word in self.words if word]
        return given[0] if len(given) == 1 else "".join(given)


class MoveIs(IntFlag):
    """How the frame treats a kind of move. A table declares it in `moves`."""

    PLAIN = 0  # It finishes what was begun, and its button goes stale with its turn.
    OPENING = auto()  # It starts something new, so it faces today's settings.
    TIMELESS = auto()  # Its button never goes stale.
    NO_PLAY = auto()  # A break does not bar it.
    DIRECTING = auto()  # It is for whoever runs the game, whom a ban stops.
    REFUND = auto()  # It asks for chips back, so no letter says that they came.
    SECRET = auto()  # It is answered in private.
    LOOK = auto()  # It changes nothing, and only asks for `private`.
    SHOWS = auto()  # It turns up its player's cards from the last round.


class Mover(NamedTuple):
    """Who is moving, and what they can afford."""

    id: int
    free: int
    limits: Limits = Limits()
    took: int = 0  # The stack that they left this table with, within `RETURN_MINUTES`.
    manages: bool = False
    seconds_left: int = 0  # On the table's clock.


class Tone(IntEnum):
    """How much a button stands out."""

    MAIN = auto()
    QUIET = auto()
    GO = auto()
    DANGER = auto()


class Option(NamedTuple):
    """A move on offer. Its words are `word`, then whatever `asks` has the player type."""

    action: str
    label: Text
    word: str = ""
    asks: tuple[str, ...] = ()
    tone: Tone = Tone.MAIN
    row: int = 0  # Three short buttons fit across a phone.
    menu: Text | None = None  # Options with the same prompt here are gathered into one menu.
    enabled: bool = True  # One that is not keeps its place, so that its neighbours stay put.
    gain: int = 0  # In a solo hand: what the label promises, less the stake.
    capped: Text | None = None  # The label instead, if the bankroll cap would cut that.
    to_host: bool = False  # The move is made at the table's host.
    asks_first: bool = False  # Its action names a control, which is given the table or its host.
    confirm: Text | None = None  # The label of a second button, the one that makes the move.


def blank(label: Text, row: int, place: int) -> Option:
    """A button that cannot be pressed, and only keeps the place of one that could."""
    return Option("none", label, f"{row}.{place}", tone=Tone.QUIET, row=row, enabled=False)


class Pace(Enum):
    IDLE = auto()  # Nothing is happening. The table closes when the clock runs out.
    TURN = auto()  # People have the server's `turn_seconds` to act.
    PAUSE = auto()  # A short breath before play goes on by itself.
    HELD = auto()  # Its host says when play goes on.


class Why(StrEnum):
    """Why a player lost their seat. The values are stored."""

    LEFT = "left"
    IDLE = "idle"
    SAT_OUT = "sat out"
    BROKE = "broke"
    BREAK = "break"
    BANNED = "banned"
    REMOVED = "removed"
    CLOSING = "closing"  # They keep the seat for the last round, but not every bet.
    CLOSED = "closed"
    STALLED = "stalled"
    CALLED_OFF = "called off"


class Wait(NamedTuple):
    what: Text  # A whole heading: "Waiting for bets", or in a solo hand "Your move".
    pace: Pace
    players: tuple[int, ...] = ()
    ping: bool = False
    seconds: int = 0  # In place of the pace's own length.
    if_idle: Callable[[Moment], Text] | None = None  # What the clock will do, and when.
    until: int = 0  # A moment that no restart moves, in place of any length.
    banked: bool = False  # The time comes out of its player's time bank.


@dataclass(frozen=True)
class Share:
    """One player's part in a finished round. All of it is public."""

    player: int
    stake: int = 0
    payout: int = 0
    points: int = 0
    note: Phrase = NOTHING
    hands: tuple[Cards, ...] = ()
    hand_notes: tuple[Phrase, ...] = ()  # One for each hand, if they are told apart.
    summary: Phrase = NOTHING  # For `/history`, in place of the headline and the note.
    winner: bool = False  # Of a round between players. The result's heading names them.
    place: int = 0
    brief: Phrase = NOTHING  # In place of the cards and notes, where it has only one short line.


class Replay(NamedTuple):
    """What `Game.retell` needs of a finished round."""

    players: tuple[int, ...]  # By seat.
    record: str  # It names nobody.
    counts: tuple[Counts, ...] = ()  # Each person's, in that order. A table does not store them.

    def without(self, player: int) -> "Replay":
        return self._replace(players=tuple(0 if each == player else each for each in self.players))


class Matchup(NamedTuple):
    """All that some hands' chances of winning depend on."""

    holes: tuple[Cards, ...]
    board: Cards
    strangers: int = 0  # How many random hands a single known one is up against.


def percent(share: float) -> Text:
    """To the nearest point, but only a certainty reads as one."""
    if 0 < share < 0.01:
        return Text("<{points}%", points=1)
    if 0.99 < share < 1:
        return Text(">{points}%", points=99)
    return Text("{points}%", points=round(100 * share))


@dataclass(frozen=True)
class Ending:
    """A finished round. `drawn` is only what everyone may know."""

    headline: Phrase
    recipe: str
    drawn: tuple[int, ...]
    shares: tuple[Share, ...]
    cards: Cards = ()
    replay: Replay | None = None  # The frame keeps it until the next round begins.


class Place(NamedTuple):
    """What everyone can see of one seat."""

    player: int
    chips: int = 0
    note: Text = NOTHING
    hands: tuple[Cards, ...] = ()
    out: bool = False  # Of the hand in play.
    button: bool = False
    hand_notes: tuple[Text, ...] = ()
    brief: Text = NOTHING  # In place of the note, where a seat has only one short line.
    detail: Text = NOTHING  # In place of the note, where there is room for everything.
    in_play: int = 0  # Which of several hands is being played.
    chance: Text = NOTHING  # Of winning an all-in. The frame fills it in.


class Lead(NamedTuple):
    """Who made the last bet or raise of a street that is over. Nobody did if `player` is 0."""

    street: Text
    player: int
    chips: int


class Felt(NamedTuple):
    """What everyone can see of a table, built by listing it: nothing is public by default."""

    facts: tuple[Text, ...]
    places: tuple[Place, ...]
    cards: Cards = ()
    pot: int = 0
    point: int | None = None
    numbers: tuple[int, ...] = ()  # Whatever else the game's picture needs.
    story: tuple[Lead, ...] = ()  # Of the hand in play.
    title: Text = NOTHING  # In place of the game's.
    hides_result: bool = False  # The last round's would be taken for that of the one under way.
    brief: Text = NOTHING  # In place of the facts, where they have only one short line.
    notice: Text = NOTHING  # It is shown even where a result leaves no room for the facts.
    matchup: Matchup | None = None  # Of an all-in, for as long as its chances are missing.

    def with_chances(self, chances: Sequence[float]) -> "Felt":
        assert self.matchup
        told: dict[tuple[Cards, ...], Text] = {
            (h,): percent(c) for h, c in zip(self.matchup.holes, chances, strict=True)
        }
        places = (place._replace(chance=told.get(place.hands, NOTHING)) for place in self.places)
        return self._replace(places=tuple(places), matchup=None)


class Panel(NamedTuple):
    """What one player alone sees of a table. It is drawn again only when it changes."""

    text: Text
    options: tuple[Option, ...]
    hole: Cards = ()
    follows: bool = False  # Its player has a live hand, and so is shown the play.
