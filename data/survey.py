"""What can be learnt of a database by looking, with no lock taken and nothing written."""

from typing import NamedTuple

from data.shards import Shards


class Survey(NamedTuple):
    program: str  # With its version.
    format: int  # 0 if there is no casino in it yet.
    newest_format: int
    size: int = 0  # In bytes. A backup takes no more.
    running: Shards | None = None  # On a server, the shards that processes hold, and their count.
    moved_to: str | None = None
    commands: str | None = None  # The bot's note of what it last synced.
    first_played_at: int = 0
    last_ran_at: int = 0

    @property
    def is_current(self) -> bool:
        return self.format == self.newest_format
