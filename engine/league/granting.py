"""What the bot asks and reports as it gives a role or takes one back."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from data.needs import Needs
from data.storage import Editor
from engine.books.draft import Draft
from engine.books.notices import WhyNot
from engine.books.runner import Books
from engine.league.calendar import Calendar
from engine.league.roles import Pair, Roles
from engine.settings import Settings
from engine.timing.durations import DAY

T = TypeVar("T")


class Owed(NamedTuple):
    due: bool
    ours: bool  # The bot gave it, or was about to.
    settings: Settings


class Granting:
    def __init__(self, books: Books, calendar: Calendar) -> None:
        self._books = books
        self._calendar = calendar

    async def owed(self, guild_id: int, pair: Pair) -> Owed:
        async with self._books.look_at(Needs(guild_id)) as (draft, records):
            roles = await Roles.of(draft, records, user_id=pair[0])
        holder = roles.holders.get(pair)
        if holder and not roles.is_due(pair):  # In case Discord will not take it back.
            self._calendar.expect((draft.now // DAY + 1) * DAY)
        return Owed(roles.is_due(pair), bool(holder and holder.ours), draft.settings)

    async def about_to_give(self, guild_id: int, pair: Pair) -> bool:
        """Once the member has been seen without it. False if it is no longer due.

        After a crash, this is all that tells our grant from anyone else's.
        """

        def claim(roles: Roles) -> bool:
            if due := roles.is_due(pair):
                roles.put(roles.holders[pair]._replace(ours=True))
            return due

        return await self._change(guild_id, pair, claim)

    async def given(self, guild_id: int, pair: Pair) -> None:
        await self._change(guild_id, pair, lambda roles: roles.confirm(pair))
        self._calendar.expect(0)

    async def refused(self, guild_id: int, pair: Pair, why: WhyNot, *, has_ours: bool) -> None:
        """`has_ours` is whether they may still have the role from an earlier grant of the bot's."""

        def refund(roles: Roles) -> None:
            if not (holder := roles.holders.get(pair)):
                return
            paid = any(purchase.pending for purchase in roles.bought(pair))
            if paid or (roles.is_due(pair) and not has_ours and why is not WhyNot.HAS_IT):
                roles.refund(pair, why)
            roles.put(holder._replace(ours=has_ours))
            if not roles.is_due(pair):
                roles.sync(pair)

        await self._change(guild_id, pair, refund)

    async def taken_back(self, guild_id: int, pair: Pair) -> None:
        """Or it was never ours to take."""

        def forget(roles: Roles) -> None:
            if roles.is_due(pair):  # Again, since the bot looked. An errand for that is waiting.
                roles.put(roles.holders[pair]._replace(ours=False))
            else:
                roles.forget(pair)

        await self._change(guild_id, pair, forget)

    async def _change(self, guild_id: int, pair: Pair, change: Callable[[Roles], T]) -> T:
        async def run(draft: Draft, records: Editor) -> T:
            return change(await Roles.of(draft, records, user_id=pair[0]))

        return await self._books.run_alone(Needs(guild_id, (pair[0],)), run)
