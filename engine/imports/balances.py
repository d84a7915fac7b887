"""What every format comes down to: one whole number of chips for each player."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from data.rows import MAX_CHIPS
from engine.imports import ids
from engine.imports.places import Place, label, reference
from engine.imports.wording import clean_name
from engine.words.errors import Refusal
from engine.words.phrases import phrase
from engine.words.text import Chips, Code, Text, Verbatim, counted, joined, shown

MAX_PLAYERS = 100_000


class Balance(NamedTuple):
    user_id: int
    name: str
    chips: int


@dataclass(frozen=True)
class Balances:
    source: Text
    rows: list[Balance]
    notes: list[Text]
    """Sentences for the preview: how the file was understood, and what was adjusted."""


class Listing(NamedTuple):
    """A player as the file has them, before scaling. The amount may be negative or infinite."""

    place: Place
    user_id: int
    name: str
    amount: Decimal


class Reading(NamedTuple):
    source: str
    entries: list[Listing]
    notes: list[Text]


def check_size(players: int) -> None:
    if players > MAX_PLAYERS:
        raise Refusal(
            counted(
                "That file lists more than {n} player. Split it and import each part.",
                "That file lists more than {n} players. Split it and import each part.",
                MAX_PLAYERS,
            )
        )


@phrase("import source")
def _source(name: str) -> Text:
    """A format's or a bot's name is the same in every language."""
    return shown(Verbatim(name))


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
    notes = [*reading.notes, *warnings, *_adjustments(raised, capped, rounded)]
    return Balances(_source(reading.source), rows, notes)


def _adjustments(raised: list[int], capped: list[int], rounded: list[int]) -> Iterator[Text]:
    if raised:
        yield counted(
            "{n} balance below zero, raised to {zero}: {ids}.",
            "{n} balances below zero, raised to {zero}: {ids}.",
            len(raised),
            zero=Chips(0),
            ids=ids.listed(raised),
        )
    if capped:
        yield counted(
            "{n} balance over the limit, lowered to {limit}: {ids}.",
            "{n} balances over the limit, lowered to {limit}: {ids}.",
            len(capped),
            limit=Chips(MAX_CHIPS),
            ids=ids.listed(capped),
        )
    if rounded:
        yield counted(
            "{n} balance rounded down to whole chips: {ids}.",
            "{n} balances rounded down to whole chips: {ids}.",
            len(rounded),
            ids=ids.listed(rounded),
        )


def _scaled(amount: Decimal, scale: Fraction) -> tuple[int, int]:
    """The whole chips, and a remainder that is zero when nothing was lost."""
    if amount.is_infinite():
        return MAX_CHIPS + 1, 0
    top, bottom = amount.as_integer_ratio()
    return divmod(top * scale.numerator, bottom * scale.denominator)


def _places(entries: list[Listing]) -> dict[int, Place]:
    """Where each player is listed, which must be once."""
    places: dict[int, Place] = {}
    for place, user_id, _, _ in entries:
        if user_id in places:
            raise _listed_twice(user_id, place, places[user_id])
        places[user_id] = place
    return places


def _listed_twice(user_id: int, place: Place, first: Place) -> Refusal:
    fault = Text(
        "{place}: user {id} is listed twice, first at {first}.",
        place=label(place),
        id=Code(user_id),
        first=reference(first),
    )
    if ids.looks_rounded(user_id):
        cause = Text("A spreadsheet seems to have rounded two ids to one.")
        return Refusal(joined(" ", (fault, cause, ids.KEEP_AS_TEXT)))
    return Refusal(joined(" ", (fault, Text("Keep one of the two."))))
