"""What a view returns: a message, described without sending it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle

from bot.art.pictures import Picture
from bot.delivery.wording import render
from bot.locales.language import ENGLISH, Language
from engine.ledger.notices import Notice
from engine.words.text import NOTHING, Text

FELT, GOLD, WIN, LOSS, PUSH = 0x1F7A55, 0xE3B341, 0x3BA55D, 0xED4245, 0x99AAB5


class Button(NamedTuple):
    label: Text
    control: tuple[object, ...]  # The name of the `@control` that handles it, then its arguments.
    style: ButtonStyle = ButtonStyle.secondary
    disabled: bool = False
    row: int = 0


class Picks(Enum):
    """What a menu offers, if not options of its own. Any number from none can be picked."""

    CHANNELS = auto()
    TEXT_CHANNEL = auto()
    ROLE = auto()


class Menu(NamedTuple):
    """The value that is picked goes to the control as a last argument."""

    control: tuple[object, ...]
    options: tuple[tuple[Text, str], ...]  # Each label and value. Discord takes 25.
    picked: str = ""
    prompt: Text = NOTHING
    row: int = 0  # It goes above the buttons of this row.
    picks: Picks | None = None
    chosen: tuple[int, ...] = ()  # Of those.


class Upload(NamedTuple):
    filename: str
    content: bytes


class Illustration(NamedTuple):
    """Only ever an extra: the text is complete without it."""

    picture: Picture
    alt: Text
    embed: int = 0  # Which embed it goes in.


@dataclass(frozen=True, slots=True)
class Message:
    embeds: Sequence[discord.Embed] = ()
    buttons: Sequence[Button] = ()
    content: Text = NOTHING
    private: bool = False
    upload: Upload | None = None
    illustration: Illustration | None = None
    is_result: bool = False  # The casino waits to hear that it arrived, and else sends a letter.
    if_lost: Notice | None = None  # For a solo round, which has no letter yet: what to write.
    more_uploads: Sequence[Upload] = ()  # After `upload`. The content then names any left out.
    menus: Sequence[Menu] = ()
    mentions: Sequence[int] = ()  # Those in the content who are pinged. Nobody else ever is.

    @property
    def uploads(self) -> list[Upload]:
        return [self.upload, *self.more_uploads] if self.upload else []


class Card(discord.Embed):
    """An embed in English that keeps its wording, so that it can be made again in any language."""

    __slots__ = ("_wording",)

    def __init__(
        self, wording: tuple[Text, list[object], int, str, Text], language: Language = ENGLISH
    ) -> None:
        title, lines, colour, author, footer = self._wording = wording
        text = "\n".join([render(line, language) for line in lines])
        text = text.replace("\n\n", "\n\u200b\n")  # Not every client keeps an empty line.
        super().__init__(title=render(title, language), description=text, colour=colour)
        if author:
            self.set_author(name=author)
        if footer:
            self.set_footer(text=render(footer, language.plain))

    def to_dict(self) -> Any:
        """`Embed`'s own searches every slot, which is 2% of a bet."""
        fields = {"title": self.title, "description": self.description, "color": self._wording[2]}
        for part in ("author", "footer", "image"):
            if found := getattr(self, f"_{part}", None):
                fields[part] = found
        return fields

    def in_language(self, language: Language) -> "Card":
        return self if language is ENGLISH else Card(self._wording, language)


def card(
    title: Text,
    lines: Iterable[object],
    *,
    colour: int = FELT,
    author: str = "",
    footer: Text = NOTHING,
) -> discord.Embed:
    """The one shape that everything is shown in. An author or footer is never read as markup."""
    return Card((title, list(lines), colour, author, footer))


def note(text: Text, *buttons: Button) -> Message:
    """A line for one person's eyes."""
    return Message(content=text, buttons=buttons, private=True)


def pager(control: tuple[object, ...], page: int, has_more: bool) -> list[Button]:
    """Buttons that call `control` with the page before or after as a last argument."""
    if not page and not has_more:
        return []
    return [
        Button(Text("Previous"), (*control, page - 1), disabled=not page),
        Button(Text("Next"), (*control, page + 1), disabled=not has_more),
    ]
