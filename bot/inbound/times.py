"""Options that name a time. They are left as text, because the server's time zone decides."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from discord import Interaction
from discord.app_commands import Transform, Transformer

from bot.inbound.context import typed_in
from bot.inbound.converters import in_their_words, led_by_typed
from bot.inbound.suggestions import Suggestions
from engine.words.text import Span
from engine.words.times import WEEKDAYS, WORDS, local_date, parse_schedule
from engine.words.zones import UTC


def as_they_would_type(interaction: Interaction, english: str) -> str:
    local = in_their_words(interaction, WORDS.kind)
    return local(english) if isinstance(english, Span) else " ".join(map(local, english.split()))


class Times(Transformer[Any]):
    def __init__(self, parse: Callable[[int, str], object], examples: Iterable[str]) -> None:
        """`parse` is given the present moment and the text."""
        self._parse = parse
        self._examples = tuple(examples)

    async def transform(self, interaction: Interaction, value: str, /) -> str:
        return typed_in(interaction, value)

    async def autocomplete(self, interaction: Interaction, value: str | float, /) -> Suggestions:
        parse = partial(self._parse, int(interaction.created_at.timestamp()))
        local = partial(as_they_would_type, interaction)
        return led_by_typed(self._examples, typed_in(interaction, str(value)), parse, local)


_SCHEDULES = Times(
    lambda now, text: parse_schedule(text, local_date(now, UTC)),
    (f"{day} 20:00" for day in (*WEEKDAYS, "daily", "tomorrow")),
)
Schedule = Transform[str, _SCHEDULES]
