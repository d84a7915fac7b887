"""What every format comes down to: one whole number of chips for each player."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from data.rows import MAX_CHIPS
from engine.errors import Refusal
from engine.imports import ids
from engine.imports.wording import clean_name
from engine.text import count, money

MAX_PLAYERS = 100_000


class Balance(NamedTuple):
    user_id: int
    name: str
    chips: int


@dataclass(frozen=True)
class Balances:
    source: str
    rows: list[Balance]
    notes: list[str]
    """Sentences for the preview: how the file was understood, and what was adjusted."""


class Listing(NamedTuple):
    """A player as the file has them, before scaling. The amount may be negative or infinite."""

    place: str
    user_id: int
    name: str
    amount: Decimal


class Reading(NamedTuple):
    source: str
    entries: list[Listing]
    notes: list[str]


def check_size(players: int) -> None:
    if players > MAX_PLAYERS:
        raise Refusal(
            f"That file lists more than {MAX_PLAYERS:,} players. Split it and import each part."
        )


def mention_ids(what: str, user_ids: list[int]) -> list[str]:
    """A note on what happened to these players' balances, unless there are none."""
    if not user_ids:
        return []
    return [f"{count(len(user_ids), 'balance')} {what}: {ids.listed(user_ids)}."]


def to_balances(reading: Reading, scale: Fraction) -> Balances:
    if not reading.entries:
        raise Refusal("That file lists no players. Upload one with at least one balance.")
    places = _places(reading.entries)
    warnings = [*ids.check_length(places), *ids.check_rounding(places)]
    rows: list[Balance] = []
    raised: list[int] = []
    capped: list[int] = []
    rounded: list[int] = []
    for _, user_id, name, amount in reading.entries:
        if amount < 0:
            chips = 0
            raised.append(user_id)
        else:
            chips, remainder = _scaled(amount, scale)
            if chips > MAX_CHIPS:
                chips = MAX_CHIPS
                capped.append(user_id)
            elif remainder:
                rounded.append(user_id)
        rows.append(Balance(user_id, clean_name(name), chips))
    notes = [
        *reading.notes,
        *warnings,
        *mention_ids("below zero, raised to $0", raised),
        *mention_ids(f"over the limit, lowered to {money(MAX_CHIPS)}", capped),
        *mention_ids("rounded down to whole chips", rounded),
    ]
    return Balances(reading.source, rows, notes)


def _scaled(amount: Decimal, scale: Fraction) -> tuple[int, int]:
    """The whole chips, and a remainder that is zero when nothing was lost."""
    if amount.is_infinite():
        return MAX_CHIPS + 1, 0
    top, bottom = amount.as_integer_ratio()
    return divmod(top * scale.numerator, bottom * scale.denominator)


def _places(entries: list[Listing]) -> dict[int, str]:
    """Where each player is listed, which must be once."""
    places: dict[int, str] = {}
    for place, user_id, _, _ in entries:
        if user_id in places:
            fix = "Keep one of the two."
            if ids.looks_rounded(user_id):
                fix = f"A spreadsheet seems to have rounded two ids to one. {ids.KEEP_AS_TEXT}"
            raise Refusal(
                f"{place}: user `{user_id}` is listed twice, first at"
                f" {places[user_id].lower()}. {fix}"
            )
        places[user_id] = place
    return places
