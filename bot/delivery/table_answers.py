"""Answers a command or a press with a table, which draws it without the bot's own requests."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NoReturn

from discord import Interaction

from bot.delivery.answers import LANDING_SECONDS, Answer, State
from bot.delivery.live import Drawing
from bot.delivery.mail import deliver_mail
from bot.delivery.posted_table import PostedTable
from bot.delivery.table_messages import TableMessages
from bot.games.catalogue import LOOKS
from bot.ui import tables
from bot.ui.message import Message
from engine.casino import Casino
from engine.tables.view import TableView
from engine.words.errors import Stale, Unavailable
from engine.words.text import NOTHING, Text


class TableAnswers:
    def __init__(self, casino: Casino, messages: TableMessages) -> None:
        self._casino = casino
        self._messages = messages

    async def with_table(self, interaction: Interaction, view: TableView) -> bool:
        """Draw the newest state as the answer to a press. False if that was not done."""
        message, pressed = self._messages.show(view), interaction.message
        if not pressed or pressed.flags.ephemeral or pressed.channel.id != view.channel_id:
            return False
        if pressed.id < message.message_id:  # A copy that could not be deleted.
            content = tables.table(LOOKS, message.view)
            return bool(await Answer.of(interaction).send(content, in_place=True))
        drawing = self._messages.begin(message, Answer.of(interaction).token)
        return await self._answer(interaction, message, drawing, in_place=True)

    async def as_table(
        self,
        interaction: Interaction,
        view: TableView,
        in_place: bool,
        greeting: Text = NOTHING,
        mentions: Sequence[int] = (),
    ) -> None:
        """Make the answer itself the table's message, in place of any it had."""
        message = self._messages.show(view)
        if in_place and (pressed := interaction.message):
            # The last hand must not be drawn over this one, even by an edit that is on its way.
            last = self._messages.shown_in(pressed.id) or message
            if last is not message and (last.live.drawings or last.picture.sending):
                in_place = False
            elif last is not message:
                self._messages.finish(last, forget=True)
        drawing = message.live.begin(Answer.of(interaction).token)  # However long it takes.
        if not await self._answer(
            interaction, message, drawing, in_place=in_place, greeting=greeting, mentions=mentions
        ):
            message.move_down = True
            message.ping_owed = Message(content=greeting, mentions=mentions) if mentions else None

    async def catch_up(
        self, interaction: Interaction, table_id: int, *, stale: bool = False
    ) -> None:
        """For a press that changed nothing: draw the table anyway, if its message may be behind.

        A `stale` press shows that it is, whatever was thought. A menu's pick needs an update too.
        """
        needs_drawing = stale or Answer.of(interaction).pick_is_open
        if not self._messages.of(table_id):
            with suppress(Unavailable):
                await self._take_up(interaction, table_id, needs_drawing)
        message = self._messages.of(table_id)
        if not message or message.view.guild_id != interaction.guild_id:
            return
        if needs_drawing or message.stuck:
            await self.with_table(interaction, message.view)

    async def refuse_unknown(self, interaction: Interaction) -> NoReturn:
        """For a button that this version does not post. Its table is drawn as it is now."""
        if interaction.message and (message := self._messages.shown_in(interaction.message.id)):
            await self.with_table(interaction, message.view)
        raise Stale("That button no longer does anything.")

    def lend_token(self, interaction: Interaction, table_id: int) -> None:
        """A press on a panel cannot edit the table, but it can post the table afresh.

        That is only for a channel that has shut the bot out, since others see such a post as a
        reply to a deleted message.
        """
        message, answer = self._messages.of(table_id), Answer.of(interaction)
        if not (message and message.shut_out and message.behind and answer.state is State.ANSWERED):
            return
        if interaction.channel_id == message.view.channel_id and not message.view.closed:
            message.tokens.append(answer.token)
            self._messages.move_down(table_id)

    async def _take_up(self, interaction: Interaction, table_id: int, needs_drawing: bool) -> None:
        """For a table at which nothing has happened since a restart, or one that closed unseen."""
        is_going = await self._casino.running.resuming.now(table_id)
        if self._messages.of(table_id) or (is_going and not needs_drawing):
            return  # Its fresh turn has been shown, or is about to be.
        view = await self._casino.tables.find(Answer.of(interaction).request(), table_id)
        if view and (needs_drawing or view.closed):
            self._messages.show(view)

    async def _answer(
        self,
        interaction: Interaction,
        message: PostedTable,
        drawing: Drawing[TableView],
        *,
        in_place: bool,
        greeting: Text = NOTHING,
        mentions: Sequence[int] = (),
    ) -> bool:
        answer, pressed, message_id = Answer.of(interaction), interaction.message, 0
        message.shut_out = message.lacks_chances = False
        try:
            if answer.had_mail and not pressed and message.view.solo:
                await deliver_mail(interaction)  # A new hand must not overtake an earlier one.
            message.may_attach = interaction.app_permissions.attach_files
            content = self._messages.text_of(message, drawing.content)
            if greeting:
                content = replace(content, content=greeting, mentions=mentions)
            if pressed and pressed.id != message.message_id:
                content = content.as_text(keeps_picture=False)  # That was another hand's.
            if message_id := await answer.send(content, in_place=in_place):
                message.tokens.append(answer.token)
                channel_id = drawing.content.channel_id
                self._messages.adopt(message, channel_id, message_id, in_place=in_place)
                message.picture.note(content, is_new=False)
        finally:
            self._messages.end(message, drawing, landed=bool(message_id))
            if answer.gave_up_an_edit:
                self._allow_for_late_landing(message, drawing)
        return bool(message_id)

    def _allow_for_late_landing(self, message: PostedTable, drawing: Drawing[TableView]) -> None:
        """Discord may yet act on a request that we stopped waiting for."""
        drawing.slow = True
        message.live.drawings.append(drawing)
        loop = asyncio.get_running_loop()
        loop.call_later(LANDING_SECONDS, self._messages.end, message, drawing, False)
