"""Work too large for one transaction. Every step leaves the books balanced.

A job's row is written with the decision to do it and deleted by its last step, so whoever finds a
row can carry on from there.
"""

from enum import StrEnum
from typing import NamedTuple

STEP = 1000
"""The most ledger rows or imported players in one step."""


class Work(StrEnum):
    ERASE = "erase"  # A player asked for it, and their marker stays.
    DROP = "drop"  # The bot has left their guild, and nothing stays.
    STAGE = "stage"  # An import is being copied in. Unless it becomes an IMPORT, it is thrown away.
    IMPORT = "import"


ERASURES = (Work.ERASE, Work.DROP)

IMPORTS = (Work.STAGE, Work.IMPORT)


class Job(NamedTuple):
    id: int
    kind: Work
    guild_id: int
    user_id: int  # Who is being erased, or 0.
    at: int
