"""What every part of the casino shares: the store, the clock and the way an action is run."""

import logging
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from data.book import Book
from data.jobs import ERASURES
from data.needs import Needs, TableFilter
from data.rows import Receipt
from data.storage import Editor, Records, Storage, StorageError, Unconfirmed
from engine.fairness.entropy import Entropy
from engine.ledger.draft import Draft
from engine.ledger.loads import SharedLoads
from engine.request import Request
from engine.words.errors import InDoubt, Refusal, Repeated, TooLate, Unavailable

log = logging.getLogger(__name__)
T = TypeVar("T")
Member = tuple[int, int]  # A guild's id and a user's.


@contextmanager
def storage_errors() -> Iterator[None]:
    try:
        yield
    except StorageError as error:
        raise _refusal(error) from error


def _refusal(error: StorageError) -> Refusal:
    log.warning("The database refused: %s", error)
    return InDoubt() if isinstance(error, Unconfirmed) else Unavailable()


def _needs(request: Request, others: tuple[int, ...], tables: TableFilter | None) -> Needs:
    return Needs(request.guild_id, (request.user.id, *others), request.id, tables)


@dataclass
class Ledger:
    """A method that ends in `_for` acts for an interaction, and a write of that kind happens once.

    It loads the rows of whoever asked, of any `others`, and of the `tables` that are picked.
    """

    store: Storage
    clock: Callable[[], float]
    entropy: Entropy
    batch_size: int
    listeners: list[Callable[[Draft], object]] = field(default_factory=list)  # For every commit.
    settings: dict[int, str] = field(default_factory=dict)  # As last stored, by guild.
    acted: deque[int] = field(default_factory=lambda: deque(maxlen=20_000))  # Interactions.

    def __post_init__(self) -> None:
        self._loads = SharedLoads(self.store)

    async def write(self, needs: Needs, action: Callable[[Draft], T]) -> T:
        """Run an action, in one commit with whatever else is waiting."""

        def decide(book: Book) -> tuple[Draft, T]:
            draft = self._draft(book, needs)
            return draft, action(draft)

        try:
            _, value = await self.store.write(needs, decide, self._after_commit)
        except StorageError as error:  # As `storage_errors` would, at no cost to every bet.
            raise _refusal(error) from error
        return value

    async def write_for(
        self,
        request: Request,
        action: Callable[[Draft], T],
        *others: int,
        tables: TableFilter | None = None,
    ) -> T:
        def once(draft: Draft) -> T:
            self._take_receipt(draft, request, others)
            return action(draft)

        value = await self.write(_needs(request, others, tables), once)
        self.acted.append(request.id)
        return value

    async def write_alone(self, needs: Needs, action: Callable[[Draft, Editor], Awaitable[T]]) -> T:
        """Run an action in a commit of its own, since it needs rows that a draft does not load."""

        async def script(records: Editor) -> tuple[Draft, T]:
            draft = self._draft(await records.load([needs]), needs)
            value = await action(draft, records)
            await records.save(draft.book)
            return draft, value

        with storage_errors():
            _, value = await self.store.edit(script, self._after_commit)
        return value

    async def write_alone_for(
        self,
        request: Request,
        action: Callable[[Draft, Editor], Awaitable[T]],
        *others: int,
        tables: TableFilter | None = None,
    ) -> T:
        def once(draft: Draft, records: Editor) -> Awaitable[T]:
            self._take_receipt(draft, request, others)
            return action(draft, records)

        value = await self.write_alone(_needs(request, others, tables), once)
        self.acted.append(request.id)
        return value

    @asynccontextmanager
    async def records(self, *, at_length: bool = False) -> AsyncIterator[Records]:
        with storage_errors():
            async with self.store.read(at_length=at_length) as records:
                yield records

    @asynccontextmanager
    async def read(
        self, needs: Needs, *, at_length: bool = False
    ) -> AsyncIterator[tuple[Draft, Records]]:
        """A draft and the records, at one moment. Nothing done in the draft is kept."""
        async with self.records(at_length=at_length) as records:
            yield self._draft(await records.load([needs]), needs), records

    def read_for(
        self,
        request: Request,
        *others: int,
        tables: TableFilter | None = None,
        at_length: bool = False,
    ) -> AbstractAsyncContextManager[tuple[Draft, Records]]:
        return self.read(_needs(request, others, tables), at_length=at_length)

    async def read_draft(self, needs: Needs) -> Draft:
        """For a read that needs only the draft. It shares a load with others that are waiting."""
        with storage_errors():
            return self._draft(await self._loads.book_for(needs), needs)

    async def read_draft_for(self, request: Request, tables: TableFilter) -> Draft:
        return await self.read_draft(_needs(request, (), tables))

    def require_not_erasing(self, request: Request, *others: int) -> None:
        for job in self.store.jobs:
            if job.kind in ERASURES and job.guild_id == request.guild_id:
                if job.user_id == request.user.id:
                    raise Refusal("Your data is being erased. Try again when that is done.")
                if job.user_id in others:
                    raise Refusal("Their data is being erased, so nothing was done.")

    def _take_receipt(self, draft: Draft, request: Request, others: tuple[int, ...]) -> None:
        """Refuses an interaction that has acted before, or can no longer be answered."""
        if draft.book.get(Receipt, request.id):
            raise Repeated
        if request.answerable:
            if not request.answerable():
                raise TooLate
            draft.outbox.reply_id = request.id
        draft.book.put(Receipt(request.id, draft.now))
        draft.meet(request.user)
        if draft.guild.removed_at:  # Whatever was missed, the bot is plainly there.
            draft.save_guild(draft.guild._replace(removed_at=0))
        self.require_not_erasing(request, *others)

    def _draft(self, book: Book, needs: Needs) -> Draft:
        return Draft(book, needs.guild_id, int(self.clock()), self.entropy)

    def _after_commit(self, done: tuple[Draft, object]) -> None:
        draft, _ = done
        self.settings[draft.guild.id] = draft.guild.settings
        for listen in self.listeners:
            listen(draft)
        for announce in draft.after_commit:
            announce()
        draft.after_commit.clear()  # They refer back to it, and would keep its rows in memory.
