"""Answers one interaction within Discord's three seconds, or knows that it could not."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from enum import Enum, auto
from typing import Any

import discord
from discord import Interaction

from bot.art.cache import PictureCache
from bot.delivery.callback import respond_unread
from bot.delivery.clock import made_at
from bot.delivery.failures import FAILURES, blames_picture, code_of, describe, was_refused
from bot.delivery.outlets import Outlets
from bot.delivery.render import payload, with_files
from bot.delivery.routes import Token
from bot.locales.language import Language
from bot.ui.message import Message, note
from engine.request import Request
from engine.words.text import Text

log = logging.getLogger(__name__)

DEADLINE_SECONDS, DEFER_SECONDS = 3, 1.5
AHEAD_SECONDS = 1  # An interaction from further in the future means that our clock is wrong.
# How long a try may take before the next, which is in text, replaces it.
LEAST_SECONDS, PICTURE_SECONDS, TEXT_SECONDS, FILE_SECONDS = 0.6, 2.5, 10, 120
TOO_LATE, ALREADY_ANSWERED = 10062, 40060
UNREAD = 1  # Stands for the id of a first response that was not asked back.


class State(Enum):
    WAITING = auto()  # For a first response.
    THINKING = auto()  # A private placeholder is up, and the next message fills it.
    ANSWERED = auto()
    OVER = auto()  # Nothing more can be sent.


class Answer:
    def __init__(
        self, interaction: Interaction, outlets: Outlets, request: Callable[[], Request]
    ) -> None:
        """From now on, `of` finds it."""
        interaction.extras["answer"] = self
        self.outlets = outlets
        self.request = request
        self.state = State.WAITING
        self.token = Token(interaction, outlets.clock)
        self.had_mail = False  # As the interaction arrived.
        self.at_table = False  # A live one, which the welcome would push off the screen.
        self.gave_up_an_edit = False  # Which may still land.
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
        message_id = await self._send(message, in_place and not (message.private and self._public))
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
            self.state = State.THINKING if thinking else State.ANSWERED
            return
        log.warning("Interaction %s could no longer be answered", self._interaction.id)
        self.state = State.OVER

    async def _try_deferring(self, thinking: bool, target: int, first_word: bool) -> None:
        deferring = self._interaction.response.defer(ephemeral=True, thinking=thinking)
        try:
            await self._respond(deferring, thinking)
        except discord.HTTPException as failure:
            answered = failure.code == ALREADY_ANSWERED and not first_word
            if not (answered and await self._is_there(target, private=True)):
                raise

    async def _send(self, message: Message, in_place: bool) -> int:
        """Two tries. The second is in text, and edits the first if that turns out to be there."""
        interaction, first = self._interaction, self.state is State.WAITING
        target = (self._message_id or (interaction.message and interaction.message.id)) or 0
        edit = self.state is State.THINKING or (in_place and bool(target))
        pictures, unsure = self._pictures_for(message), False
        for last in (False, True):
            if self.state is State.OVER:
                break
            try:
                async with self._limit(message, pictures, last):
                    return await self._try(message, pictures, target if edit else None)
            except FAILURES as failure:
                self._log(failure)
                unsure = unsure or not was_refused(failure)
                self.gave_up_an_edit |= edit and not first and isinstance(failure, TimeoutError)
                if pictures and blames_picture(failure):
                    pictures.pause(interaction.guild_id or 0)
                if code_of(failure) == TOO_LATE:
                    self.state = State.OVER
                if was_refused(failure) and not pictures:
                    break
                pictures = None
            finally:
                self.stop_timer()
        if first and unsure and self.state is State.WAITING:
            self.state = State.OVER  # Whatever came next might edit a message meant for others.
        return 0

    async def _try(
        self, message: Message, pictures: PictureCache | None, target: int | None
    ) -> int:
        edit, interaction = target is not None, self._interaction
        language = self.language(private=message.private)
        unread = self.state is State.WAITING and message.is_result and not target
        fields = {} if unread else await payload(message, language, pictures, edit=edit)
        if self.state is State.WAITING:
            try:
                if target:
                    await self._respond(interaction.response.edit_message(**fields), False)
                    self.token.original_id = target
                elif unread:  # Nothing edits a result.
                    said, files = await with_files(message, language, pictures)
                    sending = respond_unread(interaction, said, files, private=message.private)
                    await self._respond(sending, False)
                    self.token.original_id = UNREAD
                else:
                    asking = interaction.response.send_message(ephemeral=message.private, **fields)
                    await self._respond(asking, True)
            except discord.HTTPException as failure:
                if failure.code != ALREADY_ANSWERED:
                    raise
                if not await self._is_there(target or 0, private=message.private):
                    self.state = State.OVER
                    return 0
                self.state = State.ANSWERED
                return await self.token.edit(0, await payload(message, language, edit=True))
            self.state = State.ANSWERED
            return self.token.original_id
        if target is None:
            return await self.token.post(fields | {"ephemeral": message.private})
        message_id = await self.token.edit(target, fields)
        self.state = State.ANSWERED
        return message_id

    async def _is_there(self, target: int, *, private: bool) -> bool:
        """Whether the first response that Discord already has is the one that we meant.

        An earlier process may have answered otherwise, and the token then edits that message.
        """
        there, pressed = await self._interaction.original_response(), self._interaction.message
        if target:
            return there.id == target
        return there.flags.ephemeral == private and not (pressed and there.id == pressed.id)

    async def _respond(self, responding: Awaitable[Any], new_message: bool) -> None:
        """Await a first response, and set the clock by the fact that Discord took it."""
        asked_at = time.monotonic()
        response = await responding
        took = time.monotonic() - asked_at
        if new_message and response.message_id:
            self.token.original_id = response.message_id
            self._clock.learn(made_at(response.message_id), took)
        else:
            self._clock.learn(self._made_at, took + DEADLINE_SECONDS)

    def _pictures_for(self, message: Message) -> PictureCache | None:
        interaction = self._interaction
        if not (message.illustration and interaction.app_permissions.attach_files):
            return None
        pictures = self.outlets.pictures
        if self.state is State.WAITING:
            pictures.note_wait(since=self._arrived_at)
            if self._age > DEFER_SECONDS - LEAST_SECONDS:
                return None
        return None if pictures.is_paused(interaction.guild_id or 0) else pictures

    def _limit(
        self, message: Message, pictures: PictureCache | None, last: bool
    ) -> asyncio.Timeout:
        if self._timer and self._age < DEFER_SECONDS - LEAST_SECONDS:
            self._first_try = asyncio.Timeout(None)  # A second timer would cost 2% of a bet.
            return self._first_try
        self.stop_timer()
        if message.upload:
            return asyncio.timeout(FILE_SECONDS)
        if self.state is State.WAITING and not last:
            return asyncio.timeout(LEAST_SECONDS)
        return asyncio.timeout(PICTURE_SECONDS if pictures else TEXT_SECONDS)

    def _log(self, failure: Exception) -> None:
        log.warning(
            "A reply to interaction %s failed (%s)", self._interaction.id, describe(failure)
        )
