"""Finds a sheet's header row, its separator and the columns that matter."""

import csv
import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from engine.errors import Refusal
from engine.imports.wording import quoted

SEPARATORS = ",;\t|"
LINES_SEARCHED = 50
LONGEST_HEADER = 20_000
FILLED_LINE = re.compile(r"[^\s,;|][^\n]*")

# The most telling headings come first: beside `user_id`, a bare `id` is only a row number.
IDS = (
    {"discordid", "discorduserid"},
    {"userid", "memberid", "playerid", "snowflake", "uid"},
    {"id"},
    {"user", "member", "player"},
)
NAMES = ("name", "displayname", "username", "playername", "nickname", "user", "member", "player")
BALANCES = {
    *("balance", "bal", "bankroll", "chips", "credits", "coins", "money", "points"),
    *("amount", "cash", "bank", "wallet", "total", "networth"),
}


class Header(NamedTuple):
    offset: int
    """Where the row starts in the text."""
    separator: str
    cells: list[str]
    user_id: int
    balance: int
    name: int | None
    at_tables: int | None


def find_header(text: str) -> Header:
    """The first row to name both an id and a balance. Titles and `sep=` lines come before it."""
    for found in islice(FILLED_LINE.finditer(text), LINES_SEARCHED):
        offset = text.rfind("\n", 0, found.start()) + 1
        line = text[offset : found.end()][:LONGEST_HEADER]
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            keys = [_key(cell) for cell in cells]
            if any(tier.intersection(keys) for tier in IDS) and BALANCES.intersection(keys):
                place = f"Line {text.count(chr(10), 0, offset) + 1}"
                if text[offset + LONGEST_HEADER : found.end()].strip():
                    raise Refusal(
                        f"{place}: the headings run to over {LONGEST_HEADER:,} characters."
                        " Delete the columns that are not needed, even if they look empty."
                    )
                return Header(offset, separator, cells, *_columns(cells, keys, place))
    first = text.lstrip().partition("\n")[0]
    raise Refusal(
        f"No row names both a user id column and a balance column; the file starts with"
        f" {quoted(first)}. Head those two columns `user_id` and `balance`."
    )


def _key(heading: str) -> str:
    """`User ID` and `user_id` are one heading, and so are `Balance ($)` and `balance`."""
    return re.sub(r"\([^()]*\)|[\W_]", "", heading.casefold())


def _columns(
    cells: list[str], keys: list[str], place: str
) -> tuple[int, int, int | None, int | None]:
    def only(wanted: set[str], role: str) -> int:
        first, *others = (column for column, key in enumerate(keys) if key in wanted)
        if others:
            raise Refusal(
                f"{place}: both {quoted(cells[first])} and {quoted(cells[others[0]])} could be"
                f" the {role}. Delete or rename the column you do not want."
            )
        return first

    user_id = only(next(tier for tier in IDS if tier.intersection(keys)), "user id")
    is_export = "bankroll" in keys and "attables" in keys
    at_tables = only({"attables"}, "chips at tables") if is_export else None
    balance = only({"bankroll"} if is_export else _balance_headings(keys), "balance")
    names = (keys.index(key) for key in NAMES if key in keys and key != keys[user_id])
    return user_id, balance, next(names, None), at_tables


def _balance_headings(keys: Sequence[str]) -> set[str]:
    present = BALANCES.intersection(keys)
    if present in ({"cash", "bank", "total"}, {"wallet", "bank", "total"}):
        return {"total"}
    return present
