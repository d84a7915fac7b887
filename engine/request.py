"""Who is asking, and from where."""

from collections.abc import Callable
from typing import NamedTuple


class Person(NamedTuple):
    id: int
    name: str
    is_bot: bool = False
    is_member: bool = True


class Request(NamedTuple):
    id: int  # Unique to the interaction, and the same if it is delivered again.
    guild_id: int
    channel_id: int
    user: Person
    parent_id: int = 0  # The channel above a thread.
    manages_guild: bool = False
    role_ids: frozenset[int] = frozenset()
    answerable: Callable[[], bool] | None = None  # Asked at the last moment before acting.
