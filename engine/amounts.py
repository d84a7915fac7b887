"""Amounts as people type them, and the limits a stake must fall within."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from engine.errors import Broke, Refusal
from engine.text import Chips, Code, Number, Text, counted, joined
from engine.typed import Habits, Input, Vocabulary, part_of

MAX_LENGTH = 32
_EXAMPLES = Text("Try 50, 1,000, 1.5k, half, 25% or all.")
_SCALES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "t": 10**12}
_NUMBER = re.compile(
    r"(?P<sign>-?) ?(?P<before>[$€£¥]?) ?(?P<whole>\d*|[1-9]\d{0,2}(?:(?:,\d{3})+|(?: \d{3})+))"
    r"(?:\.(?P<decimals>\d+))? ?(?P<unit>[kmbt%]?) ?(?P<after>[$€£¥]?)",
    re.ASCII,
)
_SUGGESTION = re.compile(r"(?P<value>.{1,32}) \(\$?(?P<chips>[\d,]{1,17})\)")
_FIGURE = re.compile(
    r"(?P<before>-? ?[$€£¥]?) ?(?P<figure>[\d.,][\d., ]*?)"
    r" ?(?P<unit>[^\W\d]*|%)\.? ?(?P<after>[$€£¥]?)"
)
_MAX_WITH_CURRENCY = 100
_SCALE_WORDS = {"chips": "", "thousand": "k", "million": "m", "billion": "b"}
SHARES = Vocabulary("amount", ("half", "all", "max"))
SCALES = Vocabulary("scale", _SCALE_WORDS)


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


_WORDS = {
    "half": Amount(share=Fraction(1, 2)),
    "max": Amount(most=True),
    **dict.fromkeys(("all", "all-in", "all in", "allin"), Amount(share=Fraction(1))),
}


def tidy(text: str) -> str:
    """Typed text without its letter case and stray spaces."""
    return " ".join(text.lower().split())


def _with_examples(fault: Text) -> Refusal:
    return Refusal(joined(" ", (fault, _EXAMPLES)))


def parse_amount(text: str) -> Amount:
    """Zero and negative numbers parse, so that their refusal can name the range allowed."""
    try:
        return _in_english(str(text))
    except Refusal:
        if not isinstance(text, Input) or len(text) > _MAX_WITH_CURRENCY:
            raise
    if suggested := re.fullmatch(r"(.+) \(([^()]*\d[^()]*)\)", text.strip()):
        amount = parse_amount(part_of(text, suggested[1]))
        if amount.share or amount.most or str(amount.chips) == re.sub(r"\D", "", suggested[2]):
            return amount
    bare = Input(_without_currency(text), text.habits)
    return _in_english(SHARES.meant(bare) or _english_figure(bare, text.habits))


def _without_currency(text: Input) -> str:
    bare = tidy(
        text.replace("\N{FIRST STRONG ISOLATE}", "").replace("\N{POP DIRECTIONAL ISOLATE}", "")
    )
    for currency in filter(None, map(tidy, text.habits.currency)):
        for rest in (bare.removesuffix(currency), bare.removeprefix(currency)):
            if rest != bare:
                return rest.strip()
    return bare


def _english_figure(text: str, habits: Habits) -> str:
    """A figure that English can read keeps its English meaning, whatever is written beside it."""
    if not (found := _FIGURE.fullmatch(text)):
        return text
    figure, unit = found["figure"], found["unit"]
    if unit not in _SCALES and (meant := SCALES.meant(Input(unit, habits))):
        unit = _SCALE_WORDS[meant]
    if habits.groups_by_dot and re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+(,\d+)?", figure):
        if unit and figure.count(".") == 1 and "," not in figure:
            raise _two_ways(text)
        figure = figure.replace(".", "").replace(",", ".")
    elif habits.decimal_comma and re.fullmatch(r"[\d ]*,\d+", figure):
        if not re.fullmatch(r"[1-9]\d{0,2},\d{3}", figure):
            figure = figure.replace(",", ".")
        elif unit:
            raise _two_ways(text)
    return f"{found['before']}{figure}{unit}{found['after']}"


def _two_ways(text: str) -> Refusal:
    return Refusal(
        Text(
            "{typed} could be read with decimals or with thousands. Write it in plain digits.",
            typed=Code(text),
        )
    )


@lru_cache(maxsize=1024)
def _in_english(text: str) -> Amount:
    if suggested := _SUGGESTION.fullmatch(text.strip()):  # Discord may submit a suggestion's name.
        amount = _in_english(suggested["value"])
        if amount.share or amount.most or f"{amount.chips:,}" == suggested["chips"]:
            return amount
    if len(text) > MAX_LENGTH:
        raise _with_examples(
            counted(
                "An amount has at most {n} character.",
                "An amount has at most {n} characters.",
                MAX_LENGTH,
            )
        )
    text = tidy(text)
    if text in _WORDS:
        return _WORDS[text]
    match = _NUMBER.fullmatch(text)
    if (
        not match
        or not (match["whole"] or match["decimals"])
        or (match["before"] and match["after"])
    ):
        if re.fullmatch(r"[$€£¥]?\d+(,\d+)+ ?[kmbt]? ?[$€£¥]?", text):
            raise Refusal(Text("That comma is ambiguous: use it only for thousands, as in 1,500."))
        raise _with_examples(Text("That is not an amount."))
    whole, decimals, unit = re.sub("[, ]", "", match["whole"]), match["decimals"], match["unit"]
    number = Fraction(f"{match['sign']}0{whole}.{decimals or 0}")
    if unit == "%":
        if not 0 < number <= 100:
            raise Refusal(Text("A percentage must be above 0% and at most 100%."))
        return Amount(share=number / 100)
    if decimals and len(decimals) == 3 and not unit:
        raise Refusal(Text("That dot is ambiguous: write thousands as 1,000 or 1k."))
    chips = number * _SCALES[unit]
    if chips.denominator != 1:
        raise _with_examples(Text("Chips are never split, so the amount must be whole."))
    return Amount(int(chips))


def parse_number(text: str, low: int, high: int) -> int:
    """A plain number in a range, written in any of the ways an amount can be."""
    wanted = Refusal(
        Text("Give a whole number from {low} to {high}.", low=Number(low), high=Number(high))
    )
    try:
        amount = parse_amount(text)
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
                Text(
                    "You have {free} free, and the smallest bet is {low}.",
                    free=Chips(free),
                    low=Chips(low),
                )
            )
        if high < low:
            raise Refusal(
                Text("You have bet {bet}, the most allowed in one round.", bet=Chips(already))
            )
        stake = amount.of(free, high)
        if not low <= stake <= high:
            raise Refusal(Text("Bet between {low} and {high}.", low=Chips(low), high=Chips(high)))
        return stake
