"""The exchange rate from a file's currency to chips."""

import re
from fractions import Fraction

from engine.imports.figures import EITHER_STYLE
from engine.imports.wording import quoted
from engine.words.errors import Refusal
from engine.words.text import Code, either
from engine.words.typed import habits_in

# Wide enough to bring the largest 64-bit balance down to a few chips.
SMALLEST, LARGEST = Fraction(1, 10**18), Fraction(10**12)
TERM = re.compile(r"(\d{1,20}|[1-9]\d{0,2}(,\d{3}){1,6})(\.\d{1,20})?|\.\d{1,20}", re.ASCII)


def parse_scale(text: str) -> Fraction:
    terms = [term.strip() for term in text.split("/", 1)]
    point = "," if habits_in(text).decimal_comma else "."
    if any(EITHER_STYLE.fullmatch(term.replace(point, ".")) for term in terms):
        raise Refusal(
            "The scale {scale} could be in thousands or a decimal. Write it like {examples}.",
            scale=quoted(text),
            examples=either(map(Code, ("1000", "1.5", "1125/1000"))),
        )
    if all(TERM.fullmatch(term) for term in terms):
        top, bottom, *_ = (Fraction(term.replace(",", "")) for term in (*terms, "1"))
        if bottom and SMALLEST <= top / bottom <= LARGEST:
            return top / bottom
    raise Refusal(
        "The scale cannot be {scale}. Give a positive multiplier such as {examples},"
        " between 10^-18 and 10^12.",
        scale=quoted(text),
        examples=either(map(Code, ("10", "0.01", "1/100"))),
    )
