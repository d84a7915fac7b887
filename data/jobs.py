"""Work too large for one transaction. Every step leaves the books balanced.

A job's row is written with the decision to do it and deleted by its last step, so whoever finds a
row can carry on from there.
"""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from aiosqlite import Connection

from data import bulk, personal
from data.batch import Needs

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


async def unfinished(db: Connection) -> list[Job]:
    rows = await db.execute_fetchall("SELECT id, kind, guild_id, user_id, at FROM jobs ORDER BY id")
    return [Job(job_id, Work(kind), *rest) for job_id, kind, *rest in rows]


async def begin(db: Connection, kind: Work, guild_id: int, user_id: int, now: int) -> Job:
    [(job_id,)] = await db.execute_fetchall(
        "INSERT INTO jobs VALUES (NULL, ?, ?, ?, ?) RETURNING id", [kind, guild_id, user_id, now]
    )
    if kind in ERASURES:
        await personal.blank(db, guild_id, user_id)
    return Job(job_id, kind, guild_id, user_id, now)


async def accept_import(db: Connection, staged: Job, now: int) -> None:
    """The moment at which an import happens, for all its rows."""
    await db.execute("UPDATE jobs SET kind = ?, at = ? WHERE id = ?", [Work.IMPORT, now, staged.id])
    # A table's clock can pay these without any action naming them.
    await bulk.apply_to(db, staged.guild_id, now, await bulk.seated(db, staged.guild_id))


async def catch_up(db: Connection, jobs: Iterable[Job], batch: Sequence[Needs]) -> None:
    """Import these players out of turn, so that what they do next starts from the new figure."""
    for job in jobs:
        if job.kind is Work.IMPORT:
            named = [user for n in batch if n.guild_id == job.guild_id for user in n.user_ids]
            if named:
                await bulk.apply_to(db, job.guild_id, job.at, named)


async def step(db: Connection, job_id: int) -> bool:
    """Do a little of a job. Returns whether there is more."""
    job = next((job for job in await unfinished(db) if job.id == job_id), None)
    if not job:
        return False
    if job.kind is Work.IMPORT:
        more = await bulk.apply_some(db, job.guild_id, job.at, STEP)
    elif job.kind is Work.STAGE:
        more = await bulk.discard_some(db, job.guild_id, STEP)
    else:
        more = await _erase_some(db, job)
    if not more:
        await db.execute("DELETE FROM jobs WHERE id = ?", [job.id])
    return more


async def _erase_some(db: Connection, job: Job) -> bool:
    member = (job.guild_id, job.user_id)
    if await personal.has_more_history(db, *member, than=STEP):
        await personal.erase_history(db, *member, STEP)
        return True
    await personal.erase(db, *member)
    await (personal.unhide if job.kind is Work.ERASE else personal.drop_player)(db, *member)
    return False
