"""Time zones, by their IANA names or their cities."""

from functools import cache
from zoneinfo import available_timezones

from engine.words.errors import Refusal
from engine.words.text import Code, either
from engine.words.typed import fold

UTC = "UTC"
EXAMPLES = (
    UTC,
    "America/Los_Angeles",
    "America/Chicago",
    "America/New_York",
    "America/Mexico_City",
    "America/Sao_Paulo",
    "Europe/London",
    "Europe/Berlin",
    "Europe/Paris",
    "Europe/Madrid",
    "Europe/Moscow",
    "Asia/Kolkata",
    "Asia/Tokyo",
    "Australia/Sydney",
)
_REGIONS = [
    "Europe",
    "America",
    "Asia",
    "Africa",
    "Australia",
    "Pacific",
    "Atlantic",
    "Indian",
    "Antarctica",
    "Arctic",
]


def _key(name: str) -> str:
    return fold(name.replace("_", " ").replace("/", " ").replace(".", ""))


@cache
def _names() -> dict[str, str]:
    """Without the likes of `EST` and `GMT`, which ignore the summer time that people mean."""
    return {_key(name): name for name in sorted(available_timezones()) if "/" in name}


@cache
def _cities() -> dict[str, str]:
    """A city that is listed twice has the same clock under both names."""
    found = {_key(UTC): UTC}
    for region in _REGIONS:
        for name in _names().values():
            if name.startswith(f"{region}/"):
                found.setdefault(_key(name.rpartition("/")[2]), name)
    return found


def parse_zone(text: str) -> str:
    if name := _names().get(_key(text)) or _cities().get(_key(text)):
        return name
    close = zones_like(text)[:3] or ["Europe/Berlin", "America/New_York"]
    raise Refusal(
        "Name a time zone or its largest city, such as {examples}.",
        examples=either(map(Code, close)),
    )


def zones_like(text: str) -> list[str]:
    """The closest first."""
    if not (typed := _key(text)):
        return list(EXAMPLES)
    exact = _names().get(typed) or _cities().get(typed)
    found = [(city, name) for city, name in _cities().items() if typed in _key(name)]
    found.sort(key=lambda each: (not each[0].startswith(typed), each[1] not in EXAMPLES, each[1]))
    return list(dict.fromkeys(filter(None, (exact, *(name for _, name in found)))))
