"""Who should have which of the roles that the bot gives, as one action sees and changes it.

A role is due to someone while they have a purchase of it, or are a champion. Each change writes an
errand, and the bot then makes Discord agree with whatever is due by that time.
"""

from collections.abc import Iterable
from typing import Self

from data.needs import Needs
from data.rows import FOREVER, MAX_CHIPS, Purchase, RoleHolder
from data.storage import Editor, Records
from engine.books.draft import Draft
from engine.books.notices import RoleRefused, SyncRole, WhyNot

Pair = tuple[int, int]  # A user and a role.
PROMPT_SECONDS = 60


class Roles:
    def __init__(
        self, draft: Draft, holders: list[RoleHolder], purchases: list[Purchase], banned: set[int]
    ) -> None:
        self._draft = draft
        self._banned = banned
        self.holders = {(holder.user_id, holder.role_id): holder for holder in holders}
        self.purchases = purchases

    @classmethod
    async def of(cls, draft: Draft, records: Records, **only: int) -> Self:
        """A guild's or, with `user_id`, one member's."""
        return cls(
            draft,
            await records.find(RoleHolder, guild_id=draft.guild.id, **only),
            await records.find(Purchase, guild_id=draft.guild.id, **only),
            await records.banned(draft.guild.id, draft.now),
        )

    def bought(self, pair: Pair) -> list[Purchase]:
        return [p for p in self.purchases if (p.user_id, p.role_id) == pair]

    def is_due(self, pair: Pair) -> bool:
        return pair in self.holders and bool(self.holders[pair].champion or self.bought(pair))

    def put(self, holder: RoleHolder) -> None:
        self.holders[holder.user_id, holder.role_id] = holder
        self._draft.book.put(holder)

    def forget(self, pair: Pair) -> None:
        if holder := self.holders.pop(pair, None):
            self._draft.book.drop(holder)

    def add(self, purchase: Purchase) -> None:
        self.purchases.append(purchase)
        self._draft.book.put(purchase)
        self.sync((purchase.user_id, purchase.role_id))

    def drop(self, purchases: Iterable[Purchase]) -> None:
        gone = set(purchases)
        self.purchases = [purchase for purchase in self.purchases if purchase not in gone]
        for purchase in gone:
            self._draft.book.drop(purchase)

    def confirm(self, pair: Pair) -> None:
        """Days that were lost waiting for Discord are added at the end."""
        self.drop(pending := [purchase for purchase in self.bought(pair) if purchase.pending])
        waited = self._draft.now - min((purchase.at for purchase in pending), default=0)
        for purchase in pending:
            ends_at = min(FOREVER, purchase.ends_at + (waited if waited > PROMPT_SECONDS else 0))
            self.purchases.append(given := purchase._replace(ends_at=ends_at, pending=False))
            self._draft.book.put(given)

    def ban(self, user_id: int) -> None:
        self._banned.add(user_id)
        self.review()

    def sync(self, pair: Pair) -> None:
        if pair not in self.holders:
            self.put(RoleHolder(self._draft.guild.id, *pair))
        self._draft.write_errand(pair[0], SyncRole(*pair))

    def crown(self, winners: Iterable[int]) -> None:
        """`review` takes the role from those who lose it."""
        for holder in [holder for holder in self.holders.values() if holder.champion]:
            self.put(holder._replace(champion=False))
        if role_id := self._draft.settings.champion_role:
            for user_id in winners:
                self.sync((user_id, role_id))
                self.put(self.holders[user_id, role_id]._replace(champion=True))

    def review(self) -> None:
        """Order back whatever is no longer due."""
        settings, now = self._draft.settings, self._draft.now
        self.drop(p for p in self.purchases if p.ends_at <= now and not p.pending)
        paid_for = {(purchase.user_id, purchase.role_id) for purchase in self.purchases}
        for pair, holder in list(self.holders.items()):
            reigns = settings.contest and holder.role_id == settings.champion_role
            if holder.champion and (not reigns or holder.user_id in self._banned):
                self.put(holder := holder._replace(champion=False))
            if not (holder.champion or pair in paid_for):
                self.sync(pair)

    def refund(self, pair: Pair, why: WhyNot) -> None:
        """All that is still to be granted, up to the bankroll cap. Its buyer's rows are loaded."""
        draft, (user_id, role_id) = self._draft, pair
        self.drop(pending := [purchase for purchase in self.bought(pair) if purchase.pending])
        if chips := sum(purchase.price for purchase in pending):
            chips = min(chips, MAX_CHIPS - draft.account(user_id).total)
            draft.post(draft.account(user_id), "refund", chips)
        draft.tell(user_id, RoleRefused(role_id, why, 0 if why is WhyNot.RESET else chips))

    async def end_season(self, records: Editor, *, dropped: bool) -> None:
        """No refund may cross into another season, and a dropped one's chips buy nothing."""
        draft = self._draft
        pending = sorted({(p.user_id, p.role_id) for p in self.purchases if p.pending})
        buyers = tuple(user_id for user_id, _ in pending)
        draft.book.include(await records.load([Needs(draft.guild.id, buyers)]))
        for pair in pending:
            self.refund(pair, WhyNot.RESET)
        if dropped:
            self.drop(p for p in self.purchases if p.season_id == draft.season.id)
        self.review()

    def before_erasure(self) -> None:
        """A role that the bot gave is remembered until it is back. Their own mail will go."""
        for pair, holder in self.holders.items():
            if holder.ours:
                self._draft.write_errand(0, SyncRole(*pair))
