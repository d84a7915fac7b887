"""Gives a command its descriptions and choices in every language. Names stay English."""

from typing import Any

from discord import Locale

from bot.locales.catalogues import CHOICE, SOURCE, tag_for, translations


def localized(command: dict[str, Any]) -> dict[str, Any]:
    """For a command as Discord takes it, or one of its options.

    discord.py's own translator would ask about every name in every locale, which slows a start.
    """
    tags = {locale.value: tag_for(locale.value) for locale in Locale}
    spoken = {locale: translations(tag) for locale, tag in tags.items() if tag and tag != SOURCE}

    def choice(given: dict[str, Any]) -> dict[str, Any]:
        names = {locale: words.pgettext(CHOICE, given["name"]) for locale, words in spoken.items()}
        return given | {"name_localizations": names}

    def part(given: dict[str, Any]) -> dict[str, Any]:
        about = {locale: words.gettext(given["description"]) for locale, words in spoken.items()}
        inner = (("options", part), ("choices", choice))
        lists = {key: [*map(each, given[key])] for key, each in inner if key in given}
        return given | lists | {"description_localizations": about}

    return part(command)
