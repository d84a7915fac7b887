"""Days and times of day as people type them, and when those next come round in a time zone."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from engine.words.durations import AND, parse_wait
from engine.words.errors import Refusal
from engine.words.text import Code, Text, Word, either, joined
from engine.words.typed import Vocabulary, fold, part_of

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_DAILY, _TODAY, _TOMORROW = "daily", "today", "tomorrow"
_FILLER = "at"  # It stands for every word that adds nothing, such as "every" and "o'clock".
WORDS = Vocabulary("calendar", (*WEEKDAYS, *_MONTHS, _DAILY, _TODAY, _TOMORROW, _FILLER))
_ENGLISH = {
    **{name[:n]: name for name in (*WEEKDAYS, *_MONTHS) for n in range(3, len(name) + 1)},
    **{f"{name}s": name for name in WEEKDAYS},
    **dict.fromkeys((_DAILY, "every day", "everyday", "every night", "nightly"), _DAILY),
    **dict.fromkeys((_TODAY, "tonight"), _TODAY),
    _TOMORROW: _TOMORROW,
    **dict.fromkeys((_FILLER, "on", "every", "weekly", "and", "the", "of", "oclock"), _FILLER),
}
EVERY_DAY = tuple(range(7))
MAX_LENGTH, _LONGEST_PHRASE = 100, 3
_ISO_DATE = re.compile(r"\b(\d{4})[-/](\d\d?)[-/](\d\d?)\b")
_DOTTED_DATE = re.compile(r"\b(\d\d?)\.(\d\d?)\.(\d{4})?(?!\d)")
_SLASHED_DATE = re.compile(r"\b(\d\d?)/(\d\d?)(?:/(\d{4}))?\b")
_TIME = re.compile(r"\b(\d\d?)(?:[:.h](\d\d))? ?([ap])\.?m\b|\b(\d\d?)(?:[:.h](\d\d)| ?h)h?\b")

Date = tuple[int, int, int]  # The year, or 0 if none was given, the month and the day.


@dataclass(frozen=True)
class When:
    """A time on the wall clock: on some days of each week, on one date, or on no day as yet."""

    clock: time
    weekdays: tuple[int, ...] = ()
    day: date | None = None

    def words(self) -> list[str]:
        """As it is stored, and as `parse_when` reads it again."""
        days = [_DAILY] if self.weekdays == EVERY_DAY else [WEEKDAYS[n] for n in self.weekdays]
        dated = [self.day.isoformat()] if self.day else []
        return [*map(WORDS.example, days), *dated, f"{self.clock:%H:%M}"]

    def shown(self) -> Text:
        return joined(" ", (w if isinstance(w, Word) else Code(w) for w in self.words()))

    def to_row(self) -> str:
        return " ".join(self.words())

    @staticmethod
    def from_row(stored: str) -> "When":
        return parse_when(stored, date.min)

    def on(self, day: date, zone: str) -> int:
        """A time that the clocks repeat is its first. One that they skip is as much later."""
        return int(datetime.combine(day, self.clock, ZoneInfo(zone)).timestamp())

    def next_after(self, moment: int, zone: str) -> int | None:
        first = local_date(moment, zone) - timedelta(1)
        coming = (first + timedelta(n) for n in range(10))
        days = [self.day] if self.day else [d for d in coming if d.weekday() in self.weekdays]
        return next((at for day in days if (at := self.on(day, zone)) > moment), None)


def local_date(moment: int, zone: str) -> date:
    return datetime.fromtimestamp(moment, ZoneInfo(zone)).date()


def _unreadable() -> Refusal:
    examples = (When(time(20), (4,)), When(time(21), EVERY_DAY))
    return Refusal(
        "Give a day and a time, such as {examples}, or a date and a time.",
        examples=either(example.shown() for example in examples),
    )


def parse_when(text: str, today: date) -> When:
    if len(text) > MAX_LENGTH:
        raise _unreadable()
    dates, rest = _take_date(text.lower())
    clock, rest = _take_time(rest)
    words = in_english(part_of(text, rest))
    numbers = [int(word) for word in words if word.isdigit()]
    if clock is None:
        clock = _bare_hour(numbers)
    for month in (_MONTHS.index(word) + 1 for word in words if word in _MONTHS):
        if len(numbers) not in (1, 2):
            raise _unreadable()
        dates.append((numbers[1] if numbers[1:] else 0, month, numbers[0]))
        numbers = []
    days = [_dated(each, today) for each in dates]
    days += [today + timedelta(word == _TOMORROW) for word in words if word in (_TODAY, _TOMORROW)]
    weekdays = tuple(n for n in EVERY_DAY if WEEKDAYS[n] in words or _DAILY in words)
    if numbers or len(days) > 1:
        raise _unreadable()
    if not days:
        return When(clock, weekdays)
    if weekdays not in ((), (days[0].weekday(),)):
        raise Refusal("That date is on another day of the week. Give one or the other.")
    return When(clock, day=days[0])


def parse_schedule(text: str, today: date) -> When:
    """Unlike `parse_when`, it needs a day."""
    if not ((when := parse_when(text, today)).weekdays or when.day):
        raise _unreadable()
    return when


def parse_start(text: str, now: int, zone: str, most_seconds: int) -> int:
    """The moment that a wait ends at, or that a time of day next comes. `20h` is a wait."""
    try:
        return now + parse_wait(text, most_seconds)
    except Refusal as refusal:
        no_wait = refusal.text
    with suppress(Refusal):
        if not re.fullmatch(r"\d+( ?h\d*)?", text.strip().lower()):
            when = parse_when(text, local_date(now, zone))
            at = replace(when, weekdays=when.weekdays or EVERY_DAY).next_after(now, zone)
            if at and at <= now + most_seconds:
                return at
    instead = Text("Or give a time of day, such as {example}.", example=Code("20:00"))
    raise Refusal(joined(" ", (no_wait, instead)))


def in_english(text: str) -> list[str]:
    """Its numbers and its words of the calendar. The longest phrase that is one counts."""
    left, found = re.findall(r"[^\s,.&+]+", fold(text)), []
    while left:
        for length in range(min(len(left), _LONGEST_PHRASE), 0, -1):
            if word := _meant(part_of(text, " ".join(left[:length]))):
                break
        else:
            raise _unreadable()
        found.append(word)
        del left[:length]
    return found


def _meant(phrase: str) -> str | None:
    if number := re.fullmatch(r"([0-9]{1,4})(?:st|nd|rd|th|er|o)?", phrase):
        return number[1]
    return _ENGLISH.get(phrase) or WORDS.meant(phrase) or (AND.meant(phrase) and _FILLER)


def _take_date(text: str) -> tuple[list[Date], str]:
    """A date in figures, if there is one, and the rest of the text."""
    if found := _ISO_DATE.search(text):
        year, month, day = map(int, found.groups())
    elif found := _DOTTED_DATE.search(text) or _SLASHED_DATE.search(text):
        day, month, year = map(int, found.groups("0"))
        if found.re is _SLASHED_DATE and day != month and max(day, month) <= len(_MONTHS):
            raise Refusal("{date} could be two dates. Write the month's name.", date=Code(found[0]))
        if found.re is _SLASHED_DATE and month > len(_MONTHS):
            day, month = month, day
    else:
        return [], text
    return [(year, month, day)], found.re.sub(" ", text, count=1)


def _dated(typed: Date, today: date) -> date:
    """Without a year, it is the next such day."""
    year, month, day = typed
    try:
        return date(year or today.year + ((month, day) < (today.month, today.day)), month, day)
    except ValueError:
        raise Refusal("There is no such date.") from None


def _take_time(text: str) -> tuple[time | None, str]:
    if not (found := _TIME.search(text)):
        return None, text
    hour, minute, half = int(found[1] or found[4]), int(found[2] or found[5] or 0), found[3]
    if minute > 59 or hour not in (range(1, 13) if half else range(24)):
        raise Refusal("There is no such time of day.")
    hour = hour % 12 + 12 * (half == "p") if half else hour
    return time(hour, minute), _TIME.sub(" ", text, count=1)


def _bare_hour(numbers: list[int]) -> time:
    """Takes the last of the numbers, if it can only be an hour of the 24-hour clock."""
    if not numbers or not 0 < numbers[-1] < 24:
        raise _unreadable()
    if (hour := numbers.pop()) > 12:
        return time(hour)
    readings = (Code(f"{each:02}:00") for each in (hour % 12, hour % 12 + 12))
    raise Refusal("Morning or evening? Write {times}.", times=either(readings))
