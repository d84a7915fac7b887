"""What a player can be told later, as facts. They are stored: add fields with defaults only."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from data.rows import LogEntry, Result
from engine.games.kinds.terms import Cards, Share, Why
from engine.ledger.tallies import Visit
from engine.words.phrases import Phrase


@dataclass(frozen=True, slots=True)
class Welcome:
    starting_bankroll: int
    kind: Literal["welcome"] = "welcome"


@dataclass(frozen=True, slots=True)
class VisitEnded:
    visit: Visit
    broke: bool = True
    kind: Literal["visit"] = "visit"


@dataclass(frozen=True, slots=True)
class SoloResult:
    game: str
    choices: tuple[object, ...]  # As `Play again` carries them.
    detail: Any
    result: Result
    free: int
    held: int
    points: int
    ended_visit: Visit | None
    note: Phrase
    kind: Literal["solo result"] = "solo result"


@dataclass(frozen=True, slots=True)
class StoredResult:
    """A solo round whose reply was cut off by a stop, as far as its rows tell it."""

    game: str
    recipe: str
    drawn: tuple[int, ...]
    result: Result  # Its note is as it is stored.
    chips: tuple[int, int] | None  # Free and held. Only the player's last such round has them.
    kind: Literal["stored result"] = "stored result"


@dataclass(frozen=True, slots=True)
class TableResult:
    """The player's own part in a round. It names nobody else."""

    game: str
    round_id: int
    headline: Phrase
    cards: Cards
    share: Share
    excess: int
    free: int
    held: int
    kind: Literal["table result"] = "table result"


@dataclass(frozen=True, slots=True)
class SeatLost:
    game: str
    channel_id: int
    why: Why
    returned: int
    kind: Literal["seat lost"] = "seat lost"


@dataclass(frozen=True, slots=True)
class ChipsMoved:
    reason: str  # The ledger's.
    chips: int
    free: int
    held: int
    kind: Literal["chips moved"] = "chips moved"


@dataclass(frozen=True, slots=True)
class Called:
    """To the table that the letter names."""

    from_channel: int  # That of the table which they were moved from, or 0.
    kind: Literal["called"] = "called"


@dataclass(frozen=True, slots=True)
class SyncGuest:
    """Let them into the private table that the letter names, or out, as is due when this is run."""

    kind: Literal["sync guest"] = "sync guest"


@dataclass(frozen=True, slots=True)
class NewHost:
    """Tell them that the private table which the letter names is theirs, if it still is."""

    kind: Literal["new host"] = "new host"


class WhyNot(StrEnum):
    """Why a role was not given. The values are stored."""

    GONE = "gone"
    NO_PERMISSION = "no permission"
    TOO_HIGH = "too high"
    MANAGED = "managed"
    POWERFUL = "powerful"
    MANAGER = "manager"
    HAS_IT = "has it"
    REFUSED = "refused"
    RESET = "reset"
    OUTRANKS_SELLER = "outranks seller"
    OUTRANKS_CHOOSER = "outranks chooser"


@dataclass(frozen=True, slots=True)
class RoleRefused:
    role_id: int
    why: WhyNot
    refund: int
    kind: Literal["role refused"] = "role refused"


@dataclass(frozen=True, slots=True)
class RoleBought:
    role_id: int
    price: int
    kind: Literal["role bought"] = "role bought"


@dataclass(frozen=True, slots=True)
class ContestResult:
    game: str
    round_id: int
    note: Phrase
    net: int
    stack: int
    kind: Literal["contest result"] = "contest result"


@dataclass(frozen=True, slots=True)
class DayEnded:
    day: int
    kind: Literal["day ended"] = "day ended"


@dataclass(frozen=True, slots=True)
class WeekEnded:
    week: int
    kind: Literal["week ended"] = "week ended"


@dataclass(frozen=True, slots=True)
class NightEnded:
    at: int
    night_id: int
    kind: Literal["night ended"] = "night ended"


@dataclass(frozen=True, slots=True)
class SyncRole:
    """Give the role or take it back, as is due when this is run."""

    user_id: int
    role_id: int
    kind: Literal["sync role"] = "sync role"


@dataclass(frozen=True, slots=True)
class CopyLog:
    channel_id: int
    entry: LogEntry
    kind: Literal["copy log"] = "copy log"


@dataclass(frozen=True, slots=True)
class SyncNotice:
    """Post a poker night's notice or bring it up to date, as is due when this is run."""

    night_id: int
    kind: Literal["sync notice"] = "sync notice"


@dataclass(frozen=True, slots=True)
class DropNotice:
    channel_id: int
    message_id: int
    kind: Literal["drop notice"] = "drop notice"


@dataclass(frozen=True, slots=True)
class SyncEvents:
    """Make the bot's Discord events agree with the coming poker nights."""

    called_off: tuple[int, int] | None = None  # The channel and the start of such an evening.
    kind: Literal["sync events"] = "sync events"


@dataclass(frozen=True, slots=True)
class NightCall:
    night_id: int
    lobby_id: int
    is_reminder: bool
    part: int  # A long list takes several messages.
    kind: Literal["night call"] = "night call"


class WhyOff(StrEnum):
    """The values are stored."""

    CANCELLED = "cancelled"
    MISSED = "missed"


@dataclass(frozen=True, slots=True)
class NightOff:
    channel_id: int
    name: str
    starts_at: int
    why: WhyOff
    next_at: int  # 0 if there is no next evening.
    kind: Literal["night off"] = "night off"


Notice = (
    Welcome
    | VisitEnded
    | SoloResult
    | StoredResult
    | TableResult
    | SeatLost
    | ChipsMoved
    | RoleRefused
    | RoleBought
    | ContestResult
)
NightTask = SyncNotice | DropNotice | SyncEvents | NightCall | NightOff | NightEnded
Task = Called | SyncGuest | NewHost | DayEnded | WeekEnded | SyncRole | CopyLog | NightTask
"""What an errand's letter holds."""


@cache
def _adapter() -> TypeAdapter[Notice | Task]:
    return TypeAdapter(Annotated[Notice | Task, Field(discriminator="kind")])


def encode(notice: Notice | Task) -> str:
    return _adapter().dump_json(notice).decode()


def decode(stored: str) -> Notice:
    if isinstance(notice := _adapter().validate_json(stored), Task):
        raise ValueError("an errand is not for a player to read")
    return notice


def decode_task(stored: str) -> Task:
    if not isinstance(task := _adapter().validate_json(stored), Task):
        raise ValueError("a notice is no errand")
    return task
