"""The errands that give a role or take one back."""

import asyncio
from contextlib import suppress
from weakref import WeakValueDictionary

import discord

from bot.delivery.failures import is_final
from bot.delivery.roles import objection, outranks
from bot.delivery.routes import Allowance
from engine.errands import Errand
from engine.league.granting import Granting, Owed
from engine.ledger.notices import SyncRole, WhyNot

REASON = "Bubkiss"  # For the server's audit log.
UNKNOWN_MEMBER = 10007


class RoleKeeper:
    def __init__(self, bot: discord.Client, granting: Granting, allowance: Allowance) -> None:
        self._bot = bot
        self._granting = granting
        self._allowance = allowance
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def run(self, errand: Errand) -> None:
        """One at a time in a guild: Discord rations them, and each looks before it acts."""
        task, guild_id = errand.task, errand.letters[0].guild_id
        assert isinstance(task, SyncRole)
        pair = (task.user_id, task.role_id)
        async with self._turns.setdefault(guild_id, asyncio.Lock()):
            guild, owed = self._bot.get_guild(guild_id), await self._granting.owed(guild_id, pair)
            if guild and guild.unavailable:
                raise ConnectionError("the server is unavailable")
            if owed.due:
                await self._give(guild, guild_id, pair, owed)
                return
            if owed.ours:
                if not guild:  # The bot has left, and will be asked again each day.
                    return
                try:
                    await self._take(guild, *pair)
                except discord.Forbidden:
                    await self._granting.not_taken_back(guild_id, pair)
                    return
            await self._granting.taken_back(guild_id, pair)

    async def _give(
        self, guild: discord.Guild | None, guild_id: int, pair: tuple[int, int], owed: Owed
    ) -> None:
        user_id, role_id = pair
        why = objection(guild, role_id, owed.settings.manager_role) if guild else WhyNot.REFUSED
        has_ours, has_left = owed.ours, False
        if guild and not why:
            try:
                member = await self._member(guild, user_id)
                has_ours = owed.ours and bool(member.get_role(role_id))
                if member.get_role(role_id) and not has_ours:
                    why = WhyNot.HAS_IT
                elif not await self._outranks(guild, owed.seller_id, role_id):
                    why = WhyNot.OUTRANKS_SELLER
                elif not (has_ours or await self._outranks(guild, owed.chooser_id, role_id)):
                    why = WhyNot.OUTRANKS_CHOOSER
                elif not has_ours and await self._granting.about_to_give(guild_id, pair):
                    await self._allowance.wait()
                    await member.add_roles(discord.Object(role_id), reason=REASON)
            except discord.HTTPException as failure:
                if not is_final(failure):
                    raise
                why, has_left = WhyNot.REFUSED, failure.code == UNKNOWN_MEMBER
        if why:
            await self._granting.refused(guild_id, pair, why, has_ours=has_ours, has_left=has_left)
        else:
            await self._granting.given(guild_id, pair)

    async def _outranks(self, guild: discord.Guild, offerer_id: int | None, role_id: int) -> bool:
        """Or the bot would hand out a role that nobody who offered it may give."""
        if not offerer_id:
            return offerer_id is None
        try:
            return outranks(await self._member(guild, offerer_id), role_id)
        except discord.NotFound:
            return False

    async def _take(self, guild: discord.Guild, user_id: int, role_id: int) -> None:
        with suppress(discord.NotFound):  # The member has left, or the role is gone.
            if (member := await self._member(guild, user_id)).get_role(role_id):
                await self._allowance.wait()
                await member.remove_roles(discord.Object(role_id), reason=REASON)

    async def _member(self, guild: discord.Guild, user_id: int) -> discord.Member:
        await self._allowance.wait()
        return await guild.fetch_member(user_id)
