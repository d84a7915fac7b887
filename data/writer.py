"""The queue of writes that either database commits in groups, one group at a time."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from data.book import Book
from data.jobs import Job
from data.needs import Needs
from data.storage import StorageError, Writes

T = TypeVar("T")
Outcome = tuple[object, Exception | None]

LOCKED_SECONDS = 1.5  # Short enough to tell the player within Discord's three seconds.
USUAL_GROUP = 25  # Small enough that one group is answered while the next is on its way to disk.
MAX_GROUP = 100  # When many are waiting, fewer commits help them all.
READERS = 3


@dataclass(slots=True)
class Write:
    """Either a decision over loaded rows, which shares a commit, or a script, which runs alone."""

    needs: Needs | None
    run: Callable[[Any], Any]
    done: asyncio.Future[Any]
    then: Callable[[Any], object] | None = None
    in_transaction: bool = True

    def finish(self, value: object, error: Exception | None) -> None:
        if self.done.cancelled():
            if self.then and not error:  # In its turn, when its caller would have woken.
                self.done.get_loop().call_soon(self.then, value)
        elif error:
            self.done.set_exception(error)
        else:
            self.done.set_result(value)

    def follow(self) -> None:
        """For the caller, on waking. It may have been cancelled after `finish`."""
        done = self.done
        if self.then and done.done() and not done.cancelled() and not done.exception():
            self.then(done.result())


def decide_each(writes: Iterable[Write], book: Book) -> list[Outcome]:
    """One that refuses or crashes loses only its own draft."""
    outcomes: list[Outcome] = []
    for write in writes:
        draft = book.draft()
        try:
            outcomes.append((write.run(draft), None))
        except Exception as error:
            outcomes.append((None, error))
        else:
            book.accept(draft)
    return outcomes


class Writer(ABC):
    def __init__(self) -> None:
        self.writes = Writes()
        self.jobs: list[Job] = []  # The unfinished ones, as of the last commit.
        self._waiting: deque[Write] = deque()
        self._draining: asyncio.Task[None] | None = None
        self._closed = False

    async def write(
        self, needs: Needs, decide: Callable[[Book], T], then: Callable[[T], object] | None = None
    ) -> T:
        """Run `decide` on the rows it needs. What it returns is returned once it is on disk."""
        result: T = await self._in_turn(needs, decide, then)
        return result

    @abstractmethod
    async def _commit(self, writes: list[Write]) -> None:
        """Finishes each of them, whatever happens."""

    @abstractmethod
    async def _run_bare(self, write: Write) -> None: ...

    async def _in_turn(
        self, needs: Needs | None, run: Callable[[Any], Any], then: Callable[[Any], object] | None
    ) -> Any:
        write = self._submit(needs, run, then)
        try:
            return await write.done
        finally:
            write.follow()

    def _submit(
        self,
        needs: Needs | None,
        run: Callable[[Any], Any],
        then: Callable[[Any], object] | None = None,
        *,
        in_transaction: bool = True,
    ) -> Write:
        self._require_open()
        write = Write(needs, run, asyncio.get_running_loop().create_future(), then, in_transaction)
        self._waiting.append(write)
        if self._draining is None:
            # A task of its own, so that cancelling a caller cannot cut a transaction short.
            self._draining = asyncio.create_task(self._drain())
        return write

    async def _drain(self) -> None:
        try:
            while self._waiting:
                most = min(max(USUAL_GROUP, len(self._waiting) // 2), MAX_GROUP)
                writes = [self._waiting.popleft()]
                while writes[0].needs and self._waiting and self._waiting[0].needs:
                    writes.append(self._waiting.popleft())
                    if len(writes) == most:
                        break
                if writes[0].in_transaction:
                    await self._commit(writes)
                else:
                    await self._run_bare(writes[0])
        finally:
            self._draining = None

    async def _drained(self) -> None:
        """Take no more, and finish the writes already asked for."""
        self._closed = True
        if self._draining:
            await asyncio.wait([self._draining])

    def _require_open(self) -> None:
        if self._closed:
            raise StorageError("the database is closed")

    def _committed(self, writes: list[Write], outcomes: list[Outcome]) -> None:
        self.writes.actions += sum(1 for _, error in outcomes if error is None)
        self.writes.commits += 1
        self.writes.failing = False
        for write, outcome in zip(writes, outcomes, strict=True):
            write.finish(*outcome)

    def _failed(self, writes: list[Write], error: Exception, *, locked: bool) -> None:
        self.writes.failures += 1
        self.writes.failing = True
        if locked:  # Waiting for the lock a second time would make these miss their reply.
            writes = [*writes, *self._waiting]
            self._waiting.clear()
        for write in writes:
            write.finish(None, StorageError(str(error)))

    async def _rejected(self, writes: list[Write], error: Exception) -> None:
        if len(writes) == 1:
            writes[0].finish(None, error)
        else:  # One of them wrote a row the schema rejects; the others must not pay for it.
            self.writes.retries += 1
            for write in writes:
                await self._commit([write])
