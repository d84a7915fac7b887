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
from data.storage import Editor, Records, StorageError, UnusableDatabase
from engine import database
from engine.league.closing import pay_prize
from engine.league.night_roles import move_night_roles
from engine.league.roles import move_champion_role
from engine.league.scoring import CHIPS, CLOSED, CROWNED
from engine.ledger import admin_log, changes
from engine.ledger.draft import Draft
from engine.ledger.jobs import finish_jobs
from engine.ledger.runner import Ledger
from engine.players.privacy import begin_erasure, marker_of
from engine.settings import SETTINGS, with_settings_from
from engine.tables.running import RunningTables
from engine.upkeep.carrying_nights import NightRows, carry_nights
from engine.upkeep.carrying_schedule import carry_schedule
from engine.words.phrases import to_row

log = logging.getLogger(__name__)


_DAMAGE = (UnusableDatabase, StorageError, ValueError, LookupError, TypeError)
"""Whatever the rows of a damaged database may raise, on the way in or out."""


@dataclass(frozen=True)
class League:
    """One guild's contest and roles, as the replaced database has them."""

    players: list[Player]  # Those whom the rest names.
    purchases: list[Purchase]
    holders: list[RoleHolder]
    champions: list[Champion]
    days: list[ContestDay]
    stacks: list[ContestStack]  # Of the days whose week the backup has yet to close.
    nights: NightRows
    gone: set[int]  # Those whom only the backup knows to have been erased.


async def carry_over(
    ledger: Ledger, tables: RunningTables, replaced: Path, *, league: bool
) -> bool:
    """Into the books of a backup that has been made safe. False if anything is left out.

    Who may play comes first, in every guild, since a damaged database may give out at any row.
    """
    try:
        async with database.read_backup(replaced) as present:
            barred: defaultdict[int, set[int]] = defaultdict(set)
            async for player in present.every(Player):
                if player.break_until or player.banned_until or player.erased_until:
                    barred[player.guild_id].add(player.user_id)
            guilds = [guild async for guild in present.every(Guild)]
            for guild in guilds:
                await _carry_people(ledger, tables, present, guild, barred[guild.id], league)
            for guild in guilds if league else ():
                await _carry_league(ledger, present, guild.id)
                await carry_schedule(ledger, present, guild.id)
    except _DAMAGE as error:
        log.info("Nothing more is carried over: %s", error)
        return False
    return league


async def _carry_people(
    ledger: Ledger,
    tables: RunningTables,
    present: Records,
    guild: Guild,
    barred: set[int],
    league: bool,
) -> None:
    """Bans go before erasures, which look at them, and the log after, since they edit it."""
    entries = await present.whole_log(guild.id)
    async with ledger.store.read() as backup:
        own_log = await backup.whole_log(guild.id)
    since, only_here = _not_in(entries, own_log), _not_in(own_log, entries)
    named = barred | {entry.target_id for entry in entries}
    players = await present.find(Player, guild_id=guild.id, user_id=named)
    needs = Needs(guild.id, tuple(player.user_id for player in players))
    await ledger.write(needs, partial(_carry_bans_and_breaks, players, since, only_here))
    days = await _open_days(ledger, present, guild.id) if league else set()
    for player in players:
        if player.erased_until:
            await _erase(ledger, tables, player, days)
    await finish_jobs(ledger)
    shop = await present.find(ShopItem, guild_id=guild.id)
    await ledger.write_alone(Needs(guild.id), partial(_carry_admins_work, guild, shop, since))


def _carry_bans_and_breaks(
    players: list[Player], since: list[LogEntry], only_here: list[LogEntry], draft: Draft
) -> None:
    """The two logs say which side has the later word on a ban."""
    lifted_since = {entry.target_id for entry in since if entry.action == "unban"}
    lifted_here = {entry.target_id for entry in only_here if entry.action == "unban"}
    for player in players:
        known = draft.book.get(Player, player.guild_id, player.user_id) or Player(
            player.guild_id, player.user_id, player.name, away=player.away
        )
        # An erasure takes its player's id out of the log.
        in_log = {player.user_id, 0} if _erased_later(player, known) else {player.user_id}
        if in_log & lifted_since or (player.banned_until and player.user_id not in lifted_here):
            known = known._replace(banned_until=player.banned_until)
        draft.book.put(known._replace(break_until=max(known.break_until, player.break_until)))


def _erased_later(player: Player, than: Player) -> bool:
    return player.erased_until > than.erased_until


async def _erase(
    ledger: Ledger, tables: RunningTables, player: Player, open_days: set[int]
) -> None:
    """What became of their stacks on the open days comes over with the league."""
    needs = Needs(player.guild_id, (player.user_id,), tables=TableFilter())
    known = (await ledger.read_draft(needs)).player(player.user_id)

    async def drop_stacks(draft: Draft, records: Editor) -> None:
        for stack in await records.find(
            ContestStack, guild_id=player.guild_id, day=open_days, user_id=player.user_id
        ):
            draft.book.drop(stack)

    async def erase(draft: Draft, records: Editor) -> None:
        marker = marker_of(known, player.erased_until)._replace(rebuy_at=player.rebuy_at)
        await begin_erasure(draft, records, tables, marker)

    if _erased_later(player, known):
        await ledger.write_alone(needs, drop_stacks)
        await ledger.write_alone(needs, erase)


async def _carry_admins_work(
    guild: Guild, shop: list[ShopItem], since: list[LogEntry], draft: Draft, records: Editor
) -> None:
    """Only what the log shows to have changed since the backup."""
    changed = {entry.action.partition(" ")[2] for entry in since} & SETTINGS.keys()
    settings = with_settings_from(draft.guild.settings, guild.settings, changed)
    draft.save_guild(draft.guild._replace(settings=settings))
    if in_shop := {entry.after for entry in since if entry.action.startswith("shop ")}:
        for item in await records.find(ShopItem, guild_id=guild.id):
            if to_row(changes.not_for_sale(item.role_id)) in in_shop:
                draft.book.drop(item)
        for item in shop:
            draft.book.put(item)
    for entry in since:
        draft.book.append(entry)
    admin_log.report(draft, changes.restored())


async def _open_days(ledger: Ledger, present: Records, guild_id: int) -> set[int]:
    """The days that the replaced database has, and whose week the backup has yet to close."""
    async with ledger.store.read() as backup:
        closed = await backup.find(ContestDay, guild_id=guild_id, stage=range(CLOSED, CROWNED + 1))
    days = await present.find(ContestDay, guild_id=guild_id)
    return {day.day for day in days} - {day.day for day in closed}


async def _read_league(ledger: Ledger, present: Records, guild_id: int) -> League:
    """Without those whom only the backup knows to have been erased, if it is the newer."""
    open_days = await _open_days(ledger, present, guild_id)
    stacks = await present.find(ContestStack, guild_id=guild_id, day=open_days)
    holders = await present.find(RoleHolder, guild_id=guild_id)
    champions = await present.find(Champion, guild_id=guild_id)
    nights = await NightRows.of(present, guild_id)
    named = {row.user_id for rows in (stacks, holders, champions, nights.results) for row in rows}
    players = await present.find(Player, guild_id=guild_id, user_id=named)
    async with ledger.store.read() as backup:
        markers = {p.user_id: p for p in await backup.erased(guild_id) if not p.name}
    gone = {p.user_id for p in players if _erased_later(markers.get(p.user_id, p), p)}
    return League(
        [player for player in players if player.user_id not in gone],
        [p for p in await present.find(Purchase, guild_id=guild_id) if p.user_id not in gone],
        holders,
        [champion for champion in champions if champion.user_id not in gone],
        await present.find(ContestDay, guild_id=guild_id),
        [stack for stack in stacks if stack.user_id not in gone],
        nights,
        gone,
    )


async def _carry_league(ledger: Ledger, present: Records, guild_id: int) -> None:
    league = await _read_league(ledger, present, guild_id)

    async def carry(draft: Draft, records: Editor) -> None:
        for player in league.players:
            known = draft.book.get(Player, guild_id, player.user_id)
            known = known or Player(guild_id, player.user_id, "", away=player.away)
            draft.book.put(known._replace(name=known.name or player.name))
        await _carry_contest(league, draft, records)
        await _carry_roles(league, draft, records)
        carry_nights(draft, await NightRows.of(records, guild_id), league.nights, league.gone)

    await ledger.write_alone(Needs(guild_id, tuple(p.user_id for p in league.players)), carry)
    await ledger.write_alone(Needs(guild_id), move_champion_role)
    await ledger.write_alone(Needs(guild_id), move_night_roles)


def _not_in(entries: Sequence[LogEntry], others: Sequence[LogEntry]) -> list[LogEntry]:
    """By time and action alone, since an erasure changes the rest of an entry."""
    left, found = Counter((entry.at, entry.action) for entry in others), []
    for entry in entries:
        left[entry.at, entry.action] -= 1
        if left[entry.at, entry.action] < 0:
            found.append(entry)
    return found


async def _carry_contest(present: League, draft: Draft, records: Editor) -> None:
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


async def _carry_roles(present: League, draft: Draft, records: Editor) -> None:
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
    for holder in (*holders.difference(present.holders), *set(present.holders) - holders):
        draft.book.put(holder._replace(check_at=1))
