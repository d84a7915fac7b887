"""Lengths of time, as people type them."""

import re

from engine.amounts import tidy
from engine.errors import Refusal
from engine.text import Code, Text, either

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
_EXAMPLES = either(map(Code, ("12h", "1 day", "2 weeks", "3 months")))


def _seconds(text: str) -> int:
    """0 if it cannot be read."""
    match = re.fullmatch(r"([0-9]{1,5}) ?([a-z]+?)s?", tidy(text))
    return int(match[1]) * _SECONDS.get(match[2], 0) if match else 0


def parse_wait(text: str, most_seconds: int) -> int:
    if not 0 < (seconds := _seconds(text)) <= most_seconds:
        raise Refusal(
            Text(
                "Give a wait of 1 minute to {days} days: try {examples}.",
                days=most_seconds // DAY,
                examples=either(map(Code, ("10 minutes", "2h", "1 day"))),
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
    seconds = 0 if tidy(text).endswith("m") else _seconds(text)  # It could be meant for months.
    if not HOUR <= seconds <= 365 * DAY:
        raise Refusal(otherwise)
    return seconds
