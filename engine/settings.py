"""What a server's admins can set: each setting's default, meaning and accepted values."""

import json
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from engine.games.catalogue import GAMES
from engine.games.kinds.solo import HouseRules
from engine.words import zones
from engine.words.amounts import Limits, parse_number, tidy
from engine.words.currency import DEFAULT, parse_currency
from engine.words.errors import Refusal
from engine.words.phrases import phrase
from engine.words.text import (
    Channel,
    Chips,
    Code,
    Command,
    Currency,
    Number,
    Role,
    Text,
    Verbatim,
    either,
    joined,
    shown,
)
from engine.words.typed import Vocabulary, part_of

MAX_SETTING = 1_000_000_000_000
MAX_CHANNELS = 25
PAYTABLE_NAMES = ("classic", "balanced")
SLOTS_STAKES = ("fixed", "any")
TOURNAMENT_HOSTS = ("everyone", "managers")
SEASON_MONTHS = {"quarter": 3, "month": 1}
OFF = ("off", "none")  # Wherever one is accepted, so is the other.
AUTO = "auto"
NEW_SERVER = json.dumps({"language": AUTO})
"""What a server starts with. One from before there were languages has none, and so English."""
WORDS = Vocabulary("setting", ("on", "off", "all", "all but"))
FIRST_GAMES = ("poker", "roulette", "slots", "craps", "guess", "blackjack", "table poker", "holdem")
"""All that there were when `games` was stored as a bare list."""
_GAME_WORD = re.compile("|".join([*(re.escape(key) for key in GAMES if " " in key), r"[^\s,]+"]))
_SLOTS_PRICE = getattr(GAMES["slots"].solo, "price", 0)
_SHOWN_ALL, _SHOWN_NONE = Text("all"), Text("none")
_SHOWN_ON, _SHOWN_OFF = Text("on"), Text("off")


@dataclass(frozen=True, slots=True)
class Settings:
    starting_bankroll: int = 100
    poker_payouts: str = "classic"
    min_bet: int = 1
    max_bet: int | None = None
    daily: int = 100
    rebuy_minutes: int = 60
    gift_limit: int = 1000
    turn_seconds: int = 30
    games: tuple[str, ...] | None = None  # None is all of them, as for channels.
    channels: tuple[int, ...] | None = None
    manager_role: int | None = None
    log_channel: int | None = None
    pictures: bool = True
    slots_stakes: str = "fixed"
    min_account_days: int = 0
    contest: bool = True
    contest_prize: int = 0
    announce_channel: int | None = None
    champion_role: int | None = None
    night_season: str = "quarter"
    language: str = "en"
    currency: str = DEFAULT
    timezone: str = zones.UTC
    tournament_hosts: str = "everyone"
    night_ping_role: int | None = None

    @property
    def limits(self) -> Limits:
        return Limits(self.min_bet, self.max_bet)

    @property
    def house_rules(self) -> HouseRules:
        return HouseRules(self.limits, self.poker_payouts, self.slots_stakes)

    def shown(self, name: str) -> Text:
        return _value(name, getattr(self, name))


@phrase("setting value")
def _value(name: str, value: object) -> Text:
    return SETTINGS[name].show(value)


@dataclass(frozen=True)
class Setting:
    about: Text
    parse: Callable[[str], Any]
    show: Callable[[Any], Text]
    examples: tuple[str, ...]


def _number(low: int, high: int = MAX_SETTING) -> Callable[[str], int]:
    return lambda text: parse_number(text, low, high)


def _word(text: str) -> str:
    return WORDS.meant(text) or tidy(text)


def _language(text: str) -> str:
    """The bot knows which there are. One that it no longer has is read as English."""
    if not re.fullmatch(rf"{AUTO}|[a-z]{{2,3}}(_\w+)?", text):
        raise Refusal("Name one, as suggested.")
    return str(text)


def _unless(
    words: tuple[str, ...], parse: Callable[[str], object], nothing: int | None = None
) -> Callable[[str], object]:
    """Each of `words` stands for no value at all."""

    def parse_optional(text: str) -> object:
        try:
            return nothing if _word(text) in words else parse(text)
        except Refusal as refusal:
            instead = Text("Or give {word}.", word=Code(words[0]))
            raise Refusal(joined(" ", (refusal.text, instead))) from None

    return parse_optional


def one_of(text: str, choices: tuple[str, ...]) -> str:
    if tidy(text) not in choices:
        raise Refusal("Choose {choices}.", choices=either(map(Code, choices)))
    return tidy(text)


def _with_all_but(text: str) -> str:
    """Tidied, and with its first two words in English if they mean that."""
    *first, rest = tidy(text).split(" ", 2)
    return f"all but {rest}" if _word(part_of(text, " ".join(first))) == "all but" else tidy(text)


def _games(text: str) -> list[str]:
    """`poker, slots`, `all but poker` or `none`."""
    text = _with_all_but(text).replace("'", "")
    but, text = text.startswith("all but "), text.removeprefix("all but ")
    words = [] if text in OFF else _GAME_WORD.findall(text) or [""]
    named = {one_of(word, tuple(GAMES)) for word in words}
    return [game for game in GAMES if (game in named) != but]


def _ids(text: str, most: int) -> list[int]:
    ids = list(dict.fromkeys(text.split()))
    if not 1 <= len(ids) <= most or not all(re.fullmatch("[1-9][0-9]{0,18}", id_) for id_ in ids):
        if most == 1:
            raise Refusal("Name one, as suggested.")
        raise Refusal("Name 1 to {most}, as suggested.", most=most)
    return list(map(int, ids))


def _as(fact: type, nothing: Text | None = None) -> Callable[[Any], Text]:
    return lambda value: nothing if nothing and not value else shown(fact(value))


def _list(fact: type) -> Callable[[Any], Text]:
    return lambda items: (
        _SHOWN_ALL if items is None else joined(", ", map(fact, items)) or _SHOWN_NONE
    )


def _on_or_off(on: bool) -> Text:
    return _SHOWN_ON if on else _SHOWN_OFF


def _is_on(text: str) -> bool:
    return _word(text) not in OFF and one_of(_word(text), ("on", "off")) == "on"


_number_or_off = _unless(OFF, _number(0), nothing=0)
_NONE = ("none", "off")
_one_id = _unless(_NONE, lambda text: _ids(text, 1)[0])


SETTINGS = {
    "starting_bankroll": Setting(
        Text("What a new player, a rebuy and a reset start with."),
        _number(1),
        _as(Chips),
        ("100", "1,000"),
    ),
    "poker_payouts": Setting(
        Text("The four-card poker paytable."),
        lambda text: one_of(text, PAYTABLE_NAMES),
        _as(Verbatim),
        PAYTABLE_NAMES,
    ),
    "min_bet": Setting(
        Text("The smallest opening bet or ante."), _number(1), _as(Chips), ("1", "5", "10")
    ),
    "max_bet": Setting(
        Text("The most a player's opening bets in a round may come to."),
        _unless(_NONE, _number(1)),
        _as(Chips, _SHOWN_NONE),
        ("none", "100", "1,000"),
    ),
    "daily": Setting(
        Text("Free chips once a UTC day."),
        _number_or_off,
        _as(Chips, _SHOWN_OFF),
        ("0", "100", "500"),
    ),
    "rebuy_minutes": Setting(
        Text("The wait between rebuys."), _number(0, 43_200), _as(Number), ("0", "60", "1,440")
    ),
    "gift_limit": Setting(
        Text("The most a player can give away in a UTC day."),
        _number_or_off,
        _as(Chips, _SHOWN_OFF),
        ("0", "1,000"),
    ),
    "turn_seconds": Setting(
        Text("The time for a turn or a betting window."),
        _number(5, 300),
        _as(Number),
        ("15", "30", "60"),
    ),
    "games": Setting(
        Text("Which games are on: a list, or {all_but} a list.", all_but=Code("all but")),
        _unless(("all",), _games),
        _list(Verbatim),
        ("all", "none", *(f"all but {game}" for game in GAMES)),
    ),
    "channels": Setting(
        Text("Where games can be played. A channel's threads count."),
        _unless(("all", *OFF), lambda text: _ids(text, MAX_CHANNELS)),
        _list(Channel),
        ("all",),
    ),
    "manager_role": Setting(
        Text("A role that may use {admin} without Manage Server.", admin=Command("admin")),
        _one_id,
        _as(Role, _SHOWN_NONE),
        ("none",),
    ),
    "log_channel": Setting(
        Text("Where the admin log is copied."),
        _one_id,
        _as(Channel, _SHOWN_NONE),
        ("none",),
    ),
    "pictures": Setting(
        Text("Whether results come with a picture."),
        _is_on,
        _on_or_off,
        ("on", "off"),
    ),
    "slots_stakes": Setting(
        Text("Whether slots always cost {price}, or take any bet.", price=Chips(_SLOTS_PRICE)),
        lambda text: one_of(text, SLOTS_STAKES),
        _as(Verbatim),
        SLOTS_STAKES,
    ),
    "min_account_days": Setting(
        Text("How old a Discord account must be for free chips, gifts and the contest."),
        _unless(OFF, _number(0, 3650), nothing=0),
        _as(Number),
        ("0", "7", "30"),
    ),
    "contest": Setting(Text("The weekly contest."), _is_on, _on_or_off, ("on", "off")),
    "contest_prize": Setting(
        Text("Chips for the week's champion. A tie shares them."),
        _number_or_off,
        _as(Chips),
        ("0", "500", "1,000"),
    ),
    "announce_channel": Setting(
        Text("Where the contest's days and weeks are announced."),
        _one_id,
        _as(Channel, _SHOWN_NONE),
        ("none",),
    ),
    "champion_role": Setting(
        Text("A role that moves to each week's champion."),
        _one_id,
        _as(Role, _SHOWN_NONE),
        ("none",),
    ),
    "timezone": Setting(
        Text("The clock by which poker nights and tournaments start."),
        zones.parse_zone,
        _as(Code),
        zones.EXAMPLES,
    ),
    "tournament_hosts": Setting(
        Text("Who may open a tournament."),
        lambda text: one_of(text, TOURNAMENT_HOSTS),
        _as(Code),
        TOURNAMENT_HOSTS,
    ),
    "night_ping_role": Setting(
        Text("A role that is pinged when a poker night's lobby opens."),
        _one_id,
        _as(Role, _SHOWN_NONE),
        ("none",),
    ),
    "night_season": Setting(
        Text("How long a season of poker nights lasts. One that has had a night keeps its end."),
        lambda text: one_of(text, tuple(SEASON_MONTHS)),
        _as(Code),
        tuple(SEASON_MONTHS),
    ),
    "language": Setting(
        Text(
            "One language for all. With {auto}, private replies are in each member's and the rest"
            " in the server's.",
            auto=Code(AUTO),
        ),
        _language,
        _as(Code),
        (AUTO,),
    ),
    "currency": Setting(
        Text("A sign, a word or an emoji for chips."),
        parse_currency,
        _as(Currency),
        (DEFAULT, "€", "chips", "🪙"),
    ),
}


def _games_to_store(text: str, on: list[str]) -> dict[str, list[str]]:
    """`all but` keeps what is off, so that a game added later is on."""
    if _with_all_but(text).startswith("all but "):
        return {"off": [game for game in GAMES if game not in on]}
    return {"on": on}


def _games_from_store(stored: list[str] | dict[str, list[str]]) -> list[str]:
    if isinstance(stored, list):
        # It does not say how it was typed, but people name the shorter side.
        off = [game for game in FIRST_GAMES if game not in stored]
        stored = {"off": off} if len(off) < len(stored) else {"on": stored}
    if "on" in stored:
        return stored["on"]
    return [game for game in GAMES if game not in stored["off"]]


@lru_cache(maxsize=4096)
def load_settings(stored: str) -> Settings:
    values = json.loads(stored)
    if values.get("games") is not None:
        values["games"] = _games_from_store(values["games"])
    return Settings(**{k: tuple(v) if isinstance(v, list) else v for k, v in values.items()})  # type: ignore[arg-type]


def with_settings_from(stored: str, other: str, names: Collection[str]) -> str:
    """The stored settings, with these as the other stored settings have them."""
    taken = {name: value for name, value in json.loads(other).items() if name in names}
    return json.dumps(json.loads(stored) | taken) if taken else stored


def change_settings(stored: str, typed: Mapping[str, str]) -> str:
    """They need to make sense only together."""
    values = {name: SETTINGS[name].parse(text) for name, text in typed.items()}
    if values.get("games") is not None:
        values["games"] = _games_to_store(typed["games"], values["games"])
    changed = json.dumps(json.loads(stored) | values)
    settings = load_settings(changed)
    for ceiling in ("max_bet", "starting_bankroll"):
        if (limit := getattr(settings, ceiling)) and settings.min_bet > limit:
            raise Refusal(
                "{floor} ({low}) cannot be above {ceiling} ({high}), or nobody could bet."
                " Change the other one first.",
                floor=Code("min_bet"),
                low=Chips(settings.min_bet),
                ceiling=Code(ceiling),
                high=Chips(limit),
            )
    return changed
