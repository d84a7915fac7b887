"""The one way a message reaches Discord."""

import asyncio
import gzip
import io
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from typing import Any

import aiohttp
import discord

from bot.art.studio import Studio
from bot.context import Interaction
from bot.controls import custom_id
from bot.views.message import Button, Message, Upload
from engine.errors import Refusal

log = logging.getLogger(__name__)

MAX_ALT = 1024
UPLOAD_REFUSED = (400, 403, 413)
FAILURES = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
"""Every way a call to Discord can fail. `TimeoutError` is an `OSError`."""


def describe(failure: Exception) -> str:
    """A failure for the log. Its own text could hold a URL, and so an interaction's token."""
    if isinstance(failure, discord.HTTPException):
        return f"HTTP {failure.status}, code {failure.code}"
    return type(failure).__name__


@contextmanager
def _may_fail(interaction: Interaction) -> Iterator[None]:
    try:
        yield
    except FAILURES as failure:
        log.warning("A reply to interaction %s was lost (%s)", interaction.id, describe(failure))


class Buttons(discord.ui.View):
    """Sent but never kept, since `bot.controls` routes the presses. So it needs no item objects."""

    def __init__(self, buttons: Sequence[Button]) -> None:
        super().__init__(timeout=None)
        self._buttons = buttons

    def is_finished(self) -> bool:
        return True

    def to_components(self) -> list[dict[str, Any]]:
        buttons = [
            {
                "type": discord.ComponentType.button.value,
                "style": button.style.value,
                "label": button.label,
                "custom_id": custom_id(*button.control),
                "disabled": button.disabled,
            }
            for button in self._buttons
        ]
        per_row = 5 if len(buttons) <= 5 else 3  # Three fit across a phone.
        row = discord.ComponentType.action_row.value
        return [
            {"type": row, "components": buttons[at : at + per_row]}
            for at in range(0, len(buttons), per_row)
        ]


async def payload(
    message: Message, studio: Studio | None = None, *, edit: bool = False
) -> dict[str, Any]:
    """The keyword arguments that send `message`, or that replace another message with it.

    Without a studio, it goes in text.
    """
    fields: dict[str, Any] = {"content": message.content or None, "embeds": message.embeds}
    files = []
    if message.upload:
        files.append(discord.File(io.BytesIO(message.upload.content), message.upload.filename))
    if studio and (shown := message.illustration) and (png := await studio.draw(shown.picture)):
        files.append(discord.File(io.BytesIO(png), "picture.png", description=shown.alt[:MAX_ALT]))
        fields["embeds"] = embeds = list(message.embeds)
        embeds[shown.embed] = copy(embeds[shown.embed]).set_image(url="attachment://picture.png")
    if message.buttons or edit:
        fields["view"] = Buttons(message.buttons)
    if edit:
        fields["attachments"] = files
    elif files:
        fields["files"] = files
    return fields


async def reply(interaction: Interaction, message: Message, *, in_place: bool = False) -> int:
    """Answer, or follow up an answer. `in_place` replaces the pressed or answering message.

    Returns the message's id, or 0 if Discord did not take it. Whatever the message tells of is
    already committed, so a failure is logged and never raised.
    """
    in_place = in_place or interaction.extras.pop("thinking", False)
    with _may_fail(interaction):
        if message.illustration and interaction.app_permissions.attach_files:
            studio = interaction.client.studio
            studio.note_wait(since=interaction.extras["entered_at"])
            try:
                return await _send(interaction, message, studio, in_place)
            except discord.HTTPException as failure:
                if failure.status not in UPLOAD_REFUSED:
                    raise
        return await _send(interaction, message, None, in_place)
    return 0


async def _send(
    interaction: Interaction, message: Message, studio: Studio | None, in_place: bool
) -> int:
    fields, response = await payload(message, studio, edit=in_place), interaction.response
    if in_place and response.is_done():
        return (await interaction.edit_original_response(**fields)).id
    if in_place and interaction.message:
        await response.edit_message(**fields)
        return interaction.message.id
    if response.is_done():
        followup = await interaction.followup.send(ephemeral=message.private, wait=True, **fields)
        return int(followup.id)
    return (await response.send_message(ephemeral=message.private, **fields)).message_id or 0


async def reply_with_file(interaction: Interaction, text: str, upload: Upload) -> None:
    """In private, and compressed if it would not fit otherwise."""
    if len(upload.content) > interaction.filesize_limit:
        packed = await asyncio.to_thread(gzip.compress, upload.content)
        upload = Upload(f"{upload.filename}.gz", packed)
    if len(upload.content) > interaction.filesize_limit:
        raise Refusal("The file is too large for Discord. Ask whoever hosts the bot for it.")
    await reply(interaction, Message(content=text, private=True, upload=upload))


async def acknowledge(interaction: Interaction, *, thinking: bool = False) -> None:
    """Tell Discord that a press was heard or, with `thinking`, that a private answer is coming."""
    with _may_fail(interaction):
        await interaction.response.defer(ephemeral=True, thinking=thinking)
        interaction.extras["thinking"] = thinking  # The next reply fills in the placeholder.


async def offer(interaction: Interaction, form: discord.ui.Modal) -> None:
    with _may_fail(interaction):
        await interaction.response.send_modal(form)
