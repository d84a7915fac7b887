"""Wording as a value: a template and its facts, which are put into words only on the way out.

A `Text` is not a `str`, so it cannot be shown in English by accident. Put one inside another as a
fact. `str(text)` gives the English, for the log and the command line.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NoReturn, Self


class Text:
    """A whole sentence, label or name. A template without words is only a layout."""

    plural: str | None = None  # The template for any count but one. The count is the fact `n`.
    source: tuple[Any, ...] | None = None  # What it is stored as: see `engine.words.phrases`.
    listing: tuple[Literal["standard", "or"], tuple[object, ...]] | None = None  # If it is a list.
    worded: tuple[object, str] = (None, "")  # The last language that it was put into, and how.
    _hash: int | None = None

    def __init__(self, template: str, /, **facts: object) -> None:
        self.template, self.facts = template, facts

    def __str__(self) -> str:
        template = self.plural if self.plural and self.facts["n"] != 1 else self.template
        return template.format_map({name: _english(fact) for name, fact in self.facts.items()})

    def __repr__(self) -> str:
        return f"Text({str(self)!r})"

    def __format__(self, _: str) -> NoReturn:
        raise TypeError("an f-string would lose the translation: make it a fact of another Text")

    def __bool__(self) -> bool:
        return self.template != ""

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Text) and self._identity() == other._identity())

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(self._identity())
        return self._hash

    def stored_as(self, source: tuple[Any, ...]) -> "Text":
        """A copy, since this one may be a constant or a part of another."""
        text = object.__new__(type(self))
        vars(text).update(vars(self), source=source)
        return text

    def _identity(self) -> tuple[object, ...]:
        """With each fact's type, since `Chips(5)` equals `Number(5)` and reads differently."""
        facts = self.facts.values()
        return self.template, *self.facts, *facts, *map(type, facts)


class Joined(Text):
    """Parts with a separator between them, which has no words."""

    template = "{parts}"

    def __init__(self, separator: str, parts: list[object]) -> None:
        self.separator, self.parts = separator, parts

    def __str__(self) -> str:
        return self.separator.join(map(_english, self.parts))

    def _identity(self) -> tuple[object, ...]:
        return self.separator, *self.parts, *map(type, self.parts)


def _english(fact: object) -> str:
    return str(fact) if isinstance(fact, Text) else format(fact)


def counted(one: str, many: str, /, n: int, **facts: object) -> Text:
    text = Text(one, n=Number(n), **facts)
    text.plural = many
    return text


def joined(separator: str, parts: Iterable[object]) -> Text:
    """Empty parts are left out. A blank name is not, since it has a stand-in."""
    kept = []
    for part in parts:
        if part.template if isinstance(part, Text) else part != "" or isinstance(part, Name):
            kept.append(part)
    if len(kept) < 2 and isinstance(only := kept[0] if kept else NOTHING, Text):
        return only
    return Joined(separator, kept)


def either(choices: Iterable[object]) -> Text:
    return _listed("{most} or {last}", "or", tuple(choices))


def all_of(things: Iterable[object]) -> Text:
    return _listed("{most} and {last}", "standard", tuple(things))


def _listed(english: str, style: Literal["standard", "or"], parts: tuple[object, ...]) -> Text:
    *most, last = parts
    if not most:
        return shown(last)
    text = Text(english, most=joined(", ", most), last=last)
    text.listing = (style, parts)
    return text


def shown(fact: object) -> Text:
    """One fact by itself."""
    return Joined("", [fact]) if joined("", (fact,)) else NOTHING


NOTHING = Text("")


# Facts. Each formats as plain English; a plain `int` or `str` has no words and is left as it is.


class Number(int):
    def __format__(self, _: str) -> str:
        return f"{int(self):,}"


class Signed(int):
    def __format__(self, _: str) -> str:
        return signed(int(self))


class Chips(int):
    def __format__(self, _: str) -> str:
        return money(int(self))


class ShortChips(Chips):
    """For a picture, where a large sum is rounded down."""


class Decimals(str):
    """A figure such as `3.23`, whose point is the reader's."""


class Percent(float):
    """A share, from 0 to 1 or beyond."""

    def __format__(self, _: str) -> str:
        return f"{float(self):.2%}"


class WholePercent(float):
    """A share that a sample gives, where decimals would only be noise."""

    def __format__(self, _: str) -> str:
        return f"{float(self):.0%}"


class Moment(int):
    """Unix seconds, best shown relative to now: "in 5 minutes"."""

    def __format__(self, _: str) -> str:
        return f"at Unix time {int(self)}"


class Date(int):
    """Unix seconds, best shown as a date and a time."""

    def __format__(self, _: str) -> str:
        return f"Unix time {int(self)}"


class Day(int):
    """Unix seconds, for the UTC day that they begin. It is the same day for every reader."""

    def __format__(self, _: str) -> str:
        return f"the day of Unix time {int(self)}"


class ShortDay(Day):
    """For a picture."""


class Channel(int):
    def __format__(self, _: str) -> str:
        return f"channel {int(self)}"


class Role(int):
    def __format__(self, _: str) -> str:
        return f"role {int(self)}"


class User(int):
    def __format__(self, _: str) -> str:
        return f"user {int(self)}"


class Name(str):
    """A person's name, which may be blank or hold anything."""


class ShortName(Name):
    """A name for a crowded line, where a long one is cut."""


class Typed(str):
    """Any other text from a person."""


class Label(str):
    """A person's text for a button or a menu, where nothing is read as markup."""


class Verbatim(str):
    """Finished text that is safe to show as it is, such as the wording in an old row."""


class Code(str):
    """Something to type or copy exactly: a setting, a value, a hash."""

    def __format__(self, _: str) -> str:
        return f"`{self.replace('`', '')}`"


class Span(Code):
    """A length of time to type, such as `2h`. Each language has its own example."""

    count_and_unit: tuple[int, str]

    def __new__(cls, english: str, count: int = 0, unit: str = "") -> Self:
        span = str.__new__(cls, english)
        span.count_and_unit = (count, unit)
        return span


class Word(Code):
    """A word to type, which each language has its own of. `kind` is its `Vocabulary`'s."""

    kind: str

    def __new__(cls, english: str, kind: str = "") -> Self:
        word = str.__new__(cls, english)
        word.kind = kind
        return word


class Currency(str):
    """A server's, by itself. `engine.words.currency` has seen to it that it is no markup."""


class Command(str):
    """A slash command, without its slash."""

    def __format__(self, _: str) -> str:
        return f"`/{self!s}`"


@dataclass(frozen=True, eq=False)
class Strong:
    fact: object

    def __format__(self, _: str) -> str:
        return _english(self.fact)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Strong):
            return False
        return type(self.fact) is type(other.fact) and self.fact == other.fact

    def __hash__(self) -> int:
        return hash(self.fact)


# Numbers as finished English, for the facts above, for pictures and for the command line.


def money(chips: int) -> str:
    return f"-${-chips:,}" if chips < 0 else f"${chips:,}"


def signed(number: int) -> str:
    return f"{number:+,}" if number else "0"


def spaced(values: Iterable[object]) -> str:
    return " ".join(map(str, values))
