"""Roles for chips. Whether Discord would allow a role is for the bot to say."""

from collections.abc import Collection
from enum import Enum, auto
from typing import NamedTuple

from data.rows import FOREVER, MAX_CHIPS, Purchase, ShopItem
from data.storage import Editor, Records
from engine.league.roles import Roles
from engine.ledger import admin_log, changes
from engine.ledger.admission import require_manager, require_no_ban
from engine.ledger.changes import Change
from engine.ledger.draft import Draft
from engine.ledger.letters import tell_unless_shown
from engine.ledger.notices import RoleBought
from engine.ledger.runner import Ledger
from engine.request import Request
from engine.settings import Settings
from engine.words.durations import DAY
from engine.words.errors import Refusal, Stale, Unavailable
from engine.words.text import Chips, Command, Role, Text

MAX_ITEMS = 25  # As many as a menu holds.
MAX_DAYS = 3650
OFFER_CHANGED = Text("That offer has changed. {shop} has today's.", shop=Command("shop"))


class Progress(Enum):
    PENDING = auto()
    GIVEN = auto()
    REFUNDED = auto()


class Shelf(NamedTuple):
    # Cheapest first. A role that the caller has paid for and lost is there even if it is no longer
    # for sale, at a price of 0.
    items: list[ShopItem]
    owned: dict[int, int]  # Until when the caller has each role.
    free: int
    settings: Settings


class Bought(NamedTuple):
    role_id: int
    price: int
    until: int
    free: int
    held: int


class Shop:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def shelf(self, request: Request) -> Shelf:
        async with self._ledger.read_for(request) as (draft, records):
            items = await records.find(ShopItem, guild_id=request.guild_id)
            bought = await records.find(
                Purchase, guild_id=request.guild_id, user_id=request.user.id
            )
            owned = {p.role_id: p.ends_at for p in bought if p.ends_at > draft.now}
            lost = owned.keys() - request.role_ids - {item.role_id for item in items}
            items += (ShopItem(request.guild_id, role_id, price=0, days=0) for role_id in lost)
            items.sort(key=lambda item: item.price)
            return Shelf(items, owned, draft.account(request.user.id).free, draft.settings)

    async def check(self, request: Request, shown: ShopItem) -> Bought:
        """What `buy` would do."""
        async with self._ledger.read_for(request) as (draft, records):
            return await _buy(draft, records, request, shown)

    async def buy(self, request: Request, shown: ShopItem, *, free: bool = False) -> Bought:
        """With `free`, only if it costs nothing, as the buyer was told."""

        async def buy(draft: Draft, records: Editor) -> Bought:
            if (bought := await _buy(draft, records, request, shown)).price and free:
                raise Stale(OFFER_CHANGED)
            return bought

        return await self._ledger.write_alone_for(request, buy)

    async def progress(self, request: Request, bought: Bought) -> Progress:
        """It never refuses, since the chips have been taken."""
        key = {"user_id": request.user.id, "role_id": bought.role_id, "ends_at": bought.until}
        try:
            async with self._ledger.read_for(request) as (_, records):
                found = await records.find(Purchase, guild_id=request.guild_id, **key)
        except Unavailable:
            return Progress.PENDING
        if not found:
            return Progress.REFUNDED
        return Progress.PENDING if found[0].pending else Progress.GIVEN

    async def add(
        self, request: Request, role_id: int, price: int, days: int, existing: Collection[int]
    ) -> Change:
        """Or change its terms. Roles that are not `existing` leave: no admin could name them."""

        async def add(draft: Draft, records: Editor) -> Change:
            require_manager(draft, request)
            if not (1 <= price <= MAX_CHIPS and 0 <= days <= MAX_DAYS):
                raise Refusal(
                    "A role costs at least {least}, and lasts up to {most} days.",
                    least=Chips(1),
                    most=MAX_DAYS,
                )
            if role_id in (draft.settings.manager_role, draft.settings.champion_role):
                raise Refusal("The manager role and the champion role cannot be sold.")
            items = await records.find(ShopItem, guild_id=request.guild_id)
            for deleted in [item for item in items if item.role_id not in existing]:
                items.remove(deleted)
                draft.book.drop(deleted)
            was = next((item for item in items if item.role_id == role_id), None)
            if not was and len(items) >= MAX_ITEMS:
                raise Refusal("The shop holds {most} roles. Remove one first.", most=MAX_ITEMS)
            draft.book.put(ShopItem(request.guild_id, role_id, price, days))
            before = changes.for_sale(*was[1:]) if was else changes.not_for_sale(role_id)
            return admin_log.record(
                draft, request, "shop add", before, changes.for_sale(role_id, price, days)
            )

        return await self._ledger.write_alone_for(request, add)

    async def remove(self, request: Request, role_id: int) -> Change:
        """Whoever has bought it keeps it for their time."""

        async def remove(draft: Draft, records: Editor) -> Change:
            require_manager(draft, request)
            if not (item := await _item(records, request.guild_id, role_id)):
                raise Refusal("{role} is not in the shop.", role=Role(role_id))
            draft.book.drop(item)
            before, after = changes.for_sale(*item[1:]), changes.not_for_sale(role_id)
            return admin_log.record(draft, request, "shop remove", before, after)

        return await self._ledger.write_alone_for(request, remove)


async def _buy(draft: Draft, records: Records, request: Request, shown: ShopItem) -> Bought:
    """Only on the terms that were shown. One who has paid for it, and lost it, gets it free."""
    user_id, role_id = pair = (request.user.id, shown.role_id)
    require_no_ban(draft, user_id)
    roles, account = await Roles.of(draft, records, user_id=user_id), draft.account(user_id)
    until = max([draft.now, *(purchase.ends_at for purchase in roles.bought(pair))])
    ours = pair in roles.holders and roles.holders[pair].ours
    has_it = role_id in request.role_ids
    if has_it and (until == FOREVER or not ours):
        raise Refusal("You already have {role}.", role=Role(role_id))
    if until > draft.now and not has_it:
        roles.sync(pair)
        return Bought(role_id, 0, until, account.free, account.held)
    if await _item(records, request.guild_id, role_id) != shown:
        raise Stale(OFFER_CHANGED)
    draft.settings.limits.require_price(shown.price, account.free)
    until = until + shown.days * DAY if shown.days else FOREVER
    account = draft.post(account, "shop", -shown.price)
    roles.add(Purchase(request.guild_id, *pair, until, draft.season.id, shown.price, draft.now))
    roles.sync(pair)
    tell_unless_shown(draft, user_id, RoleBought(role_id, shown.price))
    return Bought(role_id, shown.price, until, account.free, account.held)


async def _item(records: Records, guild_id: int, role_id: int) -> ShopItem | None:
    return next(iter(await records.find(ShopItem, guild_id=guild_id, role_id=role_id)), None)
