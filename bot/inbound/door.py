"""What happens before and after every command, button and modal, and when one goes wrong."""

import asyncio
import logging
import time
from collections import Counter, OrderedDict
from contextlib import suppress
from functools import partial
from weakref import WeakSet

import discord
from discord import Interaction, app_commands

from bot.delivery.answers import Answer, State
from bot.delivery.mail import deliver_mail
from bot.delivery.outlets import Outlets
from bot.delivery.replies import reply
from bot.delivery.tasks import Tasks
from bot.inbound.context import Intake, request
from bot.inbound.gateway import Gateway
from bot.inbound.suggestions import Reads
from bot.ui import players, setup
from bot.ui.message import Button, Message, note
from engine.casino import Casino
from engine.games.kinds.table import Full
from engine.timing.throttle import Throttle
from engine.words.errors import (
    Broke,
    InDoubt,
    NotDue,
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


def _where_to_play(
    guild: discord.Guild | None, interaction: Interaction, refusal: WrongChannel
) -> Message:
    """Without a link to any channel that has gone."""
    if not guild or guild.unavailable:
        return note(refusal.text)
    if left := [id_ for id_ in refusal.channel_ids if guild.get_channel_or_thread(id_)]:
        return note(WrongChannel(left).text)
    return setup.no_channel(may_choose=interaction.permissions.manage_guild)


class Door:
    def __init__(
        self,
        bot: discord.Client,
        casino: Casino,
        outlets: Outlets,
        gateway: Gateway,
        rate_limit: int,
    ) -> None:
        self._bot = bot
        self._casino = casino
        self._outlets = outlets
        self._gateway = gateway
        self._intake = Intake(outlets.languages, casino.quotes, casino.contest, Reads())
        self._throttle = Throttle(rate_limit)
        self._seen: OrderedDict[int, None] = OrderedDict()
        self._inside: WeakSet[asyncio.Task[object]] = WeakSet()
        self._leaving = Tasks()
        self._closing = False
        self._botless: set[int] = set()
        self.counts: Counter[str] = Counter()

    def equip(self, interaction: Interaction) -> None:
        """This is all that an interaction which only asks for suggestions needs."""
        interaction.extras["intake"] = self._intake

    async def enter(self, interaction: Interaction, *, opens_form: bool = False) -> None:
        self.equip(interaction)
        answer = Answer(interaction, self._outlets, partial(request, interaction))
        # The casino's receipts stop a repeat of what succeeded. This also stops a repeat of what
        # was refused, which could otherwise be played after the player was told it was not.
        if interaction.id in self._seen:
            raise Repeated
        self._seen[interaction.id] = None
        self.counts["entered"] += 1
        if len(self._seen) > REMEMBERED:
            self._seen.popitem(last=False)
        self._note_task()
        self._gateway.heard(interaction.guild_id or 0)
        if not opens_form:
            await answer.begin()
        if answer.state is State.OVER:
            raise TooLate
        if self._closing:
            raise Refusal("The casino is restarting. Try again in a moment.")
        self._throttle.check(interaction.user.id, time.monotonic())
        if not opens_form:
            with suppress(Unavailable):
                await self._note_presence(interaction)
        mailbox = self._casino.mailbox
        answer.had_mail = mailbox.has_missed(interaction.guild_id or 0, interaction.user.id)

    def _has_news(self, interaction: Interaction) -> bool:
        mailbox = self._casino.mailbox
        member = (interaction.guild_id or 0, interaction.user.id)
        return mailbox.has_mail(*member) or self._may_point(interaction)

    def leave_when_done(self, interaction: Interaction) -> None:
        """For a command, from within its task. A listener would cost every bet a second task."""

        def done(_: object) -> None:
            if not interaction.command_failed and self._has_news(interaction):
                self._leaving.start(self.leave(interaction))
            else:  # Its answer refers back to it. Freeing both now is 4% of a bet.
                interaction.extras.clear()

        if task := asyncio.current_task(self._outlets.loop):
            task.add_done_callback(done)

    async def leave(self, interaction: Interaction) -> None:
        """Hand the player whatever is still waiting for them."""
        if self._has_news(interaction) and not self._closing:
            self._note_task()  # After a command, this is a task of its own.
            if self._casino.mailbox.has_mail(interaction.guild_id or 0, interaction.user.id):
                await deliver_mail(interaction)
            if self._may_point(interaction):
                with suppress(Unavailable):
                    await self._point_to_setup(interaction)

    async def explain(self, interaction: Interaction, error: BaseException) -> None:
        """The one error path."""
        if isinstance(error, app_commands.CommandInvokeError | app_commands.TransformerError):
            error = error.__cause__ or error
        if isinstance(error, Repeated):
            await self._repeated(interaction)
            return
        self._casino.replies.lost(interaction.id)
        if isinstance(error, Unavailable) and self._casino.has_acted(interaction.id):
            error = InDoubt()  # It was a later step that failed.
        self.counts["refused" if isinstance(error, Refusal) else "failed"] += 1
        if isinstance(error, Broke):
            message = await self._too_few_chips(interaction, error)
        elif isinstance(error, NotDue):
            message = note(error.text, players.PLAY)
        elif isinstance(error, Full) and (offer := error.offer):
            message = note(error.text, Button(offer.label, (offer.action, *offer.word.split())))
        elif isinstance(error, WrongChannel):
            message = _where_to_play(
                self._bot.get_guild(interaction.guild_id or 0), interaction, error
            )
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

    async def close(self, patience_seconds: float) -> None:
        """Let nobody else in, and give those inside time to get their answer."""
        self._closing = True
        if inside := list(self._inside):
            await asyncio.wait(inside, timeout=patience_seconds)

    def _may_point(self, interaction: Interaction) -> bool:
        """Never under a live table, which the pointer would push off the screen."""
        may_point = self._casino.configuring.may_point(interaction.guild_id or 0)
        manages = may_point and interaction.permissions.manage_guild
        return manages and not Answer.of(interaction).at_table

    async def _too_few_chips(self, interaction: Interaction, refusal: Broke) -> Message:
        try:
            status = await self._casino.bank.status(request(interaction))
        except Refusal:
            return note(refusal.text, players.PLAY)
        return players.too_few_chips(refusal.text, status)

    async def _point_to_setup(self, interaction: Interaction) -> None:
        configuring, guild_id = self._casino.configuring, interaction.guild_id or 0
        answer = Answer.of(interaction)
        if await configuring.should_point(guild_id) and await answer.send(
            setup.pointer(), aside=True
        ):
            await configuring.note_pointed(guild_id)

    def _note_task(self) -> None:
        if task := asyncio.current_task(self._outlets.loop):
            self._inside.add(task)

    async def _repeated(self, interaction: Interaction) -> None:
        """It gets no second answer, unless the first never came and ours is already promised."""
        answer = Answer.of(interaction)
        answer.stop_timer()
        if answer.state is State.THINKING:
            await reply(interaction, note(_ALREADY_DONE))

    async def _note_presence(self, interaction: Interaction) -> None:
        guild_id = interaction.guild_id or 0
        await self._casino.membership.note_present(guild_id, interaction.user.id)
        for role_id in self._casino.granting.roles_won(guild_id, (user := interaction.user).id):
            if isinstance(user, discord.Member) and not user.get_role(role_id):
                await self._casino.granting.give_again(guild_id, (user.id, role_id))
        if self._bot.get_guild(guild_id):
            self._botless.discard(guild_id)
        elif guild_id and guild_id not in self._botless:
            await self._casino.upkeep.note_botless(guild_id)
            self._botless.add(guild_id)
