"""What a server calls its chips: a sign, a word or an emoji. It can never be read as markup."""

import re
import unicodedata

from engine.words.amounts import reads_as_amount
from engine.words.errors import Refusal
from engine.words.text import Code
from engine.words.typed import habits_in

DEFAULT = "$"
MAX_LENGTH = 12
_CUSTOM_EMOJI = re.compile(r"<a?:(?P<name>\w{2,32}):\d{17,20}>", re.ASCII)


def parse_currency(text: str) -> str:
    """The text's habits say in which languages it must not read as a number."""
    currency = _well_formed(text)
    if reads_as_amount(name := in_letters(currency), habits_in(text)):
        raise Refusal(
            "{name} reads as part of an amount in one of the casino's languages, so a bet"
            " could be misread. Choose another.",
            name=Code(name),
        )
    return currency


def _well_formed(text: str) -> str:
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    if _CUSTOM_EMOJI.fullmatch(text):
        return text
    seen = any(unicodedata.category(char)[0] in "LS" for char in text)
    if not seen or len(text) > MAX_LENGTH or not all(map(_is_harmless, text)):
        raise Refusal(
            "Give a sign such as €, an emoji, or a word of up to {most} letters. It cannot have"
            " digits or punctuation, apart from a dot.",
            most=MAX_LENGTH,
        )
    return text


def _is_harmless(char: str) -> bool:
    if char.isascii():
        return char.isalpha() or char in "$. "
    return char == "\N{ZERO WIDTH JOINER}" or unicodedata.category(char)[0] in "LMS"


def is_sign(currency: str) -> bool:
    """Such as `€` or `R$`."""
    return len(currency) <= 3 and any(unicodedata.category(char) == "Sc" for char in currency)


def in_letters(currency: str) -> str:
    """A custom emoji's name. Any other is as it is."""
    if emoji := _CUSTOM_EMOJI.fullmatch(currency):
        return " ".join(re.findall("[A-Za-z]+", emoji["name"]))[:MAX_LENGTH].strip()
    return currency
