"""Suggestions that depend on the player's chips or the channel's tables, and so cost a read."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from discord.app_commands import Choice

from bot.locales.language import Language
from bot.locales.wording import render
from engine.words.amounts import MAX_LENGTH, SHARES, Quote, parse_amount, tidy
from engine.words.errors import Refusal
from engine.words.text import Text, Verbatim, shown
from engine.words.typed import fold, part_of

T = TypeVar("T")
Suggestions = list[Choice[str | int | float]]

MAX_SUGGESTION_READS = 4  # At once, and one for each player.
STOCK = ("10", "25%", "half", "all", "max")


class Reads:
    """Every keystroke asks for suggestions, and commands share the same readers."""

    def __init__(self) -> None:
        self._users: set[int] = set()

    async def run(self, user_id: int, read: Callable[[], Awaitable[T]]) -> T | None:
        """None past the limit, or if the read was refused."""
        if user_id in self._users or len(self._users) >= MAX_SUGGESTION_READS:
            return None
        self._users.add(user_id)
        try:
            return await read()
        except Refusal:
            return None
        finally:
            self._users.remove(user_id)


def amounts(typed: str, quote: Quote | None, language: Language, unit: type[int]) -> Suggestions:
    """Only what would be accepted, with what it comes to. What was typed is first."""
    given, typed, found = typed, tidy(typed)[:MAX_LENGTH], dict[str, str]()
    stock = {text: language.spellings(SHARES.kind, text)[0] for text in STOCK}
    begun = {text: local for text, local in stock.items() if fold(local).startswith(fold(typed))}
    begun |= {text: text for text in STOCK if text not in begun and text.startswith(typed)}
    for text, local in ({typed: typed} | begun).items():
        with suppress(Refusal):
            if (
                label := render(_label(part_of(given, local), quote, unit), language)
            ) not in found.values():
                found[text] = label
    if typed.isdigit() and typed not in found:
        return []  # Enter takes the first suggestion, which must not turn 1 into 10.
    return [Choice(name=label, value=text) for text, label in found.items()]


def _label(text: str, quote: Quote | None, unit: type[int]) -> Text:
    amount, typed = parse_amount(text), Verbatim(text)  # A suggestion is never read as markup.
    if not quote:
        return shown(typed)
    chips = unit(quote(amount))
    return shown(chips) if text.isdigit() else Text("{typed} ({chips})", typed=typed, chips=chips)
