"""Delivers a player's letters through the interaction at hand."""

from contextlib import suppress

from discord import Interaction

from bot.delivery.answers import Answer, State
from bot.games.catalogue import LOOKS
from bot.ui import mail
from data.rows import Letter
from engine.words.errors import Refusal


async def deliver_mail(interaction: Interaction) -> None:
    """In private and in order. From the first that fails, they wait for the next interaction."""
    answer = Answer.of(interaction)
    mailbox = answer.outlets.mailbox
    letters: list[Letter] = []
    if answer.state is not State.OVER:
        with suppress(Refusal):
            letters = await mailbox.collect(answer.request())
    late, answer.had_mail, sent = answer.had_mail, False, []
    try:
        if letters and interaction.message:
            await answer.defer()  # Keeps the pressed message within the answer's reach.
        for message, told in mail.messages(LOOKS, letters, late=late):
            if not await answer.send(message, aside=True):
                break
            sent += told
    finally:
        mailbox.put_back(letters[len(sent) :])
    await mailbox.delivered(sent)
