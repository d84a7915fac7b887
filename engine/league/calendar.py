"""The one timer for all that ends by the date: the contest's days and weeks, and bought roles."""

import logging

from data.needs import Needs
from data.storage import Editor
from engine.books.draft import Draft
from engine.books.runner import Books, storage_errors
from engine.errors import Unavailable
from engine.league.closing import close_what_has_ended
from engine.league.roles import Roles
from engine.timing.alarms import Alarms
from engine.timing.durations import DAY, HOUR

log = logging.getLogger(__name__)
RETRY_SECONDS = 60


class Calendar:
    def __init__(self, books: Books) -> None:
        self._books = books
        self._alarms = Alarms(books.clock)
        self._due_at: float | None = None
        self._started = False
        self._roles_asked_on = 0  # The day on which refused take-backs were last tried again.

    def start(self) -> None:
        """Whatever ended while the bot was down is closed now."""
        self._started = True
        self.expect(0)

    async def stop(self) -> None:
        await self._alarms.stop()

    def expect(self, at: float) -> None:
        """It looks at least hourly until then, in case the clock is set."""
        now = self._books.clock()
        at = min(at, now + HOUR)
        if self._started and (self._due_at is None or at < self._due_at):
            self._due_at = at
            self._alarms.after(0, at - now, self._ring)

    async def run(self) -> float | None:
        """Returns when there will be more to do."""
        now = int(self._books.clock())
        with storage_errors():
            async with self._books.store.read() as records:
                due, owed = await records.guilds_due(now), await records.guilds_owed_roles()
        broken = False
        for guild_id in sorted(due | owed if self._roles_asked_on != now // DAY else due):
            try:
                await self._books.run_alone(Needs(guild_id), _catch_up)
            except Unavailable:
                raise
            except Exception:
                log.exception(
                    "Server %d's contest or roles could not be brought up to date", guild_id
                )
                broken = True
        self._roles_asked_on = now // DAY
        with storage_errors():
            async with self._books.store.read() as records:
                at, owed = await records.next_due(), await records.guilds_owed_roles()
        if broken:
            return now + RETRY_SECONDS
        midnight = (now // DAY + 1) * DAY
        return min(at or midnight, midnight) if owed else at

    async def _ring(self) -> None:
        self._due_at = None
        try:
            at = await self.run()
        except Unavailable:
            at = self._books.clock() + RETRY_SECONDS
        if at is not None:
            self.expect(at)


async def _catch_up(draft: Draft, records: Editor) -> None:
    roles = await Roles.of(draft, records)
    await close_what_has_ended(draft, records, roles)
    roles.review()
