"""The one place where wording becomes words: in a language, with Discord's markup and mentions."""

import re
from collections.abc import Callable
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
            fact.worded = (language, _sentence(fact, language))
        return fact.worded[1]
    if in_language := _BY_LANGUAGE.get(kind):
        return in_language(language, fact)
    if isinstance(fact, Strong):
        return f"**{render(fact.fact, language)}**"
    words = MARKUP.get(kind, format)(fact)
    return render(SOMEONE, language) if isinstance(fact, Name) and not words else words


def _sentence(text: Text, language: Language) -> str:
    if text.listing and language is not ENGLISH:
        style, parts = text.listing
        if listed := language.listing([render(part, language) for part in parts], style):
            return listed
    template, facts = _template(text, language), {}
    for name, fact in text.facts.items():
        facts[name] = words = render(fact, language)
        # A fact that ends in a dot, as `10 Fr.` does, also ends its sentence.
        if "." in words and words.rstrip("*\N{POP DIRECTIONAL ISOLATE}").endswith("."):
            template = re.sub(rf"(?<=\{{{name}\}})\.(?!\S)", "", template)
    return template.format_map(facts)


def _template(text: Text, language: Language) -> str:
    if text.plural:
        count: Any = text.facts["n"]
        return language.ngettext(text.template, text.plural, count)
    if language is ENGLISH or not text.template:  # An empty one is gettext's header.
        return text.template
    return language.gettext(text.template)
