"""What a view returns: a message, described without sending it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from bot.art.pictures import Picture
from engine.games.frozen import replace
from engine.games.kinds.terms import Tone
from engine.ledger.notices import Notice
from engine.words.text import NOTHING, Text

FELT, GOLD, WIN, LOSS, PUSH = 0x1F7A55, 0xE3B341, 0x3BA55D, 0xED4245, 0x99AAB5


PICK = "pick"  # A menu whose every value is the id of a button, and is routed as its press.


class Button(NamedTuple):
    label: Text
    control: tuple[object, ...]  # The name of the `@control` that handles it, then its arguments.
    tone: Tone = Tone.QUIET
    disabled: bool = False
    row: int = 0
    url: str = ""  # With one, it is a link, and has no control or tone.


class Picks(Enum):
    """What a menu offers, if not options of its own. Any number from none can be picked."""

    CHANNELS = auto()
    TEXT_CHANNEL = auto()
    ROLE = auto()
    MEMBER = auto()
    MEMBERS = auto()


class Menu(NamedTuple):
    """The value that is picked goes to the control as a last argument."""

    control: tuple[object, ...]
    options: tuple[tuple[Text, str], ...]  # Each label and value. Discord takes 25.
    picked: str = ""
    prompt: Text = NOTHING
    row: int = 0  # It goes above the buttons of this row.
    picks: Picks | None = None
    chosen: tuple[int, ...] = ()  # Of those.


class Card(NamedTuple):
    """The one shape that everything is shown in. An author or footer is never read as markup."""

    title: Text
    lines: tuple[object, ...]
    colour: int
    author: str
    footer: Text


class Upload(NamedTuple):
    filename: str
    content: bytes


class Illustration(NamedTuple):
    """Only ever an extra: the text is complete without it."""

    picture: Picture
    alt: Text


@dataclass  # It is never changed, but a frozen one takes three times as long to make.
class Message:
    cards: Sequence[Card] = ()
    buttons: Sequence[Button] = ()
    content: Text = NOTHING
    private: bool = False
    upload: Upload | None = None
    illustration: Illustration | None = None
    is_result: bool = False  # The casino waits to hear that it arrived, and else sends a letter.
    if_lost: Notice | None = None  # For a solo round, which has no letter yet: what to write.
    more_uploads: Sequence[Upload] = ()  # After `upload`. The content then names any left out.
    menus: Sequence[Menu] = ()
    keeps_picture: bool = False  # As an edit, it leaves the message's files as they are.
    # The users in the content who are pinged, and any `Role` that is. Nobody else ever is.
    mentions: Sequence[int] = ()

    @property
    def uploads(self) -> list[Upload]:
        return [self.upload, *self.more_uploads] if self.upload else []

    def as_text(self, *, keeps_picture: bool) -> "Message":
        return replace(self, illustration=None, keeps_picture=keeps_picture)


def card(
    title: Text,
    lines: Iterable[object],
    *,
    colour: int = FELT,
    author: str = "",
    footer: Text = NOTHING,
) -> Card:
    return Card(title, tuple(lines), colour, author, footer)


def custom_id(*control: object) -> str:
    return ":".join(map(str, control))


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
