"""Reads results out of messages, as a player would."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bench.crash.rivals import is_theirs
from bench.payloads import Json
from bot.games.slots import REEL_EMOJI

_ROUND = re.compile(r"(?:(?P<game>.+) · )?Round (?P<id>\d+)(?: · Hash .+)?")
_NET = re.compile(r"^(?:Net change this game|Points earned): (\S+)$", re.MULTILINE)
_HOLDINGS = re.compile(r"^(?:Bankroll|Points): ", re.MULTILINE)
_POINTS = re.compile(r"(?:Won ([\d,]+)|No) points?$")
_LEAD = re.compile(r"^(.+? wins? · )?")
_PLACE = re.compile(r"#(\d+)\xa0(\w+)(?: · prize \*\*\$([\d,]+))?")
_SHARE = re.compile(r"^\S+ (\w+)(?: ·)? \*\*([-+\d,]+)", re.MULTILINE)


class Shown(NamedTuple):
    """One round as one message had it. What the message left out is empty."""

    round_id: int
    gains: frozenset[tuple[str, int]]  # Each player's name, and their net chips or points.
    draw: str = ""
    headline: str = ""
    cards: frozenset[str] = frozenset()
    copy: bool = False  # One player's part, told late. It does not say if it is from a table.
    from_rows: bool = False  # Surely a letter that a start wrote from the stored round.
    own_chips: bool = False  # A tournament's hand, whose gains are in no bankroll.
    places: frozenset[tuple[str, int, int]] = frozenset()  # Each name, place and prize.


def results_in(message: Json, reader: str = "") -> Iterator[Shown]:
    """A private copy of a result names nobody: it is the `reader`'s."""
    for embed in message["embeds"]:
        if footer := _ROUND.fullmatch(embed.get("footer", {}).get("text", "")):
            if embed["title"].startswith("🏆"):
                yield _places(embed, int(footer["id"]))
            elif footer["game"] and "author" not in embed:
                yield _copy(embed, int(footer["id"]), reader)
            else:
                at_a_table = not embed["title"].startswith("⚔️")
                yield _result(embed, footer)._replace(own_chips=at_a_table and is_theirs(message))


def _places(embed: Json, round_id: int) -> Shown:
    found = _PLACE.findall(embed["description"])
    places = ((name, int(place), int(prize.replace(",", "") or 0)) for place, name, prize in found)
    return Shown(round_id, frozenset(), places=frozenset(places))


def _copy(embed: Json, round_id: int, reader: str) -> Shown:
    text = embed["description"]
    [gain] = _NET.findall(text) or _POINTS.findall(embed["title"])
    gains = frozenset([(reader, int(gain.replace(",", "") or 0))])
    headline = text.splitlines()[0].removeprefix("At the table: ")
    shown = Shown(round_id, gains, _solo_draw(text), headline, cards=_cards(text), copy=True)
    return shown._replace(from_rows=bool(_NET.search(text)) and not _HOLDINGS.search(text))


def _cards(text: str) -> frozenset[str]:
    return frozenset(" ".join(re.findall(r"`(.+?)`", text)).split())


def _result(embed: Json, footer: re.Match[str]) -> Shown:
    text, title, game = embed.get("description", ""), embed["title"], footer["game"]
    if "🏁" in text:  # A table's result is the last thing on it.
        title, _, text = text.partition("🏁 **")[2].partition("**")
    if game:
        gains = [(embed["author"]["name"], net) for net in _NET.findall(text)]
    else:
        gains = _SHARE.findall(text)
    shown = Shown(int(footer["id"]), frozenset((n, int(g.replace(",", ""))) for n, g in gains))
    if game not in (None, "Blackjack", "Hi-lo"):
        return shown._replace(draw=_solo_draw(text))
    return shown._replace(
        headline=title.partition(" · ")[2] if game else _LEAD.sub("", title),
        cards=_cards(text),
    )


def _solo_draw(text: str) -> str:
    """In the wording of `recipes.in_words`."""
    label, _, draw = text.splitlines()[0].partition(": ")
    if label == "Reels":
        symbols = {emoji: symbol for symbol, emoji in REEL_EMOJI.items()}
        return " ".join(symbols[emoji] for emoji in draw.split())
    if label == "Ball":
        return " ".join(re.findall(r"\d+", draw))
    if label == "First roll":
        return " ".join([*re.findall(r"\d+", draw)[:2], *re.findall(r"`(.+?)`", text)])
    return draw
