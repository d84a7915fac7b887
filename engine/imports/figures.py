"""Balances as programs and people write them, read exactly."""

import re
from collections.abc import Iterable
from decimal import Context, Decimal
from functools import reduce

from engine.imports.places import Place, label
from engine.imports.wording import quoted
from engine.words.errors import Refusal
from engine.words.text import Code, counted

MAX_LENGTH = 60
EXACT = Context(prec=400)
"""More digits than the sum of any accepted figures has."""
PLAIN = re.compile(r"[+-]?((\d+\.?\d*|\.\d+)(e[+-]?0?\d{1,2})?|inf(inity)?)", re.ASCII | re.I)
CURRENCY = re.compile(r"^([(+-]?)\s*[$€£¥₹]\s*|\s*([$€£¥₹]|chips|credits|coins)$", re.I)
SPACES = str.maketrans("\u00a0\u202f\u2009’−", "   '-")

POINT_STYLE = re.compile(
    r"[+-]?([1-9]\d{0,2}([, '])\d{3}(\2\d{3})*|[1-9]\d?(,\d\d)+,\d{3})(\.\d+)?", re.ASCII
)
COMMA_STYLE = re.compile(r"[+-]?(\d+|[1-9]\d{0,2}([. '])\d{3}(\2\d{3})*)(,\d+)?", re.ASCII)
# Figures that make sense only with a decimal comma: 1.000.000, 1.000,5, 1 000,5 and 1000,50.
ONLY_COMMA_STYLE = re.compile(r"\d\.\d{3}[.,]\d|\d[ ']\d{3},\d|\d{4},\d\d?$", re.ASCII)
EITHER_STYLE = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}", re.ASCII)


def parse_plain(text: str, place: Place) -> Decimal:
    """A figure written by a program, whose point is always a decimal point."""
    if len(text) > MAX_LENGTH or not PLAIN.fullmatch(text):
        raise Refusal(
            counted(
                "{place}: {cell} is not a balance. Write a plain number such as {example},"
                " of at most {n} digit, or remove this player.",
                "{place}: {cell} is not a balance. Write a plain number such as {example},"
                " of at most {n} digits, or remove this player.",
                MAX_LENGTH,
                place=label(place),
                cell=quoted(text),
                example=Code("1500"),
            )
        )
    return Decimal(text)


def add_up(amounts: list[Decimal], place: Place) -> Decimal:
    if len({amount for amount in amounts if amount.is_infinite()}) > 1:
        raise Refusal(
            "{place}: an infinite balance and an infinite debt have no sum. Change one.",
            place=label(place),
        )
    return reduce(EXACT.add, amounts)


def uses_decimal_comma(cells: Iterable[str]) -> bool:
    """Whether some figure in a column shows that its commas are decimal marks."""
    marked = (_bare(cell) for cell in cells if "," in cell or "." in cell)
    return any(ONLY_COMMA_STYLE.search(text) and COMMA_STYLE.fullmatch(text) for text in marked)


def parse_cell(cell: str, place: Place, *, decimal_comma: bool) -> Decimal:
    """A figure from a sheet, which may carry a currency sign and thousands separators."""
    if cell.isdigit():
        return parse_plain(cell, place)
    text = _bare(cell)
    # Even among decimal commas, 1,500 is as likely to be a stray fifteen hundred.
    looks_grouped = EITHER_STYLE.fullmatch(text.replace(",", ".")) and "," in text
    if decimal_comma and COMMA_STYLE.fullmatch(text) and not looks_grouped:
        return parse_plain(re.sub(r"[. ']", "", text).replace(",", "."), place)
    if not decimal_comma and POINT_STYLE.fullmatch(text):
        return parse_plain(re.sub(r"[, ']", "", text), place)
    if decimal_comma:
        unclear = bool(("." in text and PLAIN.fullmatch(text)) or POINT_STYLE.fullmatch(text))
    else:
        unclear = bool(
            EITHER_STYLE.fullmatch(text) or ("," in text and COMMA_STYLE.fullmatch(text))
        )
    if unclear:
        raise Refusal(
            "{place}: {cell} is ambiguous, as its mark could set off thousands or decimals."
            " Write balances as plain numbers, such as {whole} or {decimal}.",
            place=label(place),
            cell=quoted(cell),
            whole=Code("1000"),
            decimal=Code("1.5"),
        )
    return parse_plain(text if PLAIN.fullmatch(text) else cell, place)


def _bare(cell: str) -> str:
    """The figure without its currency, and with a minus for an accountant's brackets."""
    if len(cell) > MAX_LENGTH:
        return cell
    text = CURRENCY.sub(r"\1", cell.translate(SPACES).strip().removeprefix("'"))
    return f"-{text[1:-1]}" if text.startswith("(") and text.endswith(")") else text
