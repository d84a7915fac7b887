"""Begins the stored jobs, and does their steps."""

from collections.abc import Iterable, Sequence
from typing import Any

from data import jobs
from data.jobs import ERASURES, Job, Work
from data.needs import Needs
from data.shards import EVERY, Shards
from data.sql import bulk, personal
from data.sql.connection import Connection

_SELECT = "SELECT id, kind, guild_id, user_id, at FROM jobs"


async def unfinished(db: Connection, shards: Shards = EVERY) -> list[Job]:
    return _jobs(await db.execute_fetchall(f"{_SELECT} WHERE {shards.sql()} ORDER BY id"))


def _jobs(rows: Iterable[Any]) -> list[Job]:
    return [Job(job_id, Work(kind), *rest) for job_id, kind, *rest in rows]


async def begin(db: Connection, kind: Work, guild_id: int, user_id: int, now: int) -> Job:
    [(job_id,)] = await db.execute_fetchall(
        "INSERT INTO jobs (kind, guild_id, user_id, at) VALUES (?, ?, ?, ?) RETURNING id",
        [kind, guild_id, user_id, now],
    )
    if kind in ERASURES:
        await personal.blank(db, guild_id, user_id, now)
    return Job(job_id, kind, guild_id, user_id, now)


async def accept_import(db: Connection, staged: Job, now: int) -> None:
    """The moment at which an import happens, for all its rows."""
    await db.execute("UPDATE jobs SET kind = ?, at = ? WHERE id = ?", [Work.IMPORT, now, staged.id])
    # A table's clock can pay these without any action naming them.
    await bulk.apply_to(db, staged.guild_id, now, await bulk.seated(db, staged.guild_id))


async def catch_up(db: Connection, under_way: Iterable[Job], needs: Sequence[Needs]) -> None:
    """Import these players out of turn, so that what they do next starts from the new figure."""
    for job in under_way:
        if job.kind is Work.IMPORT:
            named = [user for n in needs if n.guild_id == job.guild_id for user in n.user_ids]
            if named:
                await bulk.apply_to(db, job.guild_id, job.at, named)


async def step(db: Connection, job_id: int) -> bool:
    """Do a little of a job. Returns whether there is more."""
    job = next(iter(_jobs(await db.execute_fetchall(f"{_SELECT} WHERE id = ?", [job_id]))), None)
    if not job:
        return False
    if job.kind is Work.IMPORT:
        more = await bulk.apply_some(db, job.guild_id, job.at, jobs.STEP)
    elif job.kind is Work.STAGE:
        more = await bulk.discard_some(db, job.guild_id, jobs.STEP)
    else:
        more = await _erase_some(db, job)
    if not more:
        await db.execute("DELETE FROM jobs WHERE id = ?", [job.id])
    return more


async def _erase_some(db: Connection, job: Job) -> bool:
    member = (job.guild_id, job.user_id)
    if await personal.has_more_history(db, *member, than=jobs.STEP):
        await personal.erase_history(db, *member, jobs.STEP)
        return True
    await personal.erase(db, *member)
    await (personal.unhide if job.kind is Work.ERASE else personal.drop_player)(db, *member)
    return False
