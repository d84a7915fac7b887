"""A message as Discord takes it, and the ways in which sending one can fail."""

import io
from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from typing import Any

import aiohttp
import discord

from bot.art.studio import Studio
from bot.controls import custom_id
from bot.views.message import Button, Message

Fields = dict[str, Any]

MAX_ALT = 1024
UPLOAD_REFUSED = (400, 403, 413)
UPLOADS_LIMITED = 400001
FAILURES = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
"""Every way a call to Discord can fail. `TimeoutError` is an `OSError`."""


def describe(failure: Exception) -> str:
    """A failure for the log. Its own text could hold a URL, and so an interaction's token."""
    if isinstance(failure, discord.HTTPException):
        return f"HTTP {failure.status}, code {failure.code}"
    return type(failure).__name__


def code_of(failure: Exception) -> int:
    return failure.code if isinstance(failure, discord.HTTPException) else 0


def was_refused(failure: Exception) -> bool:
    """Whether Discord said no. After any other failure, the request may still have been done."""
    return isinstance(failure, discord.HTTPException) and failure.status < 500


def blames_picture(failure: Exception) -> bool:
    """Whether this server's next pictures would only fail in the same way."""
    return isinstance(failure, TimeoutError) or code_of(failure) == UPLOADS_LIMITED


def has_file(fields: Fields) -> bool:
    return bool(fields.get("files") or fields.get("attachments"))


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


@lru_cache(maxsize=1024)
def _buttons(buttons: tuple[Button, ...]) -> Buttons:
    """Making a view is 2% of a bet, and `Play again` asks for the same one again and again."""
    return Buttons(buttons)


async def payload(message: Message, studio: Studio | None = None, *, edit: bool = False) -> Fields:
    """The keyword arguments that send `message`, or that replace another message with it.

    Without a studio, it goes in text.
    """
    fields: Fields = {"content": message.content or None, "embeds": message.embeds}
    files = [discord.File(io.BytesIO(content), name) for name, content in message.uploads]
    if studio and (shown := message.illustration) and (png := await studio.draw(shown.picture)):
        files.append(discord.File(io.BytesIO(png), "picture.png", description=shown.alt[:MAX_ALT]))
        fields["embeds"] = embeds = list(message.embeds)
        embeds[shown.embed] = copy(embeds[shown.embed]).set_image(url="attachment://picture.png")
    if message.buttons or edit:
        fields["view"] = _buttons(tuple(message.buttons))
    if edit:
        fields["attachments"] = files
    elif files:
        fields["files"] = files
    return fields
