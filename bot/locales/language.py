"""A reader's language, with their server's currency: its words, numbers, dates and lists."""

from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Literal

from bot.locales.catalogues import COLON, PUNCTUATION, SOURCE, tag_for, translations, typed_context
from bot.locales.names import isolated
from engine.words import currency as currencies
from engine.words.text import Number, Percent, WholePercent, signed

if TYPE_CHECKING:
    from babel import Locale

NO_BREAK = "\N{NO-BREAK SPACE}"
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_POWERS = {15: "Q", 12: "T", 9: "B", 6: "M", 3: "k"}


class Language:
    """English, which every server once had and the command line has, needs nothing of Babel."""

    decimal_mark = "."

    def __init__(self, locale: str = SOURCE, currency: str = currencies.DEFAULT) -> None:
        self.locale = locale
        self.currency = currency
        self._catalogue = translations(tag_for(locale) or SOURCE)

    def with_currency(self, currency: str) -> "Language":
        return self if currency == self.currency else language_of(self.locale, currency)

    @cached_property
    def plain(self) -> "Language":
        """For where Discord draws no custom emoji: buttons, footers and suggestions."""
        return self.with_currency(currencies.in_letters(self.currency))

    def gettext(self, message: str) -> str:
        return self._catalogue.gettext(message)

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        return self._catalogue.ngettext(msgid1, msgid2, n)

    def pgettext(self, context: str, message: str) -> str:
        return self._catalogue.pgettext(context, message)

    def spellings(self, kind: str, word: str) -> list[str]:
        """The ways to type an English word in this language. The first is the one to suggest."""
        return [each.strip() for each in self.pgettext(typed_context(kind), word).split(",")]

    def number(self, number: int) -> str:
        return format(Number(number))

    def signed(self, number: int) -> str:
        return signed(number)

    def percent(self, share: float) -> str:
        return format(Percent(share))

    def whole_percent(self, share: float) -> str:
        return format(WholePercent(share))

    def chips(self, chips: int, *, short: bool = False) -> str:
        """`short` is as in `$1.2k`: rounded down, so that it never shows more than there is."""
        figure = self._short(abs(chips)) if short else self.number(abs(chips))
        before, after = self._affixes
        return f"{'-' if chips < 0 else ''}{before}{figure}{after}"

    def day(self, at: int) -> str:
        return datetime.fromtimestamp(at, UTC).date().isoformat()

    def short_day(self, at: int) -> str:
        """Not `strftime`, whose month names follow the host's locale."""
        day = datetime.fromtimestamp(at, UTC)
        return f"{day.day} {_MONTHS[day.month - 1]} {day.year}"

    def span(self, count: int, unit: str) -> str | None:
        """Like `listing`, None where the English wording is to stand."""
        return None

    def listing(self, parts: Sequence[str], style: Literal["standard", "or"]) -> str | None:
        return None

    @cached_property
    def _affixes(self) -> tuple[str, str]:
        """A sign goes where the language puts one, and a word or an emoji after the number."""
        if currencies.is_sign(self.currency):
            return self._around_a_sign()
        return "", self.currency and f"{NO_BREAK}{isolated(self.currency)}"

    def _around_a_sign(self) -> tuple[str, str]:
        return self.currency, ""

    def _short(self, size: int) -> str:
        for power, unit in _POWERS.items():
            if size >= 10**power:
                whole, tenths = divmod(size // 10 ** (power - 1), 10)
                return f"{whole}{f'.{tenths}' if tenths and whole < 100 else ''}{unit}"
        return str(size)


class _Translated(Language):
    def __init__(self, locale: str, currency: str) -> None:
        from babel import dates, lists, numbers, units

        super().__init__(locale, currency)
        self._babel = babel_locale(locale)
        self._dates, self._lists, self._numbers, self._units = dates, lists, numbers, units
        self.decimal_mark = numbers.get_decimal_symbol(self._babel)
        self._colon = self.pgettext(PUNCTUATION, COLON)

    def gettext(self, message: str) -> str:
        """A layout is in no catalogue, but takes the language's colon."""
        words = self._catalogue.gettext(message)
        return message.replace(COLON, self._colon) if words is message else words

    def number(self, number: int) -> str:
        if abs(number) < 1000:  # Most are, and they need nothing of Babel.
            return str(number)
        return self._numbers.format_decimal(number, locale=self._babel)

    def signed(self, number: int) -> str:
        return f"{'+' if number > 0 else ''}{self.number(number)}"

    def percent(self, share: float) -> str:
        pattern = self._babel.percent_formats[None].pattern.replace("0", "0.00")
        return self._numbers.format_percent(share, pattern, self._babel)

    def whole_percent(self, share: float) -> str:
        return self._numbers.format_percent(share, locale=self._babel)

    def day(self, at: int) -> str:
        return self._dates.format_date(datetime.fromtimestamp(at, UTC), "long", self._babel)

    def short_day(self, at: int) -> str:
        return self._dates.format_date(datetime.fromtimestamp(at, UTC), "medium", self._babel)

    def span(self, count: int, unit: str) -> str:
        worded = self._units.format_unit(count, f"duration-{unit}", locale=self._babel)
        return " ".join(worded.split())

    def listing(self, parts: Sequence[str], style: Literal["standard", "or"]) -> str:
        return self._lists.format_list(parts, style, self._babel)

    def _around_a_sign(self) -> tuple[str, str]:
        pattern: Any = self._babel.currency_formats["standard"]
        before, after = pattern.prefix[0], pattern.suffix[0]
        return before.replace("¤", self.currency), after.replace("¤", self.currency)

    def _short(self, size: int) -> str:
        if size < 10**6:  # Not every language has a short form for thousands.
            return self.number(size)
        digits = len(str(size))
        step = 10 ** (digits - (3 if digits % 3 == 0 else 2))
        return self._numbers.format_compact_decimal(
            size // step * step, fraction_digits=1, locale=self._babel
        )


def babel_locale(locale: str) -> "Locale":
    from babel import Locale

    return Locale.parse(locale.replace("-", "_"))


ENGLISH = Language()


@lru_cache(maxsize=1024)
def language_of(locale: str, currency: str = currencies.DEFAULT) -> Language:
    """A locale without a catalogue gets English."""
    if tag_for(locale) in (SOURCE, None):
        return ENGLISH if currency == currencies.DEFAULT else Language(SOURCE, currency)
    return _Translated(locale, currency)
