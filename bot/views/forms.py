"""The modals in which a player types what a button cannot carry."""

from typing import Any, NamedTuple

import discord

from bot.context import Interaction
from bot.controls import custom_id
from engine.amounts import MAX_LENGTH


class Field(NamedTuple):
    id: str
    label: str
    hint: str
    default: str | None = None


FIELDS = {
    "amount": Field("amount", "Amount", "50, 1.5k, half, 25% or all", "10"),
    "buy_in": Field("amount", "Chips to bring", "20 to 200 big blinds, or a top-up; or max"),
    "raise": Field("amount", "Raise to", "Your whole bet on this street, or all"),
    "spot": Field("on", "Bet on", "red, black, low, high, 1-12, 13-24, 25-36, or 0 to 36", "red"),
    "line": Field("on", "Bet on", "pass, don't pass or field", "pass"),
    "field": Field("on", "Bet on", "Only the field is open while a point is on", "field"),
    "face": Field("face", "Face", "The face the die will land on"),
    "suit": Field("suit", "Suit", "spades, clubs, diamonds or hearts"),
    "rank": Field("rank", "Rank", "1 to 13, or ace, jack, queen, king"),
}


def form(title: str, control: tuple[object, ...], asks: tuple[str, ...]) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=title, custom_id=custom_id(*control))
    for field in (FIELDS[name] for name in asks):
        box = discord.ui.TextInput[discord.ui.Modal](
            custom_id=field.id, default=field.default, max_length=MAX_LENGTH
        )
        modal.add_item(discord.ui.Label(text=field.label, description=field.hint, component=box))
    modal.stop()  # Like a button, it is routed by its id and kept nowhere.
    return modal


def answers(interaction: Interaction) -> dict[str, str]:
    """What was typed in each field of a submitted form, in order."""
    data: dict[str, Any] = dict(interaction.data or {})
    boxes = (row.get("component") or row["components"][0] for row in data["components"])
    return {box["custom_id"]: box["value"] for box in boxes}
