"""What the opener of a cash table may choose, and how its form is filled in and read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from engine.games.kinds.cash import Choices
from engine.words.amounts import parse_number, parse_option
from engine.words.errors import Refusal
from engine.words.text import NOTHING, Chips, Code, Text, counted, joined
from engine.words.typed import part_of

SEATS, BUY_IN_BLINDS, TURN_SECONDS = (2, 9), (5, 1000), (10, 300)
BUY_IN, TURN = Text("Buy-in, in big blinds"), Text("Seconds a turn")
BIG_ANTE = "big"  # What the form's menu of antes gives for the big-blind ante.


@dataclass(frozen=True)
class TableRules:
    """The fields are stored."""

    seats: int = 9
    least_blinds: int = 20
    most_blinds: int = 200
    turn_seconds: int = 0  # With 0, the server's setting.
    ante: int = 0  # From everyone.
    big_ante: bool = False  # The big blind pays one more big blind, for the whole table.
    straddle: bool = False


USUAL = TableRules()


def buy_in_words(rules: TableRules, big_blind: int) -> Text:
    low, high = Chips(rules.least_blinds * big_blind), Chips(rules.most_blinds * big_blind)
    return Text("Buy in for {low} to {high}", low=low, high=high)


def unusual(rules: TableRules, big_blind: int) -> Text:
    """All but the buy-in, as far as it is not as at any other table."""
    turn = Text("{seconds} s a turn", seconds=rules.turn_seconds)
    parts = (
        _seats(rules.seats) if rules.seats != USUAL.seats else NOTHING,
        turn if rules.turn_seconds else NOTHING,
        _ante(_ante_value(rules), big_blind) if rules.ante or rules.big_ante else NOTHING,
        _straddle(big_blind) if rules.straddle else NOTHING,
    )
    return joined(" · ", parts)


def as_typed(rules: TableRules) -> tuple[str, ...]:
    """What each box of the form holds to begin with."""
    return (
        str(rules.seats),
        f"{rules.least_blinds}-{rules.most_blinds}",
        str(rules.turn_seconds or ""),
        _ante_value(rules),
        str(int(rules.straddle)),
    )


def menus(big_blind: int) -> tuple[Choices, ...]:
    """For each box of the form, what it offers. One that offers nothing is typed in."""
    antes = dict.fromkeys(str(big_blind // share) for share in (big_blind + 1, 10, 4, 2, 1))
    return (
        tuple((_seats(seats), str(seats)) for seats in range(SEATS[0], SEATS[1] + 1)),
        (),
        (),
        tuple((_ante(value, big_blind), value) for value in (*antes, BIG_ANTE)),
        ((Text("No straddle"), "0"), (_straddle(big_blind), "1")),
    )


def read(boxes: Sequence[str], big_blind: int) -> TableRules:
    seats, buy_in, seconds, ante, straddle = boxes
    least, most = _range(buy_in)
    return TableRules(
        seats=parse_number(seats, *SEATS),
        least_blinds=least,
        most_blinds=most,
        turn_seconds=parse_option(seconds, TURN, TURN_SECONDS) if seconds.strip() else 0,
        ante=0 if ante == BIG_ANTE else parse_option(ante, Text("Ante"), (0, big_blind)),
        big_ante=ante == BIG_ANTE,
        straddle=straddle == "1",
    )


def _range(text: str) -> tuple[int, int]:
    """One number alone gives everyone the same buy-in."""
    ends = re.split(r"\s*[-\u2013\u2014/]\s*|\s+(?:[^\W\d]+\s+)?", text.strip())
    if len(ends) > 2 or not all(ends):
        raise Refusal(
            "{option}: give the least and the most, as in {example}.",
            option=BUY_IN,
            example=Code("20-200"),
        )
    numbers = [parse_option(part_of(text, end), BUY_IN, BUY_IN_BLINDS) for end in ends]
    return min(numbers), max(numbers)


def _seats(seats: int) -> Text:
    return counted("{n} seat", "{n} seats", seats)


def _ante_value(rules: TableRules) -> str:
    return BIG_ANTE if rules.big_ante else str(rules.ante)


def _ante(value: str, big_blind: int) -> Text:
    if value == BIG_ANTE:
        return Text("Big-blind ante {chips}", chips=Chips(big_blind))
    return Text("Ante {chips} each", chips=Chips(int(value))) if int(value) else Text("No ante")


def _straddle(big_blind: int) -> Text:
    return Text("Optional straddle {chips}", chips=Chips(2 * big_blind))
