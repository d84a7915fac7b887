"""The rows an action works on, and the changes it wants written."""

from collections.abc import Iterator
from typing import TypeVar

from data.rows import (
    KEY_LENGTH,
    MAX_CHIPS,
    TABLE_OF,
    Account,
    Appended,
    Entry,
    Keyed,
    Kind,
    Letter,
    Round,
    Season,
    TableRow,
)

R = TypeVar("R", bound=Keyed)
Key = tuple[Kind, tuple[object, ...]]
Numbered = Season | Round | TableRow | Letter


def key_of(row: Keyed) -> Key:
    """By position, since this runs for every row of every bet."""
    kind = type(row)
    return kind, row[: KEY_LENGTH[kind]]


class Book:
    """Loaded rows, with pending changes laid over them.

    Actions that share a commit each write in a `draft` of one book, which `accept`s the draft
    only if the action returns, so a refusal or a crash leaves no trace.
    """

    __slots__ = ("_last_ids", "_rows", "appended", "changed")

    def __init__(self, rows: dict[Key, Keyed | None], last_ids: dict[str, int]) -> None:
        self._rows = rows
        self._last_ids = last_ids
        self.changed: dict[Key, Keyed | None] = {}
        self.appended: list[Appended] = []

    def draft(self) -> "Book":
        return Book(self._rows, self._last_ids.copy())

    def accept(self, draft: "Book") -> None:
        self._rows.update(draft.changed)
        self._last_ids = draft._last_ids
        self.changed.update(draft.changed)
        self.appended += draft.appended

    def include(self, other: "Book") -> None:
        """Take in more loaded rows, for an action that learns as it goes whom it concerns."""
        self._rows = other._rows | self._rows

    def get(self, kind: type[R], *key: object) -> R | None:
        slot = (kind, key)
        rows = self.changed if slot in self.changed else self._rows
        return rows.get(slot)  # type: ignore[return-value]

    def all(self, kind: type[R]) -> Iterator[R]:
        """Every loaded row of a kind, including those that others in the same commit asked for."""
        return (row for row in (self._rows | self.changed).values() if isinstance(row, kind))

    def put(self, row: Keyed) -> None:
        self.changed[key_of(row)] = row

    def drop(self, row: Keyed) -> None:
        self.changed[key_of(row)] = None

    def append(self, row: Appended) -> None:
        self.appended.append(row)

    def last_id(self, kind: type[Numbered]) -> int:
        return self._last_ids.get(TABLE_OF[kind], 0)

    def next_id(self, kind: type[Numbered]) -> int:
        self._last_ids[TABLE_OF[kind]] = new = self.last_id(kind) + 1
        return new

    def post(self, account: Account, *entries: Entry) -> Account:
        """The one door for chips: an account changes by exactly what these ledger rows say."""
        free, held = account.free, account.held
        for entry in entries:
            free += entry.free
            held += entry.held
        if free < 0 or held < 0 or free + held > MAX_CHIPS:
            raise ValueError(f"{entries[0].reason} would leave {free} free and {held} held")
        account = account._replace(free=free, held=held)
        self.put(account)
        self.appended += entries
        return account
