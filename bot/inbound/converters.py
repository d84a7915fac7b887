"""Turns typed options into the engine's values, and suggests them as they are typed."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, Generic, TypeVar

import discord
from discord import Interaction
from discord.app_commands import Choice, Transform, Transformer

from bot.delivery.roles import objection, outranks
from bot.inbound import suggestions
from bot.inbound.context import intake, request, typed_in
from bot.inbound.places import ChannelOrRole, as_ids, can_see, candidates
from bot.inbound.suggestions import Suggestions
from bot.locales.catalogues import SOURCE, tags
from bot.locales.choosing import habits_of_everyone, own_name
from engine.admin.actions import Adjustment, parse_adjustment
from engine.ledger.notices import WhyNot
from engine.settings import AUTO, MAX_SETTING, SETTINGS, one_of
from engine.words.amounts import Amount, Quote, parse_amount, parse_number, tidy
from engine.words.durations import parse_ban, parse_duration
from engine.words.errors import Refusal
from engine.words.text import Chips, Span
from engine.words.typed import VOCABULARY, Input, Vocabulary, fold, part_of
from engine.words.zones import zones_like

T = TypeVar("T")
MAX_SUGGESTIONS = 25
SPOT_KINDS = ("roulette", "craps")
_WITH_ID = re.compile(r"[#@].* \((\d{17,20})\)")


def suggest(options: Iterable[str], typed: str, local: Callable[[str], str] = str) -> Suggestions:
    """The options that contain what was typed, the closest first. `local` gives each its name."""
    typed, english = fold(typed), tidy(typed)
    names = {option: local(option) for option in options}
    found = {o: n for o, n in names.items() if english in o or (n != o and typed in fold(n))}

    def distance(option: str) -> tuple[bool, bool]:
        name = fold(found[option])
        return option != english and name != typed, not (
            option.startswith(english) or name.startswith(typed)
        )

    closest = sorted(found, key=distance)[:MAX_SUGGESTIONS]
    return [Choice(name=found[option], value=str(option)) for option in closest]


def in_their_words(interaction: Interaction, *kinds: str) -> Callable[[str], str]:
    """Names a word of these kinds, or a length of time, as the member would type it."""
    language = intake(interaction).languages.of_reply(interaction)

    def local(option: str) -> str:
        if isinstance(option, Span):
            return language.span(*option.count_and_unit) or str(option)
        kind = next((kind for kind in kinds if option in VOCABULARY[kind]), None)
        return language.spellings(kind, option)[0] if kind else str(option)

    return local


class Parsed(Transformer[Any], Generic[T]):
    """Text read by one of the engine's parsers. Suggestions do not bind, so it always runs."""

    def __init__(
        self, parse: Callable[[str], T], options: Iterable[str], words: Vocabulary | None = None
    ) -> None:
        self._parse = parse
        self._options = tuple(options)
        self._kinds = (words.kind,) if words else ()

    async def transform(self, interaction: Interaction, value: str, /) -> T:
        return self._parse(typed_in(interaction, value))

    async def autocomplete(self, interaction: Interaction, value: str | float, /) -> Suggestions:
        return suggest(self._options, str(value), in_their_words(interaction, *self._kinds))


class Amounts(Transformer[Any]):
    """An amount for a bet against the house. A subclass quotes another command's."""

    unit: type[int] = Chips

    async def transform(self, interaction: Interaction, value: str, /) -> Amount:
        return parse_amount(typed_in(interaction, value))

    async def autocomplete(self, interaction: Interaction, value: str | float, /) -> Suggestions:
        reads = intake(interaction).reads
        quote = await reads.run(interaction.user.id, lambda: self.quote(interaction))
        language = intake(interaction).languages.of_reply(interaction).plain
        return suggestions.amounts(typed_in(interaction, str(value)), quote, language, self.unit)

    async def quote(self, interaction: Interaction) -> Quote:
        return await intake(interaction).quotes.bet(request(interaction))


class Gifts(Amounts):
    async def quote(self, interaction: Interaction) -> Quote:
        return await intake(interaction).quotes.gift(request(interaction))


class TableAmounts(Amounts):
    async def quote(self, interaction: Interaction) -> Quote:
        on, game = typed_in(interaction, interaction.namespace.on or ""), interaction.namespace.game
        return await intake(interaction).quotes.table_bet(request(interaction), on, game)


class TableSpots(Transformer[Any]):
    """Left as text, because the table that is meant decides how it is read."""

    async def transform(self, interaction: Interaction, value: str, /) -> str:
        return typed_in(interaction, value)

    async def autocomplete(self, interaction: Interaction, value: str | float, /) -> Suggestions:
        handed, game = intake(interaction), interaction.namespace.game
        spots = await handed.reads.run(
            interaction.user.id, lambda: handed.quotes.spots(request(interaction), game)
        )
        named_first = sorted(spots or (), key=str.isdigit)
        return suggest(named_first, str(value), in_their_words(interaction, *SPOT_KINDS))


class SettingValues(Transformer[Any]):
    """Left as text, because the setting that was named decides how it is read."""

    async def transform(self, interaction: Interaction, value: str, /) -> str:
        if tidy(interaction.namespace.name or "") == "currency":
            # The first call reads every catalogue, which would hold up the event loop.
            return Input(value, await asyncio.to_thread(habits_of_everyone))
        labelled = _WITH_ID.fullmatch(value.strip())
        return labelled[1] if labelled else typed_in(interaction, value)

    async def autocomplete(self, interaction: Interaction, value: str | float, /) -> Suggestions:
        name, typed, guild = tidy(interaction.namespace.name or ""), str(value), interaction.guild
        if name not in SETTINGS:
            return []
        if name == "language":
            return suggest(
                (AUTO, SOURCE, *tags()), typed, lambda t: t if t == AUTO else own_name(t)
            )
        if name == "timezone":  # The first call lists the zones on the disk.
            zones = await asyncio.to_thread(zones_like, typed)
            return [Choice(name=zone, value=zone) for zone in zones[:MAX_SUGGESTIONS]]
        places = candidates(guild, name)
        if places is None:
            return led_by_typed(
                SETTINGS[name].examples, typed_in(interaction, typed), SETTINGS[name].parse
            )
        found, wanted = suggest(SETTINGS[name].examples, typed), tidy(typed).lstrip("#@")
        namesakes = Counter(tidy(place.name).lstrip("#@") for place in places)
        for place in places:
            if len(found) == MAX_SUGGESTIONS:
                break
            if wanted in tidy(place.name) and _may_name(interaction, name, place):
                with suppress(Refusal):
                    as_ids(guild, name, place.mention)
                    found.append(Choice(name=_place_label(place, namesakes), value=place.mention))
        return found


def _may_name(interaction: Interaction, setting: str, place: ChannelOrRole) -> bool:
    user = interaction.user
    if setting == "champion_role" and isinstance(user, discord.Member):
        # Without Manage Roles it is still offered, for the refusal to give the link.
        allowed = objection(user.guild, place.id, None) in (None, WhyNot.NO_PERMISSION)
        return allowed and outranks(user, place.id)
    return can_see(user, place)


def _place_label(place: ChannelOrRole, namesakes: Counter[str]) -> str:
    """With its id, if its name alone would not find it again."""
    label = f"{'@' if isinstance(place, discord.Role) else '#'}{place.name}"
    plain = namesakes[tidy(place.name)] == 1 and len(label) <= 100 and not _WITH_ID.fullmatch(label)
    return label if plain else f"{label[:75]} ({place.id})"


def led_by_typed(
    options: Iterable[str],
    typed: str,
    parse: Callable[[str], object] = str,
    local: Callable[[str], str] = str,
) -> Suggestions:
    """Suggestions for free text, where `10` must not turn into `100` on Enter."""
    mine = [typed.strip()] if any(map(str.isdigit, typed)) and len(typed) <= 100 else []
    rest = [choice for choice in suggest(options, typed, local) if choice.name not in mine]
    try:
        for text in mine:
            parse(part_of(typed, text))
    except Refusal:  # It may still be the start of one, as `1` is of `1 day`.
        mine, rest = [], [choice for choice in rest if not str(choice.value).isdigit()]
    first: Suggestions = [Choice(name=text, value=text) for text in mine]
    return (first + rest)[:MAX_SUGGESTIONS]


class FreeText(Parsed[T]):
    async def autocomplete(self, interaction: Interaction, value: str | float, /) -> Suggestions:
        local = in_their_words(interaction, *self._kinds)
        return led_by_typed(self._options, typed_in(interaction, str(value)), self._parse, local)


def choices(names: Iterable[str]) -> list[Choice[str]]:
    """A fixed list, which Discord itself holds people to."""
    return [Choice(name=name, value=name) for name in names]


# No suggestion has a `k`, which does not multiply in a server whose currency it is.
_ADJUSTMENTS = FreeText(parse_adjustment, ("+100", "+1000", "-100", "=100", "=1000"))
_SPANS = (
    Span("12h", 12, "hour"),
    *(Span(f"1 {u}", 1, u) for u in ("day", "week", "month", "year")),
)
_DURATIONS = FreeText(parse_duration, _SPANS)
_BANS = FreeText(parse_ban, _SPANS)
_PRICES = FreeText(lambda text: parse_number(text, 1, MAX_SETTING), ("500", "1,000", "5,000"))
_SETTING_NAMES = Parsed(lambda text: one_of(text, tuple(SETTINGS)), SETTINGS)

Bet = Transform[Amount, Amounts]
Gift = Transform[Amount, Gifts]
TableAmount = Transform[Amount, TableAmounts]
TableSpot = Transform[str, TableSpots]
Duration = Transform[int, _DURATIONS]
BanLength = Transform[int, _BANS]
Price = Transform[int, _PRICES]
SignedAmount = Transform[Adjustment, _ADJUSTMENTS]
SettingName = Transform[str, _SETTING_NAMES]
SettingValue = Transform[str, SettingValues]

AMOUNT_HELP = "Chips: 50, 1.5k, half, 25%, all or max"
