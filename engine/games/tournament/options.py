"""Reads what is typed in the `Options` form of a lobby or a night.

A form has at most five boxes, so the last two hold a pair of numbers each.
"""

import re
from collections.abc import Sequence

from engine.games.frozen import replace
from engine.games.tournament.structure import Structure
from engine.words.amounts import parse_option
from engine.words.errors import Refusal
from engine.words.text import Code, Text
from engine.words.typed import part_of

MAX_NAME = 40
STACKS, MINUTES, SEATS = (500, 1_000_000), (1, 60), (3, 9)
LATE_LEVELS, REBUYS, PLACES_PAID = (0, 12), (0, 5), (0, 20)
STACK, LEVEL = Text("Starting stack"), Text("Minutes a level")
_SEATS_AND_PLACES = ((Text("Seats a table"), SEATS), (Text("Places paid"), PLACES_PAID))
_LATE_AND_REBUYS = ((Text("Levels of late entry"), LATE_LEVELS), (Text("Re-entries"), REBUYS))

Bounds = tuple[int, int]


def as_typed(structure: Structure) -> tuple[str, ...]:
    """What each box holds to begin with."""
    return (
        structure.name,
        str(structure.stack),
        str(structure.level_seconds // 60),
        f"{structure.seats} / {structure.places_paid}",
        f"{structure.late_levels} / {structure.rebuys}",
    )


def read(structure: Structure, boxes: Sequence[str]) -> Structure:
    name, stack, minutes, seats_and_places, late_and_rebuys = boxes
    seats, places_paid = _pair(seats_and_places, _SEATS_AND_PLACES)
    late_levels, rebuys = _pair(late_and_rebuys, _LATE_AND_REBUYS)
    return replace(
        structure,
        name=read_name(name),
        stack=parse_option(stack, STACK, STACKS),
        level_seconds=60 * parse_option(minutes, LEVEL, MINUTES),
        seats=seats,
        places_paid=places_paid,
        late_levels=late_levels,
        rebuys=rebuys,
    )


def read_name(text: str) -> str:
    name = " ".join(text.replace("\0", "").split())  # PostgreSQL cannot store that one.
    if len(name) > MAX_NAME:
        raise Refusal("A name has at most {most} characters.", most=MAX_NAME)
    return name


def _pair(text: str, wanted: tuple[tuple[Text, Bounds], ...]) -> list[int]:
    halves = re.split(r"\s*[/,;\s]\s*", text.strip())
    if len(halves) != len(wanted):
        raise Refusal(
            "{first}, {second}: give two numbers, as in {example}.",
            first=wanted[0][0],
            second=wanted[1][0],
            example=Code(" / ".join(str(low) for _, (low, _) in wanted)),
        )
    return [
        parse_option(part_of(text, half), *each) for half, each in zip(halves, wanted, strict=True)
    ]
