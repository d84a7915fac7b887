"""Lengths of time, as people type them."""

import re
from fractions import Fraction

from engine.words.amounts import tidy
from engine.words.errors import Refusal
from engine.words.text import Span, Text, either
from engine.words.typed import Vocabulary, part_of

HOUR = 3_600
DAY = 24 * HOUR
_UNITS = {
    60: ("m", "min", "minute"),
    HOUR: ("h", "hr", "hour"),
    DAY: ("d", "day"),
    7 * DAY: ("w", "wk", "week"),
    30 * DAY: ("mo", "month"),
    365 * DAY: ("y", "yr", "year"),
}
_SECONDS = {name: seconds for seconds, names in _UNITS.items() for name in names}
_FULL_NAMES = tuple(names[-1] for names in _UNITS.values())
UNITS = Vocabulary("duration", _FULL_NAMES)
ONE = Vocabulary("count", ("1",))
AND = Vocabulary("joining", ("and",))
_MAX_LENGTH = 100
_COUNT_WORDS = {"a": 1, "an": 1, "one": 1, "half a": 0.5, "half an": 0.5}
# Three digits after a mark could be decimals or thousands, so `1.500` is not a count.
_COUNT = re.compile(r"([0-9]{1,5}(?:[.,][0-9]{1,2})?|^[.,][0-9]{1,2})(?![0-9])")
_EXAMPLES = either(
    (
        Span("12h", 12, "hour"),
        Span("1 day", 1, "day"),
        Span("2 weeks", 2, "week"),
        Span("3 months", 3, "month"),
    )
)
_WAITS = either((Span("10 minutes", 10, "minute"), Span("2h", 2, "hour"), Span("1 day", 1, "day")))


def _seconds(text: str) -> int:
    """0 if it cannot be read."""
    if len(text) > _MAX_LENGTH:
        return 0
    before, *pieces = _COUNT.split(tidy(text))
    if not pieces:
        return _in_words(part_of(text, before))
    counts, names = pieces[::2], pieces[1::2]
    units = [_unit(part_of(text, _without_and(part_of(text, name)))) for name in names[:-1]]
    is_clock_time = units[-1:] == [HOUR] and not names[-1] and re.fullmatch(r"[0-5]\d", counts[-1])
    units.append(60 if is_clock_time else _unit(part_of(text, names[-1].strip())))  # As in `1h30`.
    # Units must get smaller, or the `m` of `1m 2d` would be taken for a minute.
    if before or not all(units) or units != sorted(set(units), reverse=True):
        return 0
    numbers = (Fraction(count.replace(",", ".")) for count in counts)
    return int(sum(number * unit for number, unit in zip(numbers, units, strict=True)))


def _in_words(text: str) -> int:
    """As in `a week` or `eine Woche`, or a unit by itself."""
    count, _, name = text.rpartition(" ")
    if not count:
        return _SECONDS.get(name if name in _FULL_NAMES else UNITS.meant(text) or "", 0)
    number = _COUNT_WORDS.get(count) or (1 if ONE.meant(part_of(text, count)) else 0)
    return int(number * _unit(part_of(text, name)))


def _without_and(text: str) -> str:
    """The unit's name, from what stands between two counts."""
    name, _, last = text.strip(" ,").rpartition(" ")
    joins = name and (last == "and" or AND.meant(part_of(text, last)))
    return (name if joins else text).strip(" ,")


def _unit(name: str) -> int:
    """Its seconds, or 0 if there is no such unit."""
    return _SECONDS.get(name.removesuffix("s")) or _SECONDS.get(UNITS.meant(name) or "", 0)


def parse_wait(text: str, most_seconds: int) -> int:
    if not 60 <= (seconds := _seconds(text)) <= most_seconds:
        raise Refusal(
            "Give a wait of 1 minute to {days} days: try {examples}.",
            days=most_seconds // DAY,
            examples=_WAITS,
        )
    return seconds


def parse_duration(text: str) -> int:
    return _hour_to_year(
        text, Text("A break lasts 1 hour to 1 year: try {examples}.", examples=_EXAMPLES)
    )


def parse_ban(text: str) -> int:
    return _hour_to_year(
        text,
        Text(
            "A ban lasts 1 hour to 1 year: try {examples}. Leave it out for a ban with no end.",
            examples=_EXAMPLES,
        ),
    )


def _hour_to_year(text: str, otherwise: Text) -> int:
    seconds = _seconds(text)
    # Without a smaller unit than years before it, an `m` could be months.
    if seconds and re.fullmatch(r"([\d.,]+ ?y[a-z, ]*)?[\d.,]+ ?m", tidy(text)):
        seconds = 0
    if not HOUR <= seconds <= 365 * DAY:
        raise Refusal(otherwise)
    return seconds
