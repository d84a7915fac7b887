"""The modals in which a player types what a button cannot carry."""

from collections.abc import Sequence
from itertools import zip_longest

import discord

from bot.games.catalogue import LOOKS
from bot.locales.language import Language
from bot.locales.wording import render
from bot.ui.looks import Field
from bot.ui.message import custom_id
from engine.words.text import Text

AMOUNT = Field("amount", Text("Amount"), Text("50, 1.5k, half, 25% or all"), "10", Text("Your bet"))


FIELDS = {"amount": AMOUNT} | {
    name: field for look in LOOKS.values() for name, field in look.fields.items()
}
"""By name. A posted button has the names of its form, so they are never changed."""


def form(
    title: Text,
    control: tuple[object, ...],
    asks: tuple[str, ...],
    language: Language,
    filled: Sequence[str] = (),
    menus: Sequence[Sequence[tuple[Text, str]]] = (),
) -> discord.ui.Modal:
    """`filled` is what the boxes hold, in place of their defaults. `menus` makes some menus."""
    modal = discord.ui.Modal(title=render(title, language), custom_id=custom_id(*control))
    for field, held, choices in zip_longest((FIELDS[name] for name in asks), filled, menus):
        box: discord.ui.Item[discord.ui.Modal] = discord.ui.TextInput(
            custom_id=field.id,
            default=held or field.default,
            required=field.required,
            max_length=field.max_length,
        )
        if choices:
            options = [
                discord.SelectOption(
                    label=render(words, language.plain), value=value, default=value == held
                )
                for words, value in choices
            ]
            box = discord.ui.Select(custom_id=field.id, options=options)
        label, hint = render(field.label, language), render(field.hint, language)
        modal.add_item(discord.ui.Label(text=label, description=hint or None, component=box))
    modal.stop()  # Like a button, it is routed by its id and kept nowhere.
    return modal
