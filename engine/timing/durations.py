"""Lengths of time, as people type them."""

import re

from engine.amounts import tidy
from engine.errors import Refusal
from engine.text import Span, Text, either
from engine.typed import Vocabulary, part_of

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
UNITS = Vocabulary("duration", (names[-1] for names in _UNITS.values()))
ONE = Vocabulary("count", ("1",))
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
    if not (match := re.fullmatch(r"([0-9]{1,5}) ?(\D+?)(s?)", tidy(text))):
        first, _, unit = tidy(text).rpartition(" ")  # As in `eine Woche`, or the unit by itself.
        is_one = not first or ONE.meant(part_of(text, first))
        name = UNITS.meant(part_of(text, unit)) or (unit if first else "")
        return _SECONDS.get(name, 0) if is_one else 0
    named = match[2] if match[2] in _SECONDS else UNITS.meant(part_of(text, match[2] + match[3]))
    return int(match[1]) * _SECONDS.get(named or "", 0)


def parse_wait(text: str, most_seconds: int) -> int:
    if not 0 < (seconds := _seconds(text)) <= most_seconds:
        raise Refusal(
            Text(
                "Give a wait of 1 minute to {days} days: try {examples}.",
                days=most_seconds // DAY,
                examples=_WAITS,
            )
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
    seconds = 0 if re.fullmatch(r"\d+ ?m", tidy(text)) else _seconds(text)  # Months, perhaps.
    if not HOUR <= seconds <= 365 * DAY:
        raise Refusal(otherwise)
    return seconds
