"""The exchange rate from a file's currency to chips."""

import re
from fractions import Fraction

from engine.errors import Refusal
from engine.imports.figures import EITHER_STYLE
from engine.imports.wording import quoted

# Wide enough to bring the largest 64-bit balance down to a few chips.
SMALLEST = Fraction(1, 10**18)
LARGEST = Fraction(10**12)
TERM = re.compile(r"(\d{1,20}|[1-9]\d{0,2}(,\d{3}){1,6})(\.\d{1,20})?|\.\d{1,20}", re.ASCII)


def parse_scale(text: str) -> Fraction:
    terms = [term.strip() for term in text.split("/", 1)]
    if any(EITHER_STYLE.fullmatch(term) for term in terms):
        raise Refusal(
            f"The scale {quoted(text)} is ambiguous, as its point could set off thousands."
            " Write it like `1000`, `1.5` or `1125/1000`."
        )
    if all(TERM.fullmatch(term) for term in terms):
        top, bottom, *_ = (Fraction(term.replace(",", "")) for term in (*terms, "1"))
        if bottom and SMALLEST <= top / bottom <= LARGEST:
            return top / bottom
    raise Refusal(
        f"The scale cannot be {quoted(text)}. Give a positive multiplier such as `10`, `0.01` or"
        " `1/100`, between 10^-18 and 10^12."
    )
