"""Runs the check, one at a time in a server, and gives its admin the results in private."""

import logging
from dataclasses import replace

import discord

from bot.checking import survey
from bot.checking.report import report, requests_noted
from bot.checking.trials import Trials
from bot.delivery.answers import Answer, State
from bot.delivery.replies import NO_FILE
from bot.delivery.requests import session_of
from bot.ui import check as views
from bot.ui.message import Message
from engine.casino import Casino
from engine.upkeep.housekeeping import Retention
from engine.words.errors import Refusal

log = logging.getLogger(__name__)


class Check:
    def __init__(
        self, casino: Casino, retention: Retention | None, invite: str, invite_for_roles: str
    ) -> None:
        self._casino = casino
        self._retention = retention
        self._invite = invite
        self._invite_for_roles = invite_for_roles
        self._running: set[int] = set()  # Guilds. No other process has their interactions.

    async def run(self, interaction: discord.Interaction) -> None:
        answer = Answer.of(interaction)
        arrival_seconds, asked = answer.outlets.clock.age(interaction.id), answer.request()
        settings = await self._casino.admin.settings(asked)
        for_sale = [item.role_id for item in (await self._casino.shop.shelf(asked)).items]
        guild = interaction.client.get_guild(asked.guild_id)
        channels = survey.channels(interaction, guild, settings, self._invite)
        for_winners = await self._casino.night_roles.every(asked)
        roles = survey.roles(guild, settings, for_sale, for_winners, self._invite_for_roles)
        host, shown_id = [survey.backup(self._casino.upkeep, self._retention)], 0
        trials = Trials(interaction, pictures=settings.pictures)

        if asked.guild_id in self._running:
            raise Refusal("A check is already running in this server. Try again in a moment.")
        self._running.add(asked.guild_id)
        try:
            with requests_noted(session_of(interaction)) as requests:
                try:
                    await trials.answer()
                    if answer.state is not State.OVER:
                        host.append(await survey.gateway(guild, arrival_seconds))
                        shown_id = await answer.send(views.results(channels, roles, host))
                        await trials.the_rest()
                finally:
                    await trials.tidy()
            findings = (*channels, *roles, *host, *trials.findings)
            written = report(findings, requests, interaction.client.shard_count or 1)
            results = views.results(channels, roles, host, trials.findings, written)
            if not await _show(answer, results, in_place=bool(shown_id)):
                log.warning("Discord did not take a check's report, so here it is:\n%s", written)
                bare = views.results(channels, roles, host, trials.findings)
                await _show(answer, replace(bare, content=NO_FILE), in_place=bool(shown_id))
            await trials.tidy_after_late_calls()
        finally:
            self._running.remove(asked.guild_id)


async def _show(answer: Answer, results: Message, *, in_place: bool) -> bool:
    """The admin may have dismissed the message that they were to replace."""
    return bool(
        (in_place and await answer.send(results, in_place=True)) or await answer.send(results)
    )
