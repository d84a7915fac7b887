"""A message as Discord takes it, and the ways in which sending one can fail."""

import io
from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from typing import Any, NamedTuple

import aiohttp
import discord
from discord import ChannelType, ComponentType

from bot.art.cache import PictureCache
from bot.art.pictures import captioned
from bot.delivery.wording import render
from bot.inbound.controls import custom_id
from bot.locales.language import ENGLISH, Language
from bot.ui.message import Button, Card, Menu, Message, Picks
from bot.ui.phone import buttons_per_row
from engine.settings import MAX_CHANNELS

Fields = dict[str, Any]

MAX_ALT, MAX_CONTENT, MAX_TITLE, MAX_DESCRIPTION, MAX_EMBEDS = 1024, 2000, 256, 4096, 6000
UPLOAD_REFUSED = (400, 403, 413)
UPLOADS_LIMITED = 400001
FAILURES = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)
"""Every way a call to Discord can fail. `TimeoutError` is an `OSError`."""
_THREADS = (ChannelType.public_thread, ChannelType.private_thread, ChannelType.news_thread)
_TEXT = (ChannelType.text, ChannelType.news, *_THREADS)
_OTHERS = (ChannelType.voice, ChannelType.stage_voice, ChannelType.forum, ChannelType.media)
_PICKS: dict[Picks, dict[str, Any]] = {
    Picks.CHANNELS: {
        "type": ComponentType.channel_select.value,
        "channel_types": [kind.value for kind in (*_TEXT, *_OTHERS)],
        "max_values": MAX_CHANNELS,
    },
    Picks.TEXT_CHANNEL: {
        "type": ComponentType.channel_select.value,
        "channel_types": [kind.value for kind in _TEXT],
    },
    Picks.ROLE: {"type": ComponentType.role_select.value},
}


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


def is_final(failure: Exception) -> bool:
    """Whether asking again would get the same answer."""
    return was_refused(failure) and getattr(failure, "status", 0) != 429


def blames_picture(failure: Exception) -> bool:
    """Whether this server's next pictures would only fail in the same way."""
    return isinstance(failure, TimeoutError) or code_of(failure) == UPLOADS_LIMITED


def has_file(fields: Fields) -> bool:
    return bool(fields.get("files") or fields.get("attachments"))


class Buttons(discord.ui.View):
    """Sent but never kept, as `bot.inbound.controls` routes the presses: it needs no items."""

    def __init__(
        self, buttons: Sequence[Button], menus: Sequence[Menu] = (), language: Language = ENGLISH
    ) -> None:
        super().__init__(timeout=None)
        rows = []
        for row in sorted({button.row for button in buttons} | {menu.row for menu in menus}):
            rows += [[_menu(menu, language)] for menu in menus if menu.row == row]
            drawn = [_button(button, language) for button in buttons if button.row == row]
            per_row = buttons_per_row(len(drawn))
            rows += [drawn[at : at + per_row] for at in range(0, len(drawn), per_row)]
        self._rows = [{"type": ComponentType.action_row.value, "components": row} for row in rows]

    def is_finished(self) -> bool:
        return True

    def to_components(self) -> list[dict[str, Any]]:
        return self._rows


def _button(button: Button, language: Language) -> dict[str, Any]:
    return {
        "type": ComponentType.button.value,
        "style": button.style.value,
        "label": render(button.label, language),
        "custom_id": custom_id(*button.control),
        "disabled": button.disabled,
    }


def _menu(menu: Menu, language: Language) -> dict[str, Any]:
    prompt = {"placeholder": render(menu.prompt, language)} if menu.prompt else {}
    if menu.picks:
        kind = "role" if menu.picks is Picks.ROLE else "channel"
        chosen = [{"id": str(id_), "type": kind} for id_ in menu.chosen]
        own = {"custom_id": custom_id(*menu.control), "min_values": 0, "default_values": chosen}
        return prompt | own | _PICKS[menu.picks]
    return {
        **prompt,
        "type": ComponentType.string_select.value,
        "custom_id": custom_id(*menu.control),
        "options": [
            {"label": render(label, language), "value": value, "default": value == menu.picked}
            for label, value in menu.options
        ],
    }


@lru_cache(maxsize=1024)
def _buttons(buttons: tuple[Button, ...], menus: tuple[Menu, ...], language: Language) -> Buttons:
    """Making a view is 2% of a bet, and `Play again` asks for the same one again and again."""
    return Buttons(buttons, menus, language)


class Words(NamedTuple):
    """All that a message says, in one language."""

    content: str
    embeds: list[discord.Embed]
    view: Buttons
    alt: str


def words(message: Message, language: Language) -> Words:
    """A long currency gives way, first to its name and then to bare numbers, if it cannot fit."""
    shown = message.illustration
    said = Words(
        render(message.content, language),
        [e.in_language(language) if isinstance(e, Card) else e for e in message.embeds],
        _buttons(tuple(message.buttons), tuple(message.menus), language.plain),
        render(shown.alt, language.plain).replace("`", "")[:MAX_ALT] if shown else "",
    )
    if len(language.currency) > 1 and not _fits(said):
        shorter = language.with_currency("") if language.plain is language else language.plain
        return words(message, shorter)
    return said


def _fits(said: Words) -> bool:
    return (
        len(said.content) <= MAX_CONTENT
        and sum(map(len, said.embeds)) <= MAX_EMBEDS
        and all(len(embed.title or "") <= MAX_TITLE for embed in said.embeds)
        and all(len(embed.description or "") <= MAX_DESCRIPTION for embed in said.embeds)
    )


async def payload(
    message: Message,
    studio: PictureCache | None = None,
    *,
    edit: bool = False,
    language: Language = ENGLISH,
) -> Fields:
    """The keyword arguments that send `message`, or that replace another message with it.

    Without pictures to draw from, it goes in text.
    """
    content, embeds, view, alt = words(message, language)
    fields: Fields = {"content": content or None, "embeds": embeds}
    files = [discord.File(io.BytesIO(content), name) for name, content in message.uploads]
    shown = message.illustration
    if studio and shown and (png := await studio.draw(captioned(shown.picture, language))):
        files.append(discord.File(io.BytesIO(png), "picture.png", description=alt))
        embeds[shown.embed] = copy(embeds[shown.embed]).set_image(url="attachment://picture.png")
    if message.buttons or message.menus or edit:
        fields["view"] = view
    if message.mentions:
        users = [discord.Object(user_id) for user_id in message.mentions]
        fields["allowed_mentions"] = discord.AllowedMentions(users=users)
    if edit:
        fields["attachments"] = files
    elif files:
        fields["files"] = files
    return fields
