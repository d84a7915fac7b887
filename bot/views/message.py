"""What a view returns: a message, described without sending it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import discord
from discord import ButtonStyle

from bot.art.pictures import Picture
from engine.notices import Notice

FELT, GOLD, WIN, LOSS, PUSH = 0x1F7A55, 0xE3B341, 0x3BA55D, 0xED4245, 0x99AAB5


class Button(NamedTuple):
    label: str
    control: tuple[object, ...]  # The name of the `@control` that handles it, then its arguments.
    style: ButtonStyle = ButtonStyle.secondary
    disabled: bool = False


class Upload(NamedTuple):
    filename: str
    content: bytes


class Illustration(NamedTuple):
    """Only ever an extra: the text is complete without it."""

    picture: Picture
    alt: str
    embed: int = 0  # Which embed it goes in.


@dataclass(frozen=True, slots=True)
class Message:
    embeds: Sequence[discord.Embed] = ()
    buttons: Sequence[Button] = ()
    content: str = ""
    private: bool = False
    upload: Upload | None = None
    illustration: Illustration | None = None
    if_lost: Notice | None = None  # What to tell the player later instead.
    more_uploads: Sequence[Upload] = ()  # After `upload`. The content then names any left out.

    @property
    def uploads(self) -> list[Upload]:
        return [self.upload, *self.more_uploads] if self.upload else []


def card(
    title: str, lines: Iterable[str], *, colour: int = FELT, author: str = "", footer: str = ""
) -> discord.Embed:
    """The one shape that everything is shown in. An author or footer is never read as markup."""
    text = "\n".join(lines).replace("\n\n", "\n\u200b\n")  # Not every client keeps an empty line.
    embed = discord.Embed(title=title, description=text, colour=colour)
    if author:
        embed.set_author(name=author)
    if footer:
        embed.set_footer(text=footer)
    return embed


def note(text: str, *buttons: Button) -> Message:
    """A line for one person's eyes."""
    return Message(content=text, buttons=buttons, private=True)


def pager(control: tuple[object, ...], page: int, has_more: bool) -> list[Button]:
    """Buttons that call `control` with the page before or after as a last argument."""
    if not page and not has_more:
        return []
    return [
        Button("Previous", (*control, page - 1), disabled=not page),
        Button("Next", (*control, page + 1), disabled=not has_more),
    ]
