"""Changing a server's settings: one at a time, or several at once from a preset."""

from collections.abc import Mapping
from typing import NamedTuple

from data.needs import Needs, TableFilter
from data.rows import NightRole, RoleHolder, ShopItem
from data.storage import Editor
from engine.league.evening import follow_settings
from engine.league.roles import move_champion_role
from engine.ledger import admin_log, changes
from engine.ledger.admission import require_manager
from engine.ledger.changes import Change
from engine.ledger.draft import Draft
from engine.ledger.runner import Ledger
from engine.request import Request
from engine.settings import NEW_SERVER, SETTINGS, Settings, change_settings, load_settings, one_of
from engine.tables.running import RunningTables
from engine.words.errors import Refusal

_CLASSIC = {
    "poker_payouts": "classic",
    "starting_bankroll": "100",
    "min_bet": "1",
    "max_bet": "none",
    "daily": "100",
    "rebuy_minutes": "60",
    "gift_limit": "1000",
    "slots_stakes": "fixed",
    "min_account_days": "0",
}
PRESETS = {
    "classic": _CLASSIC,
    "league": _CLASSIC
    | {
        "poker_payouts": "balanced",
        "starting_bankroll": "1000",
        "min_bet": "10",
        "max_bet": "250",
        "rebuy_minutes": "1440",
        "slots_stakes": "any",
        "min_account_days": "30",
    },
}
"""Each setting as an admin would type it."""


class Preview(NamedTuple):
    now: Settings
    then: Settings

    @property
    def changed(self) -> list[str]:
        return [name for name in SETTINGS if getattr(self.now, name) != getattr(self.then, name)]


def preset_of(settings: Settings) -> str | None:
    for name, values in PRESETS.items():
        if all(getattr(settings, key) == SETTINGS[key].parse(text) for key, text in values.items()):
            return name
    return None


class Configuring:
    def __init__(self, ledger: Ledger, tables: RunningTables) -> None:
        self._ledger = ledger
        self._tables = tables
        self._pointed: set[int] = set()  # Guilds that are known to need no pointer.

    async def set(self, request: Request, name: str, value: str) -> Change:
        name = one_of(name, tuple(SETTINGS))

        async def change(draft: Draft, records: Editor) -> Change:
            before = await self._apply(draft, records, request, {name: value})
            return self._logged(draft, request, "set", name, before)

        return await self._ledger.write_alone_for(request, change, tables=TableFilter())

    async def preview(self, request: Request, values: Mapping[str, str]) -> Preview:
        async with self._ledger.read_for(request) as (draft, _):
            require_manager(draft, request)
            return Preview(
                draft.settings, load_settings(change_settings(draft.guild.settings, values))
            )

    async def set_up(self, request: Request, values: Mapping[str, str]) -> Preview:
        """All or none. Each setting that changes is logged."""

        async def change(draft: Draft, records: Editor) -> Preview:
            done = Preview(await self._apply(draft, records, request, values), draft.settings)
            for name in done.changed:
                self._logged(draft, request, "setup", name, done.now)
            return done

        return await self._ledger.write_alone_for(request, change, tables=TableFilter())

    def may_point(self, guild_id: int) -> bool:
        """Known without a read, so that a manager's bets cost no more than anyone's."""
        return guild_id not in self._pointed

    async def should_point(self, guild_id: int) -> bool:
        """Whether nobody has changed a setting here, or been pointed to the set-up.

        After a yes, it is no until the next start. `note_pointed` makes it no for good.
        """
        guild = (await self._ledger.read_draft(Needs(guild_id))).guild
        should = (
            self.may_point(guild_id) and not guild.pointed and guild.settings in ("{}", NEW_SERVER)
        )
        self._pointed.add(guild_id)
        return should

    async def note_pointed(self, guild_id: int) -> None:
        self._pointed.add(guild_id)
        await self._ledger.write(
            Needs(guild_id), lambda draft: draft.save_guild(draft.guild._replace(pointed=True))
        )

    async def choose_language(self, guild_id: int, language: str) -> None:
        """For the demo, where no admin has asked, and so nothing is logged."""

        def choose(draft: Draft) -> None:
            settings = change_settings(draft.guild.settings, {"language": language})
            draft.save_guild(draft.guild._replace(settings=settings))

        await self._ledger.write(Needs(guild_id), choose)

    async def _apply(
        self, draft: Draft, records: Editor, request: Request, values: Mapping[str, str]
    ) -> Settings:
        """Returns the settings as they were."""
        require_manager(draft, request)
        if "manager_role" in values and not request.manages_guild:
            raise Refusal("Only someone with Manage Server can choose the manager role.")
        before = draft.settings
        draft.save_guild(
            draft.guild._replace(settings=change_settings(draft.guild.settings, values))
        )
        await _require_roles_apart(records, draft.guild.id, before, after := draft.settings)
        if (before.contest, before.champion_role) != (after.contest, after.champion_role):
            await move_champion_role(draft, records)
        self._tables.close_unwelcome(draft)
        await follow_settings(draft, records, before)
        return before

    def _logged(
        self, draft: Draft, request: Request, verb: str, name: str, before: Settings
    ) -> Change:
        was, now = (changes.setting(name, getattr(s, name)) for s in (before, draft.settings))
        former = before.log_channel if name == "log_channel" else None
        return admin_log.record(draft, request, f"{verb} {name}", was, now, also_to=former)


async def _require_roles_apart(
    records: Editor, guild_id: int, before: Settings, after: Settings
) -> None:
    manager, champion = after.manager_role, after.champion_role
    sold = {item.role_id for item in await records.find(ShopItem, guild_id=guild_id)}
    given = manager and await records.find(RoleHolder, 1, guild_id=guild_id, role_id=manager)
    won = {champion, *(night.role_id for night in await records.find(NightRole, guild_id=guild_id))}
    if manager != before.manager_role and manager and (given or manager in won | sold):
        raise Refusal("A role that is bought or won cannot be the manager role.")
    if champion != before.champion_role and champion and champion in {manager, *sold}:
        raise Refusal("The champion role cannot be the manager role, or one that is for sale.")
