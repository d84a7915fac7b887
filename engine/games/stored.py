"""A table as it is kept in the database: versioned JSON."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache, lru_cache
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json, to_json

from engine.games.cardroom.record import gather_deal
from engine.games.catalogue import HANDS, KINDS
from engine.games.kinds.table import Table
from engine.games.kinds.terms import Ending
from engine.words.amounts import Limits

T = TypeVar("T", bound=Table)
State = dict[str, Any]


def _note_each_hand(state: State) -> None:
    """Format 1 kept the notes of a player's several hands in one, with slashes between."""
    for share in state["recap"]["ending"]["shares"] if state["recap"] else ():
        if len(share["hands"]) > 1:
            share["hand_notes"] = share["note"].split(" / ")


def _gather_deal(state: State) -> None:
    """Format 2 kept a hold'em hand's stacks and blinds beside its actions."""
    if hand := state["table"].get("hand"):
        gather_deal(hand)


def _gather_structure(state: State) -> None:
    """Format 3 named a tournament's speed, and had no late entry or pauses."""
    table = state["table"]
    field = table.get("field")
    if speed := (field or table).get("speed"):
        stack, seconds = {"normal": (5000, 600), "turbo": (2000, 300), "duel": (2000, 120)}[speed]
        structure = {
            "stack": stack,
            "level_seconds": seconds,
            "rebuys": int(table.get("rebuys", 0)),
        }
        table["structure"] = structure | {"late_levels": 0}
    if field:
        field |= {"structure": table["structure"], "drawn": len(field["entrants"])}
        field["is_duel"] = speed == "duel"
    if ends := (field or table).get("level_ends"):
        level = field["level"] if field else 1
        (field or table)["levels"] = {"level": level, "until": ends, "level_ends": ends}


def _open_tabs(state: State) -> None:
    """Format 4 kept no ledger at a cash table, so its session begins with the stacks it has."""
    if "stacks" in (table := state["table"]):
        table["tabs"] = {player: [chips, 0] for player, chips in table["stacks"].items()}


UPGRADES: dict[int, Callable[[State], None]] = {
    1: _note_each_hand,
    2: _gather_deal,
    3: _gather_structure,
    4: _open_tabs,
}
"""Each turns a state of that format into one of the next. A table is rewritten as it is played."""
FORMAT = len(UPGRADES) + 1


@dataclass(frozen=True)
class Purse:
    """Where a round left a player."""

    excess: int
    free: int
    held: int


@dataclass(frozen=True)
class Recap:
    """The last round, as the table goes on showing it."""

    round_id: int
    ending: Ending
    purses: dict[int, Purse]
    secret: str  # Empty where the secret is never disclosed.

    def __hash__(self) -> int:
        return self.round_id


class Departure(NamedTuple):
    took: int
    at: int


class Thread(StrEnum):
    """Whether a table has a thread to itself."""

    NONE = ""
    WANTED = "wanted"  # It is not drawn until the bot has made one, or found that it cannot.
    OWN = "own"


@dataclass(frozen=True)
class Stored(Generic[T]):
    table: T
    # A round keeps the settings it started with.
    limits: Limits
    turn_seconds: int
    recap: Recap | None = None
    opening_bet: int = 0  # In a solo hand, what `Play again` stakes.
    seed: str = ""  # And its player's seed as the hand was dealt.
    departures: dict[int, Departure] = field(default_factory=dict)  # Recent ones, with a stack.
    thread: Thread = Thread.NONE


_RECAP: TypeAdapter[Recap | None] = TypeAdapter(Recap | None)


@cache
def _adapter(kind: type[Table]) -> TypeAdapter[Stored[Any]]:
    return TypeAdapter(Stored[kind])  # type: ignore[valid-type]


def _upgraded(format_: int, state: str) -> bytes:
    if format_ not in UPGRADES:
        raise ValueError(f"unknown table format {format_}")
    fields = from_json(state)
    for older in range(format_, FORMAT):
        UPGRADES[older](fields)
    return to_json(fields)


def decode(game: str, format_: int, state: str, *, solo: bool = False) -> Stored[Table]:
    kind = HANDS[game] if solo else KINDS[game]
    try:
        return _adapter(kind).validate_json(
            state if format_ == FORMAT else _upgraded(format_, state)
        )
    except ValidationError as error:  # Its own text quotes the state, hidden cards and all.
        raise ValueError(f"unreadable {game} table at {error.errors()[0]['loc']}") from None


def encode(stored: Stored[Table]) -> str:
    rest = _adapter(type(stored.table)).dump_json(stored, exclude={"recap"}).decode()
    return f'{rest[:-1]},"recap":{_encode_recap(stored.recap)}}}'


@lru_cache(maxsize=4096)  # It is most of a table's state, and stays the same for a whole round.
def _encode_recap(recap: Recap | None) -> str:
    return _RECAP.dump_json(recap).decode()


def prepare_to_encode(stored: Stored[Table]) -> None:
    """Do now what would slow its first `encode`."""
    _encode_recap(stored.recap)
