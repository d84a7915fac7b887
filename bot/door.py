"""What happens before and after every command, button and modal, and when one goes wrong."""

import asyncio
import logging
from collections import Counter, OrderedDict
from contextlib import suppress
from weakref import WeakSet

from discord import app_commands

from bot.context import Interaction
from bot.replies import reply
from bot.views import guide, players
from bot.views.message import note
from engine.errors import Broke, Refusal, Repeated, Unavailable
from engine.throttle import Throttle

log = logging.getLogger(__name__)

REMEMBERED = 20_000


class Door:
    def __init__(self, rate_limit: int) -> None:
        self._throttle = Throttle(rate_limit)
        self._seen: OrderedDict[int, None] = OrderedDict()
        self._inside: WeakSet[asyncio.Task[object]] = WeakSet()
        self._closing = False
        self.counts: Counter[str] = Counter()

    async def enter(self, interaction: Interaction) -> None:
        # The casino's receipts stop a repeat of what succeeded. This also stops a repeat of what
        # was refused, which could otherwise be played after the player was told it was not.
        if interaction.id in self._seen:
            raise Repeated
        self._seen[interaction.id] = None
        self.counts["entered"] += 1
        interaction.extras["entered_at"] = asyncio.get_running_loop().time()
        if len(self._seen) > REMEMBERED:
            self._seen.popitem(last=False)
        if task := asyncio.current_task():
            self._inside.add(task)
        if self._closing:
            raise Refusal("The casino is restarting. Try again in a moment.")
        self._throttle.check(interaction.user.id, interaction.client.clock())
        with suppress(Unavailable):
            boards = interaction.client.casino.boards
            await boards.note_present(interaction.guild_id or 0, interaction.user.id)

    def has_news(self, interaction: Interaction) -> bool:
        return interaction.client.casino.bank.has_news(
            interaction.guild_id or 0, interaction.user.id
        )

    async def leave(self, interaction: Interaction) -> None:
        """Hand the player whatever has been waiting for them."""
        bot, member = interaction.client, (interaction.guild_id or 0, interaction.user.id)
        if not interaction.response.is_done():
            return
        with suppress(Unavailable):
            if starting_bankroll := bot.casino.bank.take_welcome(*member):
                await reply(interaction, guide.welcome(starting_bankroll, bot.mention))
            if visit := await bot.casino.bank.take_report(*member):
                await reply(interaction, players.out_of_chips(visit))

    async def explain(self, interaction: Interaction, error: BaseException) -> None:
        """The one error path."""
        if isinstance(error, app_commands.CommandInvokeError | app_commands.TransformerError):
            error = error.__cause__ or error
        if isinstance(error, Repeated):
            return
        self.counts["refused" if isinstance(error, Refusal) else "failed"] += 1
        if isinstance(error, Broke):
            message = note(str(error), players.REBUY)
        elif isinstance(error, Refusal):
            message = note(str(error))
        elif isinstance(
            error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch
        ):
            message = note("That command has just changed. Reload Discord and try again.")
        else:
            log.error("Interaction %s failed", interaction.id, exc_info=error)
            message = note("Sorry, something went wrong on our side. `/balance` has your chips.")
        await reply(interaction, message)
        await self.leave(interaction)

    async def close(self, patience_seconds: float = 5) -> None:
        """Let nobody else in, and give those inside time to get their answer."""
        self._closing = True
        if inside := list(self._inside):
            await asyncio.wait(inside, timeout=patience_seconds)
