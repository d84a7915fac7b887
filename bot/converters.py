"""Turns typed options into the engine's values, and suggests them as they are typed."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Generic, TypeVar

from discord.app_commands import Choice, Transform, Transformer

from bot.context import Interaction, request
from bot.places import can_see, candidates
from engine.admin import Adjustment, parse_adjustment
from engine.amounts import MAX_LENGTH, Amount, parse_amount, parse_number, tidy
from engine.bank import Status
from engine.breaks import parse_duration
from engine.errors import Refusal
from engine.games import guess, roulette
from engine.games.tables import craps
from engine.games.tables.holdem import MAX_BIG_BLIND
from engine.settings import SETTINGS, one_of
from engine.text import money

T = TypeVar("T")
Suggestions = list[Choice[str | int | float]]
MAX_SUGGESTIONS = 25
MAX_SUGGESTION_READS = 4  # At once, and one for each player.


def suggest(options: Iterable[str], typed: str) -> Suggestions:
    """The options that contain what was typed, the closest first."""
    typed = tidy(typed)
    matches = [option for option in options if typed in option]
    matches.sort(key=lambda option: (option != typed, not option.startswith(typed)))
    return [Choice(name=option, value=option) for option in matches[:MAX_SUGGESTIONS]]


class Words(Transformer[Any], Generic[T]):
    """Text read by one of the engine's parsers. Suggestions do not bind, so it always runs."""

    def __init__(self, parse: Callable[[str], T], options: Iterable[str]) -> None:
        self._parse = parse
        self._options = tuple(options)

    async def transform(self, interaction: Interaction, value: str, /) -> T:
        return self._parse(value)

    async def autocomplete(self, interaction: Interaction, value: str | float, /) -> Suggestions:
        return suggest(self._options, str(value))


class Amounts(Transformer[Any]):
    def __init__(self) -> None:
        self._reading_for: set[int] = set()

    async def transform(self, interaction: Interaction, value: str, /) -> Amount:
        return parse_amount(value)

    async def autocomplete(self, interaction: Interaction, value: str | float, /) -> Suggestions:
        """What was typed comes first, since Enter takes the first; each shows what it comes to."""
        typed = tidy(str(value))[:MAX_LENGTH]
        try:
            status = await self._status(interaction)
        except Refusal:
            return []
        stock = [text for text in ("10", "25%", "half", "all", "max") if text.startswith(typed)]
        suggestions: Suggestions = []
        for text in dict.fromkeys([typed, *stock]):
            with suppress(Refusal):
                suggestions.append(Choice(name=_amount_label(text, status), value=text))
        return suggestions

    async def _status(self, interaction: Interaction) -> Status | None:
        """None past the limit: every keystroke asks, and commands share the same readers."""
        user_id = interaction.user.id
        if user_id in self._reading_for or len(self._reading_for) >= MAX_SUGGESTION_READS:
            return None
        self._reading_for.add(user_id)
        try:
            return await interaction.client.casino.bank.status(request(interaction))
        finally:
            self._reading_for.remove(user_id)


def _amount_label(text: str, status: Status | None) -> str:
    amount = parse_amount(text)
    if not status:
        return text
    free = status.account.free
    chips = money(amount.of(free, min(free, status.settings.max_bet or free)))
    return chips if text.isdigit() else f"{text} ({chips})"


class SettingValues(Transformer[Any]):
    """Left as text, because the setting that was named decides how it is read."""

    async def transform(self, interaction: Interaction, value: str, /) -> str:
        return value

    async def autocomplete(self, interaction: Interaction, value: str | float, /) -> Suggestions:
        name, typed = tidy(interaction.namespace.name or ""), str(value)
        suggestions = led_by_typed(SETTINGS[name].examples if name in SETTINGS else (), typed)
        wanted = tidy(typed).lstrip("#@")
        for place in candidates(interaction.guild, name) or ():
            if len(suggestions) == MAX_SUGGESTIONS:
                break
            if wanted in tidy(place.name) and can_see(interaction.user, place):
                label = f"{'@' if name == 'manager_role' else '#'}{place.name}"[:100]
                suggestions.append(Choice(name=label, value=place.mention))
        return suggestions


def led_by_typed(options: Iterable[str], typed: str) -> Suggestions:
    """Suggestions for free text, where `10` must not turn into `100` on Enter."""
    mine = [typed.strip()] if any(map(str.isdigit, typed)) and len(typed) <= 100 else []
    rest = [choice for choice in suggest(options, typed) if choice.value not in mine]
    first: Suggestions = [Choice(name=text, value=text) for text in mine]
    return (first + rest)[:MAX_SUGGESTIONS]


class FreeText(Words[T]):
    async def autocomplete(self, interaction: Interaction, value: str | float, /) -> Suggestions:
        return led_by_typed(self._options, str(value))


def choices(names: Iterable[str]) -> list[Choice[str]]:
    """A fixed list, which Discord itself holds people to."""
    return [Choice(name=name, value=name) for name in names]


_SPOTS = Words(roulette.parse_spot, roulette.SPOTS)
_TABLE_SPOTS = Words(str, (*craps.SPOTS, *roulette.SPOTS))
_SIDES = Words(guess.parse_side, guess.SIDES)
_SUITS = Words(guess.parse_suit, guess.SUITS)
_RANKS = FreeText(guess.parse_rank, guess.RANKS)
_ADJUSTMENTS = FreeText(parse_adjustment, ("+100", "+1k", "-100", "=100", "=1k"))
_BLINDS = FreeText(lambda text: parse_number(text, 2, MAX_BIG_BLIND), ("2", "10", "50", "100"))
_DURATIONS = FreeText(parse_duration, ("12h", "1 day", "1 week", "1 month", "1 year"))
_SETTING_NAMES = Words(lambda text: one_of(text, tuple(SETTINGS)), SETTINGS)

Bet = Transform[Amount, Amounts]
Spot = Transform[str, _SPOTS]
TableSpot = Transform[str, _TABLE_SPOTS]
Side = Transform[int, _SIDES]
Suit = Transform[int, _SUITS]
Rank = Transform[int, _RANKS]
Blind = Transform[int, _BLINDS]
Duration = Transform[int, _DURATIONS]
Change = Transform[Adjustment, _ADJUSTMENTS]
SettingName = Transform[str, _SETTING_NAMES]
SettingValue = Transform[str, SettingValues]

AMOUNT_HELP = "Chips: 50, 1.5k, half, 25%, all or max"
