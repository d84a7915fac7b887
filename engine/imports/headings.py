"""Finds a sheet's header row, its separator and the columns that matter."""

import csv
import re
from itertools import islice
from typing import NamedTuple

from engine.imports.places import LineNumber, Place, label
from engine.imports.wording import BALANCE_HEADING, ID_HEADING, quoted
from engine.words.errors import Refusal
from engine.words.text import Text, counted, joined

SEPARATORS = ",;\t|"
LINES_SEARCHED = 50
LONGEST_HEADER = 20_000
FILLED_LINE = re.compile(r"[^\s,;|][^\n]*")

# The most telling headings come first: beside `user_id`, a bare `id` is only a row number.
IDS = (
    {"discordid", "discorduserid"},
    {"userid", "memberid", "playerid", "snowflake", "uid"},
    {"id"},
    {"user", "member", "player", "discord"},
)
ANY_ID = set().union(*IDS)
SERVERS = ("guildid", "serverid", "guild", "server")
NAMES = ("name", "displayname", "username", "playername", "nickname", "user", "member", "player")
BALANCES = {
    *("balance", "bal", "bankroll", "chips", "credits", "coins", "money", "points"),
    *("amount", "cash", "bank", "wallet", "total", "networth"),
}
CASH = {"cash", "wallet", "bal", "balance", "money", "coins", "credits", "chips"}
SUMS = {"total", "networth"}
REMARKS = ("", "note", "notes", "comment", "comments", "reason", "remark", "remarks", "memo")


class Header(NamedTuple):
    offset: int
    """Where the row starts in the text."""
    separator: str
    cells: list[str]
    user_id: int
    balance: int
    name: int | None
    at_tables: int | None
    bank: int | None = None
    """A column to add to the balance."""
    other_ids: tuple[int, ...] = ()
    """Where the ids may be, should `user_id` turn out to hold row numbers or names."""
    server: int | None = None

    @property
    def id_columns(self) -> tuple[int, ...]:
        return self.user_id, *self.other_ids


def find_header(text: str) -> Header:
    """The first row to name both an id and a balance. Titles and `sep=` lines come before it."""
    for found in islice(FILLED_LINE.finditer(text), LINES_SEARCHED):
        offset = text.rfind("\n", 0, found.start()) + 1
        line = text[offset : found.end()][:LONGEST_HEADER]
        place = LineNumber(text.count("\n", 0, offset) + 1)
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            if header := header_in(cells, place):
                check_length(len(text[offset : found.end()].rstrip()), place)
                return header._replace(offset=offset, separator=separator)
    raise Refusal(
        "No row names both a user id column and a balance column; the file starts with"
        " {start}. Head those two columns {id} and {balance}.",
        start=quoted(text.lstrip().partition("\n")[0]),
        id=ID_HEADING,
        balance=BALANCE_HEADING,
    )


def header_in(cells: list[str], place: Place) -> Header | None:
    """The row as a header, if it names both an id and a balance."""
    keys = [heading_key(cell) for cell in cells]
    tiers = [present for tier in IDS if (present := tier.intersection(keys))]
    if not tiers or BALANCES.isdisjoint(keys):
        return None
    user_id = _only(cells, tiers[0], place)
    other_ids = tuple(column for tier in tiers[1:] for column in sorted(map(keys.index, tier)))
    name = next((keys.index(key) for key in NAMES if key in keys and key != keys[user_id]), None)
    bank = at_tables = None
    if "bankroll" in keys and "attables" in keys:
        balance = _only(cells, {"bankroll"}, place)
        at_tables = _only(cells, {"attables"}, place)
    else:
        balance, *added = _balance_columns(cells, place)
        bank = next(iter(added), None)
    server = next((keys.index(key) for key in SERVERS if key in keys), None)
    return Header(0, "", cells, user_id, balance, name, at_tables, bank, other_ids, server)


def _balance_columns(cells: list[str], place: Place) -> list[int]:
    """The one column that is the balance, or cash and bank where nothing totals them."""
    present = BALANCES.intersection(map(heading_key, cells))
    if "bankroll" in present:  # Our export's `points` are a score.
        present.discard("points")
    parts = present - SUMS
    if len(parts) == 2 and parts - CASH == {"bank"}:
        wanted = [present - parts] if present != parts else [parts - {"bank"}, {"bank"}]
    else:
        wanted = [present] if present else []
    return [_only(cells, keys, place) for keys in wanted]


def check_length(characters: int, place: Place) -> None:
    if characters > LONGEST_HEADER:
        raise Refusal(
            counted(
                "{place}: the headings run to over {n} character."
                " Delete the columns that are not needed, even if they look empty.",
                "{place}: the headings run to over {n} characters."
                " Delete the columns that are not needed, even if they look empty.",
                LONGEST_HEADER,
                place=label(place),
            )
        )


def holds_words(heading: str) -> bool:
    return heading_key(heading) in (*NAMES, *REMARKS)


def names_user_ids(heading: str) -> bool:
    """Whether the heading leaves no doubt, as `user_id` does and `id` does not."""
    return heading_key(heading) in IDS[0] | IDS[1]


def heading_key(heading: str) -> str:
    """`User ID` and `user_id` are one heading, and so are `Balance ($)` and `balance`."""
    return re.sub(r"\([^()]*\)|[\W_]", "", heading.casefold())


def _only(cells: list[str], wanted: set[str], place: Place) -> int:
    first, *others = (column for column, cell in enumerate(cells) if heading_key(cell) in wanted)
    if not others:
        return first
    facts = {"place": label(place), "a": quoted(cells[first]), "b": quoted(cells[others[0]])}
    fix = Text("Delete or rename the one you do not want.")
    if wanted <= ANY_ID:
        fault = Text("{place}: both {a} and {b} could be the user id.", **facts)
        raise Refusal(joined(" ", (fault, fix)))
    fault = Text("{place}: both {a} and {b} could be the balance.", **facts)
    raise Refusal(joined(" ", (fault, Text("If both are money, add them up in one."), fix)))
