"""What every part of the casino shares: the store, the clock and the way an action is run."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from data import batch
from data.batch import Needs, Tables
from data.book import Book
from data.jobs import ERASURES
from data.rows import Receipt
from data.store import Connection, StorageError, Store
from engine.desk import Desk
from engine.entropy import Entropy
from engine.errors import Refusal, Repeated, TooLate, Unavailable
from engine.request import Request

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


def _needs(request: Request, others: tuple[int, ...], tables: Tables | None) -> Needs:
    return Needs(request.guild_id, (request.user.id, *others), request.id, tables)


@dataclass
class House:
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
        action: Callable[[Desk], T],
        *others: int,
        tables: Tables | None = None,
    ) -> T:
        """Do something for a player, once, in a batch with whatever else is waiting."""
        return await self.run(_needs(request, others, tables), self._for(request, others, action))

    async def run(self, needs: Needs, action: Callable[[Desk], T]) -> T:
        """Do something that no interaction asked for, or that is safe to do twice."""

        def decide(book: Book) -> tuple[Desk, T]:
            desk = self._desk(book, needs)
            return desk, action(desk)

        with storage_errors():
            desk, value = await self.store.write(needs, decide)
        self._committed(desk)
        return value

    async def act_alone(
        self,
        request: Request,
        action: Callable[[Desk, Connection], Awaitable[T]],
        tables: Tables | None = None,
    ) -> T:
        """Like `act`, for what changes a whole guild under the feet of the rest of a batch."""
        needs = _needs(request, (), tables)

        async def script(db: Connection) -> tuple[Desk, T]:
            desk = self._desk(await self.store.load([needs]), needs)
            value = await self._for(request, (), lambda desk: action(desk, db))(desk)
            await batch.save(db, desk.book)
            return desk, value

        with storage_errors():
            desk, value = await self.store.write_alone(script)
        self._committed(desk)
        return value

    @asynccontextmanager
    async def look(
        self, request: Request, *others: int, tables: Tables | None = None, at_length: bool = False
    ) -> AsyncIterator[tuple[Desk, Connection]]:
        """A desk on a reading connection. Nothing done at it is kept."""
        needs = _needs(request, others, tables)
        reading = self.store.reading_at_length if at_length else self.store.reading
        with storage_errors():
            async with reading() as db:
                yield self._desk(await batch.load(db, [needs]), needs), db

    def require_not_erasing(self, request: Request, *others: int) -> None:
        for job in self.store.jobs:
            if job.kind in ERASURES and job.guild_id == request.guild_id:
                if job.user_id == request.user.id:
                    raise Refusal("Your data is being erased. Try again when that is done.")
                if job.user_id in others:
                    raise Refusal("Their data is being erased, so nothing was done.")

    def _for(
        self, request: Request, others: tuple[int, ...], action: Callable[[Desk], T]
    ) -> Callable[[Desk], T]:
        def act(desk: Desk) -> T:
            self.require_not_erasing(request, *others)
            return action(desk)

        return _once(request, act)

    def _desk(self, book: Book, needs: Needs) -> Desk:
        return Desk(book, needs.guild_id, int(self.clock()), self.entropy)

    def _committed(self, desk: Desk) -> None:
        for user_id in desk.to_welcome:
            self.to_welcome[desk.guild.id, user_id] = desk.settings.starting_bankroll
        for user_id in desk.to_report:
            self.to_report.add((desk.guild.id, user_id))
        for announce in desk.after_commit:
            announce()


def _once(request: Request, action: Callable[[Desk], T]) -> Callable[[Desk], T]:
    def act(desk: Desk) -> T:
        if desk.book.get(Receipt, request.id):
            raise Repeated
        if request.answerable and not request.answerable():
            raise TooLate
        desk.book.put(Receipt(request.id, desk.now))
        desk.meet(request.user)
        if desk.guild.removed_at:  # Whatever was missed, the bot is plainly there.
            desk.save_guild(desk.guild._replace(removed_at=0))
        return action(desk)

    return act
