"""The modals in which a player types what a button cannot carry."""

from typing import Any

import discord

from bot.delivery.wording import render
from bot.inbound.context import Interaction, typed_in
from bot.inbound.controls import custom_id
from bot.locales.language import ENGLISH, Language
from bot.ui.looks import Field, looks
from engine.words.amounts import MAX_LENGTH
from engine.words.text import Text

AMOUNT = Field("amount", Text("Amount"), Text("50, 1.5k, half, 25% or all"), "10", Text("Your bet"))
STAKE = AMOUNT._replace(label=Text("What a tap bets"), title=Text("Your stake"))


def fields() -> dict[str, Field]:
    """By name. A posted button has the names of its form, so they are never changed."""
    own = (look.fields.items() for look in looks().values())
    shared = {"amount": AMOUNT, "stake": STAKE}
    return shared | {name: field for items in own for name, field in items}


def form(
    title: Text, control: tuple[object, ...], asks: tuple[str, ...], language: Language = ENGLISH
) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=render(title, language), custom_id=custom_id(*control))
    for field in (fields()[name] for name in asks):
        box = discord.ui.TextInput[discord.ui.Modal](
            custom_id=field.id, default=field.default, max_length=MAX_LENGTH
        )
        label, hint = render(field.label, language), render(field.hint, language)
        modal.add_item(discord.ui.Label(text=label, description=hint, component=box))
    modal.stop()  # Like a button, it is routed by its id and kept nowhere.
    return modal


def answers(interaction: Interaction) -> dict[str, str]:
    """What was typed in each field of a submitted form, in order."""
    data: dict[str, Any] = dict(interaction.data or {})
    boxes = (row.get("component") or row["components"][0] for row in data["components"])
    return {box["custom_id"]: typed_in(interaction, box["value"]) for box in boxes}
