"""Which rows an action wants loaded."""

from collections.abc import Collection
from typing import NamedTuple

from data.rows import TableRow

Wanted = int | Collection[int]
"""What a column must hold for its row to be found: this value, or any of these."""


class TableFilter(NamedTuple):
    """Which of a guild's tables to load. A zero matches any."""

    id: int = 0
    channel_id: int = 0
    owner_id: int = 0

    def matches(self, row: TableRow) -> bool:
        has = (row.id, row.channel_id, row.owner_id)
        return all(wanted in (0, value) for wanted, value in zip(self, has, strict=True))


class Needs(NamedTuple):
    """What an action reads. A table brings along its host's tables, and all who sit at them."""

    guild_id: int
    user_ids: tuple[int, ...] = ()
    receipt_id: int = 0
    tables: TableFilter | None = None
