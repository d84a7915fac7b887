"""The one place where wording becomes words: in a language, with Discord's markup and mentions."""

import re
from collections.abc import Callable
from itertools import repeat
from typing import Any

from bot.locales import names
from bot.locales.language import ENGLISH, Language
from engine.words.text import (
    Channel,
    Chips,
    Code,
    Currency,
    Date,
    Day,
    Decimals,
    Joined,
    Label,
    Moment,
    Name,
    Number,
    Percent,
    Role,
    ShortChips,
    ShortDay,
    ShortName,
    Signed,
    Span,
    Strong,
    Text,
    Typed,
    User,
    WholePercent,
    Word,
)

MAX_TYPED, MAX_LABEL = 200, 70
SOMEONE = Text("someone")

MARKUP: dict[type, Callable[[Any], str]] = {
    Moment: lambda at: f"<t:{int(at)}:R>",  # Each reader's client words these two.
    Date: lambda at: f"<t:{int(at)}:f>",
    Label: lambda text: names.plain(text, MAX_LABEL),
    Channel: lambda id_: f"<#{int(id_)}>",
    Role: lambda id_: f"<@&{int(id_)}>",
    User: lambda id_: f"<@{int(id_)}>",
    Currency: names.isolated,
    Name: names.literal,
    ShortName: names.shortened,
    Typed: lambda text: names.literal(text, MAX_TYPED),
}
_BY_LANGUAGE: dict[type, Callable[[Language, Any], str]] = {
    Chips: lambda language, chips: language.chips(int(chips)),
    ShortChips: lambda language, chips: language.chips(int(chips), short=True),
    Number: lambda language, number: language.number(int(number)),
    Signed: lambda language, number: language.signed(int(number)),
    Percent: lambda language, share: language.percent(float(share)),
    WholePercent: lambda language, share: language.whole_percent(float(share)),
    Decimals: lambda language, figure: figure.replace(".", language.decimal_mark),
    Day: lambda language, at: language.day(at),
    ShortDay: lambda language, at: language.short_day(at),
    Word: lambda language, word: render(Code(language.spellings(word.kind, word)[0]), language),
    Span: lambda language, span: render(
        Code(language.span(*span.count_and_unit) or span), language
    ),
}
"""Any fact that is in neither is shown in its plain form."""


def render(fact: object, language: Language) -> str:
    kind = type(fact)
    if kind is str or kind is int:
        return str(fact)
    if isinstance(fact, Text):
        if fact.worded[0] is not language:  # Labels and seats' lines are shown again and again.
            words = _parts(fact, language) if isinstance(fact, Joined) else _words(fact, language)
            fact.worded = (language, words)
        return fact.worded[1]
    if in_language := _BY_LANGUAGE.get(kind):
        return in_language(language, fact)
    if isinstance(fact, Strong):
        return f"**{render(fact.fact, language)}**"
    words = MARKUP.get(kind, format)(fact)
    return render(SOMEONE, language) if isinstance(fact, Name) and not words else words


def _parts(text: Joined, language: Language) -> str:
    parts, separator = list(map(render, text.parts, repeat(language))), text.separator
    if separator == ". ":
        return " ".join([*(p if _ends_in_a_dot(p) else f"{p}." for p in parts[:-1]), parts[-1]])
    return _translated(separator, language).join(parts)


def _words(text: Text, language: Language) -> str:
    if text.listing and language is not ENGLISH:
        style, parts = text.listing
        if listed := language.listing([render(part, language) for part in parts], style):
            return listed
    facts = {}
    if text.plural:
        count: Any = text.facts["n"]
        template = language.ngettext(text.template, text.plural, count)
    else:
        template = _translated(text.template, language)
    for name, fact in text.facts.items():
        facts[name] = words = render(fact, language)
        if "." in words and _ends_in_a_dot(words):
            template = re.sub(rf"(?<=\{{{name}\}})\.(?!\S)", "", template)
    return template.format_map(facts)


def _ends_in_a_dot(words: str) -> bool:
    """A fact that does, as `10 Fr.`, also ends its sentence."""
    return words.rstrip("*\N{POP DIRECTIONAL ISOLATE}").endswith(".")


def _translated(template: str, language: Language) -> str:
    """The empty one would be gettext's header."""
    return template if language is ENGLISH or not template else language.gettext(template)
