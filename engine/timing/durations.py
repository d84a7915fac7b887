"""How long a player asks to be locked out for."""

import re

from engine.amounts import tidy
from engine.errors import Refusal
from engine.text import Code, Text, either

HOUR = 3_600
DAY = 24 * HOUR
_UNITS = {
    HOUR: ("h", "hr", "hour"),
    DAY: ("d", "day"),
    7 * DAY: ("w", "wk", "week"),
    30 * DAY: ("mo", "month"),
    365 * DAY: ("y", "yr", "year"),
}
_SECONDS = {name: seconds for seconds, names in _UNITS.items() for name in names}


def parse_duration(text: str) -> int:
    match = re.fullmatch(r"([0-9]{1,5}) ?([a-z]+?)s?", tidy(text))
    seconds = int(match[1]) * _SECONDS.get(match[2], 0) if match else 0
    if not HOUR <= seconds <= 365 * DAY:
        examples = either(map(Code, ("12h", "1 day", "2 weeks", "3 months")))
        raise Refusal(Text("A break lasts 1 hour to 1 year: try {examples}.", examples=examples))
    return seconds
