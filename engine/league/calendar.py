"""The one timer for all that goes by the date: the contest, bought roles and poker nights.

Its work is done in steps, each of which joins the back of the writer's queue.
"""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence

from data.needs import Needs
from data.rows import NightSeason, PlayedNight
from data.storage import Editor
from engine.league import closing, night_seasons, roles, scoring
from engine.league.nights import Nights
from engine.league.standings import LeftOut, Ranked, ended_days, week_scores
from engine.ledger.draft import Draft
from engine.ledger.membership import Membership
from engine.ledger.runner import Ledger
from engine.timing.alarms import Alarms
from engine.words.durations import HOUR
from engine.words.errors import Unavailable

log = logging.getLogger(__name__)
RETRY_SECONDS = 60
TRIES = 60  # After that many without an answer from Discord, a week goes by who was last seen.
LOOKUP_SIZE = 100

FindMembers = Callable[[int, Sequence[int]], Awaitable[Mapping[int, str] | None]]
"""Which of these users are in this guild, with their names. None if Discord does not say."""


class Undecided(Exception):
    """A week or a season cannot be closed just now."""


class Calendar:
    def __init__(self, ledger: Ledger, membership: Membership, nights: Nights) -> None:
        self._nights = nights
        self._ledger = ledger
        self._membership = membership
        self._alarms = Alarms(ledger.clock)
        self._due_at: float | None = None
        self._find_members: FindMembers | None = None
        self._unanswered: Counter[int] = Counter()  # By guild.
        self._running = asyncio.Lock()

    def start(self, find_members: FindMembers) -> None:
        """Whatever ended while the bot was down is closed now."""
        self._find_members = find_members
        self._ledger.listeners.append(self._note)
        self._expect(0)

    async def stop(self) -> None:
        await self._alarms.stop()

    async def run(self) -> float | None:
        """Returns when there will be more to do."""
        async with self._running:
            done = [await self._nights.run()]  # First, since people are waiting for those.
            now = int(self._ledger.clock())
            async with self._ledger.records() as records:
                due = await records.guilds_due(now)
            done += [await self._try(guild_id) for guild_id in sorted(due)]
            async with self._ledger.records() as records:
                at = await records.next_due()
        return at if all(done) else self._ledger.clock() + RETRY_SECONDS

    def _note(self, draft: Draft) -> None:
        if draft.outbox.due_at is not None:
            self._expect(draft.outbox.due_at)

    def _expect(self, at: float) -> None:
        """It looks at least hourly until then, in case the clock is set."""
        now = self._ledger.clock()
        at = min(at, now + HOUR)
        if self._due_at is None or at < self._due_at:
            self._due_at = at
            self._alarms.after(0, at - now, self._ring)

    async def _ring(self) -> None:
        self._due_at = None
        try:
            at = await self.run()
        except Unavailable:
            at = self._ledger.clock() + RETRY_SECONDS
        if at is not None:
            self._expect(at)

    async def _try(self, guild_id: int) -> bool:
        try:
            await self._in_steps(guild_id, closing.pay_some)  # A stop may have cut that short.
            ended = await self._ledger.write_alone(Needs(guild_id), night_seasons.file_nights)
            await self._in_steps(guild_id, roles.see_to_some)
            for week in await self._ledger.write_alone(Needs(guild_id), closing.close_days):
                await self._close_week(guild_id, week)
                await self._in_steps(guild_id, closing.pay_some)
            for season in ended:
                await self._crown(guild_id, season)
        except Unavailable:
            raise
        except Undecided:
            return False
        except Exception:
            log.exception("Server %d's contest or roles could not be brought up to date", guild_id)
            return False
        return True

    async def _in_steps(
        self, guild_id: int, step: Callable[[Draft, Editor], Awaitable[bool]]
    ) -> None:
        while not self._alarms.stopped and await self._ledger.write_alone(Needs(guild_id), step):
            pass

    async def _close_week(self, guild_id: int, week: int) -> None:
        async with self._ledger.read(Needs(guild_id), at_length=True) as (draft, records):
            known = await LeftOut.of(records, guild_id, draft.now)
            days = await ended_days(records, guild_id, scoring.days_of(week))
            scores = await week_scores(records, guild_id, days, known.banned)
        winners, score = await self._best_members(
            guild_id, await asyncio.to_thread(Ranked, scores), known
        )

        async def close(draft: Draft, records: Editor) -> None:
            now = await LeftOut.of(records, guild_id, draft.now)
            if (now.banned, now.erasures) != (known.banned, known.erasures):
                raise Undecided
            await closing.close_week(draft, records, week, winners, score)

        await self._ledger.write_alone(Needs(guild_id), close)
        self._unanswered.pop(guild_id, None)

    async def _crown(self, guild_id: int, season: NightSeason) -> None:
        async with self._ledger.read(Needs(guild_id), at_length=True) as (draft, records):
            known = await LeftOut.of(records, guild_id, draft.now)
            totals = await night_seasons.totals_of(records, season, known.banned)
        winners, points = await self._best_members(guild_id, Ranked(totals), known)
        if any(user_id < 0 and total > points for user_id, total in totals.items()):
            winners = []  # The leader has been erased, which moves nobody up.

        async def crown(draft: Draft, records: Editor) -> None:
            now = await LeftOut.of(records, guild_id, draft.now)
            unfiled = await records.find(PlayedNight, 1, guild_id=guild_id, season=0)
            if unfiled or (now.banned, now.erasures) != (known.banned, known.erasures):
                raise Undecided
            night_seasons.crown(draft, season, winners, points)

        await self._ledger.write_alone(Needs(guild_id), crown)
        self._unanswered.pop(guild_id, None)

    async def _best_members(
        self, guild_id: int, ranked: Ranked, known: LeftOut
    ) -> tuple[list[int], int]:
        """All who tie for the best score among those still in the server, and that score."""
        winners: list[int] = []
        best = 0
        for start in range(0, len(ranked), LOOKUP_SIZE):
            if ranked.scores[start] < best:
                break
            some = slice(start, start + LOOKUP_SIZE)
            members = await self._members(guild_id, ranked.user_ids[some].tolist(), known)
            for user_id, score in zip(ranked.user_ids[some], ranked.scores[some], strict=True):
                if user_id in members and score >= best:
                    winners.append(user_id)
                    best = score
        return winners, best

    async def _members(self, guild_id: int, user_ids: list[int], known: LeftOut) -> set[int]:
        if self._alarms.stopped:
            raise Undecided
        if not self._find_members or self._unanswered[guild_id] >= TRIES:
            return set(user_ids) - known.away
        if (names := await self._find_members(guild_id, user_ids)) is None:
            self._unanswered[guild_id] += 1
            raise Undecided
        if changed := {
            id_: names.get(id_) for id_ in user_ids if (id_ in names) == (id_ in known.away)
        }:
            await self._membership.note(guild_id, changed)
        return set(names)
