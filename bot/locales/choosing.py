"""Which language a message goes out in, and which a member may type in."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

import discord

from bot.locales.catalogues import SOURCE, tag_for, tags
from bot.locales.language import ENGLISH, Language, babel_locale, language_of
from engine.settings import AUTO, Settings
from engine.words import currency as currencies
from engine.words.errors import Refusal
from engine.words.text import Code, either
from engine.words.typed import VOCABULARY, Habits, Input, fold


class Languages:
    """Known without a read, so that a refusal for a lost database is in the right one too."""

    def __init__(self, bot: discord.Client, settings: Callable[[int], Settings]) -> None:
        self._bot = bot
        self._settings = settings

    def of_server(self, guild_id: int, told: str | None = None) -> Language:
        """For what everyone sees. `told` is its locale, if an interaction has just said so."""
        settings = self._settings(guild_id)
        if settings.language != AUTO:
            return language_of(settings.language, settings.currency)
        guild = self._bot.get_guild(guild_id)
        locale = guild.preferred_locale.value if guild else told
        return language_of(locale or SOURCE, settings.currency)

    def of_reply(self, interaction: discord.Interaction, *, private: bool = True) -> Language:
        """A member whose own language has no catalogue gets the server's."""
        guild_id, own = interaction.guild_id or 0, interaction.locale.value
        if private and tag_for(own):
            settings = self._settings(guild_id)
            if settings.language == AUTO:
                return language_of(own, settings.currency)
        return self.of_server(guild_id, interaction.guild_locale and interaction.guild_locale.value)

    def typed(self, interaction: discord.Interaction, text: str) -> str:
        """Words may be their own language's or the server's. Numbers are as they read or write."""
        read, public = self.of_reply(interaction), self.of_reply(interaction, private=False)
        own = interaction.locale.value
        if read is public is ENGLISH and own.startswith(SOURCE):
            return text
        return Input(text, habits_of(own, read.locale, public.locale, read.currency))


def _words_of(locales: Iterable[str]) -> dict[tuple[str, str], set[str]]:
    words: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for language in set(map(language_of, locales)):
        for kind, english in VOCABULARY.items():
            for word in english:
                for spelling in language.spellings(kind, word):
                    words[kind, fold(spelling)].add(word)
    return words


@cache
def habits_of_everyone() -> Habits:
    """The words of every language, for a currency, which any member may have to type."""
    return Habits(_words_of((SOURCE, *tags())))


@lru_cache(maxsize=256)
def habits_of(own: str, read: str, public: str, currency: str) -> Habits:
    symbols = [babel_locale(locale).number_symbols["latn"] for locale in (own, read)]
    return Habits(
        _words_of((own, read, public)),
        decimal_comma=any(each["decimal"] == "," for each in symbols),
        groups_by_dot=any(each["group"] == "." for each in symbols),
        currency=(currency, currencies.in_letters(currency)),
    )


def own_name(tag: str) -> str:
    return babel_locale(tag).get_display_name() or tag


def parse_language(text: str) -> str:
    """A catalogue's tag, from that or from the language's name in itself or in English."""
    for tag in (SOURCE, *tags()):
        locale = babel_locale(tag)
        names = (own_name(tag), locale.english_name, *map(locale.get_language_name, (tag, SOURCE)))
        if tag == tag_for(text.strip()) or fold(text) in (fold(name or "") for name in names):
            return tag
    if fold(text) != AUTO:
        choices = either(map(Code, (AUTO, SOURCE, *tags())))
        raise Refusal("Choose {choices}.", choices=choices)
    return AUTO
