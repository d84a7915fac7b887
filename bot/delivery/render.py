"""Turns a `Message` into Discord's objects, in one language."""

import io
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle, ChannelType, ui

from bot.art.cache import PictureCache
from bot.art.pictures import captioned
from bot.locales.language import Language
from bot.locales.wording import render
from bot.ui.message import Button, Card, Menu, Message, Picks, custom_id
from bot.ui.phone import buttons_per_row
from engine.games.kinds.terms import Tone
from engine.settings import MAX_CHANNELS

Fields = dict[str, Any]

MAX_ALT, MAX_CONTENT, MAX_TITLE, MAX_DESCRIPTION, MAX_EMBEDS = 1024, 2000, 256, 4096, 6000
_THREADS = (ChannelType.public_thread, ChannelType.private_thread, ChannelType.news_thread)
_TEXT = (ChannelType.text, ChannelType.news, *_THREADS)
_OTHERS = (ChannelType.voice, ChannelType.stage_voice, ChannelType.forum, ChannelType.media)
_STYLES = {
    Tone.MAIN: ButtonStyle.primary,
    Tone.QUIET: ButtonStyle.secondary,
    Tone.GO: ButtonStyle.success,
    Tone.DANGER: ButtonStyle.danger,
}


class Rendered(NamedTuple):
    """All that a message says. Its embeds are as Discord's API has them."""

    content: str
    embeds: list[Fields]
    view: ui.View
    alt: str


def rendered(message: Message, language: Language) -> Rendered:
    """A long currency gives way, first to its name and then to bare numbers, if it cannot fit."""
    shown = message.illustration
    said = Rendered(
        render(message.content, language) if message.content else "",
        [_embed(card, language) for card in message.cards],
        _view(tuple(message.buttons), tuple(message.menus), language.plain),
        render(shown.alt, language.plain).replace("`", "")[:MAX_ALT] if shown else "",
    )
    if len(language.currency) > 1 and not _fits(said):
        shorter = language.with_currency("") if language.plain is language else language.plain
        return rendered(message, shorter)
    return said


async def with_files(
    message: Message, language: Language, pictures: PictureCache | None
) -> tuple[Rendered, list[discord.File]]:
    """A picture that could be drawn is also put into its embed."""
    said = rendered(message, language)
    files = [discord.File(io.BytesIO(content), name) for name, content in message.uploads]
    shown = message.illustration
    if pictures and shown and (png := await pictures.draw(captioned(shown.picture, language))):
        files.append(discord.File(io.BytesIO(png), "picture.png", description=said.alt))
        said.embeds[shown.card]["image"] = {"url": "attachment://picture.png"}
    return said, files


async def payload(
    message: Message,
    language: Language,
    pictures: PictureCache | None = None,
    *,
    edit: bool = False,
) -> Fields:
    """The keyword arguments that send `message`, or that replace another message with it.

    Without pictures to draw from, it goes in text.
    """
    said, files = await with_files(message, language, pictures)
    embeds = [discord.Embed.from_dict(embed) for embed in said.embeds]
    fields: Fields = {"content": said.content or None, "embeds": embeds}
    if message.buttons or message.menus or edit:
        fields["view"] = said.view
    if message.mentions:
        users = [discord.Object(user_id) for user_id in message.mentions]
        fields["allowed_mentions"] = discord.AllowedMentions(users=users)
    if edit:
        fields["attachments"] = files
    elif files:
        fields["files"] = files
    return fields


def has_file(fields: Fields) -> bool:
    return bool(fields.get("files") or fields.get("attachments"))


def _embed(card: Card, language: Language) -> Fields:
    text = "\n".join([render(line, language) for line in card.lines])
    embed = {
        "title": render(card.title, language),
        "description": text.replace("\n\n", "\n\u200b\n"),  # Not every client keeps an empty line.
        "color": card.colour,
    }
    if card.author:
        embed["author"] = {"name": card.author}
    if card.footer:
        embed["footer"] = {"text": render(card.footer, language.plain)}
    return embed


def _fits(said: Rendered) -> bool:
    return (
        len(said.content) <= MAX_CONTENT
        and sum(len(discord.Embed.from_dict(embed)) for embed in said.embeds) <= MAX_EMBEDS
        and all(len(embed["title"]) <= MAX_TITLE for embed in said.embeds)
        and all(len(embed["description"]) <= MAX_DESCRIPTION for embed in said.embeds)
    )


@lru_cache(maxsize=1024)  # `Play again` asks for the same one again and again.
def _view(buttons: tuple[Button, ...], menus: tuple[Menu, ...], language: Language) -> ui.View:
    view = ui.View(timeout=None)
    for number, row in enumerate(_rows(buttons, menus)):
        for part in row:
            item = _menu(part, language) if isinstance(part, Menu) else _button(part, language)
            item.row = number
            view.add_item(item)
    view.stop()  # Presses are routed by their ids, so discord.py is not to keep it.
    return view


def _rows(buttons: Sequence[Button], menus: Sequence[Menu]) -> list[Sequence[Button | Menu]]:
    rows: list[Sequence[Button | Menu]] = []
    for row in sorted({button.row for button in buttons} | {menu.row for menu in menus}):
        rows += [[menu] for menu in menus if menu.row == row]
        in_row = [button for button in buttons if button.row == row]
        per_row = buttons_per_row(len(in_row))
        rows += [in_row[at : at + per_row] for at in range(0, len(in_row), per_row)]
    return rows


def _button(button: Button, language: Language) -> ui.Item[ui.View]:
    return ui.Button(
        style=_STYLES[button.tone],
        label=render(button.label, language),
        custom_id=custom_id(*button.control),
        disabled=button.disabled,
    )


def _menu(menu: Menu, language: Language) -> ui.Item[ui.View]:
    common: Fields = {
        "custom_id": custom_id(*menu.control),
        "placeholder": render(menu.prompt, language) or None,
    }
    if not menu.picks:
        options = [
            discord.SelectOption(
                label=render(label, language), value=value, default=value == menu.picked
            )
            for label, value in menu.options
        ]
        return ui.Select(options=options, **common)
    common |= {"min_values": 0, "required": False}
    if menu.picks is Picks.ROLE:
        return ui.RoleSelect(default_values=[*map(discord.Object, menu.chosen)], **common)
    several = menu.picks is Picks.CHANNELS
    return ui.ChannelSelect(
        channel_types=[*_TEXT, *_OTHERS] if several else [*_TEXT],
        max_values=MAX_CHANNELS if several else 1,
        default_values=[*map(discord.Object, menu.chosen)],
        **common,
    )
