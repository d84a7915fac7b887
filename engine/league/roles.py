"""Who should have which of the roles that the bot gives, as one action sees and changes it.

A role is due to someone while they have a purchase of it, or have won it and are not banned, as the
contest's champion or a poker night's winner. Each change writes an errand, and the bot then makes
Discord agree with whatever is due by that time.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Self

from data.needs import Needs, Wanted
from data.rows import FOREVER, MAX_CHIPS, Purchase, RoleHolder
from data.storage import Editor, Records
from engine.ledger.draft import Draft
from engine.ledger.letters import tell, write_errand
from engine.ledger.notices import RoleRefused, SyncRole, WhyNot
from engine.words.durations import DAY

Pair = tuple[int, int]  # A user and a role.
PROMPT_SECONDS = 60
STEP = 250


class Roles:
    def __init__(
        self, draft: Draft, holders: list[RoleHolder], purchases: list[Purchase], banned: set[int]
    ) -> None:
        self._draft = draft
        self._banned = banned
        self.holders = {(holder.user_id, holder.role_id): holder for holder in holders}
        self._purchases: defaultdict[Pair, list[Purchase]] = defaultdict(list)
        for purchase in purchases:
            self._purchases[_pair(purchase)].append(purchase)

    @classmethod
    async def of(cls, draft: Draft, records: Records, user_id: Wanted) -> Self:
        """Those of one member, or of several."""
        return cls(
            draft,
            await records.find(RoleHolder, guild_id=draft.guild.id, user_id=user_id),
            await records.find(Purchase, guild_id=draft.guild.id, user_id=user_id),
            await records.banned(draft.guild.id, draft.now),
        )

    def bought(self, pair: Pair) -> list[Purchase]:
        return self._purchases[pair]

    def pending(self, pair: Pair) -> list[Purchase]:
        return [purchase for purchase in self.bought(pair) if purchase.pending]

    def reigns(self, pair: Pair) -> bool:
        holder = self.holders.get(pair)
        return bool(holder and holder.has_won and holder.user_id not in self._banned)

    def is_due(self, pair: Pair) -> bool:
        return self.reigns(pair) or bool(self.bought(pair))

    def is_only_for_a_night(self, pair: Pair) -> bool:
        return self.reigns(pair) and not (self.holders[pair].champion or self.bought(pair))

    def change(self, pair: Pair, **fields: int) -> None:
        holder = self.holders.get(pair) or RoleHolder(self._draft.guild.id, *pair)
        self.holders[pair] = holder = holder._replace(**fields)  # type: ignore[arg-type]
        self._draft.book.put(holder)
        if holder.check_at:
            self._draft.outbox.wake_calendar(holder.check_at)

    def forget(self, pair: Pair) -> None:
        if holder := self.holders.pop(pair, None):
            self._draft.book.drop(holder)

    def add(self, purchase: Purchase) -> None:
        self.bought(_pair(purchase)).append(purchase)
        self._draft.book.put(purchase)

    def drop(self, purchases: Iterable[Purchase]) -> None:
        for purchase in purchases:
            self.bought(_pair(purchase)).remove(purchase)
            self._draft.book.drop(purchase)

    def confirm(self, pair: Pair) -> None:
        """Days that were lost waiting for Discord are added at the end."""
        self.drop(pending := self.pending(pair))
        waited = self._draft.now - min((purchase.at for purchase in pending), default=0)
        for purchase in pending:
            ends_at = min(FOREVER, purchase.ends_at + (waited if waited > PROMPT_SECONDS else 0))
            self.add(purchase._replace(ends_at=ends_at, pending=False))
            if ends_at < FOREVER:
                self._draft.outbox.wake_calendar(ends_at)

    def sync(self, pair: Pair) -> None:
        """Unless the errand settles the matter, there is another in a day.

        Only a buyer who is waiting has it in their own mail, which an erasure takes away.
        """
        self.change(pair, check_at=self._draft.now + DAY)
        write_errand(self._draft, pair[0] if self.pending(pair) else 0, SyncRole(*pair))

    def sync_champions(self) -> None:
        """For when a ban begins, changes or is lifted."""
        for pair, holder in list(self.holders.items()):
            if holder.has_won:
                self.sync(pair)

    def refund(self, pair: Pair, why: WhyNot) -> None:
        """All that is still to be granted, up to the bankroll cap. Its buyer's rows are loaded."""
        draft, (user_id, role_id) = self._draft, pair
        self.drop(pending := self.pending(pair))
        if chips := sum(purchase.price for purchase in pending):
            chips = min(chips, MAX_CHIPS - draft.account(user_id).total)
            draft.post(draft.account(user_id), "refund", chips)
        tell(draft, user_id, RoleRefused(role_id, why, 0 if why is WhyNot.RESET else chips))

    def before_erasure(self) -> None:
        """A role that the bot gave is remembered until it is back."""
        for pair, holder in list(self.holders.items()):
            if holder.ours:
                self.change(
                    pair, champion=False, night_winner=False, check_at=self._draft.now + DAY
                )
                write_errand(self._draft, 0, SyncRole(*pair))


async def move_champion_role(draft: Draft, records: Editor) -> None:
    """To whoever is champion, as the settings now stand. The calendar writes the errands."""
    role_id = draft.settings.champion_role if draft.settings.contest else None
    await records.move_champion_role(draft.guild.id, role_id or 0)
    draft.outbox.wake_calendar()


async def see_to_some(draft: Draft, records: Editor) -> bool:
    """End purchases that have run out, and write errands that are due. True if there is more."""
    so_far, guild_id = range(1, draft.now + 1), draft.guild.id
    ended = await records.find(Purchase, STEP, guild_id=guild_id, ends_at=so_far, pending=False)
    to_check = await records.find(RoleHolder, STEP, guild_id=guild_id, check_at=so_far)
    pairs = {(holder.user_id, holder.role_id) for holder in to_check}
    roles = await Roles.of(draft, records, {user for user, _ in (*pairs, *map(_pair, ended))})
    roles.drop(ended)
    for pair in sorted(pairs | {pair for pair in map(_pair, ended) if not roles.is_due(pair)}):
        roles.sync(pair)
    return STEP in (len(ended), len(to_check))


async def end_season(draft: Draft, records: Editor, *, dropped: bool) -> None:
    """No refund may cross into another season, and a dropped one's chips buy nothing."""
    guild_id = draft.guild.id
    pending = {_pair(p) for p in await records.find(Purchase, guild_id=guild_id, pending=True)}
    unpaid = []
    if dropped:
        unpaid = await records.find(
            Purchase, guild_id=guild_id, season_id=draft.season.id, pending=False
        )
    pairs = sorted({*pending, *map(_pair, unpaid)})
    roles = await Roles.of(draft, records, {user_id for user_id, _ in pairs})
    draft.book.include(await records.load([Needs(guild_id, tuple(user for user, _ in pending))]))
    roles.drop(unpaid)
    for pair in pairs:
        if pair in pending:
            roles.refund(pair, WhyNot.RESET)
        if not roles.is_due(pair):
            roles.sync(pair)


def _pair(purchase: Purchase) -> Pair:
    return purchase.user_id, purchase.role_id
