"""The casino as the bot sees it."""

import time
from collections.abc import Callable
from typing import Self, TypeVar

from data.storage import StorageError
from engine import database
from engine.admin.actions import Admin
from engine.admin.configuring import Configuring
from engine.admin.economy import Economy
from engine.admin.log import AdminLog
from engine.admin.moderation import Moderation
from engine.admin.seasons import Seasons
from engine.admin.transfers import Transfers
from engine.errands import Errands
from engine.fairness.entropy import Entropy
from engine.games.kinds.solo import SoloGame
from engine.league.calendar import Calendar
from engine.league.contest import Contest
from engine.league.granting import Granting
from engine.league.night_roles import NightRoles
from engine.league.night_standings import NightStandings
from engine.league.nights import Nights
from engine.league.shop import Shop
from engine.ledger import audit, rounds
from engine.ledger.jobs import Jobs
from engine.ledger.membership import Membership
from engine.ledger.runner import Ledger
from engine.mail.mailbox import Mailbox
from engine.mail.replies import Replies
from engine.players.bank import Bank
from engine.players.boards import Boards
from engine.players.entrance import Entrance
from engine.players.fair import Fair
from engine.players.hand_histories import HandHistories
from engine.players.poker_stats import PokerStats
from engine.players.privacy import Privacy
from engine.players.quotes import Quotes
from engine.request import Request
from engine.settings import NEW_SERVER, Settings, load_settings
from engine.tables.display import Display
from engine.tables.hand_counter import HandCounter
from engine.tables.home_games import HomeGames
from engine.tables.hosted_games import HostedGames
from engine.tables.panels import SeatViews
from engine.tables.playing import Tables
from engine.tables.replays import Replays
from engine.tables.run_outs import RunOuts
from engine.tables.running import RunningTables
from engine.upkeep.custody import Custody
from engine.upkeep.housekeeping import Upkeep
from engine.words.amounts import Amount
from engine.words.errors import Unavailable

D = TypeVar("D")
BATCH_SIZE = 128


class Casino:
    """Whatever a method returns is already on disk. A `Refusal` means nothing has changed."""

    def __init__(self, ledger: Ledger, path: database.Location) -> None:
        self._ledger = ledger
        self.writes = ledger.store.writes
        self.now = ledger.clock
        self.jobs = Jobs(ledger)
        self.membership = Membership(ledger)
        self.mailbox = Mailbox(ledger)
        self.replies = Replies(ledger, self.mailbox)

        self.running = running = RunningTables(ledger)
        self.display = Display(ledger, running, self.mailbox)
        self.seats = SeatViews(ledger, running)
        self.tables = Tables(ledger, running, self.display)
        self.run_outs = RunOuts(running, self.display, self.seats)
        self.replays = Replays(ledger, running)
        self.homes = HomeGames(ledger, self.tables, running)
        self.hosts = HostedGames(ledger, self.tables, running)
        self.errands = Errands(ledger, running.live)

        self.nights = Nights(ledger, running)
        self.calendar = Calendar(ledger, self.membership, self.nights)
        self.contest = Contest(ledger)
        self.granting = Granting(ledger)
        self.night_roles = NightRoles(ledger)
        self.night_standings = NightStandings(ledger)
        self.shop = Shop(ledger)

        self.bank = Bank(ledger)
        self.entrance = Entrance(ledger)
        self.quotes = Quotes(ledger, running.live)
        self.boards = Boards(ledger)
        self._hand_counter = HandCounter(ledger)
        self.poker_stats = PokerStats(ledger, self._hand_counter)
        self.fair = Fair(ledger, running)
        self.hand_histories = HandHistories(ledger, self.jobs)
        self.privacy = Privacy(ledger, running, self.jobs)

        self.admin = Admin(ledger, self.tables, running)
        self.admin_log = AdminLog(ledger)
        self.configuring = Configuring(ledger, running)
        self.economy = Economy(ledger)
        self.moderation = Moderation(ledger)
        self.seasons = Seasons(ledger, running, self.boards)
        self.transfers = Transfers(ledger, self.jobs)

        self.upkeep = Upkeep(ledger, path, self._hand_counter)
        self.custody = Custody(ledger, running, self.replies)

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
        ledger = Ledger(
            await database.open_storage(path, upgrade=upgrade, claim=claim),
            clock,
            entropy or Entropy(),
            batch_size,
        )
        casino = cls(ledger, path)
        try:
            if upgrade and to_play:
                await casino.custody.take_over(path)
            async with ledger.store.read() as records:
                ledger.settings = await records.guild_settings()
                for part in (casino.mailbox, casino.membership, casino.display):
                    await part.load(records)
            await casino.granting.load()
        except BaseException as error:
            await ledger.store.close()
            if isinstance(error, Unavailable):  # No player is asking: the host is.
                raise StorageError(str(error.__cause__)) from error
            raise
        if upgrade:
            casino.jobs.resume()
        return casino

    def stop_waiting(self) -> None:
        """Ahead of closing: nothing waits any longer for a database that has gone away."""
        self._ledger.store.stop_waiting()

    async def close(self) -> None:
        self.stop_waiting()
        await self.jobs.stop()
        await self.upkeep.stop()
        await self._hand_counter.stop()
        await self.calendar.stop()
        await self.running.stop()
        await self.custody.stop()
        await self._ledger.store.close()

    async def play(
        self, request: Request, game: SoloGame[D], bet: Amount | None = None
    ) -> rounds.Played[D]:
        batch_size = self._ledger.batch_size
        return await self._ledger.write_for(
            request, lambda draft: rounds.play(draft, request, game, bet, batch_size)
        )

    async def settings(self, request: Request) -> Settings:
        async with self._ledger.read_for(request) as (draft, _):
            return draft.settings

    def last_settings(self, guild_id: int) -> Settings:
        """As of the last commit, without a read."""
        return load_settings(self._ledger.settings.get(guild_id, NEW_SERVER))

    async def check(self) -> list[str]:
        """Every way in which the books do not add up."""
        async with self._ledger.store.read(at_length=True) as records:
            return await audit.differences(records)

    def has_acted(self, interaction_id: int) -> bool:
        """Whether a recent interaction has had an action committed."""
        return interaction_id in self._ledger.acted

    async def take_turn(self, name: str, gap_seconds: float) -> float:
        """How long to wait, so as to be this far behind whichever process asked last."""
        return await self._ledger.store.take_turn(name, gap_seconds)

    async def recall(self, key: str) -> str | None:
        """A note the bot left itself."""
        async with self._ledger.store.read() as records:
            return await records.meta(key)

    async def remember(self, key: str, value: str) -> None:
        await self._ledger.store.edit(lambda records: records.set_meta(key, value))
