"""What a game's module in `bot.games` declares: how the game looks and reads in Discord."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from bot.art.pictures import Picture
from bot.ui.message import Illustration, Message
from engine.games.kinds.game import Game
from engine.settings import Settings
from engine.tables.view import TableView
from engine.words.amounts import MAX_LENGTH
from engine.words.text import NOTHING, Text

G = TypeVar("G")
D = TypeVar("D")
Link = Callable[[str], object]
"""Gives a command as a fact that can be clicked."""


@dataclass(frozen=True)
class SoloView(Generic[G, D]):
    """How one game's draw is shown, and how `Play again` carries the player's choices."""

    lines: Callable[[G, D], list[Text]]
    picture: Callable[[G, D], Picture] | None
    revive: Callable[..., G]
    choices: Callable[[G], tuple[object, ...]] = lambda game: ()


class Field(NamedTuple):
    """A box in a form. The one whose id is `amount` is read as chips, and any other as a word."""

    id: str
    label: Text
    hint: Text
    default: str | None = None
    title: Text = NOTHING  # The form's, if this is its first box.
    required: bool = True
    max_length: int = MAX_LENGTH


class Pitch(NamedTuple):
    """A line that offers a command."""

    command: str
    words: Text
    icon: str = ""  # In place of the game's.


@dataclass(frozen=True, kw_only=True)
class Look:
    game: Game
    icon: str
    page: Callable[[Settings, Link], list[object]]  # The lines of its `/help` page.
    draws: Mapping[str, Callable[[list[int]], list[Text]]]  # By recipe, for `/fair verify`.
    pitches: tuple[Pitch, ...] = ()  # For the welcome.
    table_pitch: Text = NOTHING  # For the guide's list of tables.
    solo: SoloView[Any, Any] | None = None
    picture: Callable[[TableView], Illustration | None] = lambda view: None  # Its table or hand.
    message: Callable[[TableView], Message] | None = None  # A host's, which is no felt.
    fields: Mapping[str, Field] = field(default_factory=dict)  # By the name that an option asks.
    warnings: Callable[[Settings], list[Text]] = lambda settings: []  # For `/admin settings`.


Looks = Mapping[str, Look]
"""By game. `bot.games.catalogue` has them, and a view that needs them is handed them."""


def solo_view(looks: Looks, key: str) -> SoloView[Any, Any]:
    view = looks[key].solo
    assert view, f"{key} is not played in one round"
    return view


def draw_lines(looks: Looks, recipe: str, drawn: list[int]) -> list[Text]:
    name = recipe.partition(":")[0]
    return next(look.draws[name] for look in looks.values() if name in look.draws)(drawn)
