"""Turns a `Message` into what Discord's API takes, in one language."""

from collections.abc import Awaitable, Callable, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple

from discord import ButtonStyle, ChannelType, ComponentType

from bot.art.cache import PictureCache
from bot.art.pictures import Picture, captioned
from bot.locales.language import Language
from bot.locales.wording import render
from bot.ui.message import Card, Illustration, Menu, Message, Picks, custom_id
from engine.games.kinds.terms import Tone
from engine.settings import MAX_CHANNELS
from engine.words.text import Role

Json = dict[str, Any]

MAX_ALT, MAX_CONTENT, MAX_TITLE, MAX_DESCRIPTION, MAX_EMBEDS = 1024, 2000, 256, 4096, 6000
_ROW, _BUTTON = ComponentType.action_row.value, ComponentType.button.value
MAX_PICKS = 25
PICTURE = "picture.png"
_THREADS = (ChannelType.public_thread, ChannelType.private_thread, ChannelType.news_thread)
_TEXT = (ChannelType.text, ChannelType.news, *_THREADS)
_OTHERS = (ChannelType.voice, ChannelType.stage_voice, ChannelType.forum)
_STYLES = {
    Tone.MAIN: ButtonStyle.primary.value,
    Tone.QUIET: ButtonStyle.secondary.value,
    Tone.GO: ButtonStyle.success.value,
    Tone.DANGER: ButtonStyle.danger.value,
}


class File(NamedTuple):
    name: str
    content: bytes
    alt: str = ""


class Payload(NamedTuple):
    body: Json
    files: Sequence[File] = ()

    def adding(self, **fields: object) -> "Payload":
        return Payload(self.body | fields, self.files)


class Rendered(NamedTuple):
    """All that a message says."""

    content: str
    embeds: list[Json]
    components: list[Json]


def rendered(message: Message, language: Language) -> Rendered:
    """A long currency gives way, first to its name and then to bare numbers, if it cannot fit."""
    said = Rendered(
        render(message.content, language) if message.content else "",
        [_embed(card, language) for card in message.cards],
        _rows(message, language.plain),
    )
    if len(language.currency) > 1 and not _fits(said):
        shorter = language.with_currency("") if language.plain is language else language.plain
        return rendered(message, shorter)
    return said


def alt_text(shown: Illustration, language: Language) -> str:
    return render(shown.alt, language.plain).replace("`", "")[:MAX_ALT]


async def picture_file(
    shown: Illustration, language: Language, draw: Callable[[Picture], Awaitable[bytes | None]]
) -> File | None:
    png = await draw(captioned(shown.picture, language))
    return File(PICTURE, png, alt_text(shown, language)) if png else None


def with_files(body: Json, files: Sequence[File]) -> Payload:
    """They replace whatever files the message had."""
    listed = [
        {"id": str(number), "filename": file.name} | ({"description": file.alt} if file.alt else {})
        for number, file in enumerate(files)
    ]
    return Payload(body | {"attachments": listed}, files)


async def payload(
    message: Message, language: Language, pictures: PictureCache | None = None
) -> Payload:
    """To send `message`, or to replace another with it. Without `pictures`, it goes in text."""
    content, embeds, components = rendered(message, language)
    body = {
        "content": content,
        "embeds": embeds,
        "components": components,
        "allowed_mentions": _allowed(message.mentions),
    }
    files = [File(*upload) for upload in message.uploads] if message.upload else []
    shown = message.illustration
    if pictures and shown and (picture := await picture_file(shown, language, pictures.draw)):
        files.append(picture)
        embeds[0]["image"] = {"url": f"attachment://{PICTURE}"}
    return Payload(body) if message.keeps_picture else with_files(body, files)


def _allowed(mentions: Sequence[int]) -> Json:
    allowed: Json = {"parse": [], "users": []}
    for id_ in mentions:
        allowed.setdefault("roles" if isinstance(id_, Role) else "users", []).append(str(int(id_)))
    return allowed


def _embed(card: Card, language: Language) -> Json:
    text = "\n".join(map(render, card.lines, repeat(language)))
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
        and sum(map(_length, said.embeds)) <= MAX_EMBEDS
        and all(len(embed["title"]) <= MAX_TITLE for embed in said.embeds)
        and all(len(embed["description"]) <= MAX_DESCRIPTION for embed in said.embeds)
    )


def _length(embed: Json) -> int:
    others = (*embed.get("author", {}).values(), *embed.get("footer", {}).values())
    return sum(map(len, (embed["title"], embed["description"], *others)))


def _rows(message: Message, language: Language) -> list[Json]:
    by_row: dict[int, list[Json]] = {menu.row: [] for menu in message.menus}
    for label, control, tone, disabled, row, url in message.buttons:
        drawn = {"type": _BUTTON, "style": _STYLES[tone], "label": render(label, language)}
        if url:
            drawn |= {"style": ButtonStyle.link.value, "url": url}
        else:
            drawn["custom_id"], drawn["disabled"] = custom_id(*control), disabled
        by_row.setdefault(row, []).append(drawn)
    rows: list[Json] = []
    for row, buttons in sorted(by_row.items()):
        for menu in message.menus:
            if menu.row == row:
                rows.append({"type": _ROW, "components": [_menu(menu, language)]})
        per_row = 4 if len(buttons) <= 4 else 3  # A phone wraps any more.
        for at in range(0, len(buttons), per_row):
            rows.append({"type": _ROW, "components": buttons[at : at + per_row]})
    return rows


@lru_cache(maxsize=2048)  # A table's stays the same for a whole betting window.
def _menu(menu: Menu, language: Language) -> Json:
    common: Json = {"custom_id": custom_id(*menu.control)}
    if menu.prompt:
        common["placeholder"] = render(menu.prompt, language)
    if not menu.picks:
        options = [
            {"label": render(label, language), "value": value, "default": value == menu.picked}
            for label, value in menu.options
        ]
        return common | {"type": ComponentType.string_select.value, "options": options}
    if menu.picks in (Picks.MEMBER, Picks.MEMBERS):
        most = MAX_PICKS if menu.picks is Picks.MEMBERS else 1
        return common | {"type": ComponentType.user_select.value, "max_values": most}
    kind = "role" if menu.picks is Picks.ROLE else "channel"
    chosen = [{"id": str(id_), "type": kind} for id_ in menu.chosen]
    common |= {"min_values": 0, "required": False, "default_values": chosen}
    if menu.picks is Picks.ROLE:
        return common | {"type": ComponentType.role_select.value}
    several = menu.picks is Picks.CHANNELS
    return common | {
        "type": ComponentType.channel_select.value,
        "channel_types": [each.value for each in ((*_TEXT, *_OTHERS) if several else _TEXT)],
        "max_values": MAX_CHANNELS if several else 1,
    }
