"""Answers one interaction within Discord's three seconds, or knows that it could not."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto

import discord
from discord import Interaction
from discord import InteractionResponseType as Response

from bot.art.cache import PictureCache
from bot.delivery.clock import made_at
from bot.delivery.failures import (
    FAILURES,
    UNKNOWN_MESSAGE,
    blames_picture,
    code_of,
    describe,
    was_refused,
)
from bot.delivery.outlets import Outlets
from bot.delivery.render import Payload, payload
from bot.delivery.routes import UNREAD, Route, Token
from bot.locales.language import Language
from bot.ui.message import Message, note
from engine.request import Request
from engine.words.text import Text

log = logging.getLogger(__name__)

DEADLINE_SECONDS, DEFER_SECONDS = 3, 1.5
AHEAD_SECONDS = 1  # An interaction from further in the future means that our clock is wrong.
# How long a try may take before the next, which is in text, replaces it.
LEAST_SECONDS, PICTURE_SECONDS, TEXT_SECONDS, FILE_SECONDS = 0.6, 2.5, 10, 120
LANDING_SECONDS = 5  # How long after we have stopped waiting Discord may still act on a request.
UPLOAD_SECONDS = 30  # How long an upload that Discord has acknowledged may take to be shown.
EPHEMERAL = discord.MessageFlags(ephemeral=True).value
TOO_LATE, ALREADY_ANSWERED = 10062, 40060


class State(Enum):
    WAITING = auto()  # For a first response.
    THINKING = auto()  # A private placeholder is up, and the next message fills it.
    ANSWERED = auto()
    OVER = auto()  # Nothing more can be sent.


async def _lands(upload: asyncio.Task[int], patience_seconds: float) -> bool:
    await asyncio.wait([upload], timeout=patience_seconds)
    return upload.done() and not upload.exception()


class Answer:
    failure: Exception | None = None  # Of the last try that failed.

    def __init__(
        self, interaction: Interaction, outlets: Outlets, request: Callable[[], Request]
    ) -> None:
        """From now on, `of` finds it."""
        interaction.extras["answer"] = self
        self.outlets = outlets
        self.request = request
        self.state = State.WAITING
        self.token = Token(interaction, outlets.clock, outlets.wire)
        self.had_mail = False  # As the interaction arrived.
        self.at_table = False  # A live one, which the welcome would push off the screen.
        self.gave_up_an_edit = False  # Which may still land.
        self.pick_is_open = "values" in (interaction.data or ())
        self._interaction = interaction
        self._clock, self._made_at = outlets.clock, made_at(interaction.id)
        self._arrived_at = outlets.loop.time()
        self._message_id = 0  # What `in_place` replaces, if not the pressed message.
        # Nothing private ever takes the place of what everyone can see.
        self._public = bool(interaction.message and not interaction.message.flags.ephemeral)
        self._timer: asyncio.TimerHandle | None = None
        self._first_try: asyncio.Timeout | None = None  # Under way, and ended by the timer.
        self._deferring: asyncio.Task[None] | None = None

    @classmethod
    def of(cls, interaction: Interaction) -> "Answer":
        found: Answer = interaction.extras["answer"]
        return found

    @property
    def _age(self) -> float:
        return self._clock.now() - self._made_at

    def language(self, *, private: bool = True) -> Language:
        return self.outlets.languages.of_reply(self._interaction, private=private)

    def is_possible(self) -> bool:
        if self.state is State.WAITING:
            return self._age < DEADLINE_SECONDS
        return self.state is not State.OVER

    async def begin(self) -> None:
        """See to it that a first response goes in time.

        Where that is already in doubt, Discord is the judge: it refuses a late deferral.
        """
        if -AHEAD_SECONDS <= (age := self._age) < DEFER_SECONDS:
            self._timer = self.outlets.loop.call_later(DEFER_SECONDS - max(0, age), self._ring)
        else:
            await self._defer(thinking=False, first_word=True)

    def stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    async def defer(self, *, thinking: bool = False) -> None:
        """A command, or with `thinking` a press, gets a private placeholder."""
        if self.pick_is_open and not thinking:
            await self._clear_pick()
        await self._take_over()
        if self.state is State.WAITING:
            await self._defer(thinking)

    async def send(self, message: Message, *, in_place: bool = False, aside: bool = False) -> int:
        """The message's id, or 0 if it was lost. Later edits pass over what was an `aside`."""
        if self._deferring:
            await self._deferring
        if self.state is State.THINKING and not message.private:
            # The placeholder can never be made public, and would swallow the first follow-up.
            if not await self.send(note(Text("Done.")), aside=True):
                return 0
            if message_id := await self.send(message):
                with suppress(*FAILURES):
                    await self.token.delete(self.token.original_id)
            return message_id
        in_place = in_place and not (message.private and self._public)
        if self.pick_is_open and not in_place:
            await self._clear_pick()
        self.pick_is_open = False
        message_id = await self._send(message, in_place)
        if message_id and not aside:
            self._message_id = message_id
            self._public = not message.private
        return message_id

    async def offer(self, form: discord.ui.Modal) -> bool:
        """False if it is too late for a form, which can only be a first response."""
        await self._take_over()
        if self.state is not State.WAITING:
            return False
        for _ in range(2):
            try:
                await self._interaction.response.send_modal(form)
                break
            except FAILURES as failure:
                self._log(failure)
                if was_refused(failure):
                    break
        self.state = State.OVER
        return True

    def _ring(self) -> None:
        self._timer = None
        if self._first_try:
            self._first_try.reschedule(self.outlets.loop.time())
        else:
            self.outlets.pictures.note_wait(since=self._arrived_at)
            self._deferring = asyncio.create_task(self._defer(thinking=False))

    async def _take_over(self) -> None:
        self.stop_timer()
        if self._deferring:
            await self._deferring

    async def _defer(self, thinking: bool, first_word: bool = False) -> None:
        """With `first_word`, an answer that is already there came from an earlier process."""
        pressed = self._interaction.message
        thinking = thinking or not pressed
        target = pressed.id if pressed and not thinking else 0
        for patience in (LEAST_SECONDS, TEXT_SECONDS):
            try:
                async with asyncio.timeout(patience):
                    await self._try_deferring(thinking, target, first_word)
            except FAILURES as failure:
                if was_refused(failure):
                    break
                first_word = False
                continue
            if target:
                self.token.original_id = target
            self.token.began_in_private = thinking or not self._public
            self.state = State.THINKING if thinking else State.ANSWERED
            return
        log.warning("Interaction %s could no longer be answered", self._interaction.id)
        self.state = State.OVER

    async def _try_deferring(self, thinking: bool, target: int, first_word: bool) -> None:
        asked_at = time.monotonic()
        try:
            kind, flags = Response.deferred_message_update, {}
            if thinking:
                kind, flags = Response.deferred_channel_message, {"flags": EPHEMERAL}
            if placeholder := await self.token.respond(kind, Payload(flags), read=thinking):
                self.token.original_id = placeholder
            self._note_time(asked_at, placeholder)
        except discord.HTTPException as failure:
            answered = failure.code == ALREADY_ANSWERED and not first_word
            if not (answered and await self._is_there(target, private=True)):
                raise

    async def _send(self, message: Message, in_place: bool) -> int:
        """Two tries. The second is in text, and edits the first if that turns out to be there."""
        interaction, first = self._interaction, self.state is State.WAITING
        target = (self._message_id or (interaction.message and interaction.message.id)) or 0
        edit = self.state is State.THINKING or (in_place and bool(target))
        pictures, unsure, upload = self._pictures_for(message), False, None
        try:
            for last in (False, True):
                if self.state is State.OVER:
                    break
                try:
                    async with self._limit(message, pictures, last, uploading=bool(upload)):
                        trying = self._try(message, pictures, target if edit else None, upload)
                        if not (pictures and first):
                            return await trying
                        # It goes on past its time, and stays if Discord turns out to have taken it.
                        return await asyncio.shield(upload := asyncio.create_task(trying))
                except FAILURES as failure:
                    self._log(failure)
                    self.failure = failure
                    unsure = unsure or not was_refused(failure)
                    self.gave_up_an_edit |= edit and isinstance(failure, TimeoutError)
                    if pictures and blames_picture(failure) and not (upload and not upload.done()):
                        pictures.pause(interaction.guild_id or 0)
                    if code_of(failure) == TOO_LATE:
                        self.state = State.OVER
                    if code_of(failure) == UNKNOWN_MESSAGE and first and edit and message.private:
                        edit = False  # It was deleted as it was pressed, so a new one answers.
                    elif was_refused(failure) and not pictures:
                        break
                    pictures = None
                finally:
                    self.stop_timer()
        finally:
            if upload and upload.cancel():  # The text has overtaken it.
                self.outlets.pictures.pause(interaction.guild_id or 0)
        if first and unsure and self.state is State.WAITING:
            self.state = State.OVER  # Whatever came next might edit a message meant for others.
        return 0

    async def _try(
        self,
        message: Message,
        pictures: PictureCache | None,
        target: int | None,
        upload: asyncio.Task[int] | None,
    ) -> int:
        """`upload` is an earlier try with a picture, which may still be on its way."""
        sent = await payload(message, self.language(private=message.private), pictures)
        if message.private and target is None:
            sent = sent.adding(flags=EPHEMERAL)
        if self.state is not State.WAITING:
            if upload and upload.done() and not upload.exception():
                return upload.result()
            if target is None:
                return await self._route_for(message).post(sent)
            message_id = await self.token.edit(target, sent)
            self.state = State.ANSWERED
            return message_id
        try:
            await self._respond_with(sent, message, target)
        except discord.HTTPException as failure:
            if failure.code != ALREADY_ANSWERED:
                raise
            if upload and await _lands(upload, LANDING_SECONDS):
                return upload.result()
            try:
                is_there = await self._is_there(target or 0, private=message.private)
            except discord.NotFound:  # It is acknowledged, and has no message yet.
                if upload and await _lands(upload, UPLOAD_SECONDS):
                    return upload.result()
                raise
            if not is_there:
                self.state = State.OVER
                return 0
            self.state = State.ANSWERED
            return await self.token.edit(
                0, await payload(message, self.language(private=message.private))
            )
        self.state = State.ANSWERED
        return self.token.original_id

    async def _respond_with(self, sent: Payload, message: Message, target: int | None) -> None:
        """Also sets the clock, by the fact that Discord has taken it."""
        asked_at, read = time.monotonic(), not (target or message.is_result)  # Nothing edits one.
        kind = Response.message_update if target else Response.channel_message
        message_id = await self.token.respond(kind, sent, read=read)
        self.token.original_id = target or message_id or UNREAD
        self.token.began_in_private = not self._public if target else message.private
        self._note_time(asked_at, message_id)

    def _note_time(self, asked_at: float, message_id: int | None) -> None:
        took = time.monotonic() - asked_at
        if message_id:
            self._clock.learn(made_at(message_id), took)
        else:
            self._clock.learn(self._made_at, took + DEADLINE_SECONDS)

    def _route_for(self, message: Message) -> Route:
        interaction, may = self._interaction, self._interaction.app_permissions
        if message.private or not self.token.began_in_private or not interaction.channel_id:
            return self.token
        in_thread = isinstance(interaction.channel, discord.Thread)
        may_send = may.send_messages_in_threads if in_thread else may.send_messages
        is_in = interaction.guild and interaction.guild.me
        if is_in and may.view_channel and may_send and may.embed_links:
            return self.outlets.channel(interaction.channel_id)
        return self.token

    async def _clear_pick(self) -> None:
        """A menu keeps its pick until its message is updated, and cannot be picked from again."""
        self.pick_is_open, pressed = False, self._interaction.message
        assert pressed
        same = Payload({"components": [row.to_dict() for row in pressed.components]})
        await self._take_over()
        with suppress(*FAILURES):
            async with asyncio.timeout(TEXT_SECONDS):
                if self.state is State.WAITING:
                    await self._respond_with(same, Message(), pressed.id)
                    self.state = State.ANSWERED
                elif self.state is State.ANSWERED and self.token.original_id == pressed.id:
                    await self.token.edit(pressed.id, same)

    async def _is_there(self, target: int, *, private: bool) -> bool:
        """Whether the first response that Discord already has is the one that we meant.

        An earlier process may have answered otherwise, and the token then edits that message.
        """
        there, pressed = await self._interaction.original_response(), self._interaction.message
        if target:
            return there.id == target
        return there.flags.ephemeral == private and not (pressed and there.id == pressed.id)

    def _pictures_for(self, message: Message) -> PictureCache | None:
        interaction, pictures = self._interaction, self.outlets.pictures
        if self.state is State.WAITING:  # A table's answer has no picture, but shows the same load.
            pictures.note_wait(since=self._arrived_at)
        if not (message.illustration and interaction.app_permissions.attach_files):
            return None
        if self.state is State.WAITING and self._age > DEFER_SECONDS - LEAST_SECONDS:
            return None
        return None if pictures.is_paused(interaction.guild_id or 0) else pictures

    def _limit(
        self, message: Message, pictures: PictureCache | None, last: bool, *, uploading: bool
    ) -> asyncio.Timeout:
        if self._timer and self._age < DEFER_SECONDS - LEAST_SECONDS:
            self._first_try = asyncio.Timeout(None)  # A second timer would cost 2% of a bet.
            return self._first_try
        self.stop_timer()
        if message.upload:
            return asyncio.timeout(FILE_SECONDS)
        if uploading:
            return asyncio.timeout(TEXT_SECONDS + UPLOAD_SECONDS)
        if self.state is State.WAITING and not last:
            return asyncio.timeout(LEAST_SECONDS)
        return asyncio.timeout(PICTURE_SECONDS if pictures else TEXT_SECONDS)

    def _log(self, failure: Exception) -> None:
        log.warning(
            "A reply to interaction %s failed (%s)", self._interaction.id, describe(failure)
        )
