"""The casino as the bot sees it."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Self, TypeVar

from data import mail, queries
from data.schema import UnusableDatabase as UnusableDatabase
from data.store import StorageError as StorageError
from data.store import Store
from engine import audit, export, rounds
from engine.admin import Admin
from engine.amounts import Amount
from engine.bank import Bank
from engine.boards import Boards
from engine.entropy import Entropy
from engine.fair import Fair
from engine.games.solo import SoloGame
from engine.house import House
from engine.jobs import Jobs
from engine.mailbox import Mailbox
from engine.privacy import Privacy
from engine.quotes import Quotes
from engine.request import Request
from engine.settings import Settings
from engine.tables.service import TableService
from engine.upkeep import Upkeep

D = TypeVar("D")
BATCH_SIZE = 128


class Casino:
    """Whatever a method returns is already on disk. A `Refusal` means nothing has changed."""

    def __init__(self, house: House) -> None:
        self._house = house
        self.writes = house.store.writes
        self.bank = Bank(house)
        self.mailbox = Mailbox(house)
        self.quotes = Quotes(house)
        self.boards = Boards(house)
        self.tables = TableService(house)
        self.jobs = Jobs(house)
        self.admin = Admin(house, self.tables, self.jobs)
        self.fair = Fair(house)
        self.privacy = Privacy(house, self.tables, self.jobs)
        self.upkeep = Upkeep(house)

    @classmethod
    async def open(
        cls,
        path: Path,
        *,
        clock: Callable[[], float] = time.time,
        entropy: Entropy | None = None,
        batch_size: int = BATCH_SIZE,
        upgrade: bool = True,
    ) -> Self:
        """Without `upgrade`, which is for use beside a running bot, no stored job is taken up."""
        house = House(
            await Store.open(path, upgrade=upgrade), clock, entropy or Entropy(), batch_size
        )
        try:
            async with house.store.reading() as db:
                house.to_report = await mail.addressees(db)
                house.away = await queries.players_away(db)
        except BaseException:
            await house.store.close()
            raise
        casino = cls(house)
        if upgrade:
            casino.jobs.resume()
        return casino

    async def close(self) -> None:
        await self.jobs.stop()
        await self.upkeep.stop()
        await self.tables.stop()
        await self._house.store.close()

    async def play(
        self, request: Request, game: SoloGame[D], bet: Amount | None = None
    ) -> rounds.Played[D]:
        batch_size = self._house.batch_size
        return await self._house.act(
            request, lambda desk: rounds.play(desk, request, game, bet, batch_size)
        )

    async def settings(self, request: Request) -> Settings:
        async with self._house.look(request) as (desk, _):
            return desk.settings

    async def check(self) -> list[str]:
        """Every way in which the books do not add up."""
        async with self._house.store.reading() as db:
            return await audit.differences(db)

    async def export(self, guild_id: int) -> str:
        return await export.bankrolls(self._house.store, guild_id)

    async def recall(self, key: str) -> str | None:
        """A note the bot left itself."""
        async with self._house.store.reading() as db:
            return await queries.meta(db, key)

    async def remember(self, key: str, value: str) -> None:
        await self._house.store.write_alone(lambda db: queries.set_meta(db, key, value))
