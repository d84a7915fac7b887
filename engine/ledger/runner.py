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
from engine.ledger.draft import Draft
from engine.words.errors import InDoubt, Refusal, Repeated, TooLate, Unavailable
from engine.fairness.entropy import Entropy
from engine.request import Request
from engine.words.text import Text

log = logging.getLogger(__name__)
T = TypeVar("T")
Member = tuple[int, int]  # A guild's id and a user's.


@contextmanager
def storage_errors() -> Iterator[None]:
    try:
        yield
    except StorageError as error:
        log.warning("The database refused: %s", error)
        raise (InDoubt if isinstance(error, Unconfirmed) else Unavailable) from error


def _needs(request: Request, others: tuple[int, ...], tables: TableFilter | None) -> Needs:
    return Needs(request.guild_id, (request.user.id, *others), request.id, tables)


@dataclass
class Books:
    store: Storage
    clock: Callable[[], float]
    entropy: Entropy
    batch_size: int
    # Who has a letter due, kept in memory so that nobody else pays for a look.
    to_welcome: dict[Member, int] = field(default_factory=dict)
    to_report: set[Member] = field(default_factory=set)
    away: set[Member] = field(default_factory=set)
    taken_letters: set[int] = field(default_factory=set)  # On their way, or there already.
    settings: dict[int, str] = field(default_factory=dict)  # As stored, by guild.
    acted: deque[int] = field(default_factory=lambda: deque(maxlen=20_000))  # Interactions.
    on_errand: Callable[[int], object] = lambda guild_id: None
    on_result: Callable[[Draft], object] = lambda draft: None
    on_date: Callable[[int], object] = lambda at: None

    async def act(
        self,
        request: Request,
        action: Callable[[Draft], T],
        *others: int,
        tables: TableFilter | None = None,
    ) -> T:
        """Do something for a player, once, in one commit with whatever else is waiting."""
        value = await self.run(_needs(request, others, tables), self._for(request, others, action))
        self.acted.append(request.id)
        return value

    async def run(self, needs: Needs, action: Callable[[Draft], T]) -> T:
        """Do something that no interaction asked for, or that is safe to do twice."""

        def decide(book: Book) -> tuple[Draft, T]:
            draft = self._draft(book, needs)
            return draft, action(draft)

        with storage_errors():
            _, value = await self.store.write(needs, decide, self._after_commit)
        return value

    async def act_alone(
        self,
        request: Request,
        action: Callable[[Draft, Editor], Awaitable[T]],
        tables: TableFilter | None = None,
        *others: int,
    ) -> T:
        """Like `act`, for what reads more than a book, or changes a guild under others' feet."""

        def once(draft: Draft, records: Editor) -> Awaitable[T]:
            return self._for(request, others, lambda draft: action(draft, records))(draft)

        value = await self.run_alone(_needs(request, others, tables), once)
        self.acted.append(request.id)
        return value

    async def run_alone(self, needs: Needs, action: Callable[[Draft, Editor], Awaitable[T]]) -> T:
        async def script(records: Editor) -> tuple[Draft, T]:
            draft = self._draft(await records.load([needs]), needs)
            value = await action(draft, records)
            await records.save(draft.book)
            return draft, value

        with storage_errors():
            _, value = await self.store.edit(script, self._after_commit)
        return value

    def look(
        self,
        request: Request,
        *others: int,
        tables: TableFilter | None = None,
        at_length: bool = False,
    ) -> AbstractAsyncContextManager[tuple[Draft, Records]]:
        """A draft and the records, at one moment. Nothing done in the draft is kept."""
        return self.look_at(_needs(request, others, tables), at_length=at_length)

    @asynccontextmanager
    async def look_at(
        self, needs: Needs, *, at_length: bool = False
    ) -> AsyncIterator[tuple[Draft, Records]]:
        """Like `look`, for work that no interaction asked for."""
        with storage_errors():
            async with self.store.read(at_length=at_length) as records:
                yield self._draft(await records.load([needs]), needs), records

    async def peek(self, needs: Needs) -> Draft:
        async with self.look_at(needs) as (draft, _):
            return draft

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

    def _draft(self, book: Book, needs: Needs) -> Draft:
        return Draft(book, needs.guild_id, int(self.clock()), self.entropy)

    def _after_commit(self, done: tuple[Draft, object]) -> None:
        draft, _ = done
        self.settings[draft.guild.id] = draft.guild.settings
        for user_id in draft.to_welcome:
            self.to_welcome[draft.guild.id, user_id] = draft.settings.starting_bankroll
        for user_id in draft.to_report:
            self.to_report.add((draft.guild.id, user_id))
        if draft.has_errands:
            self.on_errand(draft.guild.id)
        if draft.round_in_reply or draft.letters_in_reply:
            self.on_result(draft)
        if draft.due_at is not None:
            self.on_date(draft.due_at)
        for announce in draft.after_commit:
            announce()


def _once(request: Request, action: Callable[[Draft], T]) -> Callable[[Draft], T]:
    def act(draft: Draft) -> T:
        if draft.book.get(Receipt, request.id):
            raise Repeated
        if request.answerable:
            if not request.answerable():
                raise TooLate
            draft.reply_id = request.id
        draft.book.put(Receipt(request.id, draft.now))
        draft.meet(request.user)
        if draft.guild.removed_at:  # Whatever was missed, the bot is plainly there.
            draft.save_guild(draft.guild._replace(removed_at=0))
        return action(draft)

    return act
