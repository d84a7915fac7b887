"""A table as it is kept in the database: versioned JSON."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter, ValidationError

from engine.amounts import Limits
from engine.games.tables import TABLES
from engine.games.tables.base import Table
from engine.games.tables.terms import Ending

T = TypeVar("T", bound=Table)
FORMAT = 1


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


@dataclass(frozen=True)
class Stored(Generic[T]):
    table: T
    # A round keeps the settings it started with.
    limits: Limits
    turn_seconds: int
    recap: Recap | None = None
    opening_bet: int = 0  # At a one-seat table, what `Play again` stakes.
    seed: str = ""  # And its player's seed as the hand was dealt.


@cache
def _adapter(game: str) -> TypeAdapter[Stored[Any]]:
    return TypeAdapter(Stored[TABLES[game]])  # type: ignore[valid-type]


def decode(game: str, format_: int, state: str) -> Stored[Table]:
    if format_ != FORMAT:
        raise ValueError(f"unknown table format {format_}")
    try:
        return _adapter(game).validate_json(state)
    except ValidationError as error:  # Its own text quotes the state, hidden cards and all.
        raise ValueError(f"unreadable {game} table at {error.errors()[0]['loc']}") from None


def encode(stored: Stored[Table]) -> str:
    return _adapter(stored.table.key).dump_json(stored).decode()
