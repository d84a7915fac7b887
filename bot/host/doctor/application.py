"""The application as Discord has it. Every request is a GET, and no gateway session is opened."""

import asyncio
import math
from collections.abc import AsyncIterator, Iterator

import discord

from bot.client import COGS, PERMISSIONS, Bubkiss
from bot.delivery.failures import FAILURES, describe, was_refused
from bot.delivery.sync import fetch_state
from bot.host.config import TOKEN_STEPS, Config, SetupProblem
from bot.host.doctor.findings import Finding, mend, note, ok
from engine.database import Survey

PATIENCE_SECONDS = 20  # For all the requests together, with discord.py's retries.
_PORTAL = "https://discord.com/developers/applications"


async def examine(config: Config, survey: Survey | None) -> list[Finding]:
    try:
        token = config.usable_token()
    except SetupProblem as problem:
        return [mend("Token", problem)]
    found: list[Finding] = []
    try:
        async with Bubkiss(config.db) as bot, asyncio.timeout(PATIENCE_SECONDS):
            async for finding in _ask(bot, token, config, survey):
                found.append(finding)
    except discord.LoginFailure:
        found.append(mend("Token", f"Discord did not accept DISCORD_TOKEN.{TOKEN_STEPS}"))
    except (*FAILURES, discord.GatewayNotFound) as error:
        failure = error.__cause__ if isinstance(error, discord.GatewayNotFound) else error
        assert isinstance(failure, Exception)
        what = "It refused a request" if was_refused(failure) else "It could not be reached"
        found.append(
            mend(
                "Discord",
                f"{what} ({describe(failure)}), so the rest was not checked. See that this machine"
                " can reach discord.com, and try again.",
            )
        )
    return found


async def _ask(
    bot: Bubkiss, token: str, config: Config, survey: Survey | None
) -> AsyncIterator[Finding]:
    user = await bot.http.static_login(token)  # `login` would go on to open the casino.
    yield ok("Token", f"Discord accepts it, as {user['username']}.")
    application = await bot.application_info()
    for finding in _switches(application):
        yield finding
    yield await _commands(bot, application.id, survey)
    shards, _, limit = await bot.http.get_bot_gateway()
    yield _sessions(
        limit["remaining"], limit["total"], limit["reset_after"], config.shard_count or shards
    )
    yield ok("Invite", discord.utils.oauth_url(application.id, permissions=PERMISSIONS))


def _switches(application: discord.AppInfo) -> Iterator[Finding]:
    page = f"{_PORTAL}/{application.id}"
    if application.bot_require_code_grant:
        yield mend(
            "Access",
            "The invite link cannot add the bot. Turn off Requires OAuth2 Code Grant at"
            f" {page}/bot",
        )
    if application.bot_public:
        yield note(
            "Access",
            "Anyone can invite the bot to a server, and you would host their casino. If that is"
            f" not meant, turn off Public Bot at {page}/bot",
        )
    else:
        yield ok("Access", "Only the application's owner, or its team, can invite the bot.")
    if application.interactions_endpoint_url:
        yield mend(
            "Endpoint",
            "Discord sends every command to a web address, and none to the bot. Clear Interactions"
            f" Endpoint URL at {page}/information",
        )


async def _commands(bot: Bubkiss, application_id: int, survey: Survey | None) -> Finding:
    """Judged as a start judges it: by the note that the last sync left in the database."""
    ours = [command for cog in COGS for command in cog.__cog_app_commands__]
    state, theirs = await fetch_state(bot.tree, ours, application_id)
    if not survey:
        return note("Commands", f"Discord has {len(theirs)}. Comparing them takes the database.")
    if state == survey.commands:
        return ok("Commands", f"All {len(theirs)} are synced.")
    if not survey.is_current:
        return note("Commands", "They are not synced yet. `bubkiss run` does that as it starts.")
    return mend(
        "Commands",
        f"They are not synced: the {len(theirs)} that Discord has are not this version's"
        f" {len(ours)}, or were changed by another program. Start the bot again to sync them.",
    )


def _sessions(left: int, total: int, reset_ms: int, shards: int) -> Finding:
    """A start takes one for each shard. Half of a day's go only to a bot that keeps restarting."""
    state = f"{left:,} of today's {total:,} session starts are left."
    if left >= max(shards, total / 2):
        return ok("Sessions", state)
    return mend(
        "Sessions",
        f"{state} Discord resets the token when they run out, so stop whatever keeps restarting"
        f" the bot. They are renewed within {math.ceil(reset_ms / 3_600_000)} h.",
    )
