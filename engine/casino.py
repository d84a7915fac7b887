"""The casino as the bot sees it."""

import time
from collections.abc import Callable
from typing import Self, TypeVar

from data.storage import StorageError as StorageError
from data.storage import UnusableDatabase as UnusableDatabase
from engine import database
from engine.words.amounts import Amount
from engine.ledger import audit
from engine.ledger import rounds
from engine.ledger.runner import Books
from engine.words.errors import Unavailable
from engine.fairness.entropy import Entropy
from engine.players.fair import Fair
from engine.games.kinds.solo import SoloGame
from engine.league.calendar import Calendar
from engine.league.contest import Contest
from engine.league.granting import Granting
from engine.request import Request
from engine.admin import export
from engine.admin.bankrolls import Admin
from engine.players.bank import Bank
from engine.players.boards import Boards
from engine.upkeep.custody import Custody
from engine.errands import Errands
from engine.ledger.jobs import Jobs
from engine.mail.mailbox import Mailbox
from engine.players.privacy import Privacy
from engine.players.quotes import Quotes
from engine.mail.replies import Replies
from engine.upkeep.housekeeping import Upkeep
from engine.settings import NEW_SERVER, Settings, load_settings
from engine.tables.hosts import Hosts
from engine.tables.service import TableService

D = TypeVar("D")
BATCH_SIZE = 128


class Casino:
    """Whatever a method returns is already on disk. A `Refusal` means nothing has changed."""

    def __init__(self, books: Books, path: database.Location) -> None:
        self._books = books
        self.writes = books.store.writes
        self.bank = Bank(books)
        self.mailbox = Mailbox(books)
        self.quotes = Quotes(books)
        self.boards = Boards(books)
        self.tables = TableService(books)
        self.hosts = Hosts(books, self.tables)
        self.errands = Errands(books)
        self.jobs = Jobs(books)
        self.admin = Admin(books, self.tables, self.jobs)
        self.calendar = Calendar(books, self.boards)
        self.contest = Contest(books)
        self.granting = Granting(books)
        self.shop = self.admin.shop
        self.fair = Fair(books)
        self.privacy = Privacy(books, self.tables, self.jobs)
        self.upkeep = Upkeep(books, path)
        self.replies = Replies(books, self.mailbox)
        self.custody = Custody(books, self.tables, self.replies)

    @classmethod
    async def open(
        cls,
        path: database.Location,
        *,
        clock: Callable[[], float] = time.time,
        entropy: Entropy | None = None,
        batch_size: int = BATCH_SIZE,
        upgrade: bool = True,
        claim: database.Claim | None = None,
        to_play: bool = True,
    ) -> Self:
        """Without `upgrade`, which is for use beside a running bot, no stored job is taken up.

        With it, a copy is made safe, unless the casino is opened for something other than play.
        With a `claim` on PostgreSQL, it waits until its shards are free.
        """
        books = Books(
            await database.open_storage(path, upgrade=upgrade, claim=claim),
            clock,
            entropy or Entropy(),
            batch_size,
        )
        casino = cls(books, path)
        try:
            if upgrade and to_play:
                await casino.custody.take_over(path)
            async with books.store.read() as records:
                books.to_report = await records.addressees()
                books.settings = await records.guild_settings()
                books.away = await records.players_away()
            await casino.granting.load()
        except BaseException as error:
            await books.store.close()
            if isinstance(error, Unavailable):  # No player is asking: the host is.
                raise StorageError(str(error.__cause__)) from error
            raise
        if upgrade:
            casino.jobs.resume()
        return casino

    def stop_waiting(self) -> None:
        """Ahead of closing: nothing waits any longer for a database that has gone away."""
        self._books.store.stop_waiting()

    async def close(self) -> None:
        self.stop_waiting()
        await self.jobs.stop()
        await self.upkeep.stop()
        await self.calendar.stop()
        await self.tables.stop()
        await self.custody.stop()
        await self._books.store.close()

    async def play(
        self, request: Request, game: SoloGame[D], bet: Amount | None = None
    ) -> rounds.Played[D]:
        batch_size = self._books.batch_size
        return await self._books.act(
            request, lambda draft: rounds.play(draft, request, game, bet, batch_size)
        )

    async def settings(self, request: Request) -> Settings:
        async with self._books.look(request) as (draft, _):
            return draft.settings

    def last_settings(self, guild_id: int) -> Settings:
        """As of the last commit, without a read."""
        return load_settings(self._books.settings.get(guild_id, NEW_SERVER))

    async def check(self) -> list[str]:
        """Every way in which the books do not add up."""
        async with self._books.store.read(at_length=True) as records:
            return await audit.differences(records)

    async def export(self, guild_id: int) -> str:
        return await export.bankrolls(self._books.store, guild_id)

    def has_acted(self, interaction_id: int) -> bool:
        """Whether a recent interaction has had an action committed."""
        return interaction_id in self._books.acted

    async def take_turn(self, name: str, gap_seconds: float) -> float:
        """How long to wait, so as to be this far behind whichever process asked last."""
        return await self._books.store.take_turn(name, gap_seconds)

    async def recall(self, key: str) -> str | None:
        """A note the bot left itself."""
        async with self._books.store.read() as records:
            return await records.meta(key)

    async def remember(self, key: str, value: str) -> None:
        await self._books.store.edit(lambda records: records.set_meta(key, value))
