"""Wording as a value: a template and its facts, to be put into words on the way out.

A `Text` is also the plain English that it stands for, so it can be printed or compared as it is.
Put one inside another as a fact; an f-string would leave only the English.
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, Literal, Self


class Text(str):
    """A whole sentence, label or name. A template without words is only a layout."""

    template: str
    facts: dict[str, object]
    plural: str | None = None  # The template for any count but one. The count is the fact `n`.
    source: tuple[Any, ...] | None = None  # What it is stored as: see `engine.phrases`.
    listing: tuple[Literal["standard", "or"], tuple[object, ...]] | None = None  # If it is a list.

    def __new__(cls, template: str, /, **facts: object) -> Self:
        text = str.__new__(cls, template.format_map(facts))
        text.template, text.facts = template, facts
        return text

    def __reduce__(self) -> tuple[object, ...]:
        """So that a copy has the same words, and not its English taken for a template."""
        return str.__new__, (Text, str(self)), vars(self)


def counted(one: str, many: str, /, n: int, **facts: object) -> Text:
    text = Text(one if n == 1 else many, n=Number(n), **facts)
    text.template, text.plural = one, many
    return text


def joined(separator: str, parts: Iterable[object]) -> Text:
    """Empty parts are left out, except a name, which has a stand-in."""
    kept = (part for part in parts if part != "" or _has_name(part))
    facts = {f"p{n}": part for n, part in enumerate(kept)}
    return Text(separator.join(f"{{{name}}}" for name in facts), **facts)


def _has_name(fact: object) -> bool:
    inner = fact.facts.values() if isinstance(fact, Text) else ()
    return isinstance(fact, Name) or any(map(_has_name, inner))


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
    return Text("{fact}", fact=fact)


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
    """A server's, by itself. `engine.currency` has seen to it that it is no markup."""


class Command(str):
    """A slash command, without its slash."""

    def __format__(self, _: str) -> str:
        return f"`/{self!s}`"


class Strong:
    def __init__(self, fact: object) -> None:
        self.fact = fact

    def __format__(self, _: str) -> str:
        return format(self.fact)


# Numbers as finished English, for the facts above, for pictures and for the command line.


def money(chips: int) -> str:
    return f"-${-chips:,}" if chips < 0 else f"${chips:,}"


def signed(number: int) -> str:
    return f"{number:+,}" if number else "0"


def percent(share: Fraction) -> str:
    return format(Percent(share))


def spaced(values: Iterable[object]) -> str:
    return " ".join(map(str, values))


def grouped(digest: str) -> str:
    """A hash or a secret in four pieces, so that it can wrap on a phone."""
    return " ".join(digest[at : at + 16] for at in range(0, len(digest), 16))
