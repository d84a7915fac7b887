"""Heavy jobs: how many may run, and seeing the stored ones through to their end."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from data import jobs
from data.jobs import Job
from data.storage import StorageError
from engine.ledger.runner import Ledger
from engine.request import Request
from engine.timing.alarms import Alarms
from engine.words.errors import Refusal
from engine.words.text import counted

log = logging.getLogger(__name__)

MAX_AT_ONCE = 4
RETRY_SECONDS = 10


class Unfinished(Exception):
    """The job is on disk and cannot be undone, but was interrupted. It will finish by itself."""


def require_no_import(unfinished: Iterable[Job], guild_id: int) -> None:
    """For what needs all of a server's bankrolls at once."""
    if any(job.guild_id == guild_id and job.kind in jobs.IMPORTS for job in unfinished):
        raise Refusal(
            "An import is under way in this server, so nothing was done. Try again when it ends."
        )


class Jobs:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._alarms = Alarms(ledger.clock)
        self._users: set[int] = set()

    @contextmanager
    def slot(self, request: Request) -> Iterator[None]:
        """Room for one export, erasure or import. Nobody queues for it."""
        if request.user.id in self._users:
            raise Refusal(
                "You already have an export, erasure or import under way. Try again when it ends."
            )
        if len(self._users) >= MAX_AT_ONCE:
            raise Refusal(
                counted(
                    "The casino runs {n} export, erasure or import at a time, and that"
                    " many are under way. Nothing was done. Try again in a minute.",
                    "The casino runs {n} exports, erasures or imports at a time, and that"
                    " many are under way. Nothing was done. Try again in a minute.",
                    MAX_AT_ONCE,
                )
            )
        self._users.add(request.user.id)
        try:
            yield
        finally:
            self._users.remove(request.user.id)

    def begun(self, job: Job) -> None:
        """For after a job's commit. It goes on by itself, unless its caller wakes to `claim` it."""
        self._finish_in(0, job)

    def claim(self, job: Job) -> None:
        self._alarms.cancel(job.id)

    async def finish(self, job: Job) -> bool:
        """Returns whether it got to the end. If not, it goes on later or after the next start.

        Each step joins the back of the writer's queue, so bets get in between.
        """
        self.claim(job)
        store, more = self._ledger.store, True
        try:
            while more and not self._alarms.stopped:
                more = await store.edit(lambda records: records.step_job(job.id))
        except StorageError as error:
            log.warning("Job %d (%s) will go on shortly: %s", job.id, job.kind, error)
        finally:
            if more:  # Also if the caller was cancelled.
                self._finish_in(RETRY_SECONDS, job)
        if not more and job.kind in jobs.ERASURES:
            await store.purge()
        return not more

    def resume(self) -> None:
        """After a start: finish what a stop or a crash cut short."""
        for job in self._ledger.store.jobs:
            self._finish_in(0, job)

    async def stop(self) -> None:
        await self._alarms.stop()

    def _finish_in(self, seconds: int, job: Job) -> None:
        async def ring() -> None:
            await self.finish(job)

        self._alarms.set(job.id, int(self._ledger.clock()) + seconds, ring)


async def finish_jobs(ledger: Ledger) -> None:
    """All that are stored, for a database that no bot is running on."""
    runner = Jobs(ledger)
    try:
        for job in ledger.store.jobs:
            if not await runner.finish(job):
                raise StorageError("an erasure or an import could not be finished")
    finally:
        await runner.stop()
