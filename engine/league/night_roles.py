"""The role that a poker night's latest winner holds. `Roles` and `Granting` do the giving."""

from data.rows import NightResult, NightRole, PlayedNight, RoleHolder
from data.storage import Editor, Records
from engine.ledger import admin_log, changes
from engine.ledger.admission import require_manager
from engine.ledger.draft import Draft
from engine.ledger.runner import Ledger
from engine.request import Request
from engine.words.phrases import to_row

_ACTION = "night role"  # In the admin log.


class NightRoles:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def of(self, request: Request, night_id: int) -> int:
        """For a manager. 0 is no role."""
        async with self._ledger.read_for(request) as (draft, records):
            require_manager(draft, request)
            return (await _roles(draft, records)).get(night_id, 0)

    async def every(self, request: Request) -> list[int]:
        async with self._ledger.read_for(request) as (draft, records):
            return list((await _roles(draft, records)).values())

    async def choose(self, request: Request, night_id: int, role_id: int) -> None:
        """Whether Discord would allow the role is for the bot to say."""

        async def choose(draft: Draft, records: Editor) -> None:
            require_manager(draft, request)
            before = (await _roles(draft, records)).get(night_id, 0)
            if before or role_id:
                await _set(draft, records, night_id, role_id)
                admin_log.record(
                    draft, request, _ACTION, changes.night_role(before), changes.night_role(role_id)
                )

        await self._ledger.write_alone_for(request, choose)


async def forget_night(draft: Draft, records: Editor, night_id: int) -> None:
    """For the action that removes a night. Its role is taken back, and its results stay."""
    if night_id in await _roles(draft, records):
        await _set(draft, records, night_id, 0)


async def withdraw(draft: Draft, records: Editor, role_id: int) -> None:
    """No night gives this role any longer."""
    for night_id, given in (await _roles(draft, records)).items():
        if given == role_id:
            await _set(draft, records, night_id, 0)


async def chooser(records: Records, guild_id: int, role_id: int) -> int:
    """Who last chose this role for a night, or 0 if their data has been erased."""
    entry = await records.last_logged(guild_id, _ACTION, to_row(changes.night_role(role_id)))
    return entry.admin_id if entry else 0


async def move_night_roles(draft: Draft, records: Editor) -> None:
    """Make each due to its night's latest winners alone. The calendar writes the errands."""
    guild_id = draft.guild.id
    due = {
        (user_id, role_id)
        for night_id, role_id in (await _roles(draft, records)).items()
        for user_id in await _latest_winners(records, guild_id, night_id)
    }
    holders = {
        (holder.user_id, holder.role_id): holder
        for holder in (
            *await records.find(RoleHolder, guild_id=guild_id, night_winner=True),
            *await records.find(RoleHolder, guild_id=guild_id, user_id={id_ for id_, _ in due}),
            *draft.book.all(RoleHolder),
        )
    }
    for pair in due | holders.keys():
        holder = holders.get(pair) or RoleHolder(guild_id, *pair)
        if bool(holder.night_winner) != (pair in due):
            draft.book.put(holder._replace(night_winner=pair in due, check_at=1))
            draft.outbox.wake_calendar()


async def _set(draft: Draft, records: Editor, night_id: int, role_id: int) -> None:
    draft.book.put(NightRole(draft.guild.id, night_id, role_id, draft.now))
    await move_night_roles(draft, records)


async def _roles(draft: Draft, records: Records) -> dict[int, int]:
    """By night, with what this action has changed so far."""
    rows = (*await records.find(NightRole, guild_id=draft.guild.id), *draft.book.all(NightRole))
    latest = {row.night_id: row.role_id for row in rows}
    return {night_id: role_id for night_id, role_id in latest.items() if role_id}


async def _latest_winners(records: Records, guild_id: int, night_id: int) -> list[int]:
    played = await records.find(PlayedNight, guild_id=guild_id, night_id=night_id)
    if not played:
        return []
    won = await records.find(
        NightResult, guild_id=guild_id, at=played[-1].at, night_id=night_id, place=1
    )
    return [result.user_id for result in won if result.user_id > 0]
