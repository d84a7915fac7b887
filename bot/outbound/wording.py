"""The one place where wording becomes words: in a language, with Discord's markup and mentions."""

from collections.abc import Callable
from datetime import UTC, datetime
from gettext import NullTranslations
from typing import Any

from bot.outbound import names
from engine.text import (
    Channel,
    Chips,
    Date,
    Day,
    Label,
    Moment,
    Name,
    Number,
    Role,
    ShortName,
    Signed,
    Strong,
    Text,
    Typed,
    User,
)

Language = NullTranslations
ENGLISH = Language()
MAX_TYPED, MAX_LABEL = 200, 70
SOMEONE = Text("someone")

MARKUP: dict[type, Callable[[Any], str]] = {
    Moment: lambda at: f"<t:{int(at)}:R>",  # Each reader's client words these two.
    Date: lambda at: f"<t:{int(at)}:f>",
    Day: lambda at: datetime.fromtimestamp(at, UTC).date().isoformat(),
    Label: lambda text: names.plain(text, MAX_LABEL),
    Channel: lambda id_: f"<#{int(id_)}>",
    Role: lambda id_: f"<@&{int(id_)}>",
    User: lambda id_: f"<@{int(id_)}>",
    Name: names.literal,
    ShortName: names.shortened,
    Typed: lambda text: names.literal(text, MAX_TYPED),
}
"""Any other fact is shown in its plain form."""
_PLAIN = frozenset((int, str, Chips, Number, Signed))


def render(fact: object, language: Language = ENGLISH) -> str:
    if isinstance(fact, Text):
        if language is ENGLISH and _is_plain(fact):
            return str(fact)
        facts = {name: render(inner, language) for name, inner in fact.facts.items()}
        return _template(fact, language).format_map(facts)
    if isinstance(fact, Strong):
        return f"**{render(fact.fact, language)}**"
    words = MARKUP.get(type(fact), format)(fact)
    return render(SOMEONE, language) if isinstance(fact, Name) and not words else words


def _is_plain(text: Text) -> bool:
    """Whether it has no markup, and so already reads as it should in English."""
    for fact in text.facts.values():
        if type(fact) not in _PLAIN and not (type(fact) is Text and _is_plain(fact)):
            return False
    return True


def _template(text: Text, language: Language) -> str:
    if text.plural:
        count: Any = text.facts["n"]
        return language.ngettext(text.template, text.plural, count)
    return text.template and language.gettext(text.template)  # An empty one is gettext's header.
