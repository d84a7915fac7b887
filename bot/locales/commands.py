"""Gives Discord each command's description and choices in every language. Names stay English."""

from discord import Locale, app_commands
from discord.app_commands import TranslationContextLocation as Where

from bot.locales.catalogues import CHOICE, SOURCE, tag_for, translations

_DESCRIPTIONS = (Where.command_description, Where.group_description, Where.parameter_description)


class Translator(app_commands.Translator):
    async def translate(
        self,
        string: app_commands.locale_str,
        locale: Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        if not (tag := tag_for(locale.value)) or tag == SOURCE:
            return None
        if context.location is Where.choice_name:
            return translations(tag).pgettext(CHOICE, string.message)
        if context.location in _DESCRIPTIONS:
            return translations(tag).gettext(string.message)
        return None
