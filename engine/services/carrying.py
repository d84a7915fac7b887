"""What a restore keeps of the database that it replaces: everything but the chips.

That database is usually the backup's own future. It may instead be older, or a new one that was
started by mistake, so nothing is ever dropped from the backup for being absent there.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from data.needs import Needs, TableFilter
from data.rows import (
    Champion,
    ContestDay,
    ContestStack,
    Guild,
    LogEntry,
    Player,
    Purchase,
    RoleHolder,
    ShopItem,
)
from data.storage import Editor, Records, UnusableDatabase
from engine import database
from engine.books.draft import Draft
from engine.books.runner import Books
from engine.league.closing import pay_prize
from engine.league.roles import move_champion_role
from engine.league.scoring import CHIPS, CLOSED
from engine.services import admin_log, changes
from engine.services.jobs import finish_jobs
from engine.services.privacy import begin_erasure, marker_of
from engine.settings import SETTINGS, with_settings_from
from engine.tables.service import TableService

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Present:
    """One guild, as the replaced database has it."""

    guild: Guild
    players: dict[int, Player]  # Only those whom the rest names, or who are kept from playing.
    log: list[LogEntry]
    shop: list[ShopItem]
    purchases: list[Purchase]
    holders: list[RoleHolder]
    champions: list[Champion]
    days: list[ContestDay]
    stacks: list[ContestStack]  # Of the days whose week the backup has yet to close.


async def carry_over(books: Books, tables: TableService, replaced: Path) -> bool:
    """Into the books of a backup that has been made safe. False if `replaced` cannot be read."""
    try:
        async with database.read_backup(replaced) as records:
            barred: defaultdict[int, list[int]] = defaultdict(list)
            async for player in records.every(Player):
                if player.break_until or player.banned_until or player.erased_until:
                    barred[player.guild_id].append(player.user_id)
            for guild in [guild async for guild in records.every(Guild)]:
                await _carry(books, tables, await _read(books, records, guild, barred[guild.id]))
    except UnusableDatabase as error:
        log.info("Nothing more is carried over: %s", error)
        return False
    return True


async def _read(books: Books, records: Records, guild: Guild, barred: list[int]) -> Present:
    async with books.store.read() as backup:
        closed = await backup.find(ContestDay, guild_id=guild.id, stage=range(CLOSED, CLOSED + 2))
    days = await records.find(ContestDay, guild_id=guild.id)
    open_days = {day.day for day in days} - {day.day for day in closed}
    stacks = await records.find(ContestStack, guild_id=guild.id, day=open_days)
    holders = await records.find(RoleHolder, guild_id=guild.id)
    champions = await records.find(Champion, guild_id=guild.id)
    entries = await records.whole_log(guild.id)
    named = {*barred, *(entry.target_id for entry in entries)}
    named.update(*({row.user_id for row in rows} for rows in (stacks, holders, champions)))
    return Present(
        guild,
        {p.user_id: p for p in await records.find(Player, guild_id=guild.id, user_id=named)},
        entries,
        await records.find(ShopItem, guild_id=guild.id),
        await records.find(Purchase, guild_id=guild.id),
        holders,
        champions,
        days,
        stacks,
    )


async def _carry(books: Books, tables: TableService, present: Present) -> None:
    """Bans go first, since an erasure looks at them, and the league last, for who has come back."""
    needs = Needs(present.guild.id, tuple(present.players))

    async def erase(player: Player, draft: Draft, records: Editor) -> None:
        known = draft.player(player.user_id)
        if known.erased_until < player.erased_until:
            marker = marker_of(known, player.erased_until)._replace(rebuy_at=player.rebuy_at)
            await begin_erasure(draft, records, tables, marker)

    async def league(draft: Draft, records: Editor) -> None:
        for player in present.players.values():
            if player.name and not (known := draft.player(player.user_id)).name:
                draft.book.put(known._replace(name=player.name))
        await _carry_contest(present, draft, records)
        await _carry_roles(present, draft, records)

    await books.run_alone(needs, partial(_carry_admins_work, present))
    for player in present.players.values():
        if player.erased_until:
            alone = Needs(player.guild_id, (player.user_id,), tables=TableFilter())
            await books.run_alone(alone, partial(erase, player))
    await finish_jobs(books)
    await books.run_alone(needs, league)
    await books.run_alone(Needs(needs.guild_id), move_champion_role)


async def _carry_admins_work(present: Present, draft: Draft, records: Editor) -> None:
    """The two logs say which side has the later word on a ban, a setting or the shop."""
    own_log = await records.whole_log(draft.guild.id)
    since = _not_in(present.log, own_log)
    lifted_since = {entry.target_id for entry in since if entry.action == "unban"}
    lifted_here = {e.target_id for e in _not_in(own_log, present.log) if e.action == "unban"}
    for user_id, player in present.players.items():
        known = draft.book.get(Player, player.guild_id, user_id) or Player(
            player.guild_id, user_id, player.name, away=player.away
        )
        if user_id in lifted_since or (player.banned_until and user_id not in lifted_here):
            known = known._replace(banned_until=player.banned_until)
        draft.book.put(known._replace(break_until=max(known.break_until, player.break_until)))
    changed = {entry.action.partition(" ")[2] for entry in since} & SETTINGS.keys()
    settings = with_settings_from(draft.guild.settings, present.guild.settings, changed)
    draft.save_guild(draft.guild._replace(settings=settings))
    if any(entry.action.startswith("shop ") for entry in since):
        for item in await records.find(ShopItem, guild_id=draft.guild.id):
            draft.book.drop(item)
        for item in present.shop:
            draft.book.put(item)
    for entry in since:
        draft.book.append(entry)
    admin_log.report(draft, changes.restored())


def _not_in(entries: Sequence[LogEntry], others: Sequence[LogEntry]) -> list[LogEntry]:
    """By time and action alone, since an erasure changes the rest of an entry."""
    left, found = Counter((entry.at, entry.action) for entry in others), []
    for entry in entries:
        left[entry.at, entry.action] -= 1
        if left[entry.at, entry.action] < 0:
            found.append(entry)
    return found


async def _carry_contest(present: Present, draft: Draft, records: Editor) -> None:
    """Its stacks are no bankroll's chips. A week that has been won keeps its prize."""
    guild_id = draft.guild.id
    stages = {day.day: day.stage for day in await records.find(ContestDay, guild_id=guild_id)}
    for day in present.days:
        draft.book.put(day._replace(stage=max(day.stage, stages.get(day.day, 0))))
    days = {stack.day for stack in present.stacks}
    own = {s[:3]: s for s in await records.find(ContestStack, guild_id=guild_id, day=days)}
    for stack in present.stacks:
        known = own.get(
            stack[:3], stack._replace(chips=CHIPS, rounds=0, carried_rounds=0, carried_net=0)
        )
        if stack.rounds >= known.rounds or stack.user_id < 0:
            carried_rounds = known.carried_rounds + stack.rounds - known.rounds
            carried_net = known.carried_net + stack.chips - known.chips
            draft.book.put(stack._replace(carried_rounds=carried_rounds, carried_net=carried_net))
    crowned = {champion.week for champion in await records.find(Champion, guild_id=guild_id)}
    for champion in present.champions:
        if champion.week not in crowned:
            draft.book.put(pay_prize(draft, champion) if champion.season_id else champion)


async def _carry_roles(present: Present, draft: Draft, records: Editor) -> None:
    """A role that was given since is paid for again, as far as its buyer's chips go."""
    own = defaultdict(list)
    for purchase in await records.find(Purchase, guild_id=draft.guild.id):
        own[purchase.user_id, purchase.role_id, purchase.at].append(purchase)
    for purchase in present.purchases:
        if purchase.pending:
            continue
        if known := own[purchase.user_id, purchase.role_id, purchase.at]:
            draft.book.drop(paid := known.pop(0))  # Its end moves if it was still pending.
            draft.book.put(purchase._replace(season_id=paid.season_id))
            continue
        account = draft.account(purchase.user_id)
        if price := min(purchase.price, account.free):
            draft.post(account, "shop", -price)
        draft.book.put(purchase._replace(season_id=draft.season.id))
    holders = set(await records.find(RoleHolder, guild_id=draft.guild.id))
    for holder in set(present.holders) - holders:
        draft.book.put(holder._replace(check_at=1))
