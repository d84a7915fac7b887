"""What the bot asks and reports as it gives a role or takes one back."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple, TypeVar

from data.needs import Needs
from data.rows import FOREVER, ShopItem
from data.storage import Editor, Records
from engine.league import night_roles
from engine.league.roles import Pair, Roles
from engine.ledger import admin_log, changes
from engine.ledger.draft import Draft
from engine.ledger.notices import WhyNot
from engine.ledger.runner import Ledger, Member
from engine.settings import Settings
from engine.words.durations import HOUR
from engine.words.phrases import start_of_row

T = TypeVar("T")


class Owed(NamedTuple):
    due: bool
    ours: bool  # The bot gave it, or was about to.
    settings: Settings
    # If it has just been bought: who put it in the shop, or 0 if their data has been erased.
    seller_id: int | None
    chooser_id: int | None  # Likewise who chose it, if it is due only to a poker night's winner.


class Granting:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._champions: dict[Member, set[int]] = {}  # The roles that each should be wearing.

    async def load(self) -> None:
        async with self._ledger.store.read() as records:
            self._champions = await records.champion_roles()

    def roles_won(self, guild_id: int, user_id: int) -> tuple[int, ...]:
        """Known without a read. Discord takes a member's roles when they leave, without a word."""
        return tuple(self._champions.get((guild_id, user_id), ()))

    async def give_again(self, guild_id: int, pair: Pair) -> None:
        """For a champion who has been seen without the role."""

        async def sync(_: Draft, __: Editor, roles: Roles) -> None:
            if roles.reigns(pair):
                roles.sync(pair)

        self._champions.get((guild_id, pair[0]), set()).discard(pair[1])
        await self._change(guild_id, pair, sync)

    async def owed(self, guild_id: int, pair: Pair) -> Owed:
        async with self._ledger.read(Needs(guild_id)) as (draft, records):
            roles = await Roles.of(draft, records, user_id=pair[0])
            seller_id = await _seller(records, guild_id, pair[1]) if roles.pending(pair) else None
            chooser_id = None
            if roles.is_only_for_a_night(pair):
                chooser_id = await night_roles.chooser(records, guild_id, pair[1])
        holder = roles.holders.get(pair)
        ours = bool(holder and holder.ours)
        return Owed(roles.is_due(pair), ours, draft.settings, seller_id, chooser_id)

    async def about_to_give(self, guild_id: int, pair: Pair) -> bool:
        """Once the member has been seen without it. False if it is no longer due.

        After a crash, this is all that tells our grant from anyone else's.
        """

        async def claim(_: Draft, __: Editor, roles: Roles) -> bool:
            if due := roles.is_due(pair):
                roles.change(pair, ours=True)
            return due

        return await self._change(guild_id, pair, claim)

    async def given(self, guild_id: int, pair: Pair) -> None:
        async def confirm(_: Draft, __: Editor, roles: Roles) -> None:
            roles.confirm(pair)
            self._settle(guild_id, roles, pair)

        await self._change(guild_id, pair, confirm)

    async def refused(
        self, guild_id: int, pair: Pair, why: WhyNot, *, has_ours: bool, has_left: bool = False
    ) -> None:
        """`has_ours` is whether they may still have the role from an earlier grant of the bot's."""

        async def refund(draft: Draft, records: Editor, roles: Roles) -> None:
            if not (holder := roles.holders.get(pair)):
                return
            is_trouble = not (has_left or why is WhyNot.HAS_IT)
            is_news = is_trouble and roles.is_due(pair) and not (has_ours or holder.refused)
            if roles.pending(pair) or is_news:
                roles.refund(pair, why)
            if is_trouble:
                await admin_log.report_trouble(draft, records, changes.role_not_given(pair[1], why))
            if why is WhyNot.OUTRANKS_SELLER:
                draft.book.drop(ShopItem(guild_id, pair[1], price=0, days=0))
            roles.change(pair, ours=has_ours)
            if not roles.is_due(pair):
                roles.sync(pair)
            elif roles.reigns(pair) and is_trouble:
                roles.change(pair, refused=True, check_at=draft.now + HOUR)
            else:
                self._settle(guild_id, roles, pair)
            if why is WhyNot.OUTRANKS_CHOOSER:
                await night_roles.withdraw(draft, records, pair[1])

        await self._change(guild_id, pair, refund)

    async def taken_back(self, guild_id: int, pair: Pair) -> None:
        """Or it was never ours to take."""

        async def forget(draft: Draft, _: Editor, roles: Roles) -> None:
            if roles.is_due(pair):  # Again, since the bot looked. An errand for that will follow.
                roles.change(pair, ours=False)
            elif pair in roles.holders and roles.holders[pair].has_won:  # Until their ban ends.
                until = draft.banned_until(pair[0])
                roles.change(pair, ours=False, check_at=0 if until == FOREVER else until)
            else:
                roles.forget(pair)

        await self._change(guild_id, pair, forget)

    async def not_taken_back(self, guild_id: int, pair: Pair) -> None:
        async def report(draft: Draft, records: Editor, _: Roles) -> None:
            await admin_log.report_trouble(draft, records, changes.role_not_taken(pair[1]))

        await self._change(guild_id, pair, report)

    def _settle(self, guild_id: int, roles: Roles, pair: Pair) -> None:
        """There is nothing more to try, unless the role has stopped being due meanwhile."""
        if roles.is_due(pair):
            roles.change(pair, refused=False, check_at=0)
        if roles.reigns(pair):
            self._champions.setdefault((guild_id, pair[0]), set()).add(pair[1])

    async def _change(
        self, guild_id: int, pair: Pair, change: Callable[[Draft, Editor, Roles], Awaitable[T]]
    ) -> T:
        async def run(draft: Draft, records: Editor) -> T:
            return await change(draft, records, await Roles.of(draft, records, user_id=pair[0]))

        return await self._ledger.write_alone(Needs(guild_id, (pair[0],)), run)


async def _seller(records: Records, guild_id: int, role_id: int) -> int:
    listing = start_of_row(changes.for_sale(role_id, 0, 0), facts=1)
    entry = await records.last_logged(guild_id, "shop add", listing)
    return entry.admin_id if entry else 0
