"""Asks before anything drastic. A question lapses with time or a restart, and then does nothing."""

import secrets
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from discord import Interaction
from discord.ext import commands

from bot.delivery.replies import acknowledge, reply
from bot.inbound.context import request
from bot.inbound.controls import control
from bot.ui.message import Button, Card, Message, note
from engine.games.kinds.terms import Tone
from engine.request import Request
from engine.words.errors import Refusal, Stale
from engine.words.text import Text

LAPSE_SECONDS = 300
Action = Callable[[Request], Awaitable[Message]]


class Question(NamedTuple):
    token: str
    asked_at: float
    action: Action


class Confirmations(commands.Cog):
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._open: dict[tuple[int | None, int], Question] = {}  # One per member.

    async def ask(self, interaction: Interaction, question: Card, action: Action) -> None:
        """On `Confirm`, `action` gets a fresh request, so permissions are checked again."""
        now, token = self._now(), secrets.token_hex(8)
        self._open = {k: q for k, q in self._open.items() if now - q.asked_at < LAPSE_SECONDS}
        self._open[interaction.guild_id, interaction.user.id] = Question(token, now, action)
        buttons = [
            Button(Text("Confirm"), ("confirm", interaction.user.id, token), Tone.DANGER),
            Button(Text("Cancel"), ("cancel", interaction.user.id, token)),
        ]
        await reply(interaction, Message([question], buttons, private=True))

    @control("confirm")
    async def confirm(self, interaction: Interaction, asker: str, token: str) -> None:
        question = self._take(interaction, asker, token)
        await acknowledge(interaction)  # A large import or erasure can take seconds.
        outcome = await question.action(request(interaction))
        if outcome.private:
            await reply(interaction, outcome, in_place=True)
        else:
            await reply(interaction, note(Text("Done.")), in_place=True)
            await reply(interaction, outcome)

    @control("cancel")
    async def cancel(self, interaction: Interaction, asker: str, token: str) -> None:
        self._take(interaction, asker, token)
        await reply(interaction, note(Text("Cancelled. Nothing has changed.")), in_place=True)

    def _take(self, interaction: Interaction, asker: str, token: str) -> Question:
        if interaction.user.id != int(asker):
            raise Refusal("Only the person who asked can answer that.")
        member = (interaction.guild_id, interaction.user.id)
        question = self._open.get(member)
        now = self._now()
        if not question or question.token != token or now - question.asked_at >= LAPSE_SECONDS:
            raise Stale("That question has been answered or has lapsed. Run the command again.")
        return self._open.pop(member)
