"""What every part of the casino shares: the store, the clock and the way an action is run."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from data import batch
from data.batch import Needs, TableFilter
from data.book import Book
from data.jobs import ERASURES
from data.rows import Receipt
from data.store import Connection, StorageError, Store
from engine.books.draft import Draft
from engine.errors import Refusal, Repeated, TooLate, Unavailable
from engine.fairness.entropy import Entropy
from engine.request import Request
from engine.text import Text

log = logging.getLogger(__name__)
T = TypeVar("T")
Member = tuple[int, int]  # A guild's id and a user's.


@contextmanager
def storage_errors() -> Iterator[None]:
    try:
        yield
    except StorageError as error:
        log.warning("The database refused: %s", error)
        raise Unavailable from error


def _needs(request: Request, others: tuple[int, ...], tables: TableFilter | None) -> Needs:
    return Needs(request.guild_id, (request.user.id, *others), request.id, tables)


@dataclass
class Books:
    store: Store
    clock: Callable[[], float]
    entropy: Entropy
    batch_size: int
    # Who has a letter due, kept in memory so that nobody else pays for a look.
    to_welcome: dict[Member, int] = field(default_factory=dict)
    to_report: set[Member] = field(default_factory=set)
    away: set[Member] = field(default_factory=set)
    taken_letters: set[int] = field(default_factory=set)  # On their way, or there already.

    async def act(
        self,
        request: Request,
        action: Callable[[Draft], T],
        *others: int,
        tables: TableFilter | None = None,
    ) -> T:
        """Do something for a player, once, in a batch with whatever else is waiting."""
        return await self.run(_needs(request, others, tables), self._for(request, others, action))

    async def run(self, needs: Needs, action: Callable[[Draft], T]) -> T:
        """Do something that no interaction asked for, or that is safe to do twice."""

        def decide(book: Book) -> tuple[Draft, T]:
            draft = self._desk(book, needs)
            return draft, action(draft)

        with storage_errors():
            draft, value = await self.store.write(needs, decide)
        self._committed(draft)
        return value

    async def act_alone(
        self,
        request: Request,
        action: Callable[[Draft, Connection], Awaitable[T]],
        tables: TableFilter | None = None,
    ) -> T:
        """Like `act`, for what changes a whole guild under the feet of the rest of a batch."""
        needs = _needs(request, (), tables)

        async def script(db: Connection) -> tuple[Draft, T]:
            draft = self._desk(await self.store.load([needs]), needs)
            value = await self._for(request, (), lambda draft: action(draft, db))(draft)
            await batch.save(db, draft.book)
            return draft, value

        with storage_errors():
            draft, value = await self.store.write_alone(script)
        self._committed(draft)
        return value

    @asynccontextmanager
    async def look(
        self,
        request: Request,
        *others: int,
        tables: TableFilter | None = None,
        at_length: bool = False,
    ) -> AsyncIterator[tuple[Draft, Connection]]:
        """A draft on a reading connection. Nothing done at it is kept."""
        needs = _needs(request, others, tables)
        reading = self.store.reading_at_length if at_length else self.store.reading
        with storage_errors():
            async with reading() as db:
                yield self._desk(await batch.load(db, [needs]), needs), db

    def require_not_erasing(self, request: Request, *others: int) -> None:
        for job in self.store.jobs:
            if job.kind in ERASURES and job.guild_id == request.guild_id:
                if job.user_id == request.user.id:
                    raise Refusal(Text("Your data is being erased. Try again when that is done."))
                if job.user_id in others:
                    raise Refusal(Text("Their data is being erased, so nothing was done."))

    def _for(
        self, request: Request, others: tuple[int, ...], action: Callable[[Draft], T]
    ) -> Callable[[Draft], T]:
        def act(draft: Draft) -> T:
            self.require_not_erasing(request, *others)
            return action(draft)

        return _once(request, act)

    def _desk(self, book: Book, needs: Needs) -> Draft:
        return Draft(book, needs.guild_id, int(self.clock()), self.entropy)

    def _committed(self, draft: Draft) -> None:
        for user_id in draft.to_welcome:
            self.to_welcome[draft.guild.id, user_id] = draft.settings.starting_bankroll
        for user_id in draft.to_report:
            self.to_report.add((draft.guild.id, user_id))
        for announce in draft.after_commit:
            announce()


def _once(request: Request, action: Callable[[Draft], T]) -> Callable[[Draft], T]:
    def act(draft: Draft) -> T:
        if draft.book.get(Receipt, request.id):
            raise Repeated
        if request.answerable and not request.answerable():
            raise TooLate
        draft.book.put(Receipt(request.id, draft.now))
        draft.meet(request.user)
        if draft.guild.removed_at:  # Whatever was missed, the bot is plainly there.
            draft.save_guild(draft.guild._replace(removed_at=0))
        return action(draft)

    return act
