"""What happens before and after every command, button and modal, and when one goes wrong."""

import asyncio
import logging
import time
from collections import Counter, OrderedDict
from contextlib import suppress
from weakref import WeakSet

import discord
from discord import app_commands

from bot.delivery.answers import Answer, State
from bot.delivery.mail import deliver_mail
from bot.delivery.replies import reply
from bot.inbound.context import Interaction
from bot.ui import players, setup
from bot.ui.message import Button, Message, note
from engine.games.kinds.table import Full
from engine.timing.throttle import Throttle
from engine.words.errors import (
    Broke,
    InDoubt,
    Refusal,
    Repeated,
    TooLate,
    Unavailable,
    WrongChannel,
)
from engine.words.text import Command, Text

log = logging.getLogger(__name__)

REMEMBERED = 20_000
_OUR_FAULT = Text(
    "Sorry, something went wrong on our side. {balance} has your chips.", balance=Command("balance")
)
_ALREADY_DONE = Text("That was already done. {history} has it.", history=Command("history"))


def _may_point(interaction: Interaction) -> bool:
    configuring = interaction.client.casino.configuring
    return configuring.may_point(interaction.guild_id or 0) and interaction.permissions.manage_guild


async def _point_to_setup(interaction: Interaction) -> None:
    configuring, guild_id = interaction.client.casino.configuring, interaction.guild_id or 0
    if await configuring.should_point(guild_id) and await Answer.of(interaction).send(
        setup.pointer(), aside=True
    ):
        await configuring.note_pointed(guild_id)


def _where_to_play(interaction: Interaction, refusal: WrongChannel) -> Message:
    """Without a link to any channel that has gone."""
    if not (guild := interaction.client.get_guild(interaction.guild_id or 0)) or guild.unavailable:
        return note(refusal.text)
    if left := [id_ for id_ in refusal.channel_ids if guild.get_channel_or_thread(id_)]:
        return note(WrongChannel(left).text)
    return setup.no_channel(may_choose=interaction.permissions.manage_guild)


class Door:
    def __init__(self, rate_limit: int) -> None:
        self._throttle = Throttle(rate_limit)
        self._seen: OrderedDict[int, None] = OrderedDict()
        self._inside: WeakSet[asyncio.Task[object]] = WeakSet()
        self._closing = False
        self._botless: set[int] = set()
        self.counts: Counter[str] = Counter()

    async def enter(self, interaction: Interaction, *, opens_form: bool = False) -> None:
        # The casino's receipts stop a repeat of what succeeded. This also stops a repeat of what
        # was refused, which could otherwise be played after the player was told it was not.
        if interaction.id in self._seen:
            raise Repeated
        self._seen[interaction.id] = None
        self.counts["entered"] += 1
        if len(self._seen) > REMEMBERED:
            self._seen.popitem(last=False)
        self._note_task()
        interaction.client.gateway.heard(interaction.guild_id or 0)
        answer = Answer.of(interaction)
        if not opens_form:
            await answer.begin()
        if answer.state is State.OVER:
            raise TooLate
        if self._closing:
            raise Refusal(Text("The casino is restarting. Try again in a moment."))
        self._throttle.check(interaction.user.id, time.monotonic())
        if not opens_form:
            with suppress(Unavailable):
                await self._note_presence(interaction)
        mailbox = interaction.client.casino.mailbox
        answer.had_mail = mailbox.has_missed(interaction.guild_id or 0, interaction.user.id)

    def has_news(self, interaction: Interaction) -> bool:
        mailbox = interaction.client.casino.mailbox
        member = (interaction.guild_id or 0, interaction.user.id)
        if mailbox.has_missed(*member):
            return True
        unhurried = mailbox.has_mail(*member) or _may_point(interaction)
        return unhurried and not Answer.of(interaction).at_table

    async def leave(self, interaction: Interaction) -> None:
        """Hand the player whatever is still waiting for them."""
        if self.has_news(interaction) and not self._closing:
            self._note_task()  # After a command, this is a task of its own.
            if interaction.client.casino.mailbox.has_mail(
                interaction.guild_id or 0, interaction.user.id
            ):
                await deliver_mail(interaction)
            if _may_point(interaction) and not Answer.of(interaction).at_table:
                with suppress(Unavailable):
                    await _point_to_setup(interaction)

    async def explain(self, interaction: Interaction, error: BaseException) -> None:
        """The one error path."""
        if isinstance(error, app_commands.CommandInvokeError | app_commands.TransformerError):
            error = error.__cause__ or error
        if isinstance(error, Repeated):
            await self._repeated(interaction)
            return
        interaction.client.casino.replies.lost(interaction.id)
        if isinstance(error, Unavailable) and interaction.client.casino.has_acted(interaction.id):
            error = InDoubt()  # It was a later step that failed.
        self.counts["refused" if isinstance(error, Refusal) else "failed"] += 1
        if isinstance(error, Broke):
            message = note(error.text, players.REBUY)
        elif isinstance(error, Full) and (offer := error.offer):
            message = note(error.text, Button(offer.label, (offer.action, offer.word)))
        elif isinstance(error, WrongChannel):
            message = _where_to_play(interaction, error)
        elif isinstance(error, Refusal):
            message = note(error.text)
        elif isinstance(
            error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch
        ):
            message = note(Text("That command has just changed. Reload Discord and try again."))
        else:
            log.error("Interaction %s failed", interaction.id, exc_info=error)
            message = note(_OUR_FAULT)
        await reply(interaction, message)
        await self.leave(interaction)

    async def close(self, patience_seconds: float = 5) -> None:
        """Let nobody else in, and give those inside time to get their answer."""
        self._closing = True
        if inside := list(self._inside):
            await asyncio.wait(inside, timeout=patience_seconds)

    def _note_task(self) -> None:
        if task := asyncio.current_task():
            self._inside.add(task)

    async def _repeated(self, interaction: Interaction) -> None:
        """It gets no second answer, unless the first never came and ours is already promised."""
        answer = Answer.of(interaction)
        answer.stop_timer()
        if answer.state is State.THINKING:
            await reply(interaction, note(_ALREADY_DONE))

    async def _note_presence(self, interaction: Interaction) -> None:
        bot, guild_id = interaction.client, interaction.guild_id or 0
        await bot.casino.membership.note_present(guild_id, interaction.user.id)
        role_id = bot.casino.granting.champions_role(guild_id, (user := interaction.user).id)
        if role_id and isinstance(user, discord.Member) and not user.get_role(role_id):
            await bot.casino.granting.give_again(guild_id, (user.id, role_id))
        if bot.get_guild(guild_id):
            self._botless.discard(guild_id)
        elif guild_id and guild_id not in self._botless:
            await bot.casino.upkeep.note_botless(guild_id)
            self._botless.add(guild_id)
