"""Amounts as people type them, and the limits a stake must fall within."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from engine.words.errors import Broke, Refusal
from engine.words.text import Chips, Code, Number, Text, counted, joined
from engine.words.typed import Habits, Input, Vocabulary, fold, habits_in, part_of

MAX_LENGTH = 32
_EXAMPLES = Text("Try 50, 1,000, 1.5k, half, 25% or all.")
_SCALES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "t": 10**12}
_NUMBER = re.compile(
    r"(?P<sign>-?) ?(?P<before>[$€£¥]?) ?(?P<whole>\d*|[1-9]\d{0,2}(?:(?:,\d{3})+|(?: \d{3})+))"
    r"(?:\.(?P<decimals>\d+))? ?(?P<unit>[kmbt%]?) ?(?P<after>[$€£¥]?)",
    re.ASCII,
)
_SUGGESTION = re.compile(r"(?P<value>.+) \((?P<chips>[^()]*\d[^()]*)\)")
_FIGURE = re.compile(
    r"(?P<before>-? ?[$€£¥]?) ?(?P<figure>[\d.,][\d., ]*?)"
    r" ?(?P<unit>[^\W\d]*|%)\.? ?(?P<after>[$€£¥]?)"
)
_LAST_WORD = re.compile(r"[^\W\d]*$")
_DIRECTION_MARKS = re.compile("[\N{FIRST STRONG ISOLATE}\N{POP DIRECTIONAL ISOLATE}]")
_MAX_WITH_CURRENCY = 100
_SCALE_WORDS = {"chips": "", "thousand": "k", "million": "m", "billion": "b"}
_UNITS = {unit: unit for unit in (*_SCALES, "%")} | _SCALE_WORDS | {"chip": ""}
SHARES = Vocabulary("amount", ("half", "all", "max", "zero"))
SCALES = Vocabulary("scale", _SCALE_WORDS)


class TwoReadings(Refusal):
    """A sum is one number in English, and another in its writer's language."""

    def __init__(self, typed: str, low: int, high: int) -> None:
        super().__init__(
            Text(
                "{typed} could be {low} or {high}. Write it as {low_digits} or {high_digits}.",
                typed=Code(typed),
                low=Number(low),
                high=Number(high),
                low_digits=Code(low),
                high_digits=Code(high),
            )
        )


@dataclass(frozen=True, slots=True)
class Amount:
    """A number of chips, or a share of however many the player turns out to have."""

    chips: int = 0
    share: Fraction | None = None
    most: bool = False

    def of(self, free: int, most: int) -> int:
        if self.most:
            return most
        return self.chips if self.share is None else int(free * self.share)


Quote = Callable[[Amount], int]
"""Gives what an amount would come to in a command, or raises the refusal that the command would."""

_WORDS = {
    "half": Amount(share=Fraction(1, 2)),
    "max": Amount(most=True),
    "zero": Amount(0),
    **dict.fromkeys(("all", "all-in", "all in", "allin"), Amount(share=Fraction(1))),
}


def tidy(text: str) -> str:
    """Typed text without its letter case and stray spaces."""
    return " ".join(text.lower().split())


def _with_examples(fault: Text) -> Refusal:
    return Refusal(joined(" ", (fault, _EXAMPLES)))


def parse_amount(text: str) -> Amount:
    """Zero and negative numbers parse, so that their refusal can name the range allowed."""
    if text.isascii() and text.isdigit() and len(text) <= MAX_LENGTH:
        return Amount(int(text))
    if len(text) > _MAX_WITH_CURRENCY:
        raise _too_long()
    if suggested := _SUGGESTION.fullmatch(text.strip()):  # Discord may submit a suggestion's name.
        amount = parse_amount(part_of(text, suggested["value"]))
        shown = re.sub(r"\D", "", suggested["chips"])
        if amount.share or amount.most or str(amount.chips) == shown:
            return amount
    habits, typed = habits_in(text), tidy(_DIRECTION_MARKS.sub("", text))
    bare = _without_currency(typed, habits)
    if amount_in_words := _in_words(typed, habits) or _in_words(bare, habits):
        return amount_in_words
    if len(bare) > MAX_LENGTH:
        raise _too_long()
    spellings = _readings(bare, habits)
    amounts = set()
    for spelling in spellings:
        with suppress(Refusal):
            amounts.add(_in_english(spelling))
    if len(amounts) > 1:
        sums = [amount.chips for amount in amounts]
        raise TwoReadings(typed, min(sums), max(sums))
    # If no reading is an amount, the last one is read again for its refusal.
    return amounts.pop() if amounts else _in_english(spellings[-1])


def reads_as_amount(name: str, habits: Habits) -> bool:
    """Whether a currency of this name would be taken for an amount, or would multiply one."""
    return bool(_unit(_first_word(name), habits) or _in_words(tidy(name).strip(". "), habits))


def _first_word(name: str) -> str:
    return re.split(r"[\W\d]", tidy(name).lstrip(". "))[0]


def _too_long() -> Refusal:
    return _with_examples(
        counted(
            "An amount has at most {n} character.",
            "An amount has at most {n} characters.",
            MAX_LENGTH,
        )
    )


def _in_words(text: str, habits: Habits) -> Amount | None:
    return _WORDS.get(text) or _WORDS.get(SHARES.meant(Input(text, habits)) or "")


def _unit(word: str, habits: Habits) -> str | None:
    """The English suffix for a word after a figure. It is empty for a word that means chips."""
    return _UNITS.get(word if word in _UNITS else SCALES.meant(Input(word, habits)) or word)


def _without_currency(text: str, habits: Habits) -> str:
    """Drops the server's currency, with or without its last dot, or else a word for chips."""
    undotted = text.removesuffix(".")
    last_word = _LAST_WORD.findall(undotted)[0]
    unit = _unit(last_word, habits)
    for currency in map(tidy, habits.currency):
        name = currency.rstrip(". ")
        ends_a_unit = unit is not None and len(last_word) > len(name)  # As `il` ends `mil`.
        if name and undotted.endswith(name) and not ends_a_unit:
            return undotted.removesuffix(name).strip()
        if name and text.startswith(name):
            return text.removeprefix(currency if text.startswith(currency) else name).strip()
    if last_word and unit == "":
        return _without_currency(undotted.removesuffix(last_word).strip(), habits)
    return text


def _readings(text: str, habits: Habits) -> list[str]:
    """What the text may mean, spelled as in English. Its writer's own reading comes last."""
    if not (found := _FIGURE.fullmatch(text)):
        return [text]
    figure, word = found["figure"], found["unit"]
    is_currency = word and any(fold(word) == fold(_first_word(name)) for name in habits.currency)
    unit = "" if is_currency else _unit(word, habits)
    if unit is None:
        return [text]
    figures, units = [figure], [unit]
    if habits.groups_by_dot and re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?", figure):
        figures.append(figure.replace(".", "").replace(",", "."))
    # Nobody writes one chip as `1,000`, so without a unit that is a thousand in every language.
    is_thousands = not unit and re.fullmatch(r"[1-9]\d{0,2},\d{3}", figure)
    if habits.decimal_comma and re.fullmatch(r"[\d ]*,\d+", figure) and not is_thousands:
        figures.append(figure.replace(",", "."))
    if habits.decimal_comma and unit and word == "billion":  # In German and French it is 10^12.
        units.append("t")
    return [f"{found['before']}{f}{u}{found['after']}" for f in figures for u in units]


@lru_cache(maxsize=1024)
def _in_english(text: str) -> Amount:
    match = _NUMBER.fullmatch(text)
    if (
        not match
        or not (match["whole"] or match["decimals"])
        or (match["before"] and match["after"])
    ):
        if re.fullmatch(r"[$€£¥]?\d+(,\d+)+ ?[kmbt]? ?[$€£¥]?", text):
            raise Refusal("That comma is ambiguous: use it only for thousands, as in 1,500.")
        raise _with_examples(Text("That is not an amount."))
    whole, decimals, unit = re.sub("[, ]", "", match["whole"]), match["decimals"], match["unit"]
    number = Fraction(f"{match['sign']}0{whole}.{decimals or 0}")
    if unit == "%":
        if not 0 < number <= 100:
            raise Refusal("A percentage must be above 0% and at most 100%.")
        return Amount(share=number / 100)
    if decimals and len(decimals) == 3 and not unit:
        raise Refusal("That dot is ambiguous: write thousands as 1,000 or 1k.")
    chips = number * _SCALES[unit]
    if chips.denominator != 1:
        raise _with_examples(Text("Chips are never split, so the amount must be whole."))
    return Amount(int(chips))


def parse_number(text: str, low: int, high: int) -> int:
    """A plain number in a range, written in any of the ways an amount can be."""
    wanted = Refusal(
        "Give a whole number from {low} to {high}.", low=Number(low), high=Number(high)
    )
    try:
        amount = parse_amount(text)
    except TwoReadings:
        raise
    except Refusal:
        raise wanted from None
    if amount.share or amount.most or not low <= amount.chips <= high:
        raise wanted
    return amount.chips


@dataclass(frozen=True, slots=True)
class Limits:
    """What a player's opening bets in one round may come to, taken together."""

    min_bet: int = 1
    max_bet: int | None = None

    def require_price(self, price: int, free: int) -> None:
        """For what has a set price, which the limits do not bind."""
        if free < price:
            refusal = Broke if free < self.min_bet else Refusal
            facts = {"price": Chips(price), "free": Chips(free)}
            raise refusal(Text("That costs {price}, and you have {free} free.", **facts))

    def stake(self, amount: Amount, free: int, already: int = 0) -> int:
        """The chips `amount` means, from a player who has `already` bet in this round."""
        low = max(1, self.min_bet - already)
        high = free if self.max_bet is None else min(free, self.max_bet - already)
        if free < low:
            raise Broke(
                "You have {free} free, and the smallest bet is {low}.",
                free=Chips(free),
                low=Chips(low),
            )
        if high < low:
            raise Refusal("You have bet {bet}, the most allowed in one round.", bet=Chips(already))
        stake = amount.of(free, high)
        if not low <= stake <= high:
            raise Refusal("Bet between {low} and {high}.", low=Chips(low), high=Chips(high))
        return stake


def parse_option(text: str, label: Text, bounds: tuple[int, int]) -> int:
    """A number in one of a form's boxes. Its refusal says which."""
    try:
        return parse_number(text, *bounds)
    except Refusal as refusal:
        raise Refusal("{option}: {problem}", option=label, problem=refusal.text) from None
